"""Putting an earlier move right. Each correction is previewed, and the original stays in the journal."""

from collections.abc import Callable
from functools import partial

from station.display import theme
from station.display.box import Box
from station.display.canvas import Canvas
from station.display.menu import Dialog, Item, Menu
from station.display.parts.picker import DiceEntry, Picker
from station.display.screen import Screen
from station.games import BOX_NAMES, Dice, Roll
from station.journal import Changed, Counted, Deleted, Inserted, Reassigned, Voided, describe_item
from station.journal.entries import Edit
from station.play.station import Station


def corrections(station: Station, counted: Counted, picture: Callable[[Canvas, Box], object]) -> Screen:
    assert station.table
    match, item = station.table.match, counted.item
    target, faces, move = item.seq, match.setup.card.FACES, item.move
    menu = Menu(f"Correct {describe_item(item)}")
    menu.illustration = picture
    propose = partial(_propose, station, menu)

    def enter(title: str, dice: Dice, edit: Callable[[Dice], Edit]) -> None:
        menu.open(DiceEntry(title, Picker(faces, dice, lambda dice: propose(edit(dice)), "Take"), picture))

    if not isinstance(move, Roll):
        choices = counted.place.choices.items()
        boxes = [Item(BOX_NAMES[box], partial(propose, Changed(target=target, box=box)), str(n)) for box, n in choices]
        return menu.holding(
            boxes, "Choose the box that was meant. This is for a slip of the finger, and shows on the record."
        )
    change = partial(enter, "What was it really?", move.dice, lambda dice: Changed(target=target, dice=dice))
    missed = partial(enter, "The roll that was missed", (1,) * len(move.dice))
    items = [Item("Change the value", change, about="The station misread it, or a finger slipped.", icon="pencil")]
    if len(match.players) > 1:
        about = "This turn, so far, counts for another player instead."
        items.append(
            Item(
                "Wrong player rolled",
                lambda: menu.open(wrong_player(station, counted, menu)),
                about=about,
                icon="people",
            )
        )
    one_die = len(move.dice) == 1 and len(match.seating) > 1
    items += [
        Item(
            "Roll it again",
            partial(propose, Voided(target=target)),
            about="It does not count, and the player throws again in its place.",
            icon="again",
        ),
        Item(
            "Delete it",
            partial(propose, Deleted(target=target, shift=one_die)),
            icon="cross",
            about="It never happened." + " Each later roll, whoever it went to, moves back one place." * one_die,
        ),
        Item(
            "Insert one before it",
            partial(missed, lambda dice: Inserted(target=target, dice=dice, shift=one_die)),
            icon="plus",
            about="The station missed a throw." + " Each later roll, whoever it went to, moves on one place." * one_die,
        ),
    ]
    if one_die:
        about = "Only this player's own later rolls move. The others' stay where they are."
        items += [
            Item("Delete, this player only", partial(propose, Deleted(target=target)), about=about, icon="cross"),
            Item(
                "Insert, this player only",
                partial(missed, lambda dice: Inserted(target=target, dice=dice)),
                about=about,
                icon="plus",
            ),
        ]
    return menu.holding(items)


def wrong_player(station: Station, counted: Counted, under: Screen | None = None) -> Screen:
    """`under` is the screen that led here, which closes too once the correction is made."""
    assert station.table
    match, item = station.table.match, counted.item
    menu, seats = Menu("Who really rolled it?"), theme.seats_for(match.seating)
    propose = partial(_propose, station, under or menu)
    items = [
        Item(name, partial(propose, Reassigned(target=item.seq, player=name)), seat=seats[name])
        for name in match.players
        if name != item.player
    ]
    return menu.holding(
        items, f"{describe_item(item)}, with the rest of that turn so far, becomes the other player's next turn."
    )


def _propose(station: Station, menu: Screen, edit: Edit) -> None:
    assert station.table
    before = station.table.sheet
    after = before.after(edit)
    old, new = before.match.totals, after.match.totals
    changes = [f"{name}: {old.get(name, 0)} to {total}" for name, total in new.items() if total != old.get(name, 0)]
    what = after.would_undo or "correcting it"
    text = f"{what[0].upper()}{what[1:]}. {'; '.join(changes) or 'No total changes'}. {' '.join(after.notices)}"

    def make() -> None:
        menu.close()
        station.write(edit)

    menu.open(Dialog("Make this correction?", text, Item("No, go back", lambda: None), Item("Yes, correct it", make)))
