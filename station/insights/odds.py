"""Each player's exact chance of winning a game of Twelvz Up with a fair die."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import cast

import numpy as np
from numpy.typing import NDArray

from station.errors import StationError
from station.games import MAX_PLAYERS, Game, Heat, Match, Roll, Round, TwelvzUpCard

FACES = range(1, TwelvzUpCard.FACES + 1)
TOP_SCORE = TwelvzUpCard.TURNS * Round(12, 12).score
# Gauss-Legendre on 0 to 1. It is exact for the polynomials below, whose degree is the number of rivals.
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(MAX_PLAYERS // 2)
_NODES, _WEIGHTS = (_NODES + 1) / 2, _WEIGHTS / 2


@dataclass(frozen=True)
class Swing:
    """The chances after one roll. A game's first swing is its start, and has no player."""

    player: str
    round: int  # a tie-breaker counts on from round 8
    value: int
    chances: dict[str, float]


def chances(match: Match, game: int | None = None) -> dict[str, float]:
    """The chances in game 1, 2 or 3; by default in the last that has begun.

    >>> from station.games import Setup
    >>> match = Match.start(Setup("twelvz-up", ("Denise", "Larry"), roll_off=False), [Roll("Denise", (12,))])
    >>> round(chances(match)["Denise"], 2)
    0.66
    """
    played = _game(match, game)
    if played.finished:
        return {name: float(name == played.winner) for name in played.order}
    return dict.fromkeys(played.order, 0.0) | _heat_chances(_heat(played), match.players)


def swings(match: Match, game: int | None = None) -> list[Swing]:
    """The chances at the start of a game and after each of its rolls, with the players in playing order."""
    number, order = game or len(match.games_begun), _game(match, game).order
    found: list[Swing] = []

    def note(state: Match, player: str = "", round_: int = 0, value: int = 0) -> None:
        found.append(Swing(player, round_, value, dict.fromkeys(order, 0.0) | chances(state, number)))

    state = Match.start(match.setup)
    for place, move in match.history:
        before, state = state, state.after(move)
        if isinstance(move, Roll) and place.game == number and place.phase in ("play", "tie-break"):
            if not found:
                note(before)
            note(state, move.player, place.round + TwelvzUpCard.TURNS * (place.phase != "play"), move.dice[0])
    if not found:
        note(match)
    return found


def needs(match: Match) -> str | None:
    """What it takes to win, in words, once only the last roller has anything left to roll."""
    waiting = match.waiting
    if not waiting or waiting.phase == "roll-off" or not isinstance(card := waiting.card, TwelvzUpCard):
        return None
    heat = match.tie_break.heats[-1] if waiting.phase == "match-tie-break" else _heat(match.game)
    rivals = [other for other in heat.cards if other.name in match.players and other.name != card.name]
    rounds_in_all = _rounds(heat)
    rivals_done = all(other.turns_played == rounds_in_all for other in rivals)
    if not (rivals and rivals_done) or card.turns_played < rounds_in_all - 1:
        return None
    behind = max(other.total for other in rivals) - card.total
    firsts = card.rolls[0] if card.rolls else FACES
    rounds = [Round(first, second) for first in firsts for second in FACES]
    wins, ties = [each for each in rounds if each.score > behind], [each for each in rounds if each.score == behind]
    if len(wins) == len(rounds):
        return f"{card.name} wins with any roll"
    if not wins and not ties:
        return f"{card.name} cannot catch up"
    if not card.rolls:
        if not wins:
            return f"{card.name} needs two 12s to tie"
        return f"{card.name} needs {behind + 1} points from this round to win ({len(wins)} ways in {len(rounds)})"
    if not wins:
        return f"{card.name} needs a 12 to tie"
    least = "a 12" if len(wins) == 1 else f"{wins[0].second} or more"
    return f"{card.name} needs {least} to win" + (f"; {ties[0].second} ties" if ties else "")


def percent(chance: float) -> str:
    """Never 0% or 100% while it is still open."""
    if 0 < chance < 0.01:
        return "<1%"
    return ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"


def _game(match: Match, number: int | None) -> Game:
    if match.setup.card is not TwelvzUpCard:
        raise StationError(f"odds are worked out for Twelvz Up, not {match.setup.card.TITLE}")
    return match.games[number - 1] if number else match.games_begun[-1]


def _heat(game: Game) -> Heat:
    return game.tie_break.heats[-1] if game.tie_break.heats else game.play


def _rounds(heat: Heat) -> int:
    assert heat.turns, "Twelvz Up has a fixed number"
    return heat.turns


def _heat_chances(heat: Heat, players: Collection[str]) -> dict[str, float]:
    """Tie-breakers favour nobody, so each of k players who end level wins one time in k.

    That share is the integral of x ** (k - 1) from 0 to 1, which sums over every set of level rivals at once: a rival
    counts as 1 where they end lower, and as x where they end level.
    """
    cards = [card for card in cast(tuple[TwelvzUpCard, ...], heat.cards) if card.name in players]
    level = np.array([_final_scores(card, _rounds(heat)) for card in cards])
    beaten = (level.cumsum(axis=1) - level)[..., None] + level[..., None] * _NODES
    wins = [level[seat] @ np.delete(beaten, seat, axis=0).prod(axis=0) @ _WEIGHTS for seat in range(len(cards))]
    return {card.name: float(win / sum(wins)) for card, win in zip(cards, wins, strict=True)}  # so certain is just 1


def _final_scores(card: TwelvzUpCard, turns: int) -> NDArray[np.float64]:
    """The chance of each final score."""
    ahead = _points_from(turns - card.turns_played, card.rolls[0][0] if card.rolls else None)
    return np.pad(ahead, (card.total, TOP_SCORE + 1 - card.total - len(ahead)))


@cache
def _points_from(rounds: int, first_roll: int | None) -> NDArray[np.float64]:
    """The chance of each number of points from so many rounds, the first of which may be half played."""
    if not rounds:
        return np.ones(1)
    scores = [Round(first, second).score for first in ([first_roll] if first_roll else FACES) for second in FACES]
    return np.asarray(np.convolve(np.bincount(scores) / len(scores), _points_from(rounds - 1, None)), np.float64)
