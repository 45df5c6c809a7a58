"""The secrets in a data folder, which a backup leaves out, and what must be entered again after a restore."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import PurePosixPath

from hardware.camera.address import without_secrets
from station.link import MEMBERSHIP_FILE
from station.storage.home import DESK
from station.storage.text import decode

CAMERA, MEMBERSHIP = "camera", "membership"
TO_ENTER_AGAIN = {
    CAMERA: "The camera's password or token: put its whole address in camera.source, in the file that "
    "`dice-station settings` names.",
    DESK: "The referee's password: run `dice-station desk --new-password`. The join code is new too, and each station "
    "must choose Join again.",
    MEMBERSHIP: "The desk's join code: on this station, choose Tournament and phones, then Join again.",
}
# As they lie in a desk's file, for when it is too damaged to be opened.
STORED_KEYS = re.compile(rb'(?:(?<="scrypt": ")|(?<="token_hash": ")|(?<="csrf": ")|(?<=code"))[\w-]+')


def without_keys(name: PurePosixPath, content: bytes) -> tuple[bytes, str]:
    """A file that `has_keys`, as a backup holds it, and which of `TO_ENTER_AGAIN` that calls for, if any."""
    if name.name.startswith(MEMBERSHIP_FILE):
        hosting = re.search(rb'"hosting": *true', content)  # such a station lets itself in again
        return re.sub(rb'("token": *")[^"]*', rb"\1", content), "" if hosting else MEMBERSHIP
    if name.parent.name == DESK:
        return _desk_without_keys(content)
    text = decode(content)
    return (starred.encode(), CAMERA) if (starred := without_secrets(text)) != text else (content, "")


def has_keys(name: PurePosixPath) -> bool:
    """By its place in the data folder. Copies that an editor or a migration made count too."""
    return any(map(("/" / name).match, ("/settings*", "/.settings*", f"/{MEMBERSHIP_FILE}*", f"/{DESK}/*.sqlite*")))


def _desk_without_keys(content: bytes) -> tuple[bytes, str]:
    """Stations keep their names, so that one that joins again gets its table back."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as desk:
        try:
            desk.deserialize(content[:18] + b"\1\1" + content[20:])  # in memory there is no write-ahead log
            in_use = desk.execute("SELECT 1 FROM facts WHERE kind IN ('password', 'station')").fetchall()
            desk.execute("DELETE FROM facts WHERE kind IN ('password', 'session', 'code')")
            for key, value in desk.execute("SELECT key, value FROM facts WHERE kind = 'station'").fetchall():
                station = json.dumps(json.loads(value) | {"token_hash": ""})
                desk.execute("UPDATE facts SET value = ? WHERE kind = 'station' AND key = ?", (station, key))
            desk.execute("VACUUM")
            return desk.serialize(), DESK if in_use else ""
        except (sqlite3.DatabaseError, ValueError, TypeError):
            return STORED_KEYS.sub(lambda key: b"0" * len(key[0]), content), DESK
