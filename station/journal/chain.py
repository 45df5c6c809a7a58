"""A match's entries, each sealed by a hash that covers the one before."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter, ValidationError

from station.errors import StationError
from station.journal.entries import Entry, entry_as_json, entry_from_json

VERSION = 1
MAX_ENTRY_BYTES = 16_384


class ChainError(StationError):
    """An entry that is altered, out of place or unreadable."""

    def __init__(self, seq: int, cause: str) -> None:
        super().__init__(f"entry {seq} {cause}")
        self.seq = seq


class NewerFormatError(StationError):
    """What a later release wrote is not damage, and must be left alone."""

    def __init__(self, what: object, version: int) -> None:
        super().__init__(f"{what} was written by a newer Dice Station (format {version}); upgrade this one")


def canonical(data: object) -> str:
    try:
        return json.dumps(data, sort_keys=True, separators=(",", ":"), allow_nan=False)
    except ValueError:
        raise StationError("an entry holds a number that is not finite") from None


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    return f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": ")


@dataclass(frozen=True)
class Link:
    """An entry in its place. Its number gives the order; `at` is only what the clock said."""

    match: str
    seq: int  # from 1
    at: str
    data: dict[str, Any]  # the entry as it was written, which is what the hash covers
    hash: str
    version: int = VERSION

    @cached_property
    def entry(self) -> Entry:
        if self.version > VERSION:
            raise NewerFormatError(f"entry {self.seq}", self.version)
        try:
            return entry_from_json(self.data)
        except ValidationError as error:
            raise ChainError(self.seq, f"cannot be read ({first_fault(error)})") from None

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("version", "match", "seq", "at", "data", "hash")}

    @staticmethod
    def from_json(data: object) -> "Link":
        try:
            return _LINK.validate_python(data)
        except ValidationError as error:
            raise StationError(f"not a journal entry ({first_fault(error)})") from None

    def seal(self, previous: "Link | None") -> str:
        """The hash that this link should have."""
        covered = [self.version, self.match, self.seq, self.at, self.data, previous.hash if previous else ""]
        return hashlib.sha256(canonical(covered).encode()).hexdigest()


_LINK = TypeAdapter(Link)


def next_link(match: str, previous: Link | None, entry: Entry, at: str | None = None) -> Link:
    seq = previous.seq + 1 if previous else 1
    at = at or datetime.now(UTC).isoformat(timespec="seconds")
    data = entry_as_json(entry)
    _check_size(seq, data)
    return Link(match, seq, at, data, Link(match, seq, at, data, "").seal(previous))


def check_chain(links: Iterable[Link], previous: Link | None = None) -> None:
    """Raise ChainError for the first link that does not follow from those before it."""
    for link in links:
        seq = previous.seq + 1 if previous else 1
        if link.seq != seq:
            raise ChainError(seq, f"is missing: entry {link.seq} stands in its place")
        if previous and link.match != previous.match:
            raise ChainError(seq, "belongs to another match")
        _check_size(seq, link.data)
        if link.hash != link.seal(previous):
            raise ChainError(seq, "has been altered: its hash does not match")
        _ = link.entry
        previous = link


def _check_size(seq: int, data: dict[str, Any]) -> None:
    if len(canonical(data)) > MAX_ENTRY_BYTES:
        raise ChainError(seq, f"is larger than {MAX_ENTRY_BYTES} bytes")
