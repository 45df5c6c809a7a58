"""Opens picture files, and says plainly what is wrong with those it cannot."""

import os
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, UnidentifiedImageError

from vision.reading import Array

MAX_BYTES = 200_000_000
MAX_PIXELS = 65_000_000  # the largest camera made for a Pi has 64 million
MIN_SIDE = 16
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "PPM")
_PHONE_FORMATS = dict.fromkeys((b"heic", b"heix", b"hevc", b"mif1", b"msf1"), "HEIC") | {b"avif": "AVIF"}  # by brand
_TOO_LARGE = f"the picture is too large: the limit is {MAX_PIXELS // 10**6} megapixels and {MAX_BYTES // 10**6} MB"


class PictureError(ValueError):
    """A file that is not a whole picture."""


def load_picture(path: Path | str) -> Array:
    """A BGR picture, turned the way up that its camera noted."""
    if fault := _fault(Path(path)):
        raise PictureError(f"{path}: {fault}")
    image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    if image is None:
        raise PictureError(f"{path}: the picture is damaged")
    return image


def save_picture(path: Path, image: Array) -> None:
    """Writes a JPEG or PNG, as the name says."""
    path.write_bytes(cv2.imencode(path.suffix, image)[1].tobytes())


def _fault(path: Path) -> str | None:
    """Asks Pillow, since OpenCV fills out a cut-off JPEG with grey and learns a picture's size only by decoding it."""
    length = path.stat().st_size
    if not path.is_file():
        return "not a picture file"
    if not 0 < length <= MAX_BYTES:
        return _TOO_LARGE if length else "the file is empty"
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            with Image.open(file, formats=FORMATS) as picture:
                if picture.width * picture.height > MAX_PIXELS:
                    return _TOO_LARGE
                if min(picture.size) < MIN_SIDE:
                    return f"the picture is too small: {picture.width}x{picture.height} pixels"
                if picture.format == "PNG":
                    picture.verify()
                elif not _ends_as_a_jpeg(path):
                    picture.draft("L", (1, 1))
                    picture.load()
        except UnidentifiedImageError:
            file.seek(0)
            return _unknown_format(file.read(12))
        except Image.DecompressionBombError:
            return _TOO_LARGE
        except (OSError, SyntaxError, ValueError, EOFError):
            return "the picture is cut off or damaged"
    return None


def _ends_as_a_jpeg(path: Path) -> bool:
    """One that is cut off does not, so this spares most photos a second decoding."""
    with path.open("rb") as file:
        file.seek(-2, os.SEEK_END)
        return file.read() == b"\xff\xd9"


def _unknown_format(head: bytes) -> str:
    if head[4:8] == b"ftyp" and (name := _PHONE_FORMATS.get(head[8:12])):
        return f"{name} pictures cannot be read; save it as JPEG, or set an iPhone's camera to Most Compatible"
    return f"not a picture, or not one of {', '.join(FORMATS)}"
