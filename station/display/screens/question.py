"""What the station asks when the pictures cannot settle a throw."""

from functools import partial

from hardware.buttons import Button
from station.display import theme, widgets
from station.display.box import Box
from station.display.canvas import Canvas
from station.display.menu import Item, Menu
from station.display.parts.photo import close_up, photo
from station.display.screen import Bind, Keys, Screen
from station.display.screens import by_hand
from station.display.screens.base import AtTable
from station.games import Dice, Roll
from station.play.calls import spell
from station.play.commands import Verb
from station.play.station import Station

CHOOSERS = (Button.UP, Button.DOWN, Button.CONFIRM, Button.MENU)  # Undo stays the way back
MOST_OPTIONS = 6


def ask(station: Station) -> Screen:
    assert station.table and station.table.query
    return Doubt(station) if station.table.query.doubtful else Question(station)


class Question(AtTable, Menu):
    """The picture, and the answers with the likeliest selected."""

    def __init__(self, station: Station) -> None:
        AtTable.__init__(self, station)
        assert self.table.query
        self.query = self.table.query
        Menu.__init__(self, items=self._answers())

    def keys(self) -> Keys:
        over_doubt = self.stack.screens[0] is not self
        keys = Menu.keys(self)
        if over_doubt:
            return keys
        keys[Button.UNDO] = Bind("Don't count", partial(self.station.do, "dismiss"))
        return keys | {
            key: bind for key, bind in self.table_keys().items() if key is Button.MENU or self.table.in_event
        }

    def tick(self, now: float) -> bool:
        if answered := self.table.query is not self.query and self.stack.screens[0] is not self:
            self.close()
        return answered

    def draw(self, canvas: Canvas, area: Box) -> None:
        heading, area = area.cut_top(76, theme.GAP)
        widgets.callout(canvas, heading, "question", theme.ASK, _headline(self), self.query.text)
        picture, area = area.cut_left(area.w * 0.5, theme.GAP)
        photo(canvas, picture, self.query.seen.image, self.query.seen.reading.dice, "No picture")
        self.draw_list(canvas, area)

    def _answers(self) -> list[Item]:
        station, query, last = self.station, self.query, self.table.last_roll
        counts = [
            Item(f"Count {spell(tuple(sorted(dice)))}", partial(self._answer, "count", dice), icon="confirm")
            for dice in query.options[:MOST_OPTIONS]
        ]
        enter = Item("Enter the dice", lambda: self.open(by_hand.answer_by_hand(station, self.table)), icon="pencil")
        again = Item(
            "It went out" if query.kind == "missing" else "Roll again", partial(self._answer, "again"), icon="again"
        )
        nothing = Item("It was not a throw", partial(self._answer, "dismiss"), icon="cross")
        if query.kind == "lying":
            counted = last and isinstance(last.item.move, Roll) and sorted(last.item.move.dice)
            old = nothing._replace(label="No, it is not new")
            return [old, *counts, enter] if counted == sorted(query.seen.values) else [*counts, old, enter]
        if query.kind == "stray":
            return [*counts, nothing._replace(label="No, do not count it")]
        return (
            [again, *counts, enter, nothing]
            if query.kind == "missing" or not counts
            else [*counts, enter, again, nothing]
        )

    def _answer(self, verb: Verb, dice: Dice = ()) -> None:
        if self.table.query is self.query:
            self.station.do(verb, dice)


class Doubt(AtTable):
    """An unsure die, enlarged. One press takes the best guess, and any other face is two presses away."""

    def __init__(self, station: Station) -> None:
        super().__init__(station)
        assert self.table.query
        self.query = self.table.query
        self.values, self.open_dice = list(self.query.options[0]), self.query.doubtful
        self.group: list[int] = []  # the faces that the first press narrowed it down to

    @property
    def offers(self) -> dict[Button, list[int]]:
        if self.group:
            return {button: [face] for button, face in zip(CHOOSERS, self.group, strict=False)}
        guess = self.values[self.open_dice[0]]
        others = [face for face in range(1, self.match.setup.card.FACES + 1) if face != guess]
        size = -(-len(others) // 3)
        low, middle, high = (others[start : start + size] for start in (0, size, 2 * size))
        return dict(zip(CHOOSERS, (low, middle, [guess], high), strict=True))

    def keys(self) -> Keys:
        keys = {
            button: Bind(f"It is {faces[0]}" if len(faces) == 1 else spell(tuple(faces)), partial(self._choose, faces))
            for button, faces in self.offers.items()
        }
        other = Bind("None of these", lambda: self.open(Question(self.station)))
        return keys | {Button.UNDO: Bind("Back", self.group.clear) if self.group else other}

    def draw(self, canvas: Canvas, area: Box) -> None:
        seen = self.query.seen
        choices, area = area.cut_bottom(138, 10)
        enlarged, area = area.cut_left(min(area.h, 300), 10)
        if seen.image is not None:
            close_up(canvas, enlarged, seen.image, seen.reading.dice[self.open_dice[0]])
        heading, area = area.cut_top(76, 10)
        more = f" ({len(self.open_dice)} dice to check)" if len(self.open_dice) > 1 else ""
        widgets.callout(canvas, heading, "question", theme.ASK, "What does this die show?", f"{_headline(self)}{more}")
        photo(canvas, area, seen.image, seen.reading.dice, "No picture")
        offers = self.offers
        for cell, button in zip(choices.columns(len(CHOOSERS), 10), CHOOSERS, strict=True):
            if button in offers:
                self._draw_offer(canvas, cell, button, offers[button])

    def _draw_offer(self, canvas: Canvas, box: Box, button: Button, faces: list[int]) -> None:
        best = button is Button.CONFIRM and not self.group
        canvas.panel(box, theme.RAISED if best else theme.PANEL, 12, theme.GOLD if best else None, 3)
        mark, box = box.inset(8).cut_left(34, 4)
        canvas.circle(mark.centre, 17, theme.GOLD if button is Button.CONFIRM else theme.NIGHT)
        canvas.icon(button.name.lower(), mark.middle(18), theme.NIGHT if button is Button.CONFIRM else theme.TEXT)
        for row, pair in zip(box.rows(1 + (len(faces) > 2), 2), (faces[:2], faces[2:]), strict=False):
            cells = widgets.dice(canvas, row.middle(row.w, min(row.h, 104)), self.match.setup.card.FACES, pair)
            for cell, face in zip(cells, pair, strict=True):
                canvas.touch(cell, partial(self._choose, [face]))

    def _choose(self, faces: list[int]) -> None:
        if len(faces) > 1:
            self.group = list(faces)
            return
        self.values[self.open_dice[0]], self.group = faces[0], []
        if len(self.open_dice) > 1:
            self.open_dice = self.open_dice[1:]
        else:
            self.station.do("count", tuple(self.values))


def _headline(screen: AtTable) -> str:
    waiting = screen.match.waiting
    return f"Check {waiting.player}'s roll" if waiting else "Please check"
