"""From a match to the record that reads back to the same result."""

from collections.abc import Iterator
from itertools import accumulate

from station.games import Attend, Fill, Join, Match, Roll
from station.games.moves import spell
from station.games.setup import MATCH_GAMES
from station.records.spelling import ATTENDING, JOINS, REPLACES, written


def write_record(match: Match) -> str:
    """The rolls that count, and who came and went. A roll-off shows only in the order of `players:`."""
    lines: list[str] = []
    opened, turn = 0, None  # the last game to have its header, and the turn whose line may go on
    states = accumulate((move for _, move in match.history), Match.after, initial=Match.start(match.setup))
    for count, ((place, move), state) in enumerate(zip(match.history, states, strict=False), 1):
        played = isinstance(move, Roll | Fill) and place.phase != "roll-off"
        ends_the_match = match.finished and count == len(match.history)
        if opened < place.game <= len(match.games_begun) and (played or ends_the_match):
            opened = place.game
            lines += _header(state, match)
        if isinstance(move, Roll | Fill) and played:
            before, turn = turn, (place.game, place.phase, place.round, place.player)
            if before != turn:
                lines.append(f"{written(move.player)}:")
            if isinstance(move, Fill):
                lines[-1] += f" > {move.box.replace('_', ' ')}"
            else:
                parting = " / " if before == turn and place.card.DICE > 1 else " "
                lines[-1] += parting + spell(move.dice)
        elif isinstance(move, Attend | Join) and opened:
            turn = None
            lines.append(_coming_or_going(move))
    if opened < len(match.games_begun):
        lines += _header(match, match)
    return "".join(f"{line}\n" for line in lines)


def _header(state: Match, whole: Match) -> Iterator[str]:
    setup, first = state.setup, len(state.games) == 1
    if not first:
        yield ""
    yield f"game: {setup.game}"
    if setup.rules:
        yield f"rules: {', '.join(sorted(setup.rules))}"
    assumed = MATCH_GAMES if setup.card.MATCHES and len(whole.games_begun) > 1 else 1
    if first and setup.games != assumed:
        yield f"games: {setup.games}"
    yield f"players: {', '.join(map(written, state.game.order))}"
    if first:
        absent = (name for name in state.game.order if state.status(name) != "playing")
        yield from (_coming_or_going(Attend(name, state.status(name))) for name in absent)


def _coming_or_going(move: Attend | Join) -> str:
    if isinstance(move, Attend):
        return f"{written(move.player)}: {ATTENDING[move.status]}"
    return f"{written(move.player)}: {f'{REPLACES} {written(move.replacing)}' if move.replacing else JOINS}"
