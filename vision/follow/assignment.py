"""The best way to pair off two short lists."""

from collections.abc import Sequence


def assign(gains: Sequence[Sequence[float]]) -> dict[int, int]:
    """The column for each row that gives the greatest total. A pair that gains nothing is not made."""
    best: dict[frozenset[int], tuple[float, dict[int, int]]] = {frozenset(): (0.0, {})}  # by the columns taken
    for row, row_gains in enumerate(gains):
        for taken, (total, pairs) in list(best.items()):
            for column, gain in enumerate(row_gains):
                if gain > 0 and column not in taken and total + gain > best.get(taken | {column}, (0,))[0]:
                    best[taken | {column}] = total + gain, pairs | {row: column}
    return max(best.values(), key=lambda choice: choice[0])[1]
