"""The screens of an event: the seats, a frozen table and the standings."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from hardware.buttons import Button
from station.games import GAMES
from station.games.wording import describe_place
from station.journal import Journal, Ruled, Sheet
from station.play.commands import Command
from station.play.session import MatchSession
from station.tournament import disputes
from station.tournament.report import Report
from station.ui.parts.evidence import Shot
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Action, Canvas
from station.ui.toolkit.menu import Browser, Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen, Speech, sentences

if TYPE_CHECKING:
    from station.tournament.state import Tournament

RECENT_THROWS = 16  # a round of eight players
STOPPED = "Play is stopped: wait for the referee"


class Seats(Screen):
    """Who is wanted at this table, clockwise. No dice count until it is closed."""

    def __init__(self, sheet: Sheet, seats: Mapping[str, theme.Seat], event: str, label: str, phones: Action) -> None:
        self.title, self.subtitle, self.sheet, self.seats, self._phones = (
            label or "Your seats",
            event,
            sheet,
            seats,
            phones,
        )

    @property
    def steps(self) -> tuple[str, str]:
        setup = self.sheet.match.setup
        game = f"{setup.card.TITLE}, {'one game' if setup.games == 1 else f'a match of {setup.games} games'}"
        if self.sheet.moves:
            return "This match has moved here from another station", f"{game}. Next: press Carry on."
        return "Sit clockwise in this order", f"{game}. Next: press Start, and roll to see who begins."

    def keys(self) -> Keys:
        return {
            Button.CONFIRM: Bind("Carry on" if self.sheet.moves else "Start", self.close),
            Button.MENU: Bind("Phones", self._phones),
        }

    def speech(self) -> Speech:
        task, following = self.steps
        return Speech(sentences(self.title, task, ", ".join(self.sheet.match.players), following))

    def draw(self, canvas: Canvas, area: Rect) -> None:
        hint, area = area.cut_bottom(68, 10)
        widgets.callout(canvas, hint, "play", theme.GOLD, *self.steps)
        seats, players = self.seats, self.sheet.match.players
        columns = area.columns(1 if len(players) <= 4 else 2, theme.GAP)
        cells = [cell for column in columns for cell in column.rows(min(4, len(players)) or 1, 8, most=110)]
        for number, (name, cell) in enumerate(zip(players, cells, strict=False), 1):
            canvas.panel(cell, theme.PANEL)
            place, rest = cell.inset(16, 0).cut_left(22, 8)
            canvas.text(str(number), place, theme.LARGE, theme.MUTED, bold=True)
            widgets.player(canvas, rest, seats[name], name, 28)


class RefereeCalled(Screen):
    """Play has stopped for the referee. The table may point the call at an earlier throw, or drop it."""

    def __init__(
        self,
        session: MatchSession,
        journal: Journal,
        unheard: Callable[[], bool],
        event_menu: Callable[[], Screen],
        rule: Action | None,
    ) -> None:
        """`unheard` says whether the desk is out of reach. There is a way to `rule` if this station is the desk."""
        self.session, self._journal, self._unheard, self._event_menu, self._rule = (
            session,
            journal,
            unheard,
            event_menu,
            rule,
        )

    @property
    def next_step(self) -> str:
        if self._unheard():
            return "The desk is out of reach: fetch the referee, or see Options"
        return "Next: the referee rules here" if self._rule else "Next: the referee's ruling appears here"

    def keys(self) -> Keys:
        keys = {Button.MENU: Bind("Options", lambda: self.open(Menu("While you wait", self._options)))}
        if len(disputes.throws(self.session.sheet)) > 1:
            keys[Button.UNDO] = Bind("Pick another throw", lambda: self.open(OtherThrows(self.session, self._journal)))
        return keys | ({Button.CONFIRM: Bind("I am the referee", self._rule)} if self._rule else {})

    def speech(self) -> Speech:
        sheet = self.session.sheet
        heading = sentences(STOPPED, question_in_words(sheet, disputes.disputed_throw(sheet)), self.next_step)
        return super().speech()._replace(heading=heading)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        sheet = self.session.sheet
        heading, area = area.cut_top(76, 10)
        widgets.callout(canvas, heading, "pause", theme.WARN, STOPPED, self.next_step)
        if sheet.dispute and sheet.dispute.reason:
            line, area = area.cut_bottom(24, 4)
            canvas.text(sheet.dispute.reason, line, theme.SMALL, theme.WARN, align="centre")
        draw_question(canvas, area, self._journal, sheet, disputes.disputed_throw(sheet))

    def _options(self) -> list[MenuItem]:
        def play_on(reason: str) -> Action:
            return partial(self.session.do, Command("write", entry=Ruled(decision="uphold", reason=reason)))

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


def question_in_words(sheet: Sheet, throw: int | None) -> str:
    if not throw:
        return "Nothing has been thrown yet"
    places = (describe_place(move.place, sheet.match.setup.games) for move in sheet.moves if move.item.seq == throw)
    return ", ".join((disputes.describe_throw(sheet, throw), *places))


def draw_question(canvas: Canvas, rect: Rect, journal: Journal, sheet: Sheet, throw: int | None) -> None:
    """Whose throw it was, over its picture; or over its dice, if it has none."""
    line, rect = rect.cut_top(32, 6)
    canvas.text(question_in_words(sheet, throw), line, 24, bold=True)
    shot = Shot.stored(journal, sheet, throw) if throw else Shot(None, blank="")
    if shot.image is None and throw and (dice := getattr(sheet.entry(throw), "dice", ())):
        canvas.panel(rect, theme.PANEL)
        note, rect = rect.inset(14).cut_bottom(24)
        widgets.dice(canvas, rect.middle(rect.w, min(rect.h, 140)), sheet.match.setup.card.FACES, dice, gap=10)
        canvas.text(shot.blank, note, 17, theme.MUTED, align="centre")
    else:
        shot.draw(canvas, rect)


class OtherThrows(Browser):
    list_share = 0.42

    def __init__(self, session: MatchSession, journal: Journal) -> None:
        self.session, self._journal = session, journal
        self._throws = [link.seq for link in disputes.throws(session.sheet)[: -RECENT_THROWS - 1 : -1]]
        rows = [
            MenuItem(disputes.describe_throw(session.sheet, seq), partial(self._mark, seq), verb="This one")
            for seq in self._throws
        ]
        super().__init__("Which throw is in question?", rows)
        self.subtitle = "The latest first"

    def describe_selected(self) -> str:
        return ""

    def draw_selected(self, canvas: Canvas, rect: Rect) -> None:
        draw_question(canvas, rect, self._journal, self.session.sheet, self._throws[self.index])

    def _mark(self, seq: int) -> None:
        self.close()
        self.session.do(Command("write", entry=disputes.mark(seq)))


class StandingsScreen(Screen):
    """Everybody who has a rank, a page at a time."""

    ROWS = 8

    def __init__(self, state: "Tournament", next_step: str, seat_of: Callable[[str], theme.Seat]) -> None:
        self.state, self.next_step, self.seat_of, self.page = state, next_step, seat_of, 0
        self.lines = [line for line in Report(state).lines if line.rank and line.table]
        champion = state.standings.champion
        self.title = f"{champion.name} is the champion" if champion else "Standings"
        self._turn(0)

    @property
    def pages(self) -> int:
        return max(1, -(-len(self.lines) // self.ROWS))

    @property
    def rows(self) -> list[tuple[str, str, str, str]]:
        stages = self.state.event.plan.stages
        return [
            (
                str(line.rank),
                line.player.name,
                stages[line.table.stage].name + (", through" if line.through else ""),
                str(line.total),
            )
            for line in self.lines[self.page * self.ROWS :][: self.ROWS]
            if line.table
        ]

    def keys(self) -> Keys:
        turn = {Button.UP: Bind("Previous", partial(self._turn, -1)), Button.DOWN: Bind("Next", partial(self._turn, 1))}
        return super().keys() | {Button.CONFIRM: Bind("OK", self.close)} | (turn if self.pages > 1 else {})

    def speech(self) -> Speech:
        return Speech(self.title, sentences(*map(", ".join, self.rows), self.next_step))

    def draw(self, canvas: Canvas, area: Rect) -> None:
        line, area = area.cut_bottom(28, 6)
        canvas.text(self.next_step, line, 20, theme.GOLD, True, "centre")
        canvas.panel(area, theme.PAPER)
        rows = self.rows
        for at, (row, (rank, name, stage, total)) in enumerate(
            zip(area.inset(14, 6).rows(len(rows), most=72), rows, strict=True)
        ):
            if at:
                canvas.fill(row._replace(h=1), theme.RULE)
            size = min(30, row.h * 0.6)
            (place, row), (points, _) = row.cut_left(44, 14), row.cut_right(80)
            note, row = row.cut_right(250, 8)
            canvas.text(rank, place, size, theme.PENCIL, True, "right")
            widgets.player(canvas, row, self.seat_of(name), name, size, theme.INK)
            canvas.text(stage, note.cut_left(170)[0], 18, theme.PENCIL, "through" in stage)
            canvas.text(total, points, size, theme.INK, True, "right")

    def _turn(self, step: int) -> None:
        self.page = (self.page + step) % self.pages
        bonus, page = GAMES[self.state.event.plan.game].WIN_BONUS, f"page {self.page + 1} of {self.pages}"
        remarks = (f"A win adds {bonus}" if bonus else "", page if self.pages > 1 else "")
        self.subtitle = " · ".join(filter(None, remarks))
