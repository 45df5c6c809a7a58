"""Whether the desk's file still holds what was written to it."""

import json
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter

from station.journal import Link
from station.journal.chain import breaks
from station.tournament.club.members import Member
from station.tournament.club.season import Season
from station.tournament.club.summary import Summary


class _Password(BaseModel):
    salt: str
    scrypt: str = Field(pattern="^[0-9a-f]+$")


class _Session(BaseModel):
    name: str
    csrf: str
    began: float


class _Station(BaseModel):
    name: str
    token_hash: str


class _Conflict(BaseModel):
    table: str
    source: str
    cause: str
    links: list[Link]
    settled: bool


# By the first word of a fact's kind.
FACTS: dict[str, Any] = {
    "password": _Password,
    "session": _Session,
    "station": _Station,
    "summary": Summary,
    "member": Member,
    "season": Season,
    "conflict": _Conflict,
    "code": str,
    "present": str,
    "erasing": list[str],
}


def unsound_fact(rows: Iterable[tuple[str, str]]) -> str | None:
    """The kind of the first fact that has lost its shape."""
    shapes = {kind: TypeAdapter(shape) for kind, shape in FACTS.items()}
    for kind, value in rows:
        word = str(kind).partition(" ")[0]
        try:
            if word in shapes:
                shapes[word].validate_python(json.loads(value))
        except (ValueError, TypeError):
            return word
    return None


def unsound_link(chains: dict[str, list[Link]]) -> str | None:
    """Where the first hash does not fit."""
    for name, links in chains.items():
        for fault in breaks(links):
            return f"in {name}, {fault}"
    return None
