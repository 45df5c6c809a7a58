"""Every throw with its picture, whether it counts or not."""

from collections import deque
from functools import partial
from typing import NamedTuple

from hardware.buttons import Button
from station.games import Fill, Roll
from station.games.moves import spell
from station.games.wording import describe_place, describe_played
from station.journal import Admitted, Counted, Filled, Inserted, Rolled, Sheet
from station.play.offers import may_correct
from station.play.uncounted import Uncounted, uncounted
from station.tournament.disputes import describe_throw
from station.ui.app import App
from station.ui.screens.corrections import corrections, count_throw
from station.ui.screens.match_screen import MatchScreen
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Speech, sentences

SOURCES = {"hand": "Entered by hand.", "paper": "Copied from paper.", "corrected": "The table gave the value."}


class ThrowLine(NamedTuple):
    seq: int
    player: str
    counted: Counted | None
    uncounted: Uncounted | None = None


class Throws(MatchScreen, Menu):
    """Those of one game. It opens at the entry `seq`, or else at the latest."""

    def __init__(self, app: App, game: int, seq: int | None = None) -> None:
        MatchScreen.__init__(self, app)
        Menu.__init__(self, "All throws")
        self._game = game
        self._sheet: Sheet | None = None
        self._lines: list[ThrowLine] = []
        self._rows: list[MenuItem] = []
        self._moment: tuple[int, int] | None = None  # the entry whose earlier pictures are being shown, and which
        self.index = next((at for at, line in enumerate(self.lines) if line.seq == seq), max(0, len(self.lines) - 1))

    @property
    def lines(self) -> list[ThrowLine]:
        if self._sheet is not self.session.sheet:
            self._sheet = self.session.sheet
            self._lines = _lines(self._sheet, self._game)
            seats = self.seats
            self._rows = [self._row(line, seats.get(line.player)) for line in self._lines]
        return self._lines

    def items(self) -> list[MenuItem]:
        return self._rows if self.lines else []

    def keys(self) -> Keys:
        keys = Menu.keys(self)
        if not self.lines:
            return keys
        line = self.lines[self.index]
        if not may_correct(self.session):
            del keys[Button.CONFIRM]
        if getattr(self.session.sheet.entry(line.seq), "moments", ()):
            keys[Button.MENU] = Bind("Before", self._step_back)
        return keys

    def speech(self) -> Speech:
        speech = Menu.speech(self)
        return speech._replace(
            focus=sentences(speech.focus, self._caption(self.lines[self.index]) if self.lines else "")
        )

    def draw(self, canvas: Canvas, area: Rect) -> None:
        if not self.lines:
            canvas.text("Nothing has been thrown yet", area, 24, theme.MUTED, align="centre")
            return
        side, area = area.cut_right(area.w * 0.5, theme.GAP)
        self.draw_list(canvas, area)
        caption, side = side.cut_bottom(62, 6)
        line = self.lines[self.index]
        self.shot(line.seq, self._moment[1] if self._moment and self._moment[0] == line.seq else None).draw(
            canvas, side
        )
        canvas.paragraph(self._caption(line), caption.inset(4, 0), 16, theme.MUTED)

    def _row(self, line: ThrowLine, seat: theme.Seat | None) -> MenuItem:
        if throw := line.uncounted:
            label = spell(tuple(sorted(throw.dice))) or "No dice"
            return MenuItem(label, partial(self._count, throw), throw.status, verb="Count it", icon="cross")
        assert line.counted
        counted, move = line.counted, line.counted.item.move
        label = describe_played(self.match.setup.card, move) if isinstance(move, Roll | Fill) else ""
        return MenuItem(
            label + (" *" if counted.item.corrected else ""),
            lambda: self.open(corrections(self.app, counted)) if may_correct(self.session) else None,
            describe_place(counted.place),
            seat=seat,
            verb="Correct it",
            icon="pencil" if isinstance(move, Fill) else "confirm",
        )

    def _count(self, throw: Uncounted) -> None:
        if may_correct(self.session):
            self.open(count_throw(self.app, throw.seq, throw.dice))

    def _caption(self, line: ThrowLine) -> str:
        entry = self.session.sheet.entry(line.seq)
        if line.uncounted:
            return sentences(line.player, line.uncounted.why)
        told = [f"{line.player}."]
        if isinstance(entry, Rolled):
            sure = f"Read by the camera, {min(entry.confidence or 0, 0.999):.1%} sure."
            told.append(SOURCES.get(entry.source, sure))
            told.append("A re-roll call was overruled." if entry.overrules else "")
        if line.counted and line.counted.item.corrected:
            if isinstance(entry, Rolled | Filled):
                told.append(f"* Corrected; first entered as {describe_throw(self.session.sheet, line.seq)}.")
            else:
                told.append("* Counted later." if isinstance(entry, Admitted) else "* Inserted later.")
        return " ".join(told)

    def _step_back(self) -> None:
        """Go through the moments before the throw, and back to the throw itself."""
        seq = self.lines[self.index].seq
        following = self._moment[1] + 1 if self._moment and self._moment[0] == seq else 0
        self._moment = (
            (seq, following) if following < len(getattr(self.session.sheet.entry(seq), "moments", ())) else None
        )


def _lines(sheet: Sheet, game: int) -> list[ThrowLine]:
    """A game's moves in the order of play, with each throw that does not count before the move that followed it."""
    others = deque(uncounted(sheet))
    lines: list[ThrowLine] = []
    for counted in sheet.moves:
        item, batch = counted.item, []
        in_order = not isinstance(sheet.entry(item.seq), Inserted)
        while others and in_order and sheet.origin(others[0].seq) < sheet.origin(item.seq):
            batch.append(others.popleft())
        if counted.place.game == game:
            lines += [*map(_line, batch), ThrowLine(item.seq, item.player, counted)]
    return lines + (list(map(_line, others)) if game == len(sheet.match.games) else [])


def _line(throw: Uncounted) -> ThrowLine:
    return ThrowLine(throw.seq, throw.player, None, throw)
