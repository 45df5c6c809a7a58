"""Charts."""

from collections.abc import Mapping, Sequence

from station.play.just_roll import Bar
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect


def face_counts(canvas: Canvas, rect: Rect, counts: Sequence[int]) -> None:
    """A bar for each face, against the line that a fair die would keep to."""
    canvas.panel(rect, theme.PANEL)
    legend, rect = rect.inset(14, 8).cut_top(22)
    faces, rect = rect.cut_bottom(24, 2)
    figures, plot = rect.cut_top(20, 2)
    even, most = sum(counts) / len(counts), max(*counts, 1)
    canvas.fill(Rect(legend.x, legend.centre[1] - 1, 22, 2), theme.GOLD)
    canvas.text(f"an even share: {even:.1f}", legend.cut_left(28)[1], 15, theme.MUTED)
    columns = (part.columns(len(counts), 5) for part in (figures, plot, faces))
    for face, (count, figure, column, label) in enumerate(zip(counts, *columns, strict=True), 1):
        if count:
            canvas.panel(column.cut_bottom(max(2, column.h * count / most))[0], theme.ASK, 4)
        canvas.text(str(count), figure, 14, theme.MUTED, align="centre")
        canvas.text(str(face), label, 19, bold=True, align="centre")
    canvas.fill(plot._replace(y=plot.bottom - plot.h * even / most - 1, h=2), theme.GOLD)


def totals(canvas: Canvas, rect: Rect, bars: Sequence[Bar], latest: int | None) -> None:
    """How often each total has come, against the line that fair dice would keep to."""
    canvas.panel(rect, theme.PANEL)
    key, rect = rect.inset(12, 6).cut_left(96, 8)
    throws = sum(bar.thrown for bar in bars)
    heading, mine, fair = key.middle(key.w, min(key.h, 72)).rows(3)
    canvas.text(f"{throws} throw{'' if throws == 1 else 's'}", heading, 17, bold=True)
    for row, colour, name, height in ((mine, theme.ASK, "totals", 12), (fair, theme.GOLD, "fair dice", 2)):
        mark, words = row.cut_left(16, 6)
        canvas.fill(mark.middle(mark.w, height), colour)
        canvas.text(name, words, 15, theme.MUTED)
    labels, plot = rect.cut_bottom(18, 2)
    most = max(1, *(max(bar.thrown, bar.fair) for bar in bars))
    columns = plot.columns(len(bars), 3)
    for bar, column, label in zip(bars, columns, labels.columns(len(bars), 3), strict=True):
        if bar.thrown:
            colour = theme.TEXT if bar.total == latest else theme.ASK
            canvas.panel(column.cut_bottom(max(2, column.h * bar.thrown / most))[0], colour, 3)
        canvas.text(str(bar.total), label.inset(-1.5, 0), 15 if len(bars) < 24 else 13, theme.MUTED, align="centre")
    line = [
        (column.centre[0], plot.bottom - plot.h * bar.fair / most) for bar, column in zip(bars, columns, strict=True)
    ]
    canvas.trace(line, theme.GOLD, 2)


def chance_lines(
    canvas: Canvas,
    rect: Rect,
    chances: Mapping[str, Sequence[float]],
    rounds: Sequence[int],
    seats: Mapping[str, theme.Seat],
    selected: str,
) -> None:
    """Each player's chance, roll by roll. The selected line is bold and carries its seat's symbol."""
    canvas.panel(rect, theme.PANEL)
    axis, rect = rect.inset(12, 8).cut_bottom(22, 4)
    scale, plot = rect.inset(0, 10).cut_left(44, 8)
    plot = plot._replace(w=plot.w - 10)

    def at(index: float, chance: float) -> tuple[float, float]:
        return plot.x + plot.w * index / max(1, len(rounds) - 1), plot.bottom - plot.h * chance

    for share in (0, 0.5, 1):
        y = at(0, share)[1]
        canvas.fill(plot._replace(y=y, h=1), theme.FAINT)
        canvas.text(f"{share:.0%}", scale._replace(y=y - 10, h=20), 15, theme.MUTED, align="right")
    canvas.text("round", axis.cut_left(46)[0], 15, theme.MUTED, align="right")
    for number in sorted(set(rounds[1:])):
        indices = [index for index, each in enumerate(rounds) if each == number and index]
        left, right = at(indices[0] - 1, 0)[0], at(indices[-1], 0)[0]
        canvas.fill(plot._replace(x=right, w=1), theme.RAISED)
        if right - left >= 20:
            canvas.text(str(number), axis._replace(x=left, w=right - left), 15, theme.MUTED, align="centre")
    for name in sorted(chances, key=lambda name: name == selected):
        points, colour = [at(*each) for each in enumerate(chances[name])], seats[name].colour
        if name != selected:
            canvas.trace(points, theme.blend(theme.PANEL, colour, 0.7))
            continue
        canvas.trace(points, colour, 4)
        widgets.badge(canvas, Rect.around(*points[-1], 22), seats[name])
