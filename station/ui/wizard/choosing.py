"""Choosing the camera, from what each one sees."""

import math
from collections.abc import Callable
from functools import partial

from calibration.advice import Grade
from calibration.lens import Array
from hardware.buttons import Button
from hardware.camera.live import LiveCamera
from station.ui.cameras import PHONE, Cameras, Offer, let_go
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Dialog, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen, Speech, sentences
from station.ui.wizard import parts
from station.ui.wizard.host import WizardHost
from station.ui.wizard.in_view import shows_dice
from station.ui.wizard.scanning import ScanScreen

LOOK_S, DRAW_S = 1.0, 0.1
CONSENT = (
    "This station will listen on your network for as long as a phone is its camera. "
    "Only the phone that scans the next screen can send it pictures. They go nowhere else."
)


class CameraChoice(Screen):
    """Every camera is open while this is on top. Until somebody moves it, the highlight goes to one that sees dice."""

    title = "Which camera sees the dice?"
    wants_frames = seeks_camera = True

    def __init__(self, host: WizardHost, cameras: Cameras, then: Callable[[], object]) -> None:
        self.host, self.cameras, self.then = host, cameras, then
        self.offers: list[Offer] = []
        self.index = 0
        self._others: dict[str, LiveCamera] = {}
        self._with_dice: set[str] = set()
        self._moved = self._busy = False
        self._looked_at = self._drawn_at = -math.inf

    def keys(self) -> Keys:
        keys = super().keys()
        if self.offers:
            keys[Button.CONFIRM] = Bind("Use it", partial(self.choose, self.offers[self.index].name))
        if len(self.offers) > 1:
            keys[Button.UP] = Bind("Previous", partial(self._move, -1))
            keys[Button.DOWN] = Bind("Next", partial(self._move, 1))
        return keys

    def speech(self) -> Speech:
        offer = self.offers[self.index] if self.offers else None
        return Speech(self.title, sentences(offer.title, self._state(offer.name)) if offer else "")

    def tick(self, now: float) -> bool:
        if not self._busy and now - self._looked_at >= LOOK_S:
            self._busy, self._looked_at = True, now
            pictures = {offer.name: self._picture(offer.name) for offer in self.offers}
            self.host.jobs.run(partial(self._look, pictures), self._learn)
        if due := now - self._drawn_at >= DRAW_S:
            self._drawn_at = now
        return due

    def choose(self, name: str) -> None:
        self._moved = True
        if name != PHONE:
            self._use(name)
            self.then()
        elif self.cameras.uses(PHONE):
            self._scan()
        else:
            yes, no = MenuItem("Yes, show the code", self._scan), MenuItem("No, go back", lambda: None)
            self.open(Dialog("Use a phone as the camera?", CONSENT, no, yes, icon="phone"))

    def closed(self) -> None:
        while self._others:
            let_go(self._others.popitem()[1])

    def _scan(self) -> None:
        self._use(PHONE)
        self.show_code()

    def show_code(self) -> None:
        self.open(ScanScreen(self.host, self.cameras, self.then))

    def _use(self, name: str) -> None:
        given = name == self.cameras.name and "://" in name  # its password is not stored unasked
        self.cameras.use(name, None if self.cameras.uses(name) else self._others.pop(name, None))
        self.closed()
        if not given:
            self.host.change_settings({"camera.source": name})

    def _move(self, step: int) -> None:
        self.index, self._moved = (self.index + step) % len(self.offers), True

    def _look(self, pictures: dict[str, Array | None]) -> tuple[list[Offer], set[str]]:
        with_dice = {name for name, picture in pictures.items() if picture is not None and shows_dice(picture)}
        return self.cameras.offers(), with_dice

    def _learn(self, finding: tuple[list[Offer], set[str]] | Exception) -> None:
        self._busy = False
        if isinstance(finding, Exception):
            finding = self.offers or [Offer(PHONE, "A phone")], set()
        if self.stack.top is not self:
            return
        selected = self.offers[self.index].name if self.offers else ""
        self.offers, self._with_dice = finding
        names = [offer.name for offer in self.offers]
        self._open_only({name for name in names if name != PHONE and not self.cameras.uses(name)})

        def merit(name: str) -> tuple[bool, ...]:
            return name in self._with_dice and not self._moved, name == selected, self.cameras.uses(name)

        self.index = names.index(max(names, key=merit))

    def _open_only(self, names: set[str]) -> None:
        for name in self._others.keys() - names:
            let_go(self._others.pop(name))
        for name in names - self._others.keys():
            self._others[name] = self.cameras.open(name)

    def _camera(self, name: str) -> LiveCamera | None:
        return self.cameras.switch.camera if self.cameras.uses(name) else self._others.get(name)

    def _picture(self, name: str) -> Array | None:
        camera = self._camera(name)
        return frame.image if camera and (frame := camera.latest) else None

    def _state(self, name: str) -> str:
        if self._picture(name) is not None:
            return "Sees dice" if name in self._with_dice else "No dice in view"
        if name == PHONE:
            return "No app is needed"
        camera = self._camera(name)
        return fault.problem if camera and (fault := camera.fault) else "Starting\N{HORIZONTAL ELLIPSIS}"

    def draw(self, canvas: Canvas, area: Rect) -> None:
        below, area = area.cut_bottom(56, 10)
        rows = 1 if len(self.offers) <= 3 else 2
        across = max(2, math.ceil(len(self.offers) / rows))
        cells = [cell for row in area.rows(rows, 8) for cell in row.columns(across, 8)]
        for index, (offer, cell) in enumerate(zip(self.offers, cells, strict=False)):
            self._draw_offer(canvas, cell, offer, index == self.index)
        if self.offers and self.offers[self.index].name in self._with_dice:
            parts.advise(canvas, below, Grade.GOOD, "This camera sees the dice.")
        else:
            parts.advise(canvas, below, None, "Choose one that can look down at the table. Any phone will do.")

    def _draw_offer(self, canvas: Canvas, cell: Rect, offer: Offer, selected: bool) -> None:
        canvas.panel(cell, theme.PANEL, edge=theme.GOLD if selected else None, width=4)
        canvas.touch(cell, partial(self.choose, offer.name))
        words, view = cell.inset(10).cut_bottom(54, 4)
        title, state = words.cut_top(28)
        if (picture := self._picture(offer.name)) is not None:
            canvas.picture(picture, view)
        else:
            canvas.icon("phone" if offer.name == PHONE else "camera", view.middle(min(80, view.h)), theme.MUTED)
        canvas.text(offer.title, title, 20, theme.GOLD if selected else theme.TEXT, True, "centre")
        if offer.name in self._with_dice:
            widgets.pill(canvas, state, "Sees dice", theme.GOOD)
        else:
            canvas.paragraph(self._state(offer.name), state, 16, theme.MUTED, align="centre")
