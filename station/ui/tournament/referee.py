"""What the referee of a station's own event does with its buttons."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from station.desk.access import PASSWORD_DIGITS
from station.errors import StationError
from station.games import Dice, Roll
from station.journal import Filled
from station.play.observations import ExpectedRoll
from station.play.session import MatchSession
from station.tournament import disputes, rulings
from station.ui.parts.change_dice import ChangeDice
from station.ui.parts.evidence import Shot
from station.ui.parts.picker import DiceEntry, Picker, padded
from station.ui.toolkit.canvas import Action, Canvas
from station.ui.toolkit.digits import Digits
from station.ui.toolkit.keyboard import Keyboard
from station.ui.toolkit.menu import Dialog, Menu, MenuItem, confirm
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Screen, Speech, sentences
from station.ui.tournament.screens import OtherThrows, draw_question, question_in_words

if TYPE_CHECKING:
    from station.desk.host import HostedDesk
    from station.tournament.acts import Ordered
    from station.tournament.state import Tournament
    from station.ui.tournament.controller import TournamentController

PICTURE, AT_THE_TABLE, AGREED = "The picture shows it", "Seen at the table", "The players agree"


def as_referee(controller: "TournamentController", action: Action) -> None:
    """Asks for the password, unless the referee is still signed in."""

    def entered(password: str) -> None:
        controller.check_password(password)
        controller.signed_in = True
        action()

    if controller.signed_in:
        controller.signed_in = True
        action()
    elif controller.own_desk:
        about = "Enter the referee's password. You stay signed in until five minutes after you last need it."
        controller.stack.push(Digits("Referee", about, PASSWORD_DIGITS, entered, secret=True))


def open_ruling(controller: "TournamentController") -> None:
    def show() -> None:
        if (host := controller.own_desk) and (session := controller.session) and session.sheet.dispute:
            controller.stack.push(RulingScreen(controller, host, session))

    as_referee(controller, show)


def referee_items(controller: "TournamentController", host: "HostedDesk") -> list[MenuItem]:
    """What the event is waiting for comes first. Each asks for the password as it is chosen."""
    state, items = host.desk.present, []

    def item(label: str, about: str, icon: str, question: str, text: str, action: Action) -> MenuItem:
        ask = confirm(question, text, f"Yes, {label[0].lower()}{label[1:]}", partial(as_referee, controller, action))
        return MenuItem(label, partial(controller.stack.push, ask), "referee", about, icon=icon)

    if controller.session and controller.session.sheet.dispute:
        about = "See the throw's picture, and decide."
        items.append(MenuItem("Rule on the throw", partial(open_ruling, controller), "referee", about, icon="camera"))
    if (later := state.event.plan.stages[state.event.stage + 1 :]) and not state.event.closed:
        name, field = later[0].name, state.standings.field(state.event.stage + 1)
        seated = (
            f"It seats {', '.join(player.name for player in field)}." if len(field) <= 8 else f"It seats {len(field)}."
        )
        draw = item(f"Draw the {name}", seated, "play", f"Draw the {name} now?", seated, host.draw_next)
        items.append(
            draw._replace(why_not="" if state.all_done else "Every table must first be finished and attested.")
        )
    if not state.event.closed:
        text = "Its results stay stored."
        if later or not state.all_done:
            text += " It has not been played to its end."
        close = partial(host.desk.set_closed, True)
        items.append(item("Close the event", text, "confirm", "Close the event?", text, close))
    if controller.signed_in:
        sign_out = partial(setattr, controller, "signed_in", False)
        items.append(MenuItem("Sign out", sign_out, "referee", "The password is needed again.", icon="power"))
    return items


class RulingScreen(Menu):
    """The throw in question, enlarged, beside what can be done about it."""

    def __init__(self, controller: "TournamentController", host: "HostedDesk", session: MatchSession) -> None:
        super().__init__("The referee rules")
        self.controller, self.host, self.session = controller, host, session

    @property
    def throw(self) -> int | None:
        return disputes.disputed_throw(self.session.sheet)

    def items(self) -> list[MenuItem]:
        sheet, throw = self.session.sheet, self.throw
        items = [MenuItem("It stands", partial(self._decide, "uphold"), icon="confirm")]
        if throw:
            chosen = isinstance(sheet.entry(throw), Filled)
            what = sheet.match.setup.card.CHOICE_NAME if chosen else "roll"
            again = "Have it chosen again" if chosen else "Order a re-roll"
            items.append(MenuItem(f"Change the {what}", lambda: self.open(self._what_instead(throw)), icon="pencil"))
            items.append(MenuItem(again, partial(self._decide, "reroll"), icon="again"))
        if len(disputes.throws(sheet)) > 1:
            pick = partial(OtherThrows, self.session, self.controller.journal)
            items.append(MenuItem("Pick another throw", lambda: self.open(pick()), icon="camera"))
        return [*items, MenuItem("Sign out", self._sign_out, icon="power")]

    def speech(self) -> Speech:
        return (
            super().speech()._replace(heading=sentences(self.title, question_in_words(self.session.sheet, self.throw)))
        )

    def tick(self, now: float) -> bool:
        if over := not (self.session.sheet.dispute and self.controller.signed_in):
            self.close()
        return over

    def draw(self, canvas: Canvas, area: Rect) -> None:
        listed, area = area.cut_right(280, 12)
        self.draw_list(canvas, listed)
        draw_question(canvas, area, self.controller.journal, self.session.sheet, self.throw)

    def _sign_out(self) -> None:
        self.controller.signed_in = False

    def _what_instead(self, throw: int) -> Screen:
        sheet, card = self.session.sheet, self.session.match.setup.card
        shot, what = Shot.stored(self.controller.journal, sheet, throw), disputes.describe_throw(sheet, throw)
        counted = next((move for move in sheet.moves if move.item.seq == throw), None)
        if counted and isinstance(roll := counted.item.move, Roll):

            def change(dice: Dice) -> None:
                more = MenuItem("Another die is wrong too", partial(screen.start_from, dice), icon="pencil")
                self._decide("change", dice, more=[more] if len(dice) > 1 else [])

            screen = ChangeDice(f"Change {what}", card.FACES, roll.dice, shot, change)
            return screen
        if isinstance(sheet.entry(throw), Filled):
            boxes = counted.place.choices if counted else {}
            items = [
                MenuItem(card.CHOICES[box], partial(self._decide, "change", box=box), str(points))
                for box, points in boxes.items()
            ]
            menu = Menu(f"Change {what}", items, f"Choose the {card.CHOICE_NAME} that was meant.")
            menu.illustration = shot.draw
            return menu
        after = (move.place.dice for move in sheet.moves if move.item.seq > throw)
        count = next(after, ExpectedRoll.by(sheet.match).count)
        start = padded(tuple(die.value for die in shot.dice), count)
        return DiceEntry(f"Count {what}", Picker(card.FACES, start, partial(self._decide, "change"), "Take"), shot)

    def _decide(
        self, decision: rulings.Decision, dice: Dice = (), box: str = "", more: Sequence[MenuItem] = ()
    ) -> None:
        """Shows what the ruling would do, and asks for the reason. Giving one makes the ruling."""
        desk, sheet, throw = self.host.desk, self.session.sheet, self.throw
        if throw and throw > desk.present.sheet(sheet.id).seq:
            raise StationError("That throw has not reached the event's record yet. Try again in a moment.")

        def order(state: "Tournament", reason: str) -> "Ordered":
            return rulings.rule(state, sheet.id, rulings.Ruling(decision, throw, dice, box, reason=reason))

        def rule(reason: str) -> None:
            if not reason:
                raise StationError("Give the reason in a few words.")
            desk.decide(partial(order, reason=reason))
            self.close()

        self.controller.signed_in = True
        effect = rulings.preview(desk.present, ordered := order(desk.present, ""))
        changes = (f"{name} goes from {old} to {new}." for name, (old, new) in effect.totals.items())
        text = " ".join((*changes, *effect.consequences)) or "No total changes."
        shot = Shot.stored(self.controller.journal, sheet, throw) if throw else Shot(None)
        reasons = [AT_THE_TABLE, AGREED] if shot.image is None else [PICTURE, AT_THE_TABLE, AGREED]
        typed = partial(self.open, Keyboard("The reason", rule, most=60))
        items = [MenuItem(reason, partial(rule, reason), verb="Make the ruling", icon="confirm") for reason in reasons]
        other = MenuItem("Another reason", typed, icon="pencil")
        dialog = Dialog(ordered.order.summary, f"{text} What is the reason?", *items, other, *more)
        dialog.illustration = shot.draw if shot.image is not None else None
        self.open(dialog)
