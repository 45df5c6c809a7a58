"""A match's sheets as rows of cells, which the terminal, CSV and PDF each lay out in their own way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from station.games import BOX_NAMES, LOWER, UPPER, Card, Game, Match, Playoff, TwelvzUpCard, YardzeeCard

Cell = str | int | None
Row = Sequence[Cell]


@dataclass(frozen=True)
class Grid:
    title: str
    header: Row
    groups: Sequence[Sequence[Row]]  # rows that belong together
    notes: Sequence[str] = ()


def grids(match: Match) -> list[Grid]:
    games = [game_grid(match, number) for number in range(1, len(match.games_begun) + 1)]
    return [*games, match_grid(match)] if match.setup.games > 1 else games


def game_grid(match: Match, number: int) -> Grid:
    game, setup = match.games[number - 1], match.setup
    title = setup.card.TITLE + (f", game {number}" if setup.games > 1 else "")
    header, groups = _LAYOUTS[setup.game](game)
    notes = [f"House rules: {', '.join(sorted(setup.rules))}."] if setup.rules else []
    notes += [f"{card.name} withdrew." for card in game.cards if _withdrew(match, game, card)]
    notes += _tie_breakers(game.tie_break)
    notes.append(_winner(game.winner, "game") if game.finished else _next(match))
    return Grid(title, header, groups, notes)


def match_grid(match: Match) -> Grid:
    numbers = range(1, match.setup.games + 1)
    scores = {
        (card.name, number): card.total for number, game in enumerate(match.games_begun, 1) for card in game.cards
    }
    bonuses, totals = match.bonuses, match.totals
    rows = [[name, *(scores.get((name, n)) for n in numbers), bonuses[name], totals[name]] for name in match.seating]
    header = ["Player", *(f"Game {number}" for number in numbers), "Bonuses", "Match Total"]
    notes = [f"{name} withdrew." for name in match.seating if name in match.withdrawn]
    notes += _tie_breakers(match.tie_break)
    notes.append(_winner(match.winner, "match") if match.finished else f"The match is not finished. {_next(match)}")
    return Grid(f"{match.setup.card.TITLE}, match", header, [rows], notes)


def _twelvz_up(game: Game) -> tuple[Row, list[list[Row]]]:
    def row(name: str, label: str, cells: Sequence[Cell], bonus_box: Cell = None) -> Row:
        return [name, label, *cells, *[None] * (TwelvzUpCard.TURNS - len(cells)), bonus_box]

    groups = [
        [
            row(card.name, "First roll", [each.first for each in card.written]),
            row(card.name, "Second roll", [each.second for each in card.written]),
            row(card.name, "Bonuses", [sum(each.bonuses) for each in card.rounds]),
            row(card.name, "Total", card.cumulative, game.bonus(card.name) or None),
        ]
        for card in cast(tuple[TwelvzUpCard, ...], game.cards)
    ]
    return ["Player", "Round", *range(1, TwelvzUpCard.TURNS + 1), "Bonus Box"], groups


def _yardzee(game: Game) -> tuple[Row, list[list[Row]]]:
    cards = cast(tuple[YardzeeCard, ...], game.cards)

    def boxes(keys: Sequence[str]) -> list[Row]:
        return [[BOX_NAMES[box], *(card.boxes.get(box) for card in cards)] for box in keys]

    def sums(**labels: str) -> list[Row]:
        return [[label, *(getattr(card, name) for card in cards)] for name, label in labels.items()]

    return ["Box", *game.order], [
        boxes(UPPER),
        sums(subtotal="Subtotal", top_bonus="Bonus", top_total="Top Total"),
        boxes(LOWER),
        sums(yardzee_bonus="YARDzee Bonus", bottom_total="Bottom Total", total="Grand Total"),
    ]


_LAYOUTS = {"twelvz-up": _twelvz_up, "yardzee": _yardzee}


def _withdrew(match: Match, game: Game, card: Card) -> bool:
    return card.name in match.withdrawn and (card.turns_played < card.TURNS or not game.finished)


def _tie_breakers(playoff: Playoff) -> list[str]:
    def entry(card: Card) -> str:
        return f"{card.name} {card.total if card.turns_played else 'to roll'}"

    return [f"Tie-breaker {n}: {', '.join(map(entry, heat.cards))}." for n, heat in enumerate(playoff.heats, 1)]


def _winner(name: str | None, what: str) -> str:
    return f"{name} wins the {what}." if name else f"The {what} has no winner."


def _next(match: Match) -> str:
    waiting = match.waiting
    assert waiting
    stage = {"play": f"round {waiting.round}", "roll-off": "the roll-off"}.get(waiting.phase, "a tie-breaker")
    if match.setup.games > 1 and waiting.phase != "match-tie-break":
        stage += f" of game {waiting.game}"
    rolled = " / ".join(" ".join(map(str, dice)) for dice in waiting.card.rolls)
    return f"{waiting.player} is to play in {stage}{f', having rolled {rolled}' if rolled else ''}."
