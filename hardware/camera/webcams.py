"""Which webcams are plugged in. Their numbers shift as others come and go, so each also has a name that lasts."""

import re
import struct
import sys
import zlib
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

VIDEO_CLASS = Path("/sys/class/video4linux")
DEVICES = Path("/dev")
V4L2, DSHOW, AVFOUNDATION, MSMF = 200, 700, 1200, 1400  # OpenCV's back ends

# From Video4Linux.
LIST_FORMAT, FORMAT_FIELDS, CAPTURE = 0xC0405602, "III32s4s16x", 1
GREYS = {b"GREY", b"Y10 ", b"Y12 ", b"Y16 "}


class Webcam(NamedTuple):
    name: str  # its maker's
    place: str  # the socket that it is in
    source: str | int  # for OpenCV
    backend: int
    has_twin: bool = False

    @property
    def model(self) -> str:
        """
        >>> Webcam("HD Pro Webcam C920", "", 0, V4L2).model, Webcam("920", "", 0, V4L2).model
        ('usb:hd-pro-webcam-c920', 'usb:camera-920')
        """
        words = re.findall(r"[a-z0-9]+", anyascii(self.name).lower()[:60])
        return "usb:" + "-".join(words if words and words[0][0].isalpha() else ["camera", *words])

    @property
    def model_and_place(self) -> str:
        return f"{self.model}-{zlib.crc32(self.place.encode()):08x}"

    @property
    def identity(self) -> str:
        """It holds in any socket, unless another camera has the same name."""
        return self.model_and_place if self.has_twin else self.model

    def answers_to(self, identity: str) -> bool:
        return identity in (self.identity, self.model_and_place)


def webcams() -> list[Webcam]:
    found = _on_linux() if sys.platform == "linux" else _elsewhere()
    models = Counter(webcam.model for webcam in found)
    return [webcam._replace(has_twin=models[webcam.model] > 1) for webcam in found]


def _on_linux() -> list[Webcam]:
    """On a Pi, /dev/video0 is often a ribbon camera or a codec. A laptop's infrared camera sees only grey."""
    found = []
    for node in sorted(VIDEO_CLASS.glob("video[0-9]*"), key=lambda node: int(node.name.removeprefix("video"))):
        with suppress(OSError):  # it has just been unplugged
            place, device = str(node.resolve().parent), DEVICES / node.name
            if "/usb" in place and (node / "index").read_text().strip() == "0":  # index 1 is its metadata
                formats = _formats(device)
                if not (formats and formats <= GREYS):
                    found.append(Webcam((node / "name").read_text(errors="replace").strip(), place, str(device), V4L2))
    return found


def _formats(device: Path) -> set[bytes]:
    """Empty if it may not be asked."""
    import fcntl

    formats = set()
    with suppress(OSError), device.open("rb", buffering=0) as node:  # asking past the last is an error
        for number in count():
            answer = fcntl.ioctl(node, LIST_FORMAT, struct.pack(FORMAT_FIELDS, number, CAPTURE, 0, b"", b""))
            formats.add(struct.unpack(FORMAT_FIELDS, answer)[-1])
    return formats


def _elsewhere() -> list[Webcam]:
    """Windows lists most cameras through both of its back ends, and virtual ones only through the older."""
    from cv2_enumerate_cameras import enumerate_cameras

    found: list[Webcam] = []
    for backend in (MSMF, DSHOW) if sys.platform == "win32" else (AVFOUNDATION,):
        known = {webcam.name for webcam in found}
        with suppress(OSError, RuntimeError):  # Windows's N editions have no Media Foundation
            cameras = (each for each in enumerate_cameras(backend) if each.name not in known)
            found += [Webcam(each.name, each.path or "", each.index, backend) for each in cameras]
    return found
