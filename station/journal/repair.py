"""Rebuilding a damaged journal. Only hashes decide what is sound, never the rules, and the damaged file is kept."""

import itertools
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from station.errors import StationError
from station.games.wording import describe_move, describe_place
from station.journal.chain import Link
from station.journal.database import NAME_TABLES, Database
from station.journal.faults import FAULTS, DamagedMatchError
from station.storage.databases import is_damage, size_of

UNREADABLE = (sqlite3.Error, UnicodeDecodeError)  # the second when SQLite's message quotes a damaged schema


def repair(main: Path, backup: Path, cause: Exception) -> list[str]:
    """Gather all that is sound in the backup, and only then replace the main file, so that a power cut costs nothing.

    Neither file may be open. Returns what to tell the table.
    """
    aside = next(path for n in itertools.count(1) if not (path := main.with_name(f"damaged-{n}")).exists())
    restored = _is_sound(backup) and not _predates(backup, main)
    if not restored:
        _move(backup, aside)
    with closing(Database(backup, write=True)) as rebuilt:
        claimed = rebuilt.lengths()
        if isinstance(cause, DamagedMatchError):  # the backup's copy may be damaged too
            _store(rebuilt, cause.match, list(rebuilt.sound_links(cause.match)))
        for damaged, other in ((main, backup), (aside / backup.name, main)):
            if not _predates(damaged, other):
                for match, length in _salvage(damaged, rebuilt):
                    claimed[match] = max(length, claimed.get(match, 0))
        missing = _what_is_missing(rebuilt, claimed)
        _move(main, aside)
        rebuilt.copy_to(main)
    return [
        "The journal was damaged, and has been restored from its backup."
        if restored
        else "The journal was damaged and had no sound backup. What could still be read has been saved.",
        missing,
        f"The damaged file is kept in {aside}.",
    ]


def _reader(path: Path) -> closing[Database]:
    return closing(Database(path, write=False, damaged=True))


def _is_sound(path: Path) -> bool:
    if not size_of(path):
        return False
    try:
        with closing(Database(path, write=False)) as database:
            database.check()
            database.lengths()
    except FAULTS as error:
        if not is_damage(error):
            raise
        return False
    return True


def _predates(path: Path, other: Path) -> bool:
    """Whether the one file is known to have missed an erasure that the other has."""
    with suppress(*UNREADABLE), _reader(path) as one, _reader(other) as another:
        return one.erasures() < another.erasures()
    return False


def _move(path: Path, aside: Path) -> None:
    aside.mkdir(exist_ok=True)
    for part in sorted(path.parent.glob(f"{path.name}*")):
        part.rename(aside / part.name)


def _salvage(path: Path, target: Database) -> Iterator[tuple[str, int]]:
    """Take over the names, and each chain whose sound part is the longer. Gives the length claimed for each match."""
    try:
        reader = _reader(path)
    except UNREADABLE:
        return
    with reader as damaged:
        for match, length in _matches_in(damaged).items():
            yield match, length
            links, touched = _sound_part(damaged, match, unless=target.digest(match))
            if links:
                _store(target, match, max(links, list(target.sound_links(match)), key=len), touched)
        for table in NAME_TABLES:
            names = []
            with suppress(*UNREADABLE):
                names = [name for name in damaged.names(table) if isinstance(name, str)]
            with target.transaction():
                target.set_names(table, names)


def _what_is_missing(database: Database, claimed: dict[str, int]) -> str:
    have = database.lengths()
    short = [gap for match, length in claimed.items() if (gap := length - have.get(match, 0)) > 0]
    missing = f"Missing: {sum(short)} entries from {len(short)} of the games. " if short else ""
    if not have:
        return f"{missing}No game could be saved."
    try:
        latest = database.sheet(list(have)[-1])
    except (StationError, DamagedMatchError):
        return f"{missing}Check the latest game."
    last = "before its first roll"
    for counted in latest.moves[-1:]:
        move = describe_move(latest.match.setup.card, counted.item.move)
        last = f"at {move} ({describe_place(counted.place, latest.opened.games)})"
    return f"{missing}The latest game in it stops {last}; anything played after that is missing."


def _matches_in(damaged: Database) -> dict[str, int]:
    """By its list of games and, in case that is what is damaged, by its entries."""
    lengths: dict[str, int] = {}
    with suppress(*UNREADABLE):
        lengths = damaged.lengths()
    with suppress(*UNREADABLE):
        for (match,) in damaged.connection.execute("SELECT match FROM entries NOT INDEXED WHERE seq = 1"):
            lengths.setdefault(match, 1)
    return lengths


def _sound_part(damaged: Database, match: str, unless: int) -> tuple[list[Link], int | None]:
    """A match's sound entries and its place in the order; nothing if its digest shows that they are known already."""
    links: list[Link] = []
    with suppress(*UNREADABLE):
        if damaged.digest(match) == unless:
            return [], None
    with suppress(*UNREADABLE):
        links.extend(damaged.sound_links(match))  # which keeps those that come before an error
        return links, damaged.touched(match)
    return links, None


def _store(target: Database, match: str, links: list[Link], touched: int | None = None) -> None:
    with target.transaction():
        if links:
            target.put(links, touched)
        else:
            target.delete(match)
