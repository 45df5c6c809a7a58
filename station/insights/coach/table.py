"""The points still to come from every position, under each set of house rules: solving, saving and looking up.

The file is a zip with a member for each set of rules and of filled upper boxes, so a hint unpacks only a few of them.
To pack tightly, worths are stored as whole steps, less those without house rules, less those of the need before, and
with the bytes of like weight together.
"""

import zipfile
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hardware.disk import replacing
from station.games.boxes import TOP_TARGET
from station.games.yardzee import FORCED_JOKERS, FREE_JOKERS, HUNDRED_ONCE
from station.insights.coach.hands import Worths
from station.insights.coach.position import ALL_UPPER, FULL, YARDZEE_BOX, box_worths, keep_worths, open_needs

SHIPPED = Path(__file__).with_name("table.zip")
STEP = 1e-5  # of a point
RULE_SETS = [frozenset({*a, *b}) for a in ((), (HUNDRED_ONCE,)) for b in ((), (FREE_JOKERS,), (FORCED_JOKERS,))]
BACKWARDS = range(FULL - 1, -1, -1)  # every position comes after those that it leads to
_UPPERS = ALL_UPPER + 1


def solve(rules: frozenset[str], positions: Iterable[int] = BACKWARDS) -> Worths:
    """The table, by filled boxes, whether the 100 is on offer, and need. It is worked back from the full card."""
    table = np.zeros((FULL + 1, 2, TOP_TARGET + 1))
    for filled in positions:
        needs = np.array(open_needs(filled & ALL_UPPER))
        for hundred in (False, True)[: 1 + (filled >> YARDZEE_BOX & 1)]:
            worths = keep_worths(box_worths(filled, hundred, needs, rules, table.__getitem__))[0][0][0]
            table[filled, int(hundred)] = worths[0]
            table[filled, int(hundred), needs] = worths
    return table


def save(tables: Mapping[frozenset[str], Worths], path: Path) -> None:
    steps = {rules: np.rint(table / STEP).astype(np.int32) for rules, table in tables.items()}
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for rules, table in steps.items():
            own = table - steps[frozenset()] if rules else table
            for upper in range(_UPPERS):
                changes = np.diff(own[upper::_UPPERS, :, open_needs(upper)], prepend=0).astype("<i4")
                planes = changes.reshape(-1).view(np.uint8).reshape(-1, 4).T
                archive.writestr(zipfile.ZipInfo(_member(rules, upper)), planes.tobytes(), zipfile.ZIP_DEFLATED, 9)


def look_up(rules: frozenset[str], filled: int) -> Worths:
    """One row of the shipped table: by whether the 100 is on offer, and need."""
    lower, upper = divmod(filled, _UPPERS)
    stored = _steps(rules, upper)[lower] * STEP
    row = np.repeat(stored[:, :1], TOP_TARGET + 1, axis=1)
    row[:, open_needs(upper)] = stored
    return row


@lru_cache(maxsize=128)
def _steps(rules: frozenset[str], upper: int) -> NDArray[np.int32]:
    planes = np.frombuffer(_archive().read(_member(rules, upper)), np.uint8).reshape(4, -1)
    own = planes.T.copy().view("<i4").reshape(-1, 2, len(open_needs(upper))).cumsum(axis=2, dtype=np.int32)
    return own + _steps(frozenset(), upper) if rules else own


@cache
def _archive() -> zipfile.ZipFile:
    return zipfile.ZipFile(SHIPPED)


def _member(rules: frozenset[str], upper: int) -> str:
    return f"{'+'.join(sorted(rules)) or 'standard'}/{upper}"
