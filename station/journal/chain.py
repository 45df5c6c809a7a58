"""A hash chain: each link is sealed by a hash that covers the one before. A match is one, and so is an event's log."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter, ValidationError

from station.errors import StationError, refuse_newer
from station.journal.entries import Entry, entry_as_json, entry_from_json

VERSION = 2  # of a match's entries; 1 had no backlog
MAX_ENTRY_BYTES = 16_384


class ChainError(StationError):
    """An entry that is altered, out of place or unreadable."""

    def __init__(self, seq: int, cause: str) -> None:
        super().__init__(f"entry {seq} {cause}")
        self.seq = seq


class AlteredError(ChainError):
    def __init__(self, link: "Link") -> None:
        super().__init__(link.seq, "has been altered: its hash does not match")
        self.link = link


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
    version: int = 1

    @cached_property
    def entry(self) -> Entry:
        refuse_newer(f"entry {self.seq}", self.version, VERSION)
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


def sealed_link(chain: str, version: int, previous: Link | None, data: dict[str, Any], at: str | None = None) -> Link:
    """The link that adds any data to a chain."""
    seq = previous.seq + 1 if previous else 1
    unsealed = Link(chain, seq, at or datetime.now(UTC).isoformat(timespec="seconds"), data, "", version)
    return replace(unsealed, hash=unsealed.seal(previous))


def breaks(links: Iterable[Link], previous: Link | None = None) -> Iterator[ChainError]:
    """Each link is checked against the one before, whatever it holds, so one that is altered does not hide the next."""
    for link in links:
        seq = previous.seq + 1 if previous else 1
        if link.seq != seq:
            yield ChainError(seq, f"is missing: entry {link.seq} stands in its place")
        elif previous and link.match != previous.match:
            yield ChainError(seq, "belongs to another match")
        elif link.hash != link.seal(previous):
            yield AlteredError(link)
        previous = link


def next_link(match: str, previous: Link | None, entry: Entry, at: str | None = None) -> Link:
    link = sealed_link(match, VERSION, previous, entry_as_json(entry), at)
    _check_size(link.seq, link.data)
    return link


def check_chain(links: Iterable[Link], previous: Link | None = None) -> None:
    """Raise ChainError for the first link that does not follow from those before it, or is no entry of a match."""
    for link in links:
        for fault in breaks([link], previous):
            raise fault
        _check_size(link.seq, link.data)
        _ = link.entry
        previous = link


def _check_size(seq: int, data: dict[str, Any]) -> None:
    if len(canonical(data)) > MAX_ENTRY_BYTES:
        raise ChainError(seq, f"is larger than {MAX_ENTRY_BYTES} bytes")
