"""The best way to pair off two short lists."""

import math
from collections.abc import Sequence


def assign(gains: Sequence[Sequence[float]]) -> dict[int, int]:
    """The column for each row that gives the greatest total. A pair that gains nothing is not made.

    Each row in turn takes the chain of displacements that gains most, which keeps the pairing the best so far.
    """
    owners: dict[int, int] = {}  # column -> row
    for row in range(len(gains)):
        best: dict[int, tuple[float, tuple[int, ...]]]  # by the column in which the chain ends
        best = {column: (gain, (column,)) for column, gain in enumerate(gains[row]) if gain > 0}
        for _ in owners:
            for column, (total, chain) in list(best.items()):
                for onward, gain in enumerate(gains[owners[column]] if column in owners else ()):
                    moved = total - gains[owners[column]][column] + gain
                    if gain > 0 and onward not in chain and moved > best.get(onward, (-math.inf,))[0] + 1e-12:
                        best[onward] = moved, (*chain, onward)
        ends = [
            (total - (gains[owners[end]][end] if end in owners else 0), chain) for end, (total, chain) in best.items()
        ]
        gain, chain = max(ends, key=lambda end: end[0], default=(0, ()))
        moving: int | None = row
        for column in chain if gain > 0 else ():
            assert moving is not None
            owners[column], moving = moving, owners.get(column)
    return {row: column for column, row in owners.items()}
