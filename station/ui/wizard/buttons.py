"""Asks for each button in turn: names any that is stuck or dead, learns their order, and tries the lights and sound."""

import math
from collections.abc import Callable
from functools import partial

from calibration.advice import Grade
from hardware.buttons import Button
from hardware.signals import Cue
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen
from station.ui.wizard import parts
from station.ui.wizard.host import WizardHost

DEAD_S = 10.0  # a button that has not answered by now is passed over
STUCK_S = 4.0
NAMES = {Button.UP: "Up", Button.DOWN: "Down", Button.CONFIRM: "OK", Button.UNDO: "Back", Button.MENU: "Menu"}
SIGNALS = "The first four each light one lamp and beep, and with a speaker all five say their names."
CUES = dict(zip(Button, Cue, strict=False))


class ButtonCheck(Screen):
    """`heard` maps each button asked for to the one that answered, or to None if none did."""

    title = "Try the buttons"

    def __init__(self, host: WizardHost, then: Callable[[], object]) -> None:
        self.host, self.subtitle, self.then = host, parts.step(host, "Buttons"), then
        self.pins: dict[Button, int] = {}
        self.order: dict[Button, Button | None] = {}  # as heard in the round before, if that was out of order
        self.rewired = False
        self._down_since: dict[int, float] = {}
        self._begin()

    def _begin(self) -> None:
        self.pins = {Button(name): pin for name, pin in vars(self.host.settings.buttons).items()}
        self.fitted = [button for button in Button if self.pins[button]]
        self.heard: dict[Button, Button | None] = {}
        self.stuck_pins: set[int] = set()
        self.slip = ""
        self._asked_at = math.inf
        self._left_s = DEAD_S

    @property
    def wanted(self) -> Button | None:
        return next((button for button in self.fitted if button not in self.heard), None)

    @property
    def faulty(self) -> list[Button]:
        return [button for button, answer in self.heard.items() if answer is None or self._is_stuck(button)]

    def _is_stuck(self, button: Button) -> bool:
        return self.pins[button] in self.stuck_pins

    def keys(self) -> Keys:
        if self.wanted:
            return {button: Bind(NAMES[button], partial(self._pressed, button)) for button in Button}
        return {Button.CONFIRM: Bind("Next", self._leave), Button.MENU: Bind("Again", self._begin)} | super().keys()

    def tick(self, now: float) -> bool:
        shown = self.wanted, self._left_s, len(self.stuck_pins)
        down = self.host.devices.buttons.down() if self.host.devices.buttons else set()
        self._down_since = {pin: self._down_since.get(pin, now) for pin in map(self.pins.__getitem__, down)}
        self.stuck_pins |= {pin for pin, since in self._down_since.items() if now - since > STUCK_S}
        if self.wanted:
            self._asked_at = min(self._asked_at, now)
            self._left_s = math.ceil(DEAD_S - (now - self._asked_at))
            if self._left_s <= 0 or self._is_stuck(self.wanted):
                self._note(self.wanted, None)
        return shown != (self.wanted, self._left_s, len(self.stuck_pins))

    def closed(self) -> None:
        self.host.devices.show(None)

    def _leave(self) -> None:
        self.host.devices.show(None)
        self.then()

    def _pressed(self, button: Button) -> None:
        if not (wanted := self.wanted):
            return
        if button is not wanted and (button in self.heard.values() or button not in self.fitted):
            self.slip = f"That was another button. Press {NAMES[wanted]}."
            return
        self.host.devices.show(CUES.get(wanted))
        self.host.devices.say(NAMES[wanted])
        self._note(wanted, button)

    def _note(self, wanted: Button, answer: Button | None) -> None:
        self.heard[wanted], self.slip, self._asked_at, self._left_s = answer, "", math.inf, DEAD_S
        if self.wanted or all(answer in (asked, None) for asked, answer in self.heard.items()):
            return
        if self.heard != self.order:  # once may be a slip of the finger
            self.order = self.heard
            self._begin()
            self.slip = "They seem to be wired in another order. Once more, to be sure: press Up."
            return
        silent = [button for button in self.fitted if button not in self.heard.values()]
        self.pins |= {asked: self.pins[answer or silent.pop(0)] for asked, answer in self.heard.items()}
        self.host.change_settings({f"buttons.{button}": pin for button, pin in self.pins.items()})
        self.order, self.rewired = {}, True

    def draw(self, canvas: Canvas, area: Rect) -> None:
        below, area = area.cut_bottom(66, 10)
        parts.advise(canvas, below, *self._advice())
        signals, area = area.cut_bottom(50, 6)
        canvas.paragraph(SIGNALS, signals, 18, theme.MUTED, align="centre")
        for cell, button in zip(area.middle(area.w, 200).columns(5, theme.GAP), Button, strict=True):
            asked = button is self.wanted
            ink = theme.NIGHT if asked else theme.TEXT
            canvas.panel(cell, theme.GOLD if asked else theme.PANEL, 18)
            symbol, name, state = cell.inset(8, 14).rows(3)
            canvas.icon(button.name.lower(), symbol.middle(44), ink)
            canvas.text(NAMES[button], name, 26, ink, True, "centre")
            if button in self.heard:
                parts.mark(canvas, state.middle(36), Grade.POOR if button in self.faulty else Grade.GOOD)
            elif asked or button not in self.fitted:
                canvas.text(f"{self._left_s:.0f} s" if asked else "not fitted", state, 18, ink, align="centre")

    def _advice(self) -> tuple[Grade | None, str]:
        if self.wanted:
            return (Grade.FAIR, self.slip) if self.slip else (None, f"Press {NAMES[self.wanted]}.")
        if not self.faulty:
            return Grade.GOOD, "All the buttons work" + (", and their order is saved." if self.rewired else ".")
        first, others = self.faulty[0], " and ".join(NAMES[button] for button in self.faulty[1:])
        fault = "is stuck down" if self._is_stuck(first) else "did not answer"
        fix = f" Check its wires to GPIO {self.pins[first]} and ground."
        return Grade.POOR, f"{NAMES[first]} {fault}.{fix}" + (f" Check {others} too." if others else "")
