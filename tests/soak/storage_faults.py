"""Plays, deletes and restores in one data folder under random faults, and checks the folder after each.

    PYTHONPATH=tests python tests/soak/storage_faults.py [FAULTS] [SEED]

It makes many copies of the folder, so point TMPDIR at one in memory.
It exits with 1 if a roll that was shown as saved is lost, something deleted comes back, or a chain is broken.
"""

import errno
import json
import logging
import os
import random
import shutil
import sqlite3
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import closing, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from support.failing_disk import failing, full, read_only
from support.games import opened

from station.games import GAMES, TwelvzUpCard
from station.journal import Journal, Link, Rolled, check_chain, lock
from station.maintenance import backup

MAIN, BACKUP = "journal.sqlite", "journal-backup.sqlite"
KINDS = (
    *("kill", "main write", "backup write", "full", "read-only"),
    *("rules", "unknown game", "stale backup", "rot", "restore"),
)
STEPS, MOST_GAMES = 8, 5


@dataclass
class Promises:
    """What the station has told people."""

    rolls: dict = field(default_factory=dict)  # by match
    deleted: set = field(default_factory=set)  # names, and matches' ids


def rolls_of(sheet):
    return [link.data["dice"][0] for link in sheet.links[1:]]


class Sitting:
    """One run of the station, in a process of its own, which tells its parent what it shows."""

    def __init__(self, home, kind, chance, pipe):
        self.home, self.kind, self.chance, self.pipe = home, kind, chance, pipe
        self.calls_left, self.lasts = chance.choice([0, chance.randrange(40), chance.randrange(250)]), 10**9
        if kind.endswith("write") or chance.random() < 0.5:
            self.lasts = chance.choice([1, 3, 20])

    def tell(self, *words):
        os.write(self.pipe, json.dumps(words).encode() + b"\n")

    def strikes(self):
        self.calls_left -= 1
        if self.calls_left == -1:
            self.tell("struck")
        return -self.lasts <= self.calls_left < 0

    def disk(self, call, path):
        name = Path(path).name
        match self.kind:
            case "kill" | "restore" if self.strikes():
                os._exit(0)
            case "main write" if call == "write" and name.startswith(MAIN) and self.strikes():
                return errno.EIO
            case "backup write" if name.startswith(BACKUP) and self.strikes():
                return errno.EIO
            case "full" if call == "write" and self.strikes():
                return full(call, path)
            case "read-only" if self.strikes():
                return read_only(call, path)
        return 0

    def break_rules(self):
        roll = TwelvzUpCard.roll

        def slipping(card, dice):
            if self.strikes():
                raise self.chance.choice([TypeError, ValueError, KeyError])("a slip in a release")
            return roll(card, dice)

        TwelvzUpCard.roll = slipping

    def play(self):
        if self.kind == "rules":
            self.break_rules()
        if self.kind == "unknown game":
            del GAMES["twelvz-up"]
            self.tell("struck")
        refusals = (OSError, ValueError, TypeError, KeyError) if self.kind == "rules" else (OSError, ValueError)
        waiting = {}  # sheets shown under the warning that nothing is being saved
        with Journal(self.home) as journal:
            for _ in range(STEPS):
                with suppress(*refusals):
                    if sheet := self.step(journal, waiting):
                        waiting[sheet.id] = sheet
                if waiting and journal.flush():
                    while waiting:
                        match, sheet = waiting.popitem()
                        self.tell("shown", match, rolls_of(sheet))
            if waiting:
                assert journal.warning
                self.tell("warned")

    def step(self, journal, waiting):
        chance, listings = self.chance, journal.listings()
        if len(listings) > MOST_GAMES or (listings and chance.random() < 0.1):
            oldest = listings[-1]
            names = [name for name in oldest.players if name.startswith("Guest")]
            if names and chance.random() < 0.7:
                self.tell("deleting", [each.id for each in listings if each.players == (names[0],)])
                journal.forget_player(names[0])
                self.tell("deleted", names[0])
            else:
                self.tell("deleting", [oldest.id])
                waiting.pop(oldest.id, None)
                journal.delete(oldest.id)
                self.tell("deleted", oldest.id)
            return None
        sheet = journal.unfinished()
        if sheet and chance.random() < 0.85:
            return journal.append(sheet.id, Rolled(dice=(chance.randint(1, 12),)))
        guest, match = f"Guest {chance.getrandbits(48):012x}", f"match{chance.getrandbits(48):012x}"
        with suppress(OSError):
            journal.save_player(guest)
        return journal.start(opened(players=chance.choice([(guest,), ("Red", guest)])), match)

    def restore(self):
        """Back up, play on, try to restore under a station and under a desk, and then do so in earnest."""
        saved = self.home.with_name("saved.zip")
        backup.back_up(saved)
        self.tell("backed up")
        self.play()
        for folder in (self.home, self.home / "desk"):
            with lock(folder), suppress(backup.BackupError):
                backup.restore(saved)
                raise AssertionError(f"restored while {folder.name} was in use")
            lock(folder).release()
        self.tell("restoring")
        self.calls_left = self.chance.randrange(25)
        with failing(self.home.parent, self.disk):
            backup.restore(saved)
        self.tell("struck")

    def run(self):
        if self.kind == "restore":
            self.restore()
        else:
            with failing(self.home, self.disk):
                self.play()


def sit(home, kind, chance):
    """What a sitting told before it ended or was killed."""
    seed, (reading, writing) = chance.random(), os.pipe()
    if not (child := os.fork()):
        try:
            Sitting(home, kind, random.Random(seed), writing).run()
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as lines:
        told = [json.loads(line) for line in lines]
    assert os.waitpid(child, 0)[1] == 0, "the station crashed"
    return told


def rot(home, chance):
    """Spoil one of the two files, once a quiet start has made them level."""
    Journal(home).close()
    path = home / chance.choice([MAIN, BACKUP])
    content = bytearray(path.read_bytes())
    at = chance.randrange(100, len(content))
    match chance.choice(["bit", "roll", "page", "cut"]):
        case "bit":
            content[at] ^= 1 << chance.randrange(8)
        case "roll":
            content = content.replace(b'"dice":[1', b'"dice":[2')
        case "page":
            content[at - at % 4096 : at - at % 4096 + 4096] = chance.randbytes(4096)
        case "cut":
            del content[at:]
    path.write_bytes(content)


def check(folder, promises):
    """On copies, so that the next fault meets the folder as the last one left it."""
    with tempfile.TemporaryDirectory() as scratch:
        whole, bereft = (shutil.copytree(folder, Path(scratch, name)) for name in ("whole", "bereft"))
        with Journal(whole) as journal:
            sheets = {match: journal.sheet(match) for match in journal.lengths()}
            assert not journal.warning, journal.warning
            assert_gone(journal, promises)
        for match, rolls in promises.rolls.items():
            assert match in sheets and rolls_of(sheets[match])[: len(rolls)] == rolls, f"{match} has lost rolls"
        for name in (MAIN, BACKUP):
            chains = stored_chains(whole / name)
            for links in chains.values():
                check_chain(links)
            assert chains == {match: list(sheet.links) for match, sheet in sheets.items()}, f"{name} differs"
        for path in bereft.glob(f"{MAIN}*"):
            path.unlink()
        with Journal(bereft) as journal:
            assert_gone(journal, promises)


def assert_gone(journal, promises):
    there = {*journal.players(), *journal.lengths(), *(name for each in journal.listings() for name in each.players)}
    assert not there & promises.deleted, f"{there & promises.deleted} came back"


def stored_chains(path):
    chains = {}
    with closing(sqlite3.connect(path)) as database:
        query = "SELECT match, seq, at, data, hash, version FROM entries ORDER BY match, seq"
        for match, seq, at, data, digest, version in database.execute(query):
            chains.setdefault(match, []).append(Link(match, seq, at, json.loads(data), digest, version))
    return chains


def after_restore(home, promises, backed_up):
    """What was replaced must be kept whole. A restore that was cut short is finished, or else run again."""
    backup.settle_restore()
    asides = [*home.parent.glob("home-before-restore-*"), *home.glob("before-restore-*")]
    check(asides[0] if asides else home, promises)
    if not asides:
        backup.restore(home.with_name("saved.zip"))
    for path in {*home.parent.iterdir(), *asides}:
        if path.is_dir() and path != home:
            shutil.rmtree(path)
    return backed_up


def soak(home, wanted, chance):
    promises, faults, counts = Promises(), Counter(), Counter()
    Journal(home).close()
    while faults.total() < wanted:
        kind = chance.choice(KINDS)
        if kind in ("stale backup", "rot"):
            Journal(home).close()
            earlier = (home / BACKUP).read_bytes()
        told = sit(home, kind, chance)
        for word, *about in told:
            counts[word] += 1
            match word:
                case "shown":
                    promises.rolls[about[0]] = about[1]
                case "deleting":
                    promises.rolls = {match: rolls for match, rolls in promises.rolls.items() if match not in about[0]}
                case "deleted":
                    promises.deleted.add(about[0])
                case "backed up":
                    backed_up = deepcopy(promises)
                case "restoring":
                    promises = after_restore(home, promises, backed_up)
        if kind == "rot":
            rot(home, chance)
        if kind == "stale backup":  # as a power cut can leave it. Only the main file then knows of the deletions
            (home / BACKUP).write_bytes(earlier)
        if kind in ("stale backup", "rot"):
            Journal(home).close()
        faults[kind] += kind in ("stale backup", "rot") or ["struck"] in told
        check(home, promises)
        for aside in home.glob("damaged-*"):
            assert kind == "rot", f"{kind} was taken for damage"
            shutil.rmtree(aside)
    print(f"{faults.total()} faults: {', '.join(f'{count} {kind}' for kind, count in faults.items())}")
    print(f"{counts['shown']} sheets shown as saved and {counts['deleted']} deletions: all kept, no chain broken")
    print(f"{counts['warned']} sittings ended under the warning that nothing new was being saved")


if __name__ == "__main__":
    logging.disable()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DICE_STATION_HOME"] = str(home := Path(folder, "home").resolve())
        soak(home, int((sys.argv[1:] or [2000])[0]), random.Random((sys.argv[2:] or ["1"])[0]))
