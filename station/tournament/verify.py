"""Works an exported event out again from its rolls, and names whatever has been altered."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Any

from pydantic import BaseModel, ValidationError

from station.errors import StationError, refuse_newer
from station.journal import ChainError, Link, Sheet
from station.journal.chain import AlteredError, breaks, first_fault
from station.storage.text import decode
from station.tournament.archive import EVENT_FILE, FORMAT, JOURNALS_FORMAT, VERSION
from station.tournament.disputes import gist
from station.tournament.event import Event, Refused
from station.tournament.report import Report
from station.tournament.standings import Standing
from station.tournament.state import Tournament, read_acts, read_journal

MAX_BYTES = 300_000_000  # of JSON; a thousand players over eight stages make about 200 MB
MAX_PICTURE_BYTES = 10_000_000


class Exported(BaseModel):
    """An event, the journals from a station's USB stick, or one match from `export --format json`."""

    format: str = ""
    version: int = 1
    fingerprint: str = ""
    standings: list[dict[str, Any]] = []
    log: list[Link] = []
    journals: dict[str, list[Link]] = {}
    journal: list[Link] = []

    @classmethod
    def read(cls, content: bytes, source: object) -> "Exported":
        try:
            exported = cls.model_validate_json(decode(content))
        except (StationError, ValidationError) as error:
            cause = first_fault(error) if isinstance(error, ValidationError) else error
            raise StationError(f"{source}: not an export of Dice Station's, or a damaged one ({cause})") from None
        refuse_newer(source, exported.version, VERSION)
        if exported.journal:
            exported.journals = {exported.journal[0].match: exported.journal}
        elif exported.format not in (FORMAT, JOURNALS_FORMAT):
            raise StationError(f"{source}: not an event or a match that Dice Station exported")
        return exported


@dataclass
class Findings:
    faults: list[str] = field(default_factory=list)
    state: Tournament | None = None  # for an event whose logs are sound
    standings: list[Standing] = field(default_factory=list)
    matches: list[Sheet] = field(default_factory=list)  # for journals without their event
    entries: int = 0
    pictures: int = 0


def verify(path: Path, fingerprint: str = "") -> Findings:
    """`fingerprint` is the one that the desk published. It exposes a forger who worked out every hash anew."""
    if not zipfile.is_zipfile(path):
        with path.open("rb") as file:
            return _check(_read(file, path), fingerprint)
    try:
        with zipfile.ZipFile(path) as archive:
            names = [PurePosixPath(name) for name in archive.namelist() if not name.startswith("__MACOSX/")]
            if not (logs := next((name for name in names if name.name == EVENT_FILE), None)):
                raise StationError(f"{path}: this zip file holds no {EVENT_FILE}")
            with archive.open(str(logs)) as file:
                findings = _check(_read(file, path), fingerprint)
            for name in (name for name in names if name.suffix == ".jpg"):
                findings.pictures += 1
                with archive.open(str(name)) as file:
                    if hashlib.sha256(file.read(MAX_PICTURE_BYTES)).hexdigest() != name.stem:
                        findings.faults.append(f"{name} has been altered")
            return findings
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise StationError(f"{path}: this zip file is damaged ({error})") from None


def _read(file: IO[bytes], path: Path) -> Exported:
    if len(content := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise StationError(f"{path}: larger than the limit of {MAX_BYTES // 1_000_000} MB")
    return Exported.read(content, path)


def _check(exported: Exported, fingerprint: str) -> Findings:
    found = Findings(entries=len(exported.log) + sum(map(len, exported.journals.values())))
    event = _event(exported.log, found.faults) if exported.format == FORMAT else None
    for table in dict.fromkeys([*(event.setups if event else ()), *exported.journals]):
        links = exported.journals.get(table, [])
        where = event.label(event.tables[table]) if event and table in event.tables else f"Match {table}"
        faults = list(_broken_seals(links))
        try:
            if not faults:
                found.matches.append(read_journal(event, table, links) if event else Sheet.fold(links))
        except ChainError as error:
            faults.append(str(error))
        found.faults += (f"{where}: {fault}" for fault in faults)
    if event and not found.faults:
        found.state = state = Tournament(event, tuple(exported.log), {sheet.id: sheet for sheet in found.matches})
        # Before version 3, a file ranked whoever had a seat.
        found.standings = Report(state).lines if exported.version >= 3 else state.standings.overall
        found.faults += _misstated(exported, state, found.standings)
        if fingerprint and fingerprint.strip().lower() != state.fingerprint:
            found.faults.append(_other_fingerprint(state, fingerprint.strip().lower()))
    elif fingerprint and exported.format != FORMAT:
        raise StationError("only a whole event has a fingerprint")
    return found


def _other_fingerprint(state: Tournament, given: str) -> str:
    """A forger could claim an amendment too, so only the new fingerprint will do."""
    fault = f"The fingerprint is {state.fingerprint}, not the {given} that you gave"
    for amendment in state.event.amendments:
        if amendment.was == given:
            return f"{fault}. The file says that it was amended on {amendment.date}; ask the desk for the new one"
    return fault


def _event(log: Sequence[Link], faults: list[str]) -> Event | None:
    broken = list(_broken_seals(log))
    try:
        if not broken:
            return Event.fold(read_acts(log))
    except (ChainError, Refused, IndexError) as error:
        broken.append(str(error))
    faults += (f"The event's log: {fault}" for fault in broken)
    return None


def _broken_seals(links: Sequence[Link]) -> Iterator[str]:
    for fault in breaks(links):
        if isinstance(fault, AlteredError):
            yield f"entry {fault.seq} has been altered; it now reads {gist(fault.link)!r}"
        else:
            yield str(fault)


def _misstated(exported: Exported, state: Tournament, standings: Sequence[Standing]) -> Iterator[str]:
    stated = {str(line.get("id")): line for line in exported.standings}
    for line in standings:
        theirs, name = stated.pop(line.player.id, None), line.player.name
        if theirs is None:
            yield f"The standings leave out {name}"
            continue
        for fact, value in line.as_json().items():
            if theirs.get(fact, value) != value:
                yield f"The standings give {name}'s {fact} as {theirs[fact]!r}, but the rolls make it {value!r}"
    yield from (f"The standings list {line.get('name')!r}, who was never entered" for line in stated.values())
    if exported.fingerprint != state.fingerprint:
        yield "The logs do not match the file's own fingerprint: entries were added or taken off the end"
