"""The pictures of throws: a folder for each match, and each file named by its SHA-256, which the journal seals."""

import hashlib
import re
import shutil
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path

from hardware.disk import sync_folder, write_durably
from station.journal.sheet import Sheet

DEFAULT_CAP_BYTES = 500_000_000
SPARE_BYTES = 50_000_000  # left free on the disk, so that scores can always be written
_MATCH, _NAME = re.compile(r"[\w-][\w.-]*", re.ASCII), re.compile(r"[0-9a-f]{64}")


class Evidence:
    def __init__(self, folder: Path, cap_bytes: int, prunable: Callable[[], list[str]]) -> None:
        """`prunable` lists the matches whose pictures may go, oldest first."""
        self.folder, self.cap_bytes = folder, cap_bytes
        self.warning = ""  # why the last picture was not kept
        self._prunable = prunable
        self._used: int | None = None
        self._guard = threading.RLock()

    @property
    def used_bytes(self) -> int:
        with self._guard:
            if self._used is None:
                self._used = sum(path.stat().st_size for path in self.folder.glob("*/*.jpg"))
            return self._used

    def add(self, sheet: Sheet, jpeg: bytes) -> str:
        """Keep a picture and return its name for the entry; "" if there is no room for it."""
        name = hashlib.sha256(jpeg).hexdigest()
        path = self.folder / sheet.id / f"{name}.jpg"
        if self.get(sheet.id, name):
            return name
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._write(path, jpeg, precious=bool(sheet.opened.event))
        except OSError as error:
            self.warning = f"Pictures are not being kept: {error.strerror or error}."
            with suppress(OSError):
                path.unlink()
            return ""
        self.warning = ""
        return name

    def get(self, match: str, name: str) -> bytes | None:
        """A picture, or None if it has been pruned or is no longer what the journal sealed."""
        if _MATCH.fullmatch(match) and _NAME.fullmatch(name):
            with suppress(OSError):
                jpeg = (self.folder / match / f"{name}.jpg").read_bytes()
                return jpeg if hashlib.sha256(jpeg).hexdigest() == name else None
        return None

    def free(self, wanted_bytes: int) -> int:
        """Delete the oldest pictures that may go, and return how many bytes that gave."""
        freed = 0
        for path in self._oldest_first():
            if freed >= wanted_bytes:
                break
            with suppress(OSError):
                size = path.stat().st_size
                path.unlink()
                freed += size
                path.parent.rmdir()  # once it is empty
        with self._guard:
            self._used = None if self._used is None else self._used - freed
        return freed

    def forget(self, match: str, but: Collection[str] = ()) -> None:
        """Delete a match's pictures, except those of these names."""
        for path in (self.folder / match).glob("*"):
            if path.stem not in but:
                path.unlink(missing_ok=True)
        sync_folder(self.folder / match)
        with suppress(OSError):
            (self.folder / match).rmdir()  # if it is empty
        self._used = None

    def _write(self, path: Path, jpeg: bytes, *, precious: bool) -> None:
        over_cap = self.used_bytes + len(jpeg) - self.cap_bytes
        over_disk = SPARE_BYTES + len(jpeg) - shutil.disk_usage(self.folder).free
        if (wanted := max(over_cap, over_disk)) > 0:
            freed = self.free(wanted + self.cap_bytes // 50)  # some slack, so that not every throw prunes
            if freed < over_disk:
                raise OSError("the storage is nearly full")
            if freed < over_cap and not precious:
                raise OSError("the limit on their storage leaves no room")
        if precious:
            write_durably(path, jpeg)
        else:  # a sync at every throw would be slow, and the picture's hash shows if it was cut short
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(jpeg)
        with self._guard:
            self._used = None if self._used is None else self._used + len(jpeg)

    def _oldest_first(self) -> Iterator[Path]:
        present = {path.name for path in self.folder.glob("*")}
        for match in self._prunable():
            if match in present:
                yield from sorted((self.folder / match).glob("*.jpg"), key=lambda path: path.stat().st_mtime_ns)
