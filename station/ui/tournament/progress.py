"""How far an event has got, as a list of steps to draw beside its menus."""

from typing import TYPE_CHECKING, NamedTuple

from station.journal import Sheet
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect

if TYPE_CHECKING:
    from station.tournament.state import Tournament

MOST_SHOWN = 5
SETTING_UP = ("Choose the game", "Choose the players", "The referee's password", "Heats", "Final")
AT_A_TABLE = ("The referee seats a table", "Play", "Check and attest")


class Progress(NamedTuple):
    steps: tuple[str, ...]
    now: int  # the steps before this one are done

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        canvas.panel(rect, theme.PAPER)
        first = max(0, min(self.now - 1, len(self.steps) - MOST_SHOWN))
        steps = self.steps[first:][:MOST_SHOWN]
        for at, (row, step) in enumerate(zip(rect.inset(8).rows(len(steps), 2), steps, strict=True), first):
            if at == self.now:
                canvas.panel(row, theme.SHADE, 8)
            mark, words = row.inset(8, 0).cut_left(28, 10)
            colour = theme.GOOD if at < self.now else theme.GOLD if at == self.now else theme.SHADE
            canvas.circle(mark.centre, 13, colour)
            if at < self.now:
                canvas.icon("confirm", mark.middle(15), theme.INK)
            else:
                canvas.text(str(at + 1), mark, 16, theme.INK, True, "centre")
            canvas.text(step, words, 19, theme.INK if at == self.now else theme.PENCIL, at == self.now)


def of_event(state: "Tournament") -> Progress:
    """For the station that runs it."""
    stages, now = state.event.plan.stages, max(0, state.event.stage)
    steps = [f"{stage.name}: the best {stage.places}" if stage.places else stage.name for stage in stages]
    if tables := state.tables:
        done = sum(state.done(table.id) for table in tables)
        steps[now] = stages[now].name + (f": {done} of {len(tables)} tables done" if len(tables) > 1 else "")
        now += done == len(tables)
    return Progress((*steps, "Close the event"), len(steps) + 1 if state.event.closed else now)


def of_table(sheet: Sheet | None) -> Progress:
    """For a station that has joined a desk. `sheet` is that of its table, if it has one."""
    if not sheet or (sheet.match.finished and sheet.attested_by):
        return Progress(AT_A_TABLE, 0)
    return Progress(AT_A_TABLE, 2 if sheet.match.finished else 1)
