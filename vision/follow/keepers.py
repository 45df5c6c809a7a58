"""Dice that are out of sight: which of them were kept?"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from vision.follow.ledger import UNREAD, KnownDie

MOST_CANDIDATES = 10


def _reach(die: KnownDie) -> int:
    return die.track.reach if die.track and not die.pocketed else -1


def kept_unseen(away: Sequence[KnownDie], thrown: int, short: int) -> list[KnownDie]:
    """Dice that leave the box in one reach stay together. If the last handful was thrown, the earlier ones were kept.

    Keepers from a roll before may have changed places in the hand, so they are never assumed.
    """
    last = max(map(_reach, away), default=0)
    earlier = [die for die in away if _reach(die) < last]
    adds_up = len(earlier) == short and len(away) == short + thrown
    return earlier if adds_up and not any(die.pocketed for die in away) else []


def guesses(away: Sequence[KnownDie], short: int) -> list[tuple[int, ...]]:
    """The values that `short` keepers may have: whole handfuls first, then earlier keepers, then a player's choice."""

    def appeal(keepers: tuple[KnownDie, ...]) -> tuple[bool, int, float, int]:
        faces = [die.value for die in keepers]
        others = {_reach(die) for die in away if die not in keepers}
        in_a_row = len(set(faces)) == len(faces) == max(faces) - min(faces) + 1
        pattern = max(Counter(faces).values()) + 0.9 * in_a_row * (len(faces) - 1)
        return others.isdisjoint(map(_reach, keepers)), sum(die.pocketed for die in keepers), pattern, sum(faces)

    pool = [die for die in away if die.value != UNREAD][:MOST_CANDIDATES]
    choices = sorted(combinations(pool, short), key=appeal, reverse=True)
    return [tuple(sorted(die.value for die in choice)) for choice in choices]
