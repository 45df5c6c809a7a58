"""Dice that are out of sight: kept in a hand, or gone out of the box?"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from vision.follow.ledger import UNREAD, Entry
from vision.follow.toss import Toss

MOST_CANDIDATES = 10


def account_for(
    short: int, landed: int, away: Sequence[Entry], toss: Toss, owed: int, keepers_show: bool
) -> tuple[list[Entry], int]:
    """Of `short` dice not in view: the ones known to be kept out of sight, and how many are known to have gone out.

    Dice that left the box in one reach are taken to stay together. The keepers are known if just one choice of
    handfuls has the right size, and nothing suggests another story.
    """
    gone = min(short, toss.went_out)
    if owed and landed <= owed and len(away) <= short:
        return list(away), min(short - len(away), gone)
    if not short or toss.headed_out or toss.grabbed:
        return [], gone
    return _kept_unseen(short, away, keepers_show), 0


def _kept_unseen(short: int, away: Sequence[Entry], keepers_show: bool) -> list[Entry]:
    reaches = sorted({entry.handful or 0 for entry in away})
    handfuls = [[entry for entry in away if entry.handful == reach] for reach in reaches]
    choices = [
        kept
        for size in range(len(handfuls))
        for chosen in combinations(handfuls, size)
        if len(kept := [entry for handful in chosen for entry in handful]) == short
        and (not keepers_show or all(entry.pocketed for entry in kept))  # nobody keeps some here and some there
    ]
    if len({tuple(sorted(entry.value for entry in kept)) for kept in choices}) != 1:
        return []
    kept, latest = choices[0], handfuls[-1]
    thrown = [handful for handful in handfuls if handful[0] not in kept]
    if not keepers_show and all(entry.pocketed for entry in kept):
        return []  # all the dice were in hand together, and may have changed places
    if thrown == [latest]:
        return kept
    one_lost = len(thrown) == 1 and len(latest) == len(thrown[0]) + 1  # the last handful, less one, would look the same
    return kept if len(thrown) == 1 and not one_lost and not any(entry.pocketed for entry in away) else []


def guesses(away: Sequence[Entry], idle: Sequence[Entry], short: int) -> list[tuple[int, ...]]:
    """The values that `short` keepers may have, likeliest first.

    Dice that lie unrecognised in the box come first, then earlier keepers, then those that a player would choose.
    """

    def appeal(keepers: tuple[Entry, ...]) -> tuple[int, bool, int, float, int]:
        faces = [entry.value for entry in keepers]
        others = {entry.handful for entry in away if entry not in keepers}
        apart_from_the_rest = not any(entry.handful in others for entry in keepers)
        in_a_row = len(set(faces)) == len(faces) == max(faces) - min(faces) + 1
        pattern = max(Counter(faces).values()) + 0.9 * in_a_row * (len(faces) - 1)
        showing, pocketed = sum(entry.in_view for entry in keepers), sum(entry.pocketed for entry in keepers)
        return showing, apart_from_the_rest, pocketed, pattern, sum(faces)

    pool = [entry for entry in [*away, *idle] if entry.value != UNREAD]
    choices = sorted(combinations(pool[:MOST_CANDIDATES], short), key=appeal, reverse=True)
    return [tuple(sorted(entry.value for entry in choice)) for choice in choices]
