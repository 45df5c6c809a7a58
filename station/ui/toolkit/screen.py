"""What a screen is, and the stack of open ones."""

from typing import TYPE_CHECKING, Any, NamedTuple

from hardware.buttons import Button
from station.ui.toolkit.canvas import Action, Canvas
from station.ui.toolkit.rect import Rect

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Bind(NamedTuple):
    """What a button does just now, and the word for it in the button bar."""

    label: str
    action: Action
    quick: bool = False  # whether fast repeats all count, as they may where nothing is decided yet
    goes_back: bool = False  # it takes nothing back, so a run of such presses must not go on into an undo

    @classmethod
    def back(cls, action: Action) -> "Bind":
        return cls("Back", action, goes_back=True)


Keys = dict[Button, Bind]


class Speech(NamedTuple):
    """A screen in words, for playing by ear. The first two parts are said again whenever they change."""

    heading: str = ""
    focus: str = ""  # what a press would choose
    # These two are said only when the screen appears, and not even then if the caller has just spoken.
    place: str = ""
    buttons: str = ""


def in_words(keys: Keys, *buttons: Button) -> str:
    """What these buttons do, or else what they all do."""
    return " ".join(f"{each.title()}: {keys[each].label}." for each in buttons or Button if each in keys)


def sentences(*parts: str) -> str:
    """
    >>> sentences("Paused", "", "Is it flat?")
    'Paused. Is it flat?'
    """
    return " ".join(part if part[-1] in ".?!:" else f"{part}." for part in map(str.strip, parts) if part)


class Screen:
    """One screenful. The title and the button bar are drawn around it, and it is redrawn after any input."""

    title = ""  # with none, the screen gets the heading's space too
    subtitle = ""
    wants_frames = False  # whether `frame` is given the camera's pictures
    seeks_camera = False  # whether it is where a missing camera is put right, so that no banner need say so
    quick = False  # whether fast repeats of any button or tap all count, as in typing
    stack: "Stack"

    def keys(self) -> Keys:
        """The buttons that do something. Undo is always the way back."""
        return {Button.UNDO: Bind.back(self.close)}

    def draw(self, canvas: Canvas, area: Rect) -> None:
        raise NotImplementedError

    def speech(self) -> Speech:
        return Speech(sentences(self.title, self.subtitle), in_words(self.keys()))

    def tick(self, now: float) -> bool:
        """Called many times a second with monotonic time. True asks for a redraw."""
        return False

    def frame(self, image: "NDArray[Any]") -> None:
        """The camera's latest picture, in BGR. A redraw follows."""

    def sideways(self, right: bool) -> Button | None:
        """The button that the Left or the Right key stands for; None if the screen has acted on the key itself."""
        return Button.DOWN if right else Button.UP

    def typed(self, character: str) -> None:
        """A character from a keyboard, if there is one."""

    def closed(self) -> None:
        """Called once the screen has left the stack, by whatever way."""

    def open(self, screen: "Screen") -> None:
        self.stack.push(screen)

    def close(self) -> None:
        """Close this screen and any opened over it."""
        self.stack.remove(self)

    def replace(self, screen: "Screen") -> None:
        self.close()
        self.open(screen)


class Stack:
    """The open screens. Only the top one is seen, and gets the buttons."""

    def __init__(self, *screens: Screen) -> None:
        self.screens: list[Screen] = []
        self.reset(*screens)

    @property
    def top(self) -> Screen:
        return self.screens[-1]

    @property
    def covered(self) -> bool:
        """Whether anything is open over the bottom screen."""
        return len(self.screens) > 1

    def rebase(self, screen: Screen) -> None:
        """Change the bottom screen, and leave open whatever lies over it."""
        screen.stack, self.screens[0] = self, screen

    def clear(self) -> None:
        """Close all but the bottom screen."""
        if self.covered:
            self.remove(self.screens[1])

    def push(self, screen: Screen) -> None:
        screen.stack = self
        self.screens.append(screen)

    def remove(self, screen: Screen) -> None:
        while screen in self.screens:
            self.screens.pop().closed()

    def reset(self, *screens: Screen) -> None:
        if self.screens:
            self.remove(self.screens[0])
        for screen in screens:
            self.push(screen)

    def press(self, button: Button) -> None:
        if key := self.top.keys().get(button):
            key.action()
