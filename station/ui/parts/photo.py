"""The camera's picture with its dice marked."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas, Placed
from station.ui.toolkit.rect import Rect

if TYPE_CHECKING:
    from vision.reading import Array, SeenDie

# A mark has a symbol or a value as well as its colour.
MARKS = {"ok": (theme.GOOD, ""), "unsure": (theme.ASK, "question")}
FOUL_MARK = (theme.BAD, "cross")


def photo(canvas: Canvas, rect: Rect, image: "Array | None", dice: Sequence["SeenDie"] = (), blank: str = "") -> None:
    """`blank` is shown in place of a missing picture."""
    canvas.panel(rect, theme.NIGHT)
    if image is None:
        canvas.icon("camera", rect.middle(44)._replace(y=rect.centre[1] - 50), theme.FAINT)
        canvas.paragraph(blank, rect.inset(14, 0).cut_top(rect.h / 2 + 4)[1], 17, theme.MUTED, align="centre")
        return
    placed = canvas.picture(image, rect.inset(5))
    with canvas.within(rect.inset(4)):
        visible = [die for die in dice if die.size]
        for die in visible:
            canvas.circle(placed.at(die.x, die.y), _reach(placed, die), _colour(die), 1.5 if die.kept else 2.5)
        _tag_all(canvas, placed, [die for die in visible if not die.kept])


def close_up(canvas: Canvas, rect: Rect, image: "Array", die: "SeenDie") -> None:
    height, width = image.shape[:2]
    side = int(min(max(die.size, 12) * 2.2, width, height))
    left, top = (int(min(max(at - side / 2, 0), most - side)) for at, most in ((die.x, width), (die.y, height)))
    rect = rect.fit(1, 1)
    canvas.panel(rect, theme.ASK)
    canvas.picture(image[top : top + side, left : left + side], rect.inset(5))


def _reach(placed: Placed, die: "SeenDie") -> float:
    return max(9, die.size * placed.zoom * 0.8 + 3)


def _colour(die: "SeenDie") -> theme.Colour:
    return theme.TEXT if die.kept else MARKS.get(die.status, FOUL_MARK)[0]


def _tag_all(canvas: Canvas, placed: Placed, dice: Sequence["SeenDie"]) -> None:
    """Put each die's tag on a side where it hides no die and no other tag. Fouls choose first."""
    size = min(28, max(18, placed.rect.h / 9))
    taken = [Rect.around(*placed.at(die.x, die.y), 1.2 * _reach(placed, die)) for die in dice]
    for die in sorted(dice, key=lambda die: die.status == "ok"):
        (x, y), away = placed.at(die.x, die.y), _reach(placed, die) + size / 2
        sides = ((0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
        places = (Rect.around(x + across * away, y + down * away, size) for across, down in sides)
        tag = next((tag for tag in places if placed.rect.covers(tag) and not any(map(tag.overlaps, taken))), None)
        if tag:
            taken.append(tag)
            canvas.panel(tag, _colour(die), size * 0.3)
            if icon := MARKS.get(die.status, FOUL_MARK)[1]:
                canvas.icon(icon, tag.middle(size * 0.65), theme.NIGHT)
            else:
                canvas.text(str(die.value), tag, size * 0.72, theme.NIGHT, True, "centre")
