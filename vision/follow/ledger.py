"""Which die is which from one rest to the next, and what each one counts as."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from vision.reading import FOULS, SeenDie

SURE = 0.9
UNREAD = 0


@dataclass(eq=False)
class Entry:
    """A die as last seen. Its `value` is what it was thrown as, whatever it has been turned to since."""

    seen: SeenDie
    value: int
    stands: bool  # part of the roll under way, so it may be kept
    sure: bool = True
    handful: int | None = None  # the reach in which it was taken out of sight; None while in view
    pocketed: bool = False  # it was already out of sight, as a keeper, in the last roll

    @property
    def in_view(self) -> bool:
        return self.handful is None

    def as_kept(self) -> SeenDie:
        size = self.seen.size if self.in_view else 0.0
        return replace(self.seen, value=self.value, status="ok" if self.sure else "unsure", size=size, kept=True)


def unseen(value: int) -> SeenDie:
    return SeenDie(value, "ok", 0, 0, 1.0)


def apart(one: SeenDie, other: SeenDie) -> float:
    """The distance between two dice, in die widths."""
    return math.dist((one.x, one.y), (other.x, other.y)) / max(one.size, other.size, 1.0)


class Ledger:
    """Every die in view, and those of the roll that are out of sight. `owed` dice must be thrown again."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.owed = 0
        self._handfuls = 0

    @property
    def in_view(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.in_view]

    @property
    def leaning(self) -> list[SeenDie]:
        """The cocked dice that are still to be thrown again."""
        return [
            entry.seen for entry in self.in_view if self.owed and entry.seen.status == "cocked" and not entry.stands
        ]

    def copy(self) -> "Ledger":
        twin = Ledger()
        twin.entries = [replace(entry) for entry in self.entries]
        twin.owed, twin._handfuls = self.owed, self._handfuls
        return twin

    def hold(self, values: Sequence[int]) -> None:
        """Make the dice that stand agree with the game, which may have corrected some."""
        free = sorted(
            self.entries, key=lambda entry: (not entry.stands, entry.seen.status == "outside", not entry.sure)
        )
        free = [entry for entry in free if entry.stands or entry.in_view]
        chosen, corrected = [], []
        for value in values:
            if same := next((entry for entry in free if entry.value == value), None):
                free.remove(same)
                chosen.append(same)
            else:
                corrected.append(value)
        for value in corrected:
            free.sort(key=lambda entry: (not entry.in_view, not entry.stands and entry.seen.status == "outside"))
            entry = free.pop(0) if free else Entry(unseen(value), value, True, handful=0, pocketed=True)
            entry.value = value
            chosen.append(entry)
        for entry in free:
            entry.stands = False
        for entry in chosen:
            entry.stands = entry.sure = True
        self.entries, self.owed = chosen + [entry for entry in free if entry.in_view], 0

    def recognise(self, dice: Sequence[SeenDie]) -> tuple[list[Entry], list[Entry]]:
        """Take in dice that were not thrown. Returns the entries that are new, and those that were turned over."""
        self._handfuls += 1
        left, unknown = list(self.entries), list(dice)

        def pair(fits: Callable[[Entry, SeenDie], bool]) -> list[tuple[Entry, SeenDie]]:
            pairs = []
            for entry, die in sorted(((e, d) for e in left for d in unknown if fits(e, d)), key=lambda p: _cost(*p)):
                if entry in left and die in unknown:
                    left.remove(entry)
                    unknown.remove(die)
                    pairs.append((entry, die))
            return pairs

        unmoved = pair(lambda entry, die: entry.in_view and _same_place(entry, die) and _same_face(entry, die))
        uncovered = pair(lambda e, die: e.value == UNREAD and die.status != "stacked" and apart(e.seen, die) < 1.5)
        doubted = pair(lambda entry, die: entry.in_view and _same_place(entry, die) and _either_unsure(entry, die))
        carried = pair(lambda entry, die: entry.in_view and _plainly_shows(entry, die))
        carried += pair(_plainly_shows)
        rivals = {entry.value for entry in left if entry.in_view}
        turned = pair(lambda entry, die: entry.in_view and _same_place(entry, die))
        guessed = pair(lambda entry, die: entry.in_view and (die.status != "outside" or die.confidence >= SURE / 2))

        for entry, die in [*uncovered, *(pair for pair in unmoved + doubted if not pair[0].sure)]:
            entry.value, entry.sure = die.value, die.status == "ok"
            entry.stands &= die.status not in FOULS or (entry, die) not in uncovered
        for entry, _ in guessed:
            entry.sure &= len(rivals) == 1
        for entry, die in unmoved + uncovered + doubted + carried + turned + guessed:
            entry.seen, entry.handful, entry.pocketed = die, None, False
        for entry in left:
            entry.handful = self._handfuls if entry.in_view else entry.handful
        new = [Entry(die, die.value, stands=False) for die in unknown]
        self.entries = [entry for entry in self.entries if entry.in_view or entry.stands] + new
        return new, [entry for entry, die in turned + guessed if die.status == "ok" and die.value != entry.value]


def _same_place(entry: Entry, die: SeenDie) -> bool:
    return apart(entry.seen, die) < 0.5


def _same_face(entry: Entry, die: SeenDie) -> bool:
    return die.value == entry.seen.value and (die.status == "stacked") == (entry.seen.status == "stacked")


def _either_unsure(entry: Entry, die: SeenDie) -> bool:
    return min(die.confidence, entry.seen.confidence) < SURE


def _plainly_shows(entry: Entry, die: SeenDie) -> bool:
    return die.confidence >= SURE and die.value in (entry.value, entry.seen.value) and entry.value != UNREAD


def _cost(entry: Entry, die: SeenDie) -> tuple[bool, float, float]:
    chance = die.odds[entry.value - 1] if 0 < entry.value <= len(die.odds) else 0.0
    return not _same_place(entry, die), -round(chance, 1), apart(entry.seen, die)
