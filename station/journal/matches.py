"""The matches that a station has scored, as chains of entries on its disk."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self, TypeVar

from hardware.disk import write_durably
from station.errors import StationError
from station.journal.chain import ChainError, Link
from station.journal.clock import Clock
from station.journal.database import Database
from station.journal.entries import Entry, Opened
from station.journal.erasure import SUPERSEDED
from station.journal.evidence import Evidence
from station.journal.faults import FAULTS, PartedError, is_full
from station.journal.locking import AlreadyRunningError
from station.journal.sheet import Sheet
from station.journal.storage import MAIN, Storage

SHEETS_IN_MEMORY = 8
LATE_CHECK_SECONDS = 20
ROOM_TO_MAKE_BYTES = 10_000_000
T = TypeVar("T")


class Matches:
    """One writer at a time, with any number of readers beside it. Safe to share between threads.

    `append` returns only once the entry is on the disk. The one exception is a disk that refuses: the entry then waits
    in memory and is tried again with the next, and `warning` says so meanwhile.
    """

    def __init__(self, folder: Path, *, write: bool, picture_bytes: int):
        self.folder = folder
        self.evidence = Evidence(self.folder / "evidence", picture_bytes, self._prunable)
        self.clock = Clock()
        self.warning = ""
        self._storage = Storage(self.folder, write=write)
        self._sheets: dict[str, Sheet] = {}
        self._unsaved: dict[str, Sheet] = {}
        self._unscorable: set[str] = set()  # the matches that the table has been told of
        self._closed = False
        self._guard = threading.RLock()
        self._late_check = threading.Timer(LATE_CHECK_SECONDS, self._check_late)
        self._late_check.daemon = True
        try:
            with self._plain_errors():
                self._storage.connect()
            if write and self._read(Database.has_unmarked):
                self._change(Database.mark_simulated)
            if write and (behind := self.clock.behind(self._read(Database.last_written))):
                self._storage.notices.append(behind)
        except (OSError, ValueError) as error:
            if not write or isinstance(error, AlreadyRunningError | ValueError):
                self._storage.close()
                raise
            self._warn(error.__cause__ or error)
        if self._storage.unchecked:
            self._late_check.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._late_check.cancel()
        with self._guard:
            self._closed = True
            self.flush()
            self._storage.close()

    def take_notices(self) -> list[str]:
        """What the table should be told, once, about a repair or the clock."""
        with self._guard:
            notices, self._storage.notices = self._storage.notices, []
            return notices

    def start(self, opened: Opened, match_id: str | None = None) -> Sheet:
        with self._guard:
            if match_id and match_id in self:
                raise StationError(f"there is already a game with the id {match_id}")
            return self._keep(Sheet.open(opened, match_id, self._now()))

    def append(self, match_id: str, entry: Entry) -> Sheet:
        """Record an entry and return the new sheet. One that the rules refuse raises RuleError and leaves no trace."""
        return self.extend(match_id, [entry])

    def extend(self, match_id: str, entries: Iterable[Entry]) -> Sheet:
        """Record several entries in one transaction: all of them, or none."""
        with self._guard:
            sheet, at = self.sheet(match_id), self._now()
            for entry in entries:
                sheet = sheet.after(entry, at)
            return self._keep(sheet)

    def adopt(self, links: Iterable[Link], *, replace: bool = False) -> Sheet:
        """Take in a whole chain from elsewhere. Doing so twice, or with an earlier copy, changes nothing.

        A chain that has parted from ours is refused; with `replace` it wins, and ours is kept under superseded/.
        """
        theirs = Sheet.fold(links)
        with self._guard:
            if theirs.id not in self:
                return self._keep(theirs)
            ours = self.sheet(theirs.id)
            parted = next((a.seq for a, b in zip(ours.links, theirs.links, strict=False) if a != b), None)
            if parted is None:
                return self._keep(theirs) if theirs.seq > ours.seq else ours
            if not replace:
                raise ChainError(parted, "differs from this station's copy of the match")
            self._supersede(ours, theirs)
            return self._remember(theirs)

    def flush(self) -> bool:
        """Try again to write whatever is waiting in memory. True if nothing is left."""
        with self._guard:
            while self._unsaved:
                sheet = next(iter(self._unsaved.values()))
                try:
                    self._save(sheet)
                except FAULTS as error:
                    if not (is_full(error, self.folder) and self.evidence.free(ROOM_TO_MAKE_BYTES)):
                        self._warn(error)
                        return False
                else:
                    self._unsaved.pop(sheet.id, None)
                    self.warning = ""
            return True

    def __contains__(self, match_id: str) -> bool:
        return match_id in self._unsaved or self._read(lambda db: db.holds(match_id))

    def __len__(self) -> int:
        return int(self._read(lambda db: db.value("SELECT count(*) FROM matches")))

    def sheet(self, match_id: str) -> Sheet:
        with self._guard:
            if sheet := self._unsaved.get(match_id) or self._sheets.get(match_id):
                return sheet
            self._check_stored(match_id)
            return self._remember(self._read(lambda db: db.sheet(match_id)))

    def find(self, wanted: str) -> Sheet:
        """A match by its id, the start of its id, or "last"."""
        ids = list(self.lengths())
        found = ids[-1:] if wanted == "last" else [match for match in ids if wanted and match.startswith(wanted)]
        if wanted not in ids and len(found) > 1:
            raise StationError(f"{len(found)} games have an id that starts with {wanted!r}; give more of it")
        return self.sheet(found[0] if len(found) == 1 else wanted)

    def unfinished(self, begun: bool = False) -> Sheet | None:
        """The most recently played match that is neither finished nor given up, and that can be opened.

        With `begun`, only one that has had a throw or is part of an event.
        """
        query = "SELECT id FROM matches WHERE resumable ORDER BY touched DESC"
        with self._guard:
            for match_id in [*reversed(self._unsaved), *self._read(lambda db: db.column(query))]:
                sheet = self._scorable(match_id)
                wanted = sheet and (not begun or sheet.moves or sheet.backlog.throws or sheet.opened.event)
                if sheet and wanted and not (sheet.match.finished or sheet.closed):
                    return sheet
            return None

    def lengths(self) -> dict[str, int]:
        """Every match's id and number of entries, the least recently played first."""
        with self._guard:
            return self._read(Database.lengths) | {sheet.id: sheet.seq for sheet in self._unsaved.values()}

    def released_events(self) -> list[str]:
        return self._read(lambda db: db.names("released_events"))

    def release_event(self, event: str) -> None:
        """The event is over, so its pictures may be pruned like any others."""
        self._change(lambda db: db.set_names("released_events", [event]))

    def check(self) -> None:
        """Read the whole file. A writer mends it and its backup, and `take_notices` then says what was done."""
        self._read(self._storage.check)

    def _check_late(self) -> None:
        if not self._storage.looks_sound():
            with suppress(OSError):
                self.check()

    def _now(self) -> str:
        if jump := self.clock.jump():
            self._storage.notices.append(jump)
        return self.clock.stamp()

    def _check_stored(self, match_id: str) -> None:
        if match_id not in self:
            raise StationError(f"there is no game {match_id!r} in {self.folder}; `dice-station games` lists them")

    def _check_writer(self) -> None:
        if not self._storage.write:
            raise StationError(f"{self.folder / MAIN} is open for reading only")

    def _scorable(self, match_id: str) -> Sheet | None:
        """A match, or else a notice of why it is passed over."""
        try:
            return self.sheet(match_id)
        except (StationError, OSError) as error:
            if match_id not in self._unscorable:
                self._unscorable.add(match_id)
                self._storage.notices.append(f"A game is passed over: {error}.")
            return None

    def _keep(self, sheet: Sheet) -> Sheet:
        self._check_writer()
        self._unsaved[sheet.id] = self._remember(sheet)
        self.flush()
        return sheet

    def _save(self, sheet: Sheet) -> None:
        try:
            self._storage.change(lambda db: db.save(sheet))
        except PartedError:  # it was played on while the file was out of reach, and what was shown last stands
            self._supersede(self._read(lambda db: db.sheet(sheet.id)), sheet)

    def _supersede(self, old: Sheet, new: Sheet) -> None:
        kept = self.folder / SUPERSEDED / f"{old.id}-{old.links[-1].hash[:8]}.json"
        write_durably(kept, json.dumps(old.as_json()).encode())
        self._erase(lambda db: db.put(new.links))
        self._unsaved.pop(new.id, None)

    def _remember(self, sheet: Sheet) -> Sheet:
        if self._storage.write:
            self._sheets.pop(sheet.id, None)
            self._sheets[sheet.id] = sheet
            if len(self._sheets) > SHEETS_IN_MEMORY:
                del self._sheets[next(iter(self._sheets))]
        return sheet

    def _prunable(self) -> list[str]:
        query = "SELECT id FROM matches WHERE event = '' OR event IN released_events ORDER BY touched"
        with suppress(OSError):
            return self._read(lambda db: db.column(query))
        return []

    def _warn(self, error: BaseException) -> None:
        full = isinstance(error, Exception) and is_full(error, self.folder)
        cause = "The storage is full" if full else f"The storage cannot be written ({error})"
        self.warning = f"{cause}. Play can go on, but nothing new is saved until that is put right."

    def _read(self, action: Callable[[Database], T]) -> T:
        with self._guard, self._plain_errors():
            return self._storage.run(action)

    def _change(self, action: Callable[[Database], None]) -> None:
        self._check_writer()
        with self._guard, self._plain_errors():
            self._storage.change(action)

    def _erase(self, action: Callable[[Database], None]) -> None:
        self._check_writer()
        with self._guard, self._plain_errors():
            self._sheets.clear()  # first, since an error does not mean that nothing was erased
            self._storage.erase(action)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except FAULTS as error:
            if isinstance(error, OSError):
                raise
            raise OSError(f"{self.folder / MAIN}: {error}") from error
