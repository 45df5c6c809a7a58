"""Play is stopped: by the table, by a restart, or for the referee."""

from functools import partial

from hardware.buttons import Button
from station.games import Roll
from station.games.wording import describe_place
from station.ui.parts.scores import scoreboard
from station.ui.screens.match_keys import match_keys
from station.ui.screens.match_screen import MatchScreen
from station.ui.screens.sheet import GameSheet
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Speech, in_words


class Paused(MatchScreen):
    def keys(self) -> Keys:
        keys = match_keys(self) | {Button.UP: Bind("Sheet", lambda: self.open(GameSheet(self.app)))}
        if not self.session.frozen:
            keys[Button.CONFIRM] = Bind("Carry on", partial(self.app.do, "resume"))
        return keys

    def speech(self) -> Speech:
        return Speech(self.session.frozen or "Paused.", in_words(self.keys()))

    def draw(self, canvas: Canvas, area: Rect) -> None:
        match, waiting, last = self.match, self.match.waiting, self.session.last_roll
        if waiting:
            board, area = area.cut_right(max(250, area.w * 0.31), theme.GAP)
            scoreboard(canvas, board, match, self.seats, self.absences, {})
        heading, area = area.cut_top(96, 10)
        headline = "Play is stopped" if self.session.frozen else "Paused"
        widgets.callout(canvas, heading, "pause", theme.GOLD, headline, self.session.frozen or "The dice are ignored")
        above, below = area.rows(2, 10)
        if last and isinstance(roll := last.item.move, Roll):
            rest = self._card(canvas, above, f"Last counted: {describe_place(last.place, match.setup.games)}")
            dice, rest = rest.cut_right(80 if len(roll.dice) == 1 else 220, theme.GAP)
            widgets.dice(canvas, dice, match.setup.card.FACES, sorted(roll.dice))
            widgets.player(canvas, rest, self.seats[roll.player], roll.player, 30)
        else:
            canvas.text("Nothing yet", self._card(canvas, above, "Last counted"), 30, theme.MUTED, bold=True)
        if waiting:
            task = f"roll {waiting.roll}" if waiting.can_roll else f"choose a {waiting.card.CHOICE_NAME}"
            place = describe_place(waiting, match.setup.games, heading=True)
            rest = self._card(canvas, below, f"Next: {place.lower()} · {task}")
            widgets.player(canvas, rest, self.seats[waiting.player], waiting.player, 30)

    def _card(self, canvas: Canvas, rect: Rect, label: str) -> Rect:
        canvas.panel(rect, theme.PANEL)
        heading, rest = rect.inset(18, 12).cut_top(26)
        canvas.text(label, heading, 18, theme.MUTED)
        return rest
