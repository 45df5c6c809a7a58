"""Stored throws as the table saw them, with their pictures."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from station.journal import Seen, Sheet
from station.play.attempts import StoredThrow
from station.play.observations import ExpectedRoll, ObservedThrow

if TYPE_CHECKING:
    from vision.reading import Array

LoadPicture = Callable[[str], "Array | None"]
PICTURES_HELD = 3


class Throws:
    """A reading that the camera gave in this sitting has what learning needs, which the journal does not keep."""

    def __init__(self, load_picture: LoadPicture) -> None:
        self._load_picture = load_picture
        self._seen: dict[int, ObservedThrow] = {}  # by the entry that first told of each
        self._pictured: list[int] = []
        self.latest: ObservedThrow | None = None

    def remember(self, seq: int, seen: ObservedThrow) -> None:
        self.latest = seen
        self._hold(seq, seen)

    def get(self, sheet: Sheet, throw: StoredThrow) -> ObservedThrow:
        """Any entry about a throw will do."""
        entry = throw.entry
        seq = throw.seq if throw.seq in self._seen else sheet.origin(throw.seq)
        if seq not in self._pictured:
            t = entry.t if isinstance(entry, Seen) else 0.0
            seen = self._seen.get(seq) or ObservedThrow(throw.reading, ExpectedRoll.by(sheet.match), t)
            self._hold(seq, replace(seen, image=self._load_picture(entry.picture) if entry.picture else None))
        return self._seen[seq]

    def _hold(self, seq: int, seen: ObservedThrow) -> None:
        self._seen[seq] = seen
        self._pictured = [*(other for other in self._pictured if other != seq), seq]
        if len(self._pictured) > PICTURES_HELD:
            oldest = self._pictured.pop(0)
            self._seen[oldest] = replace(self._seen[oldest], image=None)
