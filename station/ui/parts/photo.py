"""The camera's picture with its dice marked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas, Placed
from station.ui.toolkit.rect import Rect

if TYPE_CHECKING:
    from vision.reading import Array, SeenDie

# A mark has a symbol or a value as well as its colour.
MARKS = {"ok": (theme.GOOD, ""), "unsure": (theme.ASK, "question")}
FOUL_MARK = (theme.BAD, "cross")
AROUND_DICE, AROUND_A_DIE = 2.4, 1.0  # what is shown beyond a die's centre, in widths of a die


def photo(
    canvas: Canvas,
    rect: Rect,
    image: "Array | None",
    dice: Sequence["SeenDie"] = (),
    blank: str = "",
    tags: bool = True,
) -> None:
    """`blank` is shown in place of a missing picture."""
    canvas.panel(rect, theme.NIGHT)
    if image is None:
        mark = rect.middle(44)
        canvas.icon("camera", mark._replace(y=mark.y - 28) if blank else mark, theme.FAINT)
        canvas.paragraph(blank, rect.inset(14, 0).cut_top(rect.h / 2 + 4)[1], 17, theme.MUTED, align="centre")
        return
    placed = canvas.picture(image, rect.inset(5))
    with canvas.within(rect.inset(4)):
        visible = [die for die in dice if die.size]
        for die in visible:
            canvas.circle(placed.at(die.x, die.y), _reach(placed, die), _colour(die), 1.5 if die.kept else 2.5)
        _tag_all(canvas, placed, [die for die in visible if tags and not die.kept])


def close_in(canvas: Canvas, rect: Rect, image: "Array", dice: Sequence["SeenDie"]) -> None:
    """The part of the picture that the dice are in."""
    if visible := [die for die in dice if die.size]:
        image, left, top = _around(image, visible, AROUND_DICE, rect.inset(5))
        dice = [replace(die, x=die.x - left, y=die.y - top) for die in visible]
    photo(canvas, rect, image, dice)


def close_up(canvas: Canvas, rect: Rect, image: "Array", die: "SeenDie", chosen: bool = False) -> None:
    """One die, with nothing drawn over its face."""
    rect = rect.fit(1, 1)
    canvas.panel(rect, theme.GOLD if chosen else _colour(die), 6)
    canvas.picture(_around(image, [die], AROUND_A_DIE, rect)[0], rect.inset(6 if chosen else 2))
    _tag(canvas, Rect(rect.x, rect.y, *[min(30, max(18, rect.w / 5))] * 2), die)


def _around(image: "Array", dice: Sequence["SeenDie"], reach: float, shape: Rect) -> tuple["Array", int, int]:
    """A piece of that shape round the dice, and its left and top in the picture."""
    height, width = image.shape[:2]
    margin = reach * max(12, *(die.size for die in dice))
    xs, ys = [die.x for die in dice], [die.y for die in dice]
    zoom = max((max(xs) - min(xs) + 2 * margin) / shape.w, (max(ys) - min(ys) + 2 * margin) / shape.h)
    w, h = min(width, round(shape.w * zoom)), min(height, round(shape.h * zoom))
    left = round(min(max((min(xs) + max(xs) - w) / 2, 0), width - w))
    top = round(min(max((min(ys) + max(ys) - h) / 2, 0), height - h))
    return image[top : top + h, left : left + w], left, top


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
            _tag(canvas, tag, die)


def _tag(canvas: Canvas, rect: Rect, die: "SeenDie") -> None:
    canvas.panel(rect, _colour(die), rect.w * 0.3)
    if icon := MARKS.get(die.status, FOUL_MARK)[1]:
        canvas.icon(icon, rect.middle(rect.w * 0.65), theme.NIGHT)
    else:
        canvas.text(str(die.value), rect, rect.w * 0.72, theme.NIGHT, True, "centre")
