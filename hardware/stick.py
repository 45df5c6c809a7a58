"""A USB stick, mounted for as long as it is needed. Raspberry Pi OS Lite mounts nothing by itself."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from hardware.fault import DeviceFault

FILE_SYSTEMS = frozenset({"vfat", "exfat", "ntfs", "ext4"})


@contextmanager
def new_file_on_stick(stem: str, suffix: str) -> Iterator[Path]:
    """An unused name on the first stick. Afterwards the stick is safe to pull out."""
    volume = _volume()
    ours = not volume["mountpoint"]
    try:
        if ours:
            _run("udisksctl", "mount", "--no-user-interaction", "--block-device", volume["path"])
        try:
            folder = Path(_volume()["mountpoint"])
            yield next(path for number in count(1) if not (path := folder / f"{stem}-{number}{suffix}").exists())
        finally:
            if ours:
                _run("udisksctl", "unmount", "--no-user-interaction", "--block-device", volume["path"])
    except DeviceFault:
        raise
    except OSError as error:
        raise DeviceFault(f"The USB stick cannot be written: {error.strerror}.", "Try another one.") from error


def _volume() -> dict[str, Any]:
    for disk in json.loads(_run("lsblk", "--json", "--output", "NAME,PATH,TRAN,FSTYPE,MOUNTPOINT"))["blockdevices"]:
        volumes: list[dict[str, Any]] = disk.get("children", [disk])
        if disk["tran"] == "usb" and all(volume["mountpoint"] != "/" for volume in volumes):  # a Pi can boot from USB
            for volume in volumes:
                if volume["fstype"] in FILE_SYSTEMS:
                    return volume
    raise DeviceFault("No USB stick was found.", "Plug in one that is formatted as FAT or exFAT.")


def _run(*command: str) -> str:
    try:
        return subprocess.run(command, check=True, capture_output=True, text=True, timeout=120).stdout
    except (OSError, subprocess.SubprocessError) as error:
        cause = str(getattr(error, "stderr", None) or error).strip()
        raise DeviceFault(f"The USB stick cannot be reached: {cause}", "Plug it in again, or try another.") from error
