"""Seeded draws into even tables that keep earlier table-mates apart."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, count

Meetings = Counter[frozenset[str]]

SWAPS_PER_PLAYER = 200


def lot(seed: str, *about: object) -> int:
    """A number drawn by lot. It comes from SHA-256, so a seed means the same on every machine and release."""
    text = "\n".join(map(str, (seed, *about)))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "big")


def table_sizes(players: int, largest: int) -> list[int]:
    """The fewest tables that seat everyone, differing by one seat at most.

    >>> table_sizes(25, 8)
    [7, 6, 6, 6]
    """
    tables = -(-players // largest)
    return [players // tables + (table < players % tables) for table in range(tables)]


def meetings(tables: Iterable[Sequence[str]]) -> Meetings:
    """How often each pair has shared a table."""
    return Counter(frozenset(pair) for table in tables for pair in combinations(table, 2))


def draw(players: Iterable[str], largest: int, met: Meetings, seed: str) -> list[list[str]]:
    """Tables in clockwise seating. Players are shuffled, then swapped by lot while that adds no repeat meeting."""
    order = sorted(players, key=lambda player: lot(seed, player))
    waiting = iter(order)
    tables = [[next(waiting) for _ in range(size)] for size in table_sizes(len(order), largest)]
    if len(tables) < 2:
        return tables

    def strain(player: str, table: list[str], leaving: str) -> int:
        # Squared, so that a third meeting is worse than two second ones.
        return sum(met[frozenset((player, other))] ** 2 for other in table if other != leaving)

    seats = [(table, seat) for table in tables for seat in range(len(table))]
    left = sum(met[pair] ** 2 for pair in meetings(tables))
    lots = (lot(seed, "swap", number) % len(seats) for number in count())
    for _ in range(SWAPS_PER_PLAYER * len(seats)):
        if not left:
            break
        (here, i), (there, j) = seats[next(lots)], seats[next(lots)]
        if here is there:
            continue
        one, other = here[i], there[j]
        before = strain(one, here, one) + strain(other, there, other)
        after = strain(other, here, one) + strain(one, there, other)
        if after <= before:
            here[i], there[j] = other, one
            left += after - before
    return tables
