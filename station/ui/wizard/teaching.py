"""Teaching a die: its owner shows each face a few times, and it is stored under a name."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count

from calibration.advice import Grade
from calibration.lens import Array
from hardware.buttons import Button
from hardware.signals import Cue
from station.errors import StationError
from station.storage.taught import load_taught, save_taught, taught_names
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.keyboard import Keyboard
from station.ui.toolkit.menu import Dialog, Menu, MenuItem, confirm
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen
from station.ui.wizard import parts
from station.ui.wizard.host import WizardHost, simulated_hand, taught_name
from station.ui.wizard.live import Viewfinder, sentence
from vision.profile import Profile
from vision.reading import FACES, DieKind
from vision.teach import Lesson

KINDS: tuple[DieKind, ...] = ("d12", "d6")
PLACES = ("in the middle", "toward the left", "toward the right")


def teach(host: WizardHost) -> Screen:
    """Teach a die, or choose among those taught."""
    return Teach(host)


class Teach(Menu):
    wants_frames = True  # so that no dice are scored meanwhile

    def __init__(self, host: WizardHost) -> None:
        text = "Most dice need no teaching. For one that is often doubted, show each of its faces three times."
        super().__init__("Teach a die", text=text)
        self.host = host
        self.names: dict[DieKind, list[str]] = {die: [""] for die in KINDS}
        for name in taught_names():
            with suppress(ValueError, OSError):  # a damaged one cannot be chosen
                self.names[load_taught(name).die].append(name)

    def items(self) -> list[MenuItem]:
        abouts = {"d12": "That is 36 presses in all.", "d6": "One die will do for a set that looks alike."}
        items = [
            MenuItem(f"Teach a {die}", partial(self._begin, die), about=abouts[die], verb="Start") for die in KINDS
        ]
        for die in KINDS:
            name = taught_name(self.host, die)
            if name or len(self.names[die]) > 1:
                items.append(MenuItem(f"The {die} in use", partial(self._next, die), name or "untaught", verb="Change"))
        return items

    def _next(self, die: DieKind) -> None:
        names, name = self.names[die], taught_name(self.host, die).lower()
        self._use(die, names[(names.index(name) + 1) % len(names)] if name in names else "")

    def _use(self, die: DieKind, name: str) -> None:
        self.host.change_settings({f"play.taught_{die}": name})

    def _begin(self, die: DieKind) -> None:
        self.open(Faces(self.host, Lesson(die, self.host.rig), self._name))

    def _name(self, profile: Profile) -> None:
        names = (f"my {profile.die}" + (f" {number}" if number > 1 else "") for number in count(1))
        free = next(name for name in names if name not in taught_names())
        typed = Keyboard("A name for the die", partial(self._save, profile))
        choices = [
            MenuItem(f'Save it as "{free}"', partial(self._save, profile, free), verb="Save"),
            MenuItem("Type a name", partial(self.open, typed)),
        ]
        self.open(Menu("Every face is taught", choices, "The station will use it from now on."))

    def _save(self, profile: Profile, name: str) -> None:
        if name.lower() in taught_names():
            raise StationError("A die has that name already.")
        save_taught(name, profile)
        self.close()
        self._use(profile.die, name.lower())
        self.open(Dialog("The die is taught", f'"{name}" is now the {profile.die} in use.', icon="confirm"))


class Faces(Viewfinder):
    def __init__(self, host: WizardHost, lesson: Lesson, done: Callable[[Profile], object]) -> None:
        super().__init__(host)
        self.title, self.lesson, self.done = f"Teach a {lesson.die}", lesson, done
        self.faces: list[tuple[int, Array]] = []  # as they were taken
        self.complaint = ""
        self._busy = False

    def keys(self) -> Keys:
        if self._busy:
            return {}
        if not self.faces:
            keys = super().keys()
        else:
            stop = confirm("Stop teaching?", "The faces shown so far will be forgotten.", "Yes, stop", self.close)
            keys = {Button.UNDO: Bind("Undo", self._undo), Button.MENU: Bind("Stop", partial(self.open, stop))}
        if self.lesson.wanted is None:
            keys[Button.CONFIRM] = Bind("Save", lambda: self.done(self.lesson.profile()))
        elif self.image is not None:
            keys[Button.CONFIRM] = Bind("Take", partial(self._take, self.image, self.lesson.wanted))
            if hand := simulated_hand(self.host):
                keys[Button.UP] = Bind("Lay it", partial(hand.place, self.lesson.die, [self.lesson.wanted]))
        return keys

    def _take(self, image: Array, value: int) -> None:
        self._busy = True
        self.host.jobs.run(partial(self.lesson.show, image, value), partial(self._taken, value))

    def _taken(self, value: int, face: Array | Exception) -> None:
        self._busy, self.complaint = False, sentence(face) if isinstance(face, Exception) else ""
        self.host.devices.show(Cue.CHECK if self.complaint else Cue.COUNTED)
        if not isinstance(face, Exception):
            self.faces.append((value, face))
            if self.lesson.wanted is None and self.stack.top is self:
                self.done(self.lesson.profile())

    def _undo(self) -> None:
        self.lesson.undo()
        self.faces, self.complaint = self.faces[:-1], ""

    def closed(self) -> None:
        self.host.devices.show(None)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        picture, side, below = parts.layout(area)
        self.draw_picture(canvas, picture)
        lesson, sides = self.lesson, FACES[self.lesson.die]
        value = lesson.wanted or sides
        taken = [face for shown, face in self.faces if shown == value]
        canvas.panel(side, theme.PANEL)
        progress, side = side.inset(14).cut_bottom(38, 10)
        words, meter = progress.cut_top(24, 4)
        canvas.text(f"Face {value} of {sides}", words, 17, theme.MUTED, align="centre")
        widgets.meter(canvas, meter, len(self.faces) / (sides * lesson.shots))
        shots, side = side.cut_bottom(64, 10)
        widgets.die(canvas, side.middle(min(side.h, 130)), sides, value)
        for index, cell in enumerate(shots.middle(lesson.shots * 72 - 8, 64).columns(lesson.shots, 8)):
            canvas.panel(cell, theme.RAISED, 8)
            if index < len(taken):
                canvas.picture(taken[index], cell.inset(3))
        parts.advise(canvas, below, *self._advice(value, len(taken)))

    def _advice(self, value: int, taken: int) -> tuple[Grade | None, str]:
        if self.complaint:
            return Grade.FAIR, self.complaint
        if self.lesson.wanted is None:
            return Grade.GOOD, "Every face is taught."
        if taken:
            return None, f"Keep the {value} up. Slide the die {PLACES[taken % len(PLACES)]} and give it a twist."
        return None, f"Lay the die {PLACES[0]}, with the {value} up, or the logo that stands for it."
