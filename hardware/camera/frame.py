"""A frame, and what every camera promises."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from hardware.fault import DeviceFault

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Frame:
    """A BGR picture taken at `t` seconds: into the footage, or on `time.monotonic()` when live."""

    image: "NDArray[Any]"
    t: float
    small: "NDArray[Any] | None" = None  # the same view, BGR and 320 pixels wide, where the camera makes one for free
    skipped: Iterable["Frame"] = ()  # those just before it, in which nothing seemed to move; each is decoded when taken


class CameraFault(DeviceFault):
    """A camera is missing, busy or silent. It may come back."""


class Camera(Protocol):
    def read(self) -> Frame | None:
        """The next frame, or None once footage has ended. A live camera skips the frames that nobody waited for.

        It waits three seconds at most, or fifteen for a first frame. After a `CameraFault`, call it again to retry.
        """

    def close(self) -> None:
        """Let go of the device. This returns even if the driver has hung."""


@dataclass(frozen=True)
class CameraOptions:
    """The owner's wishes for a live camera."""

    fps: float = 20.0
    mains_hz: int = 50
    focus_mm: float = 0.0  # from lens to felt; 0 finds the focus at start


@dataclass(frozen=True)
class CameraInfo:
    """What a live camera knows of itself. `fov_deg` is horizontal, and None unless the lens is known."""

    name: str
    size: tuple[int, int]
    fov_deg: float | None = None
    warnings: tuple[str, ...] = ()
    compressed: bool = False  # from frame to frame, so that a still scene may give the very same picture again
    identity: str = ""  # tells it from every other camera, from one day to the next


@runtime_checkable
class Adjustable(Camera, Protocol):
    """A camera with a real lens."""

    @property
    def info(self) -> CameraInfo | None:
        """None until the device has opened."""

    def adjust(self) -> None:
        """Find focus, exposure and white balance afresh and lock them. Returns at once; frames keep coming."""
