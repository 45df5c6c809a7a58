"""The ways in which people give the dice that the camera could not."""

from collections.abc import Callable
from functools import partial

from station.games import Dice
from station.journal import Rolled
from station.play.observations import ExpectedRoll, ObservedThrow
from station.play.session import MatchSession
from station.ui.app import App
from station.ui.parts.evidence import Shot
from station.ui.parts.picker import DiceEntry, Picker


def roll_picker(app: App, session: MatchSession) -> Picker:
    """For the roll that is due, starting from the dice as they last stood."""
    expected = ExpectedRoll.by(session.match)
    start = session.offer or tuple(sorted(expected.held)) or (0,) * expected.count
    return Picker(session.match.setup.card.FACES, start, lambda dice: app.write(Rolled(dice=dice)))


def enter_roll(app: App, session: MatchSession) -> DiceEntry:
    match = session.match
    assert match.waiting
    picker = roll_picker(app, session)
    return DiceEntry(f"{match.waiting.player}'s roll", picker, stale=lambda: session.match is not match)


def overrule(app: App, session: MatchSession) -> DiceEntry:
    foul, state = session.foul, session.state
    assert foul
    return _from_picture(
        "Count it after all", session, foul, partial(app.do, "overrule"), lambda: session.state != state
    )


def answer_by_hand(app: App, session: MatchSession) -> DiceEntry:
    question = session.question
    assert question
    return _from_picture(
        "What was rolled?", session, question.seen, partial(app.do, "count"), lambda: session.question is not question
    )


def _from_picture(
    title: str, session: MatchSession, seen: ObservedThrow, done: Callable[[Dice], object], stale: Callable[[], bool]
) -> DiceEntry:
    count = ExpectedRoll.by(session.match).count
    picker = Picker(session.match.setup.card.FACES, (*seen.values, *[0] * count)[:count], done)
    return DiceEntry(title, picker, Shot.of(seen), stale)
