"""Changing a die of the latest roll where it is shown. There is no preview, since Undo takes it back."""

from collections.abc import Callable

from station.games import Dice, Roll
from station.games.wording import describe_move
from station.journal import Changed
from station.play.offers import effect_of, may_correct
from station.ui.app import App
from station.ui.parts.change_dice import ChangeDice
from station.ui.parts.evidence import Shot
from station.ui.parts.picker import DiceEntry, Picker
from station.ui.toolkit.screen import Screen


def fix_tapped(app: App, value: int, kept: bool = False) -> None:
    def choose(screen: Screen) -> None:
        if isinstance(screen, ChangeDice):
            alike = [at for at, each in enumerate(screen.dice) if each == value]
            seen = screen.shot.dice
            screen.take_die(max(alike, key=lambda at: at < len(seen) and seen[at].kept == kept))

    _open(app, choose)


def fix_typed(app: App, digit: str) -> None:
    _open(app, lambda screen: screen.typed(digit))


def _open(app: App, begin: Callable[[Screen], object]) -> None:
    session = app.session
    assert session
    if not (may_correct(session) and (last := session.last_roll) and isinstance(roll := last.item.move, Roll)):
        return
    card, target = session.match.setup.card, last.item.seq

    def change(dice: Dice) -> None:
        screen.close()
        if sorted(dice) != sorted(roll.dice):
            effect = effect_of(session.sheet, edit := Changed(target=target, dice=dice))
            app.write(edit)
            app.notices.tell(f"Corrected. {effect}")

    title, shot = f"Correct {describe_move(card, roll)}", Shot.stored(app.journal, session.sheet, target)
    screen: Screen
    if len(roll.dice) == 1:
        screen = DiceEntry(title, Picker(card.FACES, roll.dice, change, "It is"), shot)
    else:
        screen = ChangeDice(title, card.FACES, roll.dice, shot, change)
    app.stack.push(screen)
    begin(screen)
