"""A turn that can end with a choice: the dice, the keepers, and what each choice would score."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from hardware.buttons import Button
from station.games import Dice
from station.games.wording import rolls_in_words
from station.insights.parts import COACHES, coach_of
from station.journal import Filled
from station.play.offers import may_have_stopped, open_choices
from station.ui.app import App
from station.ui.games import views_of
from station.ui.parts.scores import score_strip, whose_turn
from station.ui.screens import by_hand
from station.ui.screens.corrections import stopped_earlier
from station.ui.screens.keepers import Keepers
from station.ui.screens.match_keys import match_keys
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
    """Up and Down move through the open choices, and the buttons beside the picture."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.card, self.choices = self.waiting.card, self.waiting.choices
        self.selected = self.card.likeliest_choice
        self.advice: Advice | None = None
        self._offer: tuple[int, ...] = ()  # the last that the selection jumped to
        self._moved = False
        self._zero = ""  # the box that one more press fills with 0

    @property
    def choosing(self) -> bool:
        return bool(open_choices(self.session, self.app.feed.working))

    @property
    def hint(self) -> Action | None:
        return self._advise if HINT in self.extras else None

    @property
    def extras(self) -> list[str]:
        needs_a_press = self.app.simulated_player or not self.app.feed.working
        again = self.session.ready and needs_a_press
        hint = self.match.setup.game in COACHES and self.app.settings.play.hints and not self.session.in_event
        buttons = {COUNT: self.offered, STOPPED: may_have_stopped(self.session), AGAIN: again, HINT: hint}
        return [label for label, shown in buttons.items() if shown and self.choosing]

    def keys(self) -> Keys:
        if not self.choosing:
            return super().keys()
        if self.offered and self._offer != self.session.offer:
            self._offer, self.selected, self._zero = self.session.offer, COUNT, ""
        if self.selected not in (*self.choices, *self.extras):
            self.selected = next(iter(self.choices))
        if len(self.choices) + len(self.extras) > 1:
            keys = match_keys(self)
            keys[Button.UP] = Bind("Up", partial(self._move, -1))
            keys[Button.DOWN] = Bind("Down", partial(self._move, 1))
            if AGAIN in self.extras and not self._moved:
                keys[Button.UP] = Bind(AGAIN, partial(self._act, AGAIN))
        else:
            keys = super().keys()
        keys[Button.CONFIRM] = Bind(self._confirm_label(), partial(self._act, self.selected))
        if self._zero:
            keys[Button.UNDO] = Bind("Back", partial(self._move, 0))
        return keys

    def speech(self) -> Speech:
        if not self.choosing:
            return super().speech()
        keys, kept = self.keys(), _listed(self.session.kept)
        advice = f"Hint: {self.advice.text}" if self.advice else ""
        heading = sentences(super().speech().heading, kept and f"Kept {kept}", advice)
        if self._zero:
            focus = f"0 in {self.card.CHOICES[self._zero]}? Press again if so."
        elif self.selected in self.choices:
            focus = f"{self.card.CHOICES[self.selected]}, {self.choices[self.selected]}."
        else:
            focus = f"{self.selected}."
        again = f"Up: {AGAIN}" * (Button.UP in keys and keys[Button.UP].label == AGAIN)
        dice = f"{self.waiting.player} has rolled {_listed(self.card.rolls[-1])}"
        return Speech(heading, sentences(focus, again), sentences(dice, rolls_in_words(self.waiting)))

    def _confirm_label(self) -> str:
        if self.selected not in self.choices:
            return self.selected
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
        strip, area = area.cut_bottom(34, 8)
        score_strip(canvas, strip, self.match, self.seats)
        canvas.touch(strip, self.show_sheet)
        card, area = area.cut_right(area.w * 0.53, 10)
        heading, card = card.cut_top(56, 8)
        whose_turn(canvas, heading, self.match, self.waiting, self.seats[self.waiting.player], self.held_up)
        selected = self.selected if self.choosing else ""
        views_of(self.match.setup.game).turn(canvas, card, self.card, selected, self._tap)
        announcement, area = area.cut_bottom(72, 8)
        self._draw_message(canvas, announcement)
        if self.entering:
            self.picker.draw(canvas, area)
            return
        if self.choosing and self.card.rolls and self.card.DICE > 1:  # a single die is large enough on the card
            row, area = area.cut_bottom(76, 8)
            self._draw_dice(canvas, row)
        if extras := self.extras:
            side, area = area.cut_right(92 if len(extras) < 3 else 136, 8)
            for cell, label in zip(side.rows(len(extras), 8), extras, strict=True):
                widgets.button(canvas, cell, ICONS[label], label, partial(self._act, label), label == self.selected)
        self.draw_camera(canvas, area)

    def _draw_message(self, canvas: Canvas, rect: Rect) -> None:
        if self._zero and self.choosing:
            question = f"0 in {self.card.CHOICES[self._zero]}?"
            widgets.callout(canvas, rect, "warning", theme.WARN, question, "Press again if so")
        elif self.advice and self.choosing and self.selected != COUNT:
            expected = f"Best play from here averages {self.advice.expected_total:.0f}"
            widgets.callout(canvas, rect, "star", theme.GOLD, self.advice.text, expected)
        else:
            self.draw_announcement(canvas, rect)

    def _draw_dice(self, canvas: Canvas, rect: Rect) -> None:
        """The roll that stands, in order of value, with the dice believed kept marked so."""
        kept = self.session.kept
        thrown = (Counter(self.card.rolls[-1]) - Counter(kept)).elements()
        dice = sorted([*((value, False) for value in thrown), *((value, True) for value in kept)])
        labels, rect = rect.cut_bottom(16)
        cells = widgets.dice(canvas, rect, self.card.FACES, [value for value, _ in dice], gap=10)
        for cell, (_, was_kept) in zip(cells, dice, strict=True):
            canvas.text("kept" * was_kept, labels._replace(x=cell.x, w=cell.w), 14, theme.MUTED, True, "centre")

    def _move(self, step: int) -> None:
        stops, self._moved = [*self.extras, *self.choices], True
        self.selected, self._zero = stops[(stops.index(self.selected) + step) % len(stops)], ""

    def _tap(self, box: str) -> None:
        """A first tap selects, so that a stray finger fills nothing."""
        if self.choosing and box == self.selected:
            self._act(box)
        else:
            self.selected, self._zero = box, ""

    def _act(self, choice: str) -> None:
        if choice == HINT:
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
        self.selected = self.advice.box or (AGAIN if AGAIN in self.extras else HINT)


def _listed(dice: Dice) -> str:
    return ", ".join(map(str, sorted(dice)))
