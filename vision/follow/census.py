"""After a throw, where every die is: thrown, kept, hidden, gone out, or not to be explained."""

from collections.abc import Sequence
from dataclasses import replace

from vision.follow.keepers import account_for
from vision.follow.ledger import UNREAD, Entry, Ledger, apart
from vision.follow.toss import Toss
from vision.reading import FOULS, SeenDie

KNOCK_REACH = 4  # die widths


class Census:
    """Brings the ledger up to date with the dice that were not thrown, and sorts all `count` dice of the roll."""

    def __init__(self, dice: Sequence[SeenDie], toss: Toss, ledger: Ledger, count: int) -> None:
        before = ledger.in_view
        stayed, struck = ([before[index] for index in sorted(each)] for each in (toss.stayed, toss.struck))
        landed = [dice[index] for index in sorted(toss.landed)]
        new, turned = ledger.recognise([die for die in dice if die not in landed])
        self.swaps = _follow_knocks([entry for entry in struck if not entry.in_view], landed)
        self.thrown = [Entry(die, die.value, die.status not in FOULS, die.status == "ok") for die in landed]

        inside = [entry for entry in ledger.in_view if entry.seen.status != "outside"]
        beside = [entry for entry in ledger.in_view if entry.seen.status == "outside" and entry.stands]
        covered = [entry for entry in stayed if entry.stands and not entry.in_view]
        keepers = [entry for entry in inside if entry.stands] + covered + beside
        self.untouched = not landed and len(inside + covered + beside) >= count
        self.resting = inside + beside if len(landed) < count else inside  # these compete with the thrown dice
        self.kept = keepers[: max(0, count - max(1, len(landed)))]
        self.idle = [entry for entry in inside if not entry.stands]
        self.away = [entry for entry in ledger.entries if not entry.in_view and entry not in covered]
        self.knocked_over = [entry for entry in self.kept if entry in stayed and entry in struck + turned]
        self.changed_unseen = [entry for entry in self.kept if entry in turned and entry not in stayed]

        short = max(0, count - len(landed) - len(self.kept))
        self.buried = _buried(self.thrown, self.kept)[:short]
        self.out_of_sight = short - len(self.buried)
        in_the_air = len(landed) + len(self.buried)
        self.hidden, self.lost = account_for(self.out_of_sight, in_the_air, self.away, toss, ledger.owed, bool(keepers))
        left = self.out_of_sight - len(self.hidden) - self.lost
        self.unthrown = 0 if self.away else min(left, sum(entry not in new for entry in self.idle))
        self.unexplained = left - self.unthrown

    @property
    def fouls(self) -> int:
        return sum(not entry.stands for entry in self.thrown) + self.lost + self.unthrown


def _follow_knocks(struck: Sequence[Entry], landed: list[SeenDie]) -> list[tuple[int, int]]:
    """Dice that were not picked up, yet moved, were hit by a thrown one. Takes them out of `landed`.

    Where another die could be the one that was hit, returns its value and the value that would count in its stead.
    """
    swaps = []
    for entry in struck:
        if len(landed) < 2 or any(die.status == "stacked" and apart(entry.seen, die) < 1 for die in landed):
            continue
        near = [die for die in landed if apart(entry.seen, die) < KNOCK_REACH and die.status != "stacked"]
        die = min(near or landed, key=lambda die: (die.value != entry.seen.value, apart(entry.seen, die)))
        landed.remove(die)
        if entry.stands and (die.value != entry.seen.value or not near):
            swaps += [(other.value, die.value) for other in near or landed if other.value != die.value]
        entry.seen, entry.handful = die, None
    return swaps


def _buried(thrown: Sequence[Entry], kept: Sequence[Entry]) -> list[Entry]:
    """Dice that lie unread under others. They are read when the one on top is lifted."""
    return [
        Entry(replace(top.seen, status="ok"), UNREAD, stands=True, sure=False, handful=0)
        for top in thrown
        if top.seen.status == "stacked"
        and not any(other is not top and apart(other.seen, top.seen) < 0.7 for other in [*thrown, *kept])
    ]
