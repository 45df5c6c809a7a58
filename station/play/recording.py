"""What `play --record` saves beside the pictures, so that `replay` can play it again.

Each event is one of:

    {"stored": entry}                 an entry of a match that is about to be taken up, "opened" first
    {"take_up": id, "paused": bool}   that match is now on the table
    {"verb": ...}                     a `Command`
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from station.play.commands import Command
from station.play.feed import CameraFeed
from station.play.session import MatchSession

if TYPE_CHECKING:
    from calibration import Rig

NOTES = {"presses": 2}  # the version of these events


def rig_beside(video: Path) -> Path:
    return video.with_name(f"{video.name}.rig.json")


class PressRecorder:
    """Does nothing unless the feed is being recorded."""

    def __init__(self, feed: CameraFeed) -> None:
        self._feed = feed

    def open(self, session: MatchSession) -> None:
        if self._feed.recorder:
            for link in session.sheet.links:
                self._note({"stored": link.data})
            self._note({"take_up": session.sheet.id, "paused": session.paused})
            session.witness = self._pressed

    def note_rig(self, rig: "Rig | None") -> None:
        if self._feed.recorder and rig:
            rig.save(rig_beside(self._feed.recorder.path))

    def _pressed(self, command: Command) -> None:
        self._note(command.as_json())

    def _note(self, event: dict[str, Any]) -> None:
        if self._feed.recorder:
            self._feed.recorder.add_event(self._feed.t, event)
