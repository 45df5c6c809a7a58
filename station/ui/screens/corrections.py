"""Putting an earlier move right. Each correction is previewed, and the original stays in the journal."""

from functools import partial

from station.games import Dice, Fill, Roll
from station.games.moves import spell
from station.games.wording import describe_move, describe_place
from station.journal import Changed, Counted, Reassigned, Stopped
from station.journal.entries import Edit
from station.play.fixes import Fix, admission, dice_wanted, fixes_for, place_of_throw
from station.play.offers import choice_of, describe_stop, earlier_stops, effect_of
from station.ui.app import App
from station.ui.parts.change_dice import ChangeDice
from station.ui.parts.evidence import Shot
from station.ui.parts.picker import DiceEntry, Picker, padded
from station.ui.screens.by_hand import of_any_number
from station.ui.toolkit.menu import Dialog, Menu, MenuItem
from station.ui.toolkit.screen import Screen


def change_value(app: App, counted: Counted, under: Screen | None = None) -> Screen:
    """Other dice for a roll, or another box for a choice. `under` led here, and closes too once that is done."""
    assert app.session
    card, move, target = app.session.match.setup.card, counted.item.move, counted.item.seq
    title = f"Correct {describe_move(card, move)}"
    if isinstance(move, Roll):

        def propose(dice: Dice) -> None:
            more = MenuItem("Another die is wrong too", partial(screen.start_from, dice), icon="pencil")
            _propose(app, under or screen, Changed(target=target, dice=dice), *([more] if len(dice) > 1 else []))

        screen = ChangeDice(title, card.FACES, move.dice, _shot(app, target), propose)
        screen.subtitle = describe_place(counted.place)
        return screen
    menu = Menu(title)
    menu.illustration = _shot(app, target).draw
    fix = partial(_propose, app, under or menu)
    items = [
        MenuItem(card.CHOICES[box], partial(fix, Changed(target=target, box=box)), str(points))
        for box, points in counted.place.choices.items()
        if Fill(move.player, box) != move
    ]
    items += [
        MenuItem(each.label, partial(fix, each.edit), icon=each.icon) for each in fixes_for(app.session.sheet, counted)
    ]
    dice = spell(tuple(sorted(counted.place.card.rolls[-1]))) if counted.place.card.rolls else "nothing"
    return menu.holding(items, f"The last roll was {dice}. Choose the {card.CHOICE_NAME} that was meant.")


def corrections(app: App, counted: Counted, *more: MenuItem) -> Screen:
    """All that can be done about a move, and any `more`."""
    assert app.session
    sheet, match, move, target = app.session.sheet, app.session.match, counted.item.move, counted.item.seq
    if not isinstance(move, Roll):
        return change_value(app, counted)
    card, shot = match.setup.card, _shot(app, target)
    menu = Menu(f"Correct {describe_move(card, move)}")
    menu.illustration, menu.subtitle = shot.draw, describe_place(counted.place)
    propose = partial(_propose, app, menu)

    def begin(fix: Fix) -> None:
        def entry(count: int) -> Screen:
            return DiceEntry("The missed roll", Picker(card.FACES, (0,) * count, take, "Take"))

        def take(dice: Dice) -> None:
            propose(fix.given(dice))

        if isinstance(fix.edit, Reassigned):
            menu.open(wrong_player(app, counted, menu, fix.edit.whole_turn))
        elif fix.needs == "dice":
            menu.open(of_any_number(counted.place.card, entry))
        else:
            propose(fix.edit)

    change = MenuItem("Change the value", lambda: menu.open(change_value(app, counted, menu)), icon="pencil")
    items = [change._replace(about="The station misread it, or a finger slipped.")]
    items += [
        MenuItem(fix.label, partial(begin, fix), "", fix.about, icon=fix.icon) for fix in fixes_for(sheet, counted)
    ]
    if choice := choice_of(sheet, counted):
        about = f"This turn ended with {describe_move(card, choice.item.move)}."
        other = MenuItem(f"Change the {card.CHOICE_NAME}", lambda: menu.open(change_value(app, choice, menu)))
        items.insert(0, other._replace(about=about, icon="sheet"))
    return menu.holding([*items, *map(menu.closer, more)])


def wrong_player(app: App, counted: Counted, under: Screen | None = None, whole_turn: bool = True) -> Screen:
    assert app.session
    match, item = app.session.match, counted.item
    menu, seats = Menu("Who really rolled it?"), app.seats_of(match.seating, app.session.sheet.id)
    propose = partial(_propose, app, under or menu)
    items = [
        MenuItem(
            name, partial(propose, Reassigned(target=item.seq, player=name, whole_turn=whole_turn)), seat=seats[name]
        )
        for name in match.players
        if name != item.player
    ]
    what = describe_move(match.setup.card, item.move)
    if not whole_turn:
        return menu.holding(items, f"{what} becomes a roll of the other player's.")
    return menu.holding(items, f"{what}, with the rest of that turn so far, becomes the other player's next turn.")


def stopped_earlier(app: App) -> Screen:
    """Each row is its own preview, so that the commonest slip takes the fewest presses."""
    assert app.session
    session, menu = app.session, Menu("Who stopped, and when?")
    seats, items = app.seats_of(session.match.seating, session.sheet.id), []
    for stop in earlier_stops(session):
        edit, last = Stopped(target=stop.item.seq), spell(tuple(sorted(stop.place.card.rolls[-1])))
        about = f"The turn ends on {last}.\n\n{' '.join(session.sheet.after(edit).notices)}"
        items.append(MenuItem(describe_stop(stop), partial(app.write, edit), "", about, seats[stop.item.player]))
    return menu.closing_on(items)


def count_throw(app: App, seq: int, dice: Dice) -> Screen:
    """For a throw that does not count: whose it was, and then its dice, unless those are plain."""
    assert app.session
    sheet, match = app.session.sheet, app.session.match
    card, menu = match.setup.card, Menu("Count it for whom?")
    menu.illustration, seats = _shot(app, seq).draw, app.seats_of(match.seating, sheet.id)
    due = place_of_throw(sheet, seq)
    count = dice_wanted(sheet, seq, dice)

    def propose(player: str, values: Dice) -> None:
        _propose(app, menu, admission(sheet, seq, player, values))

    def choose(player: str) -> None:
        if len(dice) == count and all(dice):
            propose(player, dice)
        else:
            picker = Picker(card.FACES, padded(dice, count), partial(propose, player), "Take")
            menu.open(DiceEntry("What was rolled?", picker, _shot(app, seq)))

    menu.index = match.players.index(due.player) if due and due.player in match.players else 0
    items = [MenuItem(name, partial(choose, name), seat=seats[name]) for name in match.players]
    return menu.holding(items, "It goes among that player's rolls, where it was thrown.")


def _shot(app: App, target: int) -> Shot:
    assert app.session
    return Shot.stored(app.journal, app.session.sheet, target)


def _propose(app: App, under: Screen, edit: Edit, *more: MenuItem) -> None:
    """A new value has been chosen on purpose, so Yes comes first. Anything else may be a drumming finger."""
    assert app.session

    def make() -> None:
        under.close()
        app.write(edit)
        app.notices.tell(f"Corrected. {effect}")

    effect = effect_of(app.session.sheet, edit)
    yes, no = MenuItem("Yes, correct it", make, icon="confirm"), MenuItem("No, go back", lambda: None, icon="undo")
    chosen = isinstance(edit, Changed) and edit.dice
    dialog = Dialog("Make this correction?", effect, *((yes, *more, no) if chosen else (no, yes)))
    if (shot := _shot(app, edit.target)).image is not None:
        dialog.illustration = shot.draw
    under.open(dialog)
