"""Putting an earlier move right. Each correction is previewed, and the original stays in the journal."""

from collections.abc import Callable
from functools import partial

from station.games import Dice, Roll
from station.games.wording import describe_move
from station.journal import Changed, Counted, Deleted, Inserted, Reassigned, Voided
from station.journal.entries import Edit
from station.ui.app import App
from station.ui.parts.picker import DiceEntry, Picker
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Action, Canvas
from station.ui.toolkit.menu import Dialog, Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Screen

OWN_ONLY = "Only this player's own later rolls move. The others' stay where they are."
# Label -> its icon, and what is said beside it.
CHOICES = {
    "Change the value": ("pencil", "The station misread it, or a finger slipped."),
    "Wrong player rolled": ("people", "This turn, so far, counts for another player instead."),
    "Roll it again": ("again", "It does not count, and the player throws again in its place."),
    "Delete it": ("cross", "It never happened. The rolls after it move back one place."),
    "Insert one before it": ("plus", "The station missed a throw. The rolls after it move on one place."),
    "Delete, this player only": ("cross", OWN_ONLY),
    "Insert, this player only": ("plus", OWN_ONLY),
}


def corrections(app: App, counted: Counted, picture: Callable[[Canvas, Rect], object]) -> Screen:
    assert app.session
    match, move, target = app.session.match, counted.item.move, counted.item.seq
    card = match.setup.card
    menu = Menu(f"Correct {describe_move(card, move)}")
    menu.illustration = picture
    propose = partial(_propose, app, menu)
    if not isinstance(move, Roll):
        items = [
            MenuItem(card.CHOICES[box], partial(propose, Changed(target=target, box=box)), str(points))
            for box, points in counted.place.choices.items()
        ]
        if counted.place.can_roll and card.TURN_ENDS == "dice":
            items.append(MenuItem("The turn went on", partial(propose, Deleted(target=target)), icon="again"))
        return menu.holding(items, f"Choose the {card.CHOICE_NAME} that was meant. The change shows on the record.")

    def enter(title: str, start: Dice, edit: Callable[[Dice], Edit]) -> None:
        picker = Picker(match.setup.card.FACES, start, lambda dice: propose(edit(dice)), "Take")
        menu.open(DiceEntry(title, picker, picture))

    def change() -> None:
        enter("What was it really?", move.dice, lambda dice: Changed(target=target, dice=dice))

    def insert(shift: bool) -> None:
        enter("The missed roll", (1,) * len(move.dice), lambda dice: Inserted(target=target, dice=dice, shift=shift))

    spreads = card.TURN_ENDS == "count" and len(match.seating) > 1  # whether a slip shifts the others' rolls too
    offers: dict[str, Action] = {"Change the value": change}
    if len(match.players) > 1:
        offers["Wrong player rolled"] = lambda: menu.open(wrong_player(app, counted, menu))
    offers["Roll it again"] = partial(propose, Voided(target=target))
    offers["Delete it"] = partial(propose, Deleted(target=target, shift=spreads))
    offers["Insert one before it"] = partial(insert, spreads)
    if spreads:
        offers["Delete, this player only"] = partial(propose, Deleted(target=target))
        offers["Insert, this player only"] = partial(insert, False)
    return menu.holding(
        [MenuItem(what, act, icon=CHOICES[what][0], about=CHOICES[what][1]) for what, act in offers.items()]
    )


def wrong_player(app: App, counted: Counted, under: Screen | None = None) -> Screen:
    """`under` is the screen that led here, which closes too once the correction is made."""
    assert app.session
    match, item = app.session.match, counted.item
    menu, seats = Menu("Who really rolled it?"), theme.seats_for(match.seating)
    propose = partial(_propose, app, under or menu)
    items = [
        MenuItem(name, partial(propose, Reassigned(target=item.seq, player=name)), seat=seats[name])
        for name in match.players
        if name != item.player
    ]
    what = describe_move(match.setup.card, item.move)
    return menu.holding(items, f"{what}, with the rest of that turn so far, becomes the other player's next turn.")


def _propose(app: App, menu: Screen, edit: Edit) -> None:
    assert app.session
    before = app.session.sheet
    after = before.after(edit)
    old, new = before.match.totals, after.match.totals
    changes = [f"{name}: {old.get(name, 0)} to {total}" for name, total in new.items() if total != old.get(name, 0)]
    what = after.would_undo or "correcting it"
    text = f"{what[0].upper()}{what[1:]}. {'; '.join(changes) or 'No total changes'}. {' '.join(after.notices)}"

    def make() -> None:
        menu.close()
        app.write(edit)

    menu.open(
        Dialog("Make this correction?", text, MenuItem("No, go back", lambda: None), MenuItem("Yes, correct it", make))
    )
