"""The screens of an event: codes to enter and to scan, the seats, a frozen table and the standings."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from hardware.buttons import Button
from station.journal import Entry, Ruled, Sheet
from station.play.commands import Command
from station.play.session import MatchSession
from station.tournament import disputes
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Action, Canvas
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen

if TYPE_CHECKING:
    from station.tournament.state import Tournament

RECENT_THROWS = 16  # a round of eight players


class Digits(Screen):
    """A row of numbers, each turned with Up and Down. `done` may refuse them by raising ValueError."""

    quick = True

    def __init__(
        self,
        title: str,
        about: str,
        count: int,
        done: Callable[[tuple[int, ...]], object],
        values: range = range(10),
        secret: bool = False,
    ) -> None:
        self.title, self.about, self.count, self.done = title, about, count, done
        self.values, self.secret = values, secret
        self.entered: list[int] = []
        self.turn = 0

    def keys(self) -> Keys:
        last = len(self.entered) == self.count - 1
        return {
            Button.UP: Bind("More", partial(self._turn, 1)),
            Button.DOWN: Bind("Less", partial(self._turn, -1)),
            Button.CONFIRM: Bind("Done" if last else "Next", partial(self._enter, self.values[self.turn])),
            Button.UNDO: Bind("Rub out", self.entered.pop) if self.entered else Bind("Back", self.close),
        }

    def typed(self, character: str) -> None:
        if len(self.values) <= 10 and character in map(str, self.values):
            self._enter(int(character))

    def _turn(self, step: int) -> None:
        self.turn = (self.turn + step) % len(self.values)

    def _enter(self, value: int) -> None:
        self.entered, self.turn = [*self.entered, value], 0
        if len(self.entered) == self.count:
            entered, self.entered = tuple(self.entered), []
            self.close()
            self.done(entered)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        about, area = area.cut_top(64, theme.GAP)
        canvas.paragraph(self.about, about, theme.BODY, theme.MUTED)
        pad, area = area.cut_bottom(56, theme.GAP)
        gap = 24 if self.count > 5 else 0  # long codes are shown in two halves
        row = area.middle(min(area.w, self.count * 84) - gap, 96)
        for index, cell in enumerate(row.columns(self.count, 8)):
            cell = cell._replace(x=cell.x + (gap if 2 * index >= self.count else 0) - gap / 2)
            if index < len(self.entered):
                shown, ground = "•" if self.secret else str(self.entered[index]), theme.PAPER
            elif index == len(self.entered):
                shown, ground = str(self.values[self.turn]), theme.GOLD
                canvas.icon("up", Rect.around(cell.centre[0], cell.y - 20, 22), theme.GOLD)
                canvas.icon("down", Rect.around(cell.centre[0], cell.bottom + 20, 22), theme.GOLD)
            else:
                shown, ground = "", theme.PANEL
            canvas.panel(cell, ground)
            canvas.text(shown, cell.inset(4), theme.HUGE, theme.INK, True, "centre")
        for value, key in zip(self.values, pad.columns(len(self.values), 6), strict=True):
            canvas.panel(key, theme.RAISED)
            canvas.text(str(value), key, theme.LARGE, bold=True, align="centre")
            canvas.touch(key, partial(self._enter, value))


class Poster(Screen):
    """Words, a line to copy down, and a QR code for phones if there is an address to give."""

    def __init__(self, title: str, text: str, large: str, url: str = "", then: Action = lambda: None) -> None:
        import segno

        self.title, self.text, self.large, self.url, self.then = title, text, large, url, then
        self.modules = segno.make_qr(url).matrix if url else ()

    def keys(self) -> Keys:
        return super().keys() | {Button.CONFIRM: Bind("OK", self.close)}

    def closed(self) -> None:
        self.then()

    def draw(self, canvas: Canvas, area: Rect) -> None:
        if self.url:
            code, area = area.cut_right(min(area.h, area.w * 0.45), 2 * theme.GAP)
            widgets.qr_code(canvas, code, self.modules)
        large, area = area.cut_bottom(96, theme.GAP)
        canvas.paragraph(self.text, area.inset(0, theme.GAP), 22)
        canvas.panel(large, theme.PAPER)
        canvas.text(self.large, large.inset(16), 44, theme.INK, True, "centre")


class Seats(Screen):
    """Who is wanted at this table, clockwise. No dice count until it is closed."""

    def __init__(self, sheet: Sheet, event: str, label: str) -> None:
        self.title, self.subtitle, self.sheet = label or "Your seats", event, sheet

    def keys(self) -> Keys:
        return {Button.CONFIRM: Bind("Carry on" if self.sheet.moves else "Start", self.close)}

    def draw(self, canvas: Canvas, area: Rect) -> None:
        match = self.sheet.match
        hint, area = area.cut_bottom(30, 6)
        length = "one game" if match.setup.games == 1 else f"a match of {match.setup.games} games"
        task = "This match has moved here from another station." if self.sheet.moves else "Sit clockwise in this order."
        canvas.text(f"{match.setup.card.TITLE}, {length}. {task}", hint, 19, theme.MUTED, align="centre")
        seats, players = theme.seats_for(match.seating), match.players
        columns = area.columns(1 if len(players) <= 4 else 2, theme.GAP)
        cells = [cell for column in columns for cell in column.rows(4, 8)]
        for number, (name, cell) in enumerate(zip(players, cells, strict=False), 1):
            canvas.panel(cell, theme.PANEL)
            place, rest = cell.inset(16, 0).cut_left(22, 8)
            canvas.text(str(number), place, theme.LARGE, theme.MUTED, bold=True)
            widgets.player(canvas, rest, seats[name], name, 28)


class RefereeCalled(Screen):
    """Play has stopped for the referee. The table may point the call at an earlier throw, or drop it."""

    def __init__(self, session: MatchSession, unheard: Callable[[], bool], event_menu: Callable[[], Screen]) -> None:
        """`unheard` says whether the desk is out of reach."""
        self.session, self._unheard, self._event_menu = session, unheard, event_menu

    def keys(self) -> Keys:
        keys = {Button.MENU: Bind("Options", lambda: self.open(Menu("While you wait", self._options)))}
        if len(disputes.throws(self.session.sheet)) > 1:
            keys[Button.CONFIRM] = Bind("Another roll", lambda: self.open(self._other_throws()))
        return keys

    def _options(self) -> list[MenuItem]:
        def play_on(reason: str) -> Callable[[], None]:
            return partial(self._write, Ruled(decision="uphold", reason=reason))

        items = [
            MenuItem("Keep waiting", lambda: self.stack.top.close(), about="No dice count until the referee has ruled.")
        ]
        if self._unheard():
            about = "The referee cannot be reached. The roll stays marked, and is ruled on later."
            items.append(MenuItem("Play on under protest", play_on(disputes.PROTEST), about=about))
        if not disputes.throw_set_aside(self.session.sheet):
            items.append(
                MenuItem("We called by mistake", play_on(disputes.MISTAKE), about="The call stays on the record.")
            )
        return [*items, MenuItem("Tournament and phones", lambda: self.open(self._event_menu()))]

    def _write(self, entry: Entry) -> None:
        self.session.do(Command("write", entry=entry))

    def _other_throws(self) -> Menu:
        def mark(seq: int) -> None:
            menu.close()
            self._write(disputes.mark(seq))

        sheet = self.session.sheet
        recent = disputes.throws(sheet)[: -RECENT_THROWS - 1 : -1]
        items = [
            MenuItem(
                disputes.describe_throw(sheet, link.seq),
                partial(mark, link.seq),
                f"{back} before" if back else "the latest",
            )
            for back, link in enumerate(recent)
        ]
        menu = Menu("Which roll is in question?", items)
        return menu

    def draw(self, canvas: Canvas, area: Rect) -> None:
        sheet = self.session.sheet
        heading, area = area.middle(680, area.h - 40).cut_top(92, 24)
        detail = (
            "The desk is out of reach: fetch the referee, or see Options"
            if self._unheard()
            else "No dice count until then"
        )
        widgets.callout(canvas, heading, "pause", theme.WARN, "Play is stopped: wait for the referee", detail)
        if throw := disputes.disputed_throw(sheet):
            label, area = area.cut_top(28)
            canvas.text("In question", label, theme.BODY, theme.MUTED, align="centre")
            words, area = area.cut_top(52, theme.GAP)
            canvas.text(disputes.describe_throw(sheet, throw), words, theme.TITLE, bold=True, align="centre")
            if dice := getattr(sheet.entry(throw), "dice", ()):
                widgets.dice(canvas, area.middle(area.w, 100), sheet.match.setup.card.FACES, dice, gap=10)
        if sheet.dispute and sheet.dispute.reason:
            canvas.text(sheet.dispute.reason, area.cut_bottom(24)[0], theme.SMALL, theme.WARN, align="centre")


def standings(state: "Tournament") -> Menu:
    champion, items = state.standings.champion, []
    for line in state.standings.overall:
        if line.rank and line.table:
            points = f"{state.event.plan.stages[line.table.stage].name}: {line.total}{', through' * line.through}"
            items.append(MenuItem(f"{line.rank}. {line.player.name}", lambda: None, points, verb="OK"))
    return Menu(f"{champion.name} is the champion" if champion else "Standings", items)
