"""Screens that are a list to choose from."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from hardware.buttons import Button
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Action, Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen, Speech, in_words, sentences


class MenuItem(NamedTuple):
    label: str
    action: Action
    value: str = ""  # shown at the right
    about: str = ""  # shown beside the list while the item is selected
    seat: theme.Seat | None = None
    verb: str = "Choose"  # the confirm button's label
    icon: str = ""  # in place of a seat's badge
    why_not: str = ""  # keeps the item in its place, dimmed, while it cannot be chosen
    dice: tuple[int, ...] = ()  # drawn after the label
    faces: int = 6

    @property
    def words(self) -> str:
        return " ".join([self.label, *map(str, self.dice)])


class Menu(Screen):
    """A scrolling list. Give it items, or a function that makes them afresh, or override `items`."""

    illustration: Callable[[Canvas, Rect], object] | None = None  # drawn beside the list, above the words

    def __init__(
        self, title: str = "", items: Sequence[MenuItem] | Callable[[], Sequence[MenuItem]] = (), text: str = ""
    ):
        self.title, self._items, self.text = title, items, text
        self.index = self._first = 0
        self.stale: Callable[[], bool] = lambda: False  # whether it no longer applies

    def holding(self, items: Sequence[MenuItem], text: str = "") -> "Menu":
        """For items that must refer to the menu itself."""
        self._items, self.text = items, text
        return self

    def closing_on(self, items: Sequence[MenuItem], text: str = "") -> "Menu":
        """For items that close the menu before they act."""
        return self.holding([self.closer(item) for item in items], text)

    def closer(self, item: MenuItem) -> MenuItem:
        def act() -> None:
            self.close()
            item.action()

        return item._replace(action=act)

    def items(self) -> Sequence[MenuItem]:
        return self._items() if callable(self._items) else self._items

    def keys(self) -> Keys:
        keys, items = super().keys(), self.items()
        if items:
            self.index = min(self.index, len(items) - 1)
            if not (item := items[self.index]).why_not:
                keys[Button.CONFIRM] = Bind(item.verb, item.action)
        if len(items) > 1:
            keys[Button.UP] = Bind("Up", partial(self.move, -1))
            keys[Button.DOWN] = Bind("Down", partial(self.move, 1))
        return keys

    def tick(self, now: float) -> bool:
        if stale := self.stale():
            self.close()
        return stale

    def move(self, step: int) -> None:
        self.index = (self.index + step) % len(self.items())

    def speech(self) -> Speech:
        keys, items = self.keys(), self.items()
        focus = _in_words(items[self.index]) if items else ""
        return Speech(sentences(self.title, self.subtitle, self.text), focus, buttons=in_words(keys, Button.MENU))

    def draw(self, canvas: Canvas, area: Rect) -> None:
        items = self.items()
        if self.text or self.illustration or any(item.about for item in items):
            side, area = area.cut_right(area.w * 0.4, theme.GAP)
            if self.illustration:
                picture, side = side.cut_top(side.h * 0.62, 8)
                self.illustration(canvas, picture)
            canvas.panel(side, theme.PANEL)
            item = items[min(self.index, len(items) - 1)] if items else None
            words = filter(None, (self.text, item and (item.why_not or item.about)))
            canvas.paragraph("\n\n".join(words), side.inset(16, 12), theme.BODY, theme.MUTED)
        self.draw_list(canvas, area)

    def draw_list(self, canvas: Canvas, area: Rect) -> None:
        items = self.items()
        shown = min(len(items), max(1, int((area.h + 6) // 41)))
        self.index = max(0, min(self.index, len(items) - 1))
        self._first = max(0, min(max(self._first, self.index - shown + 2), self.index - 1, len(items) - shown))
        self._first = max(self._first, self.index - shown + 1)
        if shown < len(items):
            track, area = area.cut_right(6, 6)
            canvas.panel(track, theme.PANEL, 3)
            length = max(24, track.h * shown / len(items))
            top = track.y + (track.h - length) * self._first / (len(items) - shown)
            canvas.panel(Rect(track.x, top, track.w, length), theme.MUTED, 3)
        for index, row in enumerate(area.rows(shown, 6, most=54), self._first):
            _draw_item(canvas, row, items[index], index == self.index)
            canvas.touch(row, partial(self._choose, index, items[index]))

    def _choose(self, index: int, item: MenuItem) -> None:
        self.index = index
        if not item.why_not:
            item.action()


def _in_words(item: MenuItem) -> str:
    if item.why_not:
        return sentences(item.label, "Not now", item.why_not)
    verb = "" if item.verb in ("Choose", item.label) else f"Confirm: {item.verb}"
    return sentences(item.words, item.value, item.about, verb)


def _draw_item(canvas: Canvas, row: Rect, item: MenuItem, selected: bool) -> None:
    ink = theme.NIGHT if selected else theme.FAINT if item.why_not else theme.TEXT
    lit = theme.blend(theme.PANEL, theme.GOLD, 0.55) if item.why_not else theme.GOLD
    canvas.panel(row, lit if selected else theme.PANEL)
    arrow, row = row.inset(14, 0).cut_right(14, 6)
    if selected and not item.why_not:
        canvas.icon("right", arrow, ink)
    if item.seat:
        mark, row = row.cut_left(28, 10)
        widgets.badge(canvas, mark, item.seat)
    elif item.icon:
        mark, row = row.cut_left(28, 10)
        canvas.icon(item.icon, mark.middle(22), ink if selected or item.why_not else theme.MUTED)
    if item.value:
        value, row = row.cut_right(min(canvas.measure(item.value, 19), row.w * 0.55), theme.GAP)
        canvas.text(item.value, value, 19, ink if selected else theme.MUTED, align="right")
    if item.dice:
        label, dice = row.cut_left(min(canvas.measure(item.label, 22, True), row.w * 0.4), 8)
        size = min(dice.h - 8, dice.w / len(item.dice) - 3)
        widgets.dice(canvas, dice.cut_left(len(item.dice) * (size + 3))[0].inset(0, 4), item.faces, item.dice, 3)
        row = label
    if item.seat:
        canvas.name(item.label, row, 22, ink)
    else:
        canvas.text(item.label, row, 22, ink, bold=True)


class Dialog(Menu):
    """A message and its answers. Any answer closes it; put the harmless one first, against drumming fingers."""

    def __init__(self, headline: str, text: str, *answers: MenuItem, icon: str = "question") -> None:
        answers = answers or (MenuItem("OK", lambda: None, verb="OK"),)
        super().__init__("", list(map(self.closer, answers)), text)
        self.headline, self.icon = headline, icon

    def speech(self) -> Speech:
        return super().speech()._replace(heading=sentences(self.headline, self.text))

    def draw(self, canvas: Canvas, area: Rect) -> None:
        area = area if self.illustration else area.middle(640, area.h - 16)
        heading, area = area.cut_top(76, 16)
        if self.illustration:
            picture, area = area.cut_left(area.w * 0.42, theme.GAP)
            self.illustration(canvas, picture)
        widgets.callout(canvas, heading, self.icon, theme.WARN if self.icon == "warning" else theme.ASK, self.headline)
        answers, area = area.cut_bottom(min(4, len(self.items())) * 54 - 6, theme.GAP)
        canvas.paragraph(self.text, area.inset(theme.GAP, 0), 22)
        self.draw_list(canvas, answers)


def confirm(question: str, text: str, yes: str, action: Action) -> Dialog:
    return Dialog(question, text, MenuItem("No, go back", lambda: None), MenuItem(yes, action))


class Browser(Menu):
    """A list, with the selected thing drawn out beside it."""

    empty = ""
    list_share = 0.46

    def speech(self) -> Speech:
        speech = super().speech()
        return speech._replace(focus=sentences(speech.focus, self.describe_selected() if self.items() else self.empty))

    def draw(self, canvas: Canvas, area: Rect) -> None:
        if not self.items():
            canvas.text(self.empty, area, 24, theme.MUTED, align="centre")
            return
        listed, side = area.cut_left(area.w * self.list_share, theme.GAP)
        self.draw_list(canvas, listed)
        self.draw_selected(canvas, side)

    def describe_selected(self) -> str:
        raise NotImplementedError

    def draw_selected(self, canvas: Canvas, rect: Rect) -> None:
        raise NotImplementedError
