"""The ways in which people give the dice that the camera could not."""

from collections.abc import Callable
from functools import partial

from station.games import Card, Dice
from station.journal import Rolled
from station.play.observations import ObservedThrow
from station.play.session import MatchSession
from station.ui.app import App
from station.ui.parts.evidence import Shot
from station.ui.parts.picker import DiceEntry, Picker, padded
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.screen import Screen

Stale = Callable[[], bool]


def how_many(card: Card, chosen: Callable[[int], object], stale: Stale = lambda: False) -> Menu:
    """In a game where dice are set aside, each number that may be thrown next, beside those that this leaves."""
    items = [
        MenuItem(f"Throw {count}, and leave", partial(chosen, count), dice=aside, faces=card.FACES)
        for count, aside in card.ways_on.items()
    ]
    menu = Menu("How many dice?", items)
    menu.stale = stale
    return menu


def of_any_number(card: Card, entry: Callable[[int], Screen], stale: Stale = lambda: False) -> Screen:
    """The `entry` for so many dice, once it is known how many."""
    if len(card.ways_on) == 1:
        return entry(card.dice_due)
    menu = how_many(card, lambda count: menu.open(entry(count)), stale)
    return menu


def roll_picker(app: App, session: MatchSession, count: int) -> Picker:
    """For the roll that is due, starting from the dice as they last stood."""
    waiting = session.match.waiting
    assert waiting
    start = padded(session.offer or tuple(sorted(waiting.card.standing)), count)
    return Picker(session.match.setup.card.FACES, start, lambda dice: app.write(Rolled(dice=dice)))


def enter_roll(app: App, session: MatchSession) -> Screen:
    match, waiting = session.match, session.match.waiting
    assert waiting

    def stale() -> bool:
        return session.match is not match or not session.ready

    def entry(count: int) -> Screen:
        return DiceEntry(f"{waiting.player}'s roll", roll_picker(app, session, count), stale=stale)

    return of_any_number(waiting.card, entry, stale)


def overrule(app: App, session: MatchSession) -> Screen:
    foul, state = session.foul, session.state
    assert foul
    return _from_picture(
        "Count it after all", session, foul, partial(app.do, "overrule"), lambda: session.state != state
    )


def answer_by_hand(app: App, session: MatchSession) -> Screen:
    question = session.question
    assert question
    return _from_picture(
        "What was rolled?", session, question.seen, partial(app.do, "count"), lambda: session.question is not question
    )


def _from_picture(
    title: str, session: MatchSession, seen: ObservedThrow, done: Callable[[Dice], object], settled: Stale
) -> Screen:
    match, card, waiting = session.match, session.match.setup.card, session.match.waiting
    assert waiting
    values = seen.thrown if card.SETS_ASIDE else seen.values

    def stale() -> bool:
        return settled() or session.match is not match

    def entry(count: int) -> Screen:
        return DiceEntry(title, Picker(card.FACES, padded(values, count), done), Shot.of(seen), stale)

    return of_any_number(waiting.card, entry, stale)
