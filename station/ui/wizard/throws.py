"""A few ordinary throws, each taken by itself as the dice come to rest."""

from collections import deque
from collections.abc import Callable
from functools import partial

from calibration.advice import Grade
from calibration.lens import Array
from hardware.buttons import Button
from hardware.signals import Cue
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys
from station.ui.wizard import parts
from station.ui.wizard.host import WizardHost, simulated_hand
from station.ui.wizard.live import Live
from station.ui.wizard.spotter import Glimpse, Spotter

LEAST, WANTED, MOST = 3, 4, 12


class FirstThrows(Live[Glimpse]):
    """It goes on by itself at the wanted throw, and again at each one after that."""

    title = "Throw the dice"

    def __init__(self, host: WizardHost, then: Callable[[list[Array]], object]) -> None:
        super().__init__(host)
        self.subtitle, self.then = parts.step(host, "Throws"), then
        self.taken: deque[Glimpse] = deque(maxlen=MOST)
        self.latest: Glimpse | None = None
        self._spotter = Spotter()

    def study(self, image: Array) -> Glimpse:
        return self._spotter.look(image)

    def learn(self, finding: Glimpse) -> None:
        before, self.latest = self.latest, finding
        if before and finding.rests_since(before) and all(map(finding.is_thrown_since, list(self.taken)[-1:])):
            self._take(finding)

    def keys(self) -> Keys:
        keys = super().keys()
        if hand := simulated_hand(self.host):
            keys[Button.UP] = Bind("Throw", partial(hand.roll, "d6", 5))
        if self.image is not None and self.latest and self.latest not in self.taken:
            keys[Button.MENU] = Bind("Take it", partial(self._take, self.latest))
        if len(self.taken) >= LEAST:
            keys[Button.CONFIRM] = Bind("Enough", self._finish)
        return keys

    def _take(self, throw: Glimpse) -> None:
        self.taken.append(throw)
        self.host.devices.show(Cue.COUNTED)
        if len(self.taken) >= WANTED:
            self._finish()

    def _finish(self) -> None:
        self.then([throw.picture for throw in self.taken])

    def closed(self) -> None:
        self.host.devices.show(None)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        picture, side, below = parts.layout(area)
        if (placed := self.draw_picture(canvas, picture)) and self.latest:
            for x, y, span in self.latest.dice.tolist():
                canvas.circle(placed.at(x, y), max(9, 0.7 * span * placed.zoom), theme.GOOD, 2.5)
        cells = [cell for row in side.rows(2, 6) for cell in row.columns(2, 6)]
        for number, cell in enumerate(cells, max(0, len(self.taken) + 1 - WANTED)):
            canvas.panel(cell, theme.PANEL, edge=theme.GOLD if number == len(self.taken) else None)
            if number < len(self.taken):
                canvas.picture(self.taken[number].picture, cell.inset(5))
                parts.mark(canvas, Rect(cell.x + 6, cell.y + 6, 28, 28), Grade.GOOD)
            else:
                canvas.text(str(number + 1), cell, 44, theme.MUTED, True, "centre")
        parts.advise(canvas, below, *self._advice())

    def _advice(self) -> tuple[Grade | None, str]:
        if self.trouble:
            return Grade.POOR, self.trouble
        if not self.taken:
            return None, "Throw five d6 or a d12, and take your hand away. Do not move the camera."
        if len(self.taken) >= WANTED:
            return None, "Each further throw makes the set-up surer."
        return None, "Throw again, and let the dice spread out."
