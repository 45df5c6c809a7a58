"""A USB stick, mounted for as long as it is needed. Raspberry Pi OS Lite mounts nothing by itself."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hardware.fault import DeviceFault

FILE_SYSTEMS = frozenset({"vfat", "exfat", "ntfs", "ext4"})


@contextmanager
def usb_stick() -> Iterator[Path]:
    """The top folder of the first stick. Afterwards the stick is safe to pull out."""
    volume = _volume()
    if volume["mountpoint"]:
        yield Path(volume["mountpoint"])
        return
    _run("udisksctl", "mount", "--no-user-interaction", "--block-device", volume["path"])
    try:
        yield Path(_volume()["mountpoint"])
    finally:
        _run("udisksctl", "unmount", "--no-user-interaction", "--block-device", volume["path"])


@contextmanager
def new_file_on_stick(stem: str, suffix: str) -> Iterator[Path]:
    """A name numbered above all others like it, since a Pi with no network does not know the date."""
    with usb_stick() as folder:
        try:
            yield folder / f"{stem}-{max(numbered_files(folder, stem, suffix), default=0) + 1}{suffix}"
        except OSError as error:
            cause = error.strerror or error
            raise DeviceFault(f"The USB stick cannot be written: {cause}.", "Try another one.") from error


def numbered_files(folder: Path, stem: str, suffix: str) -> dict[int, Path]:
    """The files that `new_file_on_stick` named, by number."""
    found = {path.name.removeprefix(f"{stem}-").removesuffix(suffix): path for path in folder.glob(f"{stem}-*{suffix}")}
    return {int(number): path for number, path in found.items() if number.isdecimal()}


def _volume() -> dict[str, Any]:
    for disk in json.loads(_run("lsblk", "--json", "--output", "NAME,PATH,TRAN,FSTYPE,MOUNTPOINT"))["blockdevices"]:
        volumes: list[dict[str, Any]] = disk.get("children", [disk])
        if disk["tran"] == "usb" and all(volume["mountpoint"] != "/" for volume in volumes):  # a Pi can boot from USB
            usable = [volume for volume in volumes if volume["fstype"] in FILE_SYSTEMS]
            if usable:
                return usable[-1]  # a Mac puts a small EFI partition first
    raise DeviceFault("No USB stick was found.", "Plug in one that is formatted as FAT or exFAT.")


def _run(*command: str) -> str:
    try:
        return subprocess.run(command, check=True, capture_output=True, text=True, timeout=120).stdout
    except (OSError, subprocess.SubprocessError) as error:
        cause = str(getattr(error, "stderr", None) or error).strip()
        raise DeviceFault(f"The USB stick cannot be reached: {cause}", "Plug it in again, or try another.") from error
