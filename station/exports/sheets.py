"""A match's sheets as grids, with their titles and notes."""

from dataclasses import replace

from station.exports.games import layout_of
from station.exports.grid import Grid
from station.exports.occasion import AT_HOME, Occasion
from station.games import Card, Game, Match, Playoff
from station.games.moves import spell
from station.games.wording import in_place


def grids(match: Match, occasion: Occasion = AT_HOME) -> list[Grid]:
    games = [game_grid(match, number, occasion) for number in range(1, len(match.games_begun) + 1)]
    return [*games, match_grid(match, occasion)] if match.setup.games > 1 else games


def game_grid(match: Match, number: int, occasion: Occasion = AT_HOME) -> Grid:
    game, setup = match.games[number - 1], match.setup
    title = setup.card.TITLE + (f", game {number}" if setup.games > 1 else "")
    notes = [f"House rules: {', '.join(sorted(setup.rules))}."] if setup.rules else []
    out = (card.name for card in game.cards if _withdrew(match, game, card) or occasion.is_void(card.name))
    notes += map(occasion.absence, out)
    notes += _tie_breakers(game.tie_break)
    notes.append(_winner(game.winner, "game", occasion) if game.finished else _next(match))
    return replace(layout_of(setup.game).grid(game), title=title, notes=[*notes, *occasion.notes])


def match_grid(match: Match, occasion: Occasion = AT_HOME) -> Grid:
    numbers = range(1, match.setup.games + 1)
    scores = {
        (card.name, number): card.total for number, game in enumerate(match.games_begun, 1) for card in game.cards
    }
    bonuses, totals = match.bonuses, match.totals
    rows = [[name, *(scores.get((name, n)) for n in numbers), bonuses[name], totals[name]] for name in match.seating]
    header = ["Player", *(f"Game {number}" for number in numbers), "Bonuses", "Match Total"]
    notes = [occasion.absence(name) for name in match.seating if name in match.withdrawn or occasion.is_void(name)]
    notes += _tie_breakers(match.tie_break)
    if match.finished:
        notes.append(_winner(match.winner, "match", occasion))
    else:
        notes.append(f"The match is not finished. {_next(match)}")
    return Grid(f"{match.setup.card.TITLE}, match", header, [rows], notes)


def _withdrew(match: Match, game: Game, card: Card) -> bool:
    return card.name in match.withdrawn and not (game.played_out(card) and game.finished)


def _tie_breakers(playoff: Playoff) -> list[str]:
    def entry(card: Card) -> str:
        return f"{card.name} {card.total if card.turns_played else 'to roll'}"

    return [f"Tie-breaker {n}: {', '.join(map(entry, heat.cards))}." for n, heat in enumerate(playoff.heats, 1)]


def _winner(name: str | None, what: str, occasion: Occasion) -> str:
    if occasion.is_void(name):
        return f"{name}'s win is void, so the {what} has no winner."
    return f"{name} wins the {what}." if name else f"The {what} has no winner."


def _next(match: Match) -> str:
    waiting = match.waiting
    assert waiting
    rolled = " / ".join(map(spell, waiting.card.rolls))
    so_far = f", having rolled {rolled}" if rolled else ""
    return f"{waiting.player} is to play {in_place(waiting, match.setup.games)}{so_far}."
