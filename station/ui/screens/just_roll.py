"""Dice for any other game: the last throw and its total, as large as they will go."""

from functools import partial

from hardware.buttons import Button
from station.games.moves import spell
from station.play.just_roll import HANDFULS, describe_handful
from station.play.lying import Lying
from station.ui.app import App
from station.ui.parts import charts
from station.ui.parts.evidence import Shot
from station.ui.parts.picker import DiceEntry, Picker, padded
from station.ui.parts.table_dice import table_dice
from station.ui.screens.rolling import CUES
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen, Speech, in_words

EARLIER_SHOWN = 7


class JustRolling(Screen):
    def __init__(self, app: App) -> None:
        assert app.just_roll
        self.app, self.table = app, app.just_roll

    def keys(self) -> Keys:
        table = self.table
        keys = {Button.MENU: Bind("Menu", self._menu), Button.CONFIRM: Bind("Enter the dice", self._enter)}
        if dice := table.other_number:
            keys[Button.UP] = Bind(f"It is {sum(dice)}", table.count_other_number)
        if table.question:
            keys[Button.UNDO] = Bind("Don't count", table.dismiss)
            if guess := table.guess:
                keys[Button.DOWN] = Bind("Change", self._enter)
                keys[Button.CONFIRM] = Bind(f"Count {spell(tuple(sorted(guess)))}", partial(table.count, guess))
            return keys
        for button, step in ((Button.UP, 1), (Button.DOWN, -1)):
            handful = HANDFULS[(HANDFULS.index(table.handful) + step) % len(HANDFULS)]
            keys.setdefault(button, Bind(describe_handful(handful), partial(table.use, handful)))
        if self.app.simulated_player:
            keys[Button.CONFIRM] = Bind("Throw", self._throw)
        undo = Bind(f"Undo the {sum(table.rolls[-1].dice)}", table.undo) if table.rolls else None
        return keys | {Button.UNDO: undo or Bind.back(self.app.put_away)}

    def speech(self) -> Speech:
        heading, buttons = "Just roll. Up and Down change the dice, and Menu leads home.", in_words(self.keys())
        if self.table.question or self.table.other_number:
            return Speech(heading, buttons)
        return Speech(heading, "", describe_handful(self.table.handful), buttons)

    def typed(self, character: str) -> None:
        if character == " ":
            self._throw()

    def draw(self, canvas: Canvas, area: Rect) -> None:
        table, announcement = self.table, self.table.announcement
        tabs, area = area.cut_top(36, 8)
        for tab, handful in zip(tabs.columns(len(HANDFULS), 6), HANDFULS, strict=True):
            chosen = handful == table.handful
            canvas.panel(tab, theme.GOLD if chosen else theme.PANEL, 9)
            canvas.text(
                describe_handful(handful), tab.inset(4), 19, theme.NIGHT if chosen else theme.MUTED, True, "centre"
            )
            canvas.touch(tab, partial(table.use, handful))
        foot, area = area.cut_bottom(72, 8)
        message, earlier = foot.cut_left(foot.w * (1 if announcement.urgent else 0.55), 8)
        cue = CUES[announcement.cue]
        detail = announcement.detail or ("" if self.app.feed.working else "No camera: enter the dice")
        widgets.callout(canvas, message, *cue, announcement.headline, detail, loud=announcement.urgent)
        if table.in_question:
            Shot.of(table.in_question).draw(canvas, area)
            return
        chart, area = area.cut_bottom(area.h * 0.4, 8)
        charts.totals(canvas, chart, table.chart, sum(table.last.dice) if table.last else None)
        self._draw_roll(canvas, area)
        canvas.panel(earlier, theme.PANEL)
        label, totals = earlier.inset(12, 6).cut_top(22)
        canvas.text("Before that", label, 15, theme.MUTED)
        for cell, roll in zip(totals.columns(EARLIER_SHOWN), list(table.rolls)[-2::-1], strict=False):
            canvas.text(str(sum(roll.dice)), cell, 25, bold=True)

    def _draw_roll(self, canvas: Canvas, rect: Rect) -> None:
        table = self.table
        canvas.panel(rect, theme.PANEL, 16)
        total, rect = rect.inset(16, 10).cut_right(170, 12)
        if roll := table.last:
            canvas.text(str(sum(roll.dice)), total, 136, theme.GOLD, True, "centre")
            table_dice(canvas, rect, roll.faces, Lying(roll.thrown, roll.kept))
        else:
            table_dice(canvas, rect, table.faces, Lying((0,) * table.handful.count))

    def _enter(self) -> None:
        table, question, handful = self.table, self.table.question, self.table.handful
        start = padded(question.seen.values if question else (), handful.count)
        picker, shot = Picker(table.faces, start, table.count), Shot.of(question.seen) if question else None
        self.open(
            DiceEntry("What was rolled?", picker, shot, lambda: (table.question, table.handful) != (question, handful))
        )

    def _throw(self) -> None:
        if (hands := self.app.simulated_player) and not hands.camera.busy:
            hands.truth = hands.camera.player.roll(self.table.handful.die, self.table.handful.count)

    def _menu(self) -> None:
        items = [
            MenuItem(
                "Home",
                self.app.put_away,
                about="The faces stay in the check of whether the dice are fair.",
                icon="home",
            ),
            MenuItem("Phones", self.app.invite_phones, about="Show each throw on phones too.", icon="phone"),
        ]
        self.open(Menu("Just roll").closing_on(items))
