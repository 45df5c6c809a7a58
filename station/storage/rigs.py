"""Where each camera's rig is kept: the first camera's in `rig.json`, and any other's in `rigs`."""

from contextlib import suppress
from pathlib import Path

from station.storage.documents import Document, load, save

FIRST, OTHERS, OWNER = "rig.json", "rigs", "rig-owner.json"


class Owner(Document):
    """The camera that `rig.json` is for."""

    camera: str = ""


def rig_file(folder: Path, identity: str) -> Path:
    """Until a camera has said which it is, its identity is ""."""
    if identity and _owner(folder) not in ("", identity):
        return folder / OTHERS / f"{identity.replace(':', '-')}.json"
    return folder / FIRST


def claim(folder: Path, identity: str) -> None:
    """A `rig.json` that is nobody's becomes this camera's."""
    if identity and (folder / FIRST).exists() and not _owner(folder):
        with suppress(OSError):  # a full disk must not stop play
            save(folder / OWNER, Owner(camera=identity))


def stored_rigs(folder: Path) -> list[Path]:
    return [*folder.glob(FIRST), *sorted(folder.glob(f"{OTHERS}/*.json"))]


def _owner(folder: Path) -> str:
    return load(folder / OWNER, Owner, [], write=False).camera
