"""What the station asks when the pictures cannot settle a throw."""

from functools import partial

from hardware.buttons import Button
from station.games import Dice, Roll
from station.play.announcements import spell
from station.play.commands import Verb
from station.ui.app import Station
from station.ui.parts.photo import photo
from station.ui.screens import by_hand
from station.ui.screens.match_screen import AtTable
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Item, Menu
from station.ui.toolkit.rect import Box
from station.ui.toolkit.screen import Bind, Keys

MOST_OPTIONS = 6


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
        widgets.callout(canvas, heading, "question", theme.ASK, headline(self), self.query.text)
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
        if self.table.in_event and query.kind != "lying":
            referee = Item("Call the referee", partial(station.steward.call_referee, self.table), icon="people")
            return [*counts, enter, referee] if self.table.bound_by_throw else [again, *counts, enter, referee]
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


def headline(screen: AtTable) -> str:
    waiting = screen.match.waiting
    return f"Check {waiting.player}'s roll" if waiting else "Please check"
