"""A turn that can end with a choice: the dice, the keepers, and what each choice would score."""

from functools import partial
from typing import TYPE_CHECKING

from hardware.buttons import Button
from station.games import Dice
from station.games.wording import rolls_in_words
from station.insights.parts import COACHES, coach_of
from station.journal import Filled
from station.play.lying import lying
from station.play.offers import may_have_stopped, open_choices
from station.ui.app import App
from station.ui.games import views_of
from station.ui.parts.scores import score_strip, whose_turn
from station.ui.parts.table_dice import table_dice
from station.ui.screens import by_hand
from station.ui.screens.corrections import stopped_earlier
from station.ui.screens.keepers import Keepers
from station.ui.screens.match_keys import match_keys
from station.ui.screens.quick_fix import fix_tapped
from station.ui.screens.rolling import TurnScreen
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Action, Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Speech, sentences

if TYPE_CHECKING:
    from station.insights.coach import Advice

AGAIN, HINT, COUNT, STOPPED = "Roll again", "Hint", "Count it", "Stopped?"
ICONS = {AGAIN: "again", HINT: "star", COUNT: "confirm", STOPPED: "people"}


class Choosing(TurnScreen):
    """Up and Down move through the open choices, and the buttons beside the dice."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.card, self.choices = self.waiting.card, self.waiting.choices
        self.selected = self._good_choice()
        self.advice: Advice | None = None
        self._moved = False
        self._zero = ""  # the box that one more press fills with 0

    @property
    def choosing(self) -> bool:
        return bool(open_choices(self.session, self.app.feed.working))

    @property
    def coached(self) -> bool:
        return self.match.setup.game in COACHES and self.app.settings.play.hints and not self.session.in_event

    @property
    def hint(self) -> Action | None:
        return self._advise if HINT in self.extras else None

    @property
    def extras(self) -> list[str]:
        needs_a_press = self.app.simulated_player or not self.app.feed.working
        again = self.session.ready and needs_a_press
        buttons = {COUNT: self.offered, STOPPED: may_have_stopped(self.session), AGAIN: again, HINT: self.coached}
        return [label for label, shown in buttons.items() if shown and self.choosing]

    @property
    def shortcut(self) -> str:
        """What Up does until the selection has been moved."""
        return next((each for each in self.extras if each in (COUNT, AGAIN) and not self._moved), "")

    def _good_choice(self) -> str:
        """A selected box looks like advice. So it is the coach's, or else there is none."""
        if len(self.choices) > 1 and self.coached:
            return coach_of(self.match.setup.game).best_box(self.card, tie_break=self.waiting.phase != "play")
        return next(iter(self.choices)) if len(self.choices) == 1 else ""

    def keys(self) -> Keys:
        if not self.choosing:
            return super().keys()
        if self.selected not in (*self.choices, *self.extras, ""):
            self.selected = self._good_choice()
        if len(self.card.CHOICES) + len(self.extras) > 1:
            keys = match_keys(self)
            keys[Button.UP] = Bind("Up", partial(self._move, -1))
            keys[Button.DOWN] = Bind("Down", partial(self._move, 1))
            if shortcut := self.shortcut:
                keys[Button.UP] = Bind(shortcut, partial(self._act, shortcut))
        else:
            keys = super().keys()
        keys[Button.CONFIRM] = Bind(self._confirm_label(), partial(self._act, self.selected))
        if self._zero:
            keys[Button.UNDO] = Bind.back(partial(self._move, 0))
        return keys

    def speech(self) -> Speech:
        if not self.choosing:
            return super().speech()
        kept = _listed(self.session.kept)
        advice = f"Hint: {self.advice.text}" if self.advice else ""
        heading = sentences(super().speech().heading, kept and f"Kept {kept}", advice)
        if self._zero:
            focus = f"0 in {self.card.CHOICES[self._zero]}? Press again if so."
        elif self.selected in self.choices:
            focus = f"{self.card.CHOICES[self.selected]}, {self.choices[self.selected]}."
        else:
            focus = self.selected or f"Confirm: {self._confirm_label()}"
        dice = f"{self.waiting.player} has rolled {_listed(self.card.rolls[-1])}"
        focus = sentences(focus, self.shortcut and f"Up: {self.shortcut}")
        return Speech(heading, focus, sentences(dice, rolls_in_words(self.waiting)))

    def _confirm_label(self) -> str:
        if self.selected not in self.choices:
            return self.selected or f"Choose a {self.card.CHOICE_NAME}"
        if self._zero:
            return "Yes, score 0"
        verb = self.card.CHOICES[self.selected] if len(self.card.CHOICES) == 1 else "Score"
        return f"{verb} {self.choices[self.selected]}"

    def typed(self, character: str) -> None:
        if character.lower() == "h" and HINT in self.extras:
            self._act(HINT)
        else:
            super().typed(character)

    def throw(self) -> None:
        if self.choosing and self.card.standing and self.app.simulated_player:
            self.app.simulated_player.automatic = False
            self.open(Keepers(self.app, self.advice.keep if self.advice else ()))
        else:
            super().throw()

    def draw(self, canvas: Canvas, area: Rect) -> None:
        strip, area = area.cut_bottom(34, 6)
        score_strip(canvas, strip, self.match, self.seats)
        canvas.touch(strip, self.show_sheet)
        top, area = area.cut_top(68, 6)
        heading, message = top.cut_left(top.w * 0.52, 6)
        whose_turn(canvas, heading, self.match, self.waiting, self.seats[self.waiting.player], self.held_up)
        self._draw_message(canvas, message)
        if self.entering:
            self.picker.draw(canvas, area)
        elif self.session.foul and not self.choosing:
            self.draw_camera(canvas, area)
        else:
            row, card = area.cut_top(area.h * 0.39, 6)
            side, row = row.cut_right(224, 10)
            self._draw_side(canvas, side)
            self._draw_dice(canvas, row)
            selected = self.selected if self.choosing else ""
            views_of(self.match.setup.game).turn(canvas, card, self.card, selected, self._tap)
            canvas.stage = row

    def _draw_message(self, canvas: Canvas, rect: Rect) -> None:
        if self._zero and self.choosing:
            question = f"0 in {self.card.CHOICES[self._zero]}?"
            widgets.callout(canvas, rect, "warning", theme.WARN, question, "Press again if so")
        elif self.advice and self.choosing and not (self.session.announcement.urgent or self.offered):
            expected = f"Best play from here averages {self.advice.expected_total:.0f}"
            widgets.callout(canvas, rect, "star", theme.GOLD, self.advice.text, expected)
        else:
            self.draw_announcement(canvas, rect)

    def _draw_side(self, canvas: Canvas, rect: Rect) -> None:
        """The buttons, and the camera's picture if they leave room."""
        extras = self.extras
        if len(extras) > 2:
            cells = [cell for column in rect.columns(2, 6) for cell in column.rows(2, 6)]
        else:
            column, rect = rect.cut_right(108, 6) if extras else (rect, rect)
            cells = column.rows(2, 6)
            self.draw_camera(canvas, rect, small=True)
        for cell, label in zip(cells, extras, strict=False):
            widgets.button(canvas, cell, ICONS[label], label, partial(self._act, label), label == self.selected)

    def _draw_dice(self, canvas: Canvas, rect: Rect) -> None:
        dice = lying(self.session)
        if dice.earlier:
            label, rect = rect.inset(0, rect.h * 0.14).cut_left(76, 6)
            mark, words = label.middle(label.w, 58).cut_top(34, 4)
            widgets.badge(canvas, mark, self.seats[dice.earlier])
            canvas.text("Last roll", words, 17, theme.MUTED, align="centre")
        table_dice(canvas, rect, self.card.FACES, dice, self._tap_die)

    def _tap_die(self, value: int, aside: bool) -> None:
        if aside and self.card.SETS_ASIDE:  # it is of an earlier roll
            self.show_sheet()
        else:
            fix_tapped(self.app, value, aside)

    def _move(self, step: int) -> None:
        """With nothing selected, the first press goes to the box that scores most."""
        stops, self._moved, self._zero = [*self.extras, *self.choices], True, ""
        if self.selected:
            self.selected = stops[(stops.index(self.selected) + step) % len(stops)]
        else:
            self.selected = self.card.likeliest_choice

    def _tap(self, box: str) -> None:
        """A first tap selects, so that a stray finger fills nothing."""
        if self.choosing and box == self.selected:
            self._act(box)
        else:
            self.selected, self._zero = box, ""

    def _act(self, choice: str) -> None:
        if not choice:
            self._move(0)
        elif choice == HINT:
            self._advise()
        elif choice == COUNT:
            self.count_offer()
        elif choice == STOPPED:
            self.open(stopped_earlier(self.app))
        elif choice == AGAIN and self.app.simulated_player and self.app.feed.working:
            self.throw()
        elif choice == AGAIN:
            self.open(by_hand.enter_roll(self.app, self.session))
        elif self.choices[choice] or self._zero == choice:
            self.app.write(Filled(box=choice))
        else:
            self._zero = choice

    def _advise(self) -> None:
        coach = coach_of(self.match.setup.game)
        self.advice, self._zero = coach.advise(self.card, tie_break=self.waiting.phase != "play"), ""
        self.selected = self.advice.box or (AGAIN if AGAIN in self.extras else self.selected)
        if self.session.announcement.urgent or self.offered:  # which keeps its place
            self.app.notices.tell(f"Hint: {self.advice.text}")


def _listed(dice: Dice) -> str:
    return ", ".join(map(str, sorted(dice)))
