"""What a video file's own structure says, where OpenCV's answer cannot be trusted."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

MOST_BOXES = 100_000
MP4_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
MATROSKA = b"\x1a\x45\xdf\xa3"


class Atom(NamedTuple):
    """A part of an MP4 or MOV file, and where its contents lie."""

    kind: bytes
    start: int
    end: int


class Orientation(NamedTuple):
    """What makes a stored picture the one to show: its rows and columns are swapped, and then it is flipped."""

    swapped: bool = False
    across: bool = False
    down: bool = False


def is_cut_off(path: Path) -> bool:
    """Whether an MP4, MOV, AVI, MKV or WebM file is shorter than its own sizes say."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(8)
        if head[4:] in MP4_FIRST_BOXES:
            return any(box.end > size for box in _boxes(file, 0, size) if box.kind in (b"mdat", b"moov", b"moof"))
        if head.startswith(b"RIFF"):
            return _riff_end(file) > size
        return head.startswith(MATROSKA) and _matroska_end(file) > size


def has_index(path: Path) -> bool:
    """Whether an MP4 or MOV file has the whole of the part without which it cannot be read."""
    size = path.stat().st_size
    with path.open("rb") as file:
        return any(box.kind == b"moov" and box.end <= size for box in _boxes(file, 0, size))


def orientation(path: Path) -> Orientation:
    """How a phone says that its MP4 or MOV is to be turned or mirrored."""
    with path.open("rb") as file:
        boxes = [Atom(b"", 0, path.stat().st_size)] if file.read(8)[4:] in MP4_FIRST_BOXES else []
        for kind in (b"moov", b"trak", b"tkhd"):
            boxes = [box for outer in boxes for box in _boxes(file, outer.start, outer.end) if box.kind == kind]
        for header in boxes:
            file.seek(max(header.end - 44, 0))  # a track's header ends in a 3x3 matrix, a width and a height
            xx, xy, _, yx, yy, *_, width, _ = struct.unpack(">11i", file.read(44).ljust(44, b"\0"))
            if width:  # sound has none
                return Orientation(True, yx < 0, xy < 0) if abs(xy) > abs(xx) else Orientation(False, xx < 0, yy < 0)
    return Orientation()


def _boxes(file: BinaryIO, start: int, end: int) -> Iterator[Atom]:
    for _ in range(MOST_BOXES):
        file.seek(start)
        size, kind, large_size = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
        header, size = (16, large_size) if size == 1 else (8, size or end - start)
        if size < header:
            return
        yield Atom(kind, start + header, start + size)
        if (start := start + size) >= end:
            return


def _riff_end(file: BinaryIO) -> int:
    """A large AVI is several RIFF chunks in a row."""
    end = file.seek(0)
    while (head := file.read(8)).startswith(b"RIFF"):
        end = file.seek(end + 8 + int.from_bytes(head[4:], "little"))
    return end


def _matroska_end(file: BinaryIO) -> int:
    """The header, and then the segment: each is a four-byte id, and a size whose leading zeros give its length."""
    end = 0
    for _ in range(2):
        file.seek(end + 4)
        field = file.read(8).ljust(8, b"\0")
        length = min(9 - field[0].bit_length(), 8)
        unknown = (1 << 7 * length) - 1
        size = int.from_bytes(field[:length]) & unknown
        if size == unknown:
            return 0
        end += 4 + length + size
    return end
