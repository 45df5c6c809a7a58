"""Choosing one of many things in a few presses: each of four buttons stands for a share of them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from hardware.buttons import Button
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys

CHOOSERS = (Button.UP, Button.DOWN, Button.CONFIRM, Button.MENU)  # Undo stays the way back
T = TypeVar("T")
Tree = list[Any]  # a branch for each button, which is a thing or a further tree


def shared_out(things: Sequence[Any], ways: int = len(CHOOSERS)) -> Tree:
    """Things in their order, in shares that are as even as can be.

    >>> shared_out([1, 2, 3, 4, 5, 6])
    [1, 2, [3, 4], [5, 6]]
    """
    size, larger = divmod(len(things), ways)
    sizes = [size + (way >= ways - larger) for way in range(ways)]
    shares = [things[sum(sizes[:way]) : sum(sizes[: way + 1])] for way in range(ways)]
    return [share[0] if len(share) == 1 else shared_out(share) for share in shares if share]


def leaves(branch: Any) -> list[Any]:
    return [leaf for each in branch for leaf in leaves(each)] if isinstance(branch, list) else [branch]


class Chooser(Generic[T]):
    def __init__(self, tree: Tree, chosen: Callable[[T], object], label: Callable[[list[T]], str]) -> None:
        """`label` names a button's share."""
        self._path, self._chosen, self._label = [tree], chosen, label

    @property
    def narrowed(self) -> bool:
        return len(self._path) > 1

    @property
    def offers(self) -> dict[Button, list[T]]:
        return dict(zip(CHOOSERS, map(leaves, self._path[-1]), strict=False))

    def keys(self) -> Keys:
        keys = {
            button: Bind(self._label(leaves(branch)), partial(self.choose, branch), quick=isinstance(branch, list))
            for button, branch in zip(CHOOSERS, self._path[-1], strict=False)
        }
        return keys | ({Button.UNDO: Bind.back(self._path.pop)} if self.narrowed else {})

    def choose(self, branch: Any) -> None:
        if isinstance(branch, list):
            self._path.append(branch)
        else:
            del self._path[1:]
            self._chosen(branch)

    def draw(
        self, canvas: Canvas, rect: Rect, show: Callable[[Rect, list[T]], list[Rect]], best: T | None = None
    ) -> None:
        """A panel for each button. `show` draws a share in one, and gives the place of each thing."""
        for cell, (button, share) in zip(rect.columns(len(CHOOSERS), 10), self.offers.items(), strict=False):
            likely = share == [best]
            canvas.panel(cell, theme.RAISED if likely else theme.PANEL, 12, theme.GOLD if likely else None, 3)
            mark, rest = cell.inset(8).cut_left(34, 4)
            button_mark(canvas, mark.middle(34), button)
            for place, thing in zip(show(rest, share), share, strict=True):
                canvas.touch(place, partial(self.choose, thing))


def button_mark(canvas: Canvas, rect: Rect, button: Button) -> None:
    """A button's symbol, as it is in the bar."""
    ground, ink = (theme.GOLD, theme.NIGHT) if button is Button.CONFIRM else (theme.NIGHT, theme.TEXT)
    canvas.circle(rect.centre, rect.w / 2, ground)
    canvas.icon(button.name.lower(), rect.middle(rect.w * 0.54), ink)
