"""The ways in which people give the dice that the camera could not."""

from collections.abc import Callable
from functools import partial

from station.games import Dice
from station.journal import Rolled
from station.play.observations import Seen, Wanted
from station.play.session import Table
from station.ui.app import Station
from station.ui.parts.photo import photo
from station.ui.parts.picker import DiceEntry, Picker
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Box


def roll_picker(station: Station, table: Table) -> Picker:
    """For the roll that is due, starting from the dice as they last stood."""
    wanted = Wanted.by(table.match)
    start = table.offer or tuple(sorted(wanted.held)) or (1,) * wanted.count
    return Picker(table.match.setup.card.FACES, start, lambda dice: station.write(Rolled(dice=dice)))


def enter_roll(station: Station, table: Table) -> DiceEntry:
    match = table.match
    assert match.waiting
    picker = roll_picker(station, table)
    return DiceEntry(f"{match.waiting.player}'s roll", picker, stale=lambda: table.match is not match)


def overrule(station: Station, table: Table) -> DiceEntry:
    foul = table.foul
    assert foul
    return _from_picture(
        "Count it after all", table, foul[1], partial(station.do, "overrule"), lambda: table.foul is not foul
    )


def answer_by_hand(station: Station, table: Table) -> DiceEntry:
    query = table.query
    assert query
    return _from_picture(
        "What was rolled?", table, query.seen, partial(station.do, "count"), lambda: table.query is not query
    )


def _from_picture(
    title: str, table: Table, seen: Seen, done: Callable[[Dice], object], stale: Callable[[], bool]
) -> DiceEntry:
    count = Wanted.by(table.match).count

    def picture(canvas: Canvas, box: Box) -> None:
        photo(canvas, box, seen.image, seen.reading.dice, "No picture")

    picker = Picker(table.match.setup.card.FACES, (*seen.values, *[1] * count)[:count], done)
    return DiceEntry(title, picker, picture, stale)
