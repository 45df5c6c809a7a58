"""Which die is which from one rest to the next, and what each one counts as."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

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
    mixed_up: bool = False  # it may be another die, which counts as something else
    handful: int | None = None  # the reach in which it was taken out of sight; None while in view
    pocketed: bool = False  # it was already out of sight, as a keeper, in the last roll

    @property
    def in_view(self) -> bool:
        return self.handful is None

    def as_kept(self) -> SeenDie:
        size = self.seen.size if self.in_view else 0.0
        return replace(
            self.seen,
            value=self.value,
            status="ok" if self.sure and not self.mixed_up else "unsure",
            size=size,
            kept=True,
        )


def apart(one: SeenDie, other: SeenDie) -> float:
    """The distance between two dice, in die widths."""
    return math.dist((one.x, one.y), (other.x, other.y)) / max(one.size, other.size, 1.0)


@dataclass
class Ledger:
    """Every die in view, and those of the roll that are out of sight."""

    entries: list[Entry] = field(default_factory=list)
    shown: list[Entry] = field(default_factory=list)  # those of the last reading, in its order
    owed: int = 0  # dice to be thrown again
    in_game: bool = False  # whether a game says which dice stand; with none, any die that lies fair in the box does
    reaches: int = 0

    @property
    def in_view(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.in_view]

    @property
    def leaning(self) -> list[SeenDie]:
        """The cocked dice that are still to be thrown again."""
        return [e.seen for e in self.in_view if self.owed and e.seen.status == "cocked" and not e.stands]

    def copy(self) -> "Ledger":
        return replace(self, entries=[replace(entry) for entry in self.entries], shown=[])

    def void(self, dice: Sequence[int], count: int) -> None:
        """These dice of the last reading, and any that it lacked, are to be thrown again."""
        for index, entry in enumerate(self.shown):
            entry.stands &= index not in dice
        self.owed = count - sum(entry.stands for entry in self.shown)

    def hold(self, values: Sequence[int]) -> None:
        """Make the dice that stand agree with the game, which may have corrected some."""
        self._correct_in_place(values)
        free = [entry for entry in self.entries if entry.stands or entry.in_view]
        free.sort(key=lambda entry: (not entry.stands, not entry.in_view, entry.seen.status == "outside"))
        wanted, chosen = list(values), list[Entry]()
        fits: list[Callable[[Entry, int], bool]] = [
            lambda entry, value: entry.stands and entry.value == entry.seen.value == value,
            lambda entry, value: entry.stands and entry.seen.value == value,
            lambda entry, value: entry.value == value,
            lambda entry, value: entry.in_view and (entry.stands or entry.seen.status != "outside"),
        ]
        for fit in fits:
            for value in list(wanted):
                if entry := next((entry for entry in free if fit(entry, value)), None):
                    entry.value, entry.stands, entry.sure, entry.mixed_up = value, True, True, False
                    free.remove(entry)
                    wanted.remove(value)
                    chosen.append(entry)
        chosen += [Entry(SeenDie(value, "ok", 0, 0, 1.0), value, True, handful=0, pocketed=True) for value in wanted]
        for entry in free:
            entry.stands = False
        self.entries, self.owed, self.in_game = chosen + [entry for entry in free if entry.in_view], 0, True

    def _correct_in_place(self, values: Sequence[int]) -> None:
        """Values that come in the reading's own order tell which of two alike was misread."""
        changes = [(entry, value) for entry, value in zip(self.shown, values, strict=False) if entry.value != value]
        fewest = (Counter(values) - Counter(entry.value for entry in self.shown)).total()
        if len(values) == len(self.shown) and len(changes) == fewest:
            for entry, value in changes:
                entry.value = value

    def recognise(self, dice: Sequence[SeenDie]) -> tuple[list[Entry], list[Entry]]:
        """Take in dice that were not thrown. Returns the entries that are new, and those that were turned over."""
        self.reaches += 1
        left, unknown = list(self.entries), list(dice)

        def pair(fits: Callable[[Entry, SeenDie], bool]) -> list[tuple[Entry, SeenDie]]:
            pairs = []
            for entry, die in sorted(((e, d) for e in left for d in unknown if fits(e, d)), key=lambda p: _cost(*p)):
                if entry in left and die in unknown:
                    left.remove(entry)
                    unknown.remove(die)
                    pairs.append((entry, die))
            return pairs

        unmoved = pair(lambda entry, die: _same_place(entry, die) and _same_face(entry, die))
        uncovered = pair(lambda e, die: e.value == UNREAD and die.status != "stacked" and apart(e.seen, die) < 1.5)
        unmoved += pair(lambda entry, die: _same_place(entry, die) and _either_unsure(entry, die))
        carried = pair(lambda entry, die: entry.in_view and _plainly_shows(entry, die)) + pair(_plainly_shows)
        turned = pair(_same_place)
        rivals = {entry.value for entry in left if entry.in_view}
        guessed = pair(lambda entry, die: entry.in_view)

        for entry, die in uncovered:
            entry.stands = die.status not in FOULS
        for entry, die in uncovered + [(entry, die) for entry, die in unmoved if not entry.sure and die.status == "ok"]:
            entry.value, entry.sure = die.value, die.status == "ok"
        for entry, _ in turned + guessed:
            entry.mixed_up |= self.owed > 0  # it may be a missing die, found under the one that was lifted
        for entry, die in carried:
            entry.mixed_up |= any(other.seen.value == die.value and other.value != entry.value for other in left)
        for entry, die in guessed:
            entry.sure &= len(rivals) == 1 or die.confidence >= SURE
            entry.mixed_up |= len(rivals) > 1 and die.confidence >= SURE
        for entry, die in unmoved + uncovered + carried + turned + guessed:
            entry.seen, entry.handful, entry.pocketed = die, None, False
        for entry in left:
            entry.handful = self.reaches if entry.in_view else entry.handful
        new = [Entry(die, die.value, stands=False, sure=die.status == "ok") for die in unknown]
        for idle in (entry for entry, die in unmoved + carried if not entry.stands and die.status == "ok"):
            if twin := next((entry for entry in left if entry.stands and entry.value == idle.value), None):
                idle.stands, twin.stands = True, False  # of two dice alike, the one left in the box is the keeper
        self.entries = [entry for entry in self.entries if entry.in_view or entry.stands] + new
        for entry in self.in_view:
            entry.stands |= not self.in_game and entry.seen.status == "ok"
        return new, [entry for entry, die in turned + guessed if die.status == "ok" and die.value != entry.value]


def _same_place(entry: Entry, die: SeenDie) -> bool:
    return entry.in_view and apart(entry.seen, die) < 0.5


def _same_face(entry: Entry, die: SeenDie) -> bool:
    return die.value == entry.seen.value and (die.status == "stacked") == (entry.seen.status == "stacked")


def _either_unsure(entry: Entry, die: SeenDie) -> bool:
    return min(die.confidence, entry.seen.confidence) < SURE


def _plainly_shows(entry: Entry, die: SeenDie) -> bool:
    return die.confidence >= SURE and die.value in (entry.value, entry.seen.value) and entry.value != UNREAD


def _cost(entry: Entry, die: SeenDie) -> tuple[bool, bool, float, float]:
    chance = die.odds[entry.value - 1] if 0 < entry.value <= len(die.odds) else 0.0
    return not _same_place(entry, die), not entry.stands, -round(chance, 1), apart(entry.seen, die)
