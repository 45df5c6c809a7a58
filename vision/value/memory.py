"""What the reader has learned in play: pictures of the faces of the dice in use, and what each counted as.

A face is compared only with those of dice of its own colour, so a change of dice needs no telling. One example never
speaks for its value, only against the others, so one wrong answer cannot make a wrong score. If an 11 was taken for a
1, the die's examples of 1 may be 11s too, so its 1s are asked about for as long as that 11 is remembered.

A taught die is a set of pinned examples. They are never dropped, and their owner's word outweighs the nets.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.nets import perceptron, softmax
from vision.reading import FACES, Array, DieKind, SeenDie
from vision.value import likeness

MOST_ALIKE, MOST_OF_A_VALUE = 8, 24  # examples of one value: on dice of one colour, and in all
SAME_COLOUR = 0.4  # the distance between two colours, under which they may be one die's
RECENT = 7  # examples, which tell how alike two sights of one face usually are
MERE_GUESS = 0.5  # a reading that was less sure than this is no mistake
SUSPECT = 0.9  # scales the confidence in a value that another face of the die was mistaken for
STRANGER = 0.14  # a face this much less alike than is usual for a taught die belongs to another die
SHARPNESS = 60.0  # turns likeness to a taught face into logits
ONE_SHOT = 0.92  # how alike two sights of a face are taken to be, if each was taught once


@dataclass(frozen=True, eq=False)
class Example:
    """`throw` names where it came from. `agreement` is its likeness to an earlier sight of its value, or NaN.

    `taken_for` is the value that it was read as, or 0 if that was a mere guess.
    """

    die: DieKind
    throw: str
    value: int
    picture: Array
    agreement: float
    taken_for: int

    @cached_property
    def pattern(self) -> Array:
        return likeness.pattern(self.die, self.picture)

    @cached_property
    def colour(self) -> Array:
        return likeness.colour(self.die, self.picture)


@dataclass(frozen=True, eq=False)
class Memory:
    """It never changes, so one thread may read it while another makes the next. The oldest example is first."""

    die: DieKind
    examples: tuple[Example, ...] = ()
    pinned: tuple[Example, ...] = ()

    def odds(self, picture: Array, untaught: Array) -> Array:
        """The chance of each value, given what the nets alone made of the face."""
        odds, known = self._as_taught(picture, untaught), self._of_its_colour(picture)
        if (evidence := self._evidence(picture, odds, known)) is not None:
            chances = perceptron.chances("memory", "face", evidence)[:, 0]
            odds = chances / max(1, chances.sum())
        mistakes = {each.taken_for for each in known if each.taken_for != each.value}
        return odds * SUSPECT if int(odds.argmax()) + 1 in mistakes else odds

    @cached_property
    def suspects(self) -> frozenset[int]:
        """The values that a face of any die has been mistaken for."""
        return frozenset(each.taken_for for each in self.examples if each.taken_for not in (0, each.value))

    def learned(self, throw: str, dice: Sequence[SeenDie], values: Sequence[int]) -> "Memory":
        """With a throw that counts as `values`, in place of whatever was learned from it before."""
        flat = [(die, value) for die, value in _told(dice, values) if die.status in ("ok", "unsure") and not die.kept]
        faces = [(die.face, _taken_for(die), value) for die, value in flat if die.face is not None]
        return self.with_faces(throw, faces)

    def with_faces(self, throw: str, faces: Sequence[tuple[Array, int, int]]) -> "Memory":
        """Each is a picture, what it was taken for and its value."""
        before = memory = replace(self, examples=tuple(each for each in self.examples if each.throw != throw))
        for picture, taken_for, value in faces:
            earlier = before._like(picture, value)
            agreement = _correlations(likeness.patterns(self.die, picture), earlier).max() if earlier else np.nan
            memory = memory._with(Example(self.die, throw, value, picture, float(agreement), taken_for))
        return memory

    def evidence(self, picture: Array, untaught: Array) -> Array | None:
        """A row for each value, of numbers from about -1 to 1; None for a die that is not known yet.

        Changing any of them calls for a new fit.
        """
        return self._evidence(picture, untaught, self._of_its_colour(picture))

    def _as_taught(self, picture: Array, untaught: Array) -> Array:
        """A face that is like none of the pinned ones is left to the nets."""
        if not self.pinned:
            return untaught
        alike, values = resemblance(picture, self.pinned), np.array([each.value for each in self.pinned])
        best = [alike[values == value].max() for value in range(1, FACES[self.die] + 1)]
        agreements = [each.agreement for each in self.pinned if each.agreement > -1]
        usual = max(float(np.median(agreements)), 0.65) if agreements else ONE_SHOT
        hearsay = np.log((untaught + 0.01) / (untaught.max() + 0.01))
        shares = softmax(np.r_[usual - STRANGER, best] * SHARPNESS + np.r_[0, hearsay])
        return np.asarray(shares[1:] + shares[0] * untaught)

    def _evidence(self, picture: Array, untaught: Array, known: Sequence[Example]) -> Array | None:
        agreements = [example.agreement for example in known if example.agreement > -1][-RECENT:]
        if len(agreements) < 2:
            return None
        faces, tried = FACES[self.die], likeness.patterns(self.die, picture)
        low, usual = np.interp((0.2, 0.5), np.linspace(0, 1, len(agreements)), sorted(agreements))
        counts, (likest, second), flaws = _by_value(tried, known, faces)
        others = ~np.eye(faces, dtype=bool)
        rival, paired = np.where(others, likest, 0).max(1), second > 0
        columns = [
            _logit(untaught), _logit(np.where(others, untaught, 0).max(1)), _logit(1 - untaught.sum()),
            paired, paired * np.minimum(counts, 6) / 6, paired * _gap(second, usual), paired * _gap(second, rival),
            paired * flaws, _gap(rival, usual), others @ np.minimum(counts, 1) / (faces - 1),
            usual, _gap(low, usual), len(agreements) / RECENT, self.die == "d12",
        ]  # fmt: skip
        return np.column_stack(np.broadcast_arrays(*columns)).astype(float)

    def _of_its_colour(self, picture: Array) -> list[Example]:
        if not self.examples:
            return []
        distances = np.linalg.norm(self._colours - likeness.colour(self.die, picture), axis=1)
        return [example for example, distance in zip(self.examples, distances, strict=True) if distance < SAME_COLOUR]

    def _like(self, picture: Array, value: int) -> list[Example]:
        return [example for example in self._of_its_colour(picture) if example.value == value]

    @cached_property
    def _colours(self) -> Array:
        return np.reshape([example.colour for example in self.examples], (-1, 3))

    def _with(self, new: Example) -> "Memory":
        """The oldest makes room: of this die if it has its fill, so that dice which are seldom used are not lost."""
        alike = self._like(new.picture, new.value)
        of_value = [example for example in self.examples if example.value == new.value]
        gone = alike[:1] if len(alike) >= MOST_ALIKE else of_value[:1] if len(of_value) >= MOST_OF_A_VALUE else []
        return replace(self, examples=(*(example for example in self.examples if example not in gone), new))


def resemblance(picture: Array, known: Sequence[Example]) -> Array:
    """How like a face is to each example, at the best turning and shift, less any flaw: 1 for the very same."""
    tried = likeness.patterns(known[0].die, picture)
    correlations, patterns = _correlations(tried, known), np.array([example.pattern for example in known])
    return np.asarray(correlations.max(1) - 0.3 * likeness.flaws(tried[correlations.argmax(1)], patterns))


def _taken_for(die: SeenDie) -> int:
    return die.value if die.confidence >= MERE_GUESS else 0


def _told(dice: Sequence[SeenDie], values: Sequence[int]) -> list[tuple[SeenDie, int]]:
    """Each die with its value, where that is plain. The values may be in any order."""
    if len(dice) != len(values):
        return []
    read = Counter(die.value for die in dice)
    misread, meant = read - Counter(values), list((Counter(values) - read).elements())
    if len(meant) == sum(die.value != value for die, value in zip(dice, values, strict=True)) == 1:
        return list(zip(dice, values, strict=True))
    suspects = [die for die in dice if die.value in misread]
    suspects = [die for die in suspects if die.status != "ok"] or suspects
    mended = [(suspects[0], meant[0])] if len(suspects) == len(meant) == 1 else []
    return [(die, die.value) for die in dice if die.value not in misread] + mended


def _correlations(tried: Array, known: Sequence[Example]) -> Array:
    return np.asarray(np.array([example.pattern for example in known]) @ tried.T)


def _by_value(tried: Array, known: Sequence[Example], faces: int) -> tuple[Array, Array, Array]:
    """For each value: its examples' count, the likest one's likeness, and the likeness and flaw of the next."""
    correlations = _correlations(tried, known)
    counts, alike, pairs = np.zeros(faces), np.zeros((2, faces)), np.zeros((2, faces, tried.shape[1]), np.float32)
    likest: dict[int, Example] = {}
    for at in np.argsort(-correlations.max(1)).tolist():
        example, row = known[at], known[at].value - 1
        counts[row] += 1
        if likest.setdefault(row, example) is example:
            alike[0, row] = correlations[at].max()
        elif example.throw != likest[row].throw and not alike[1, row]:  # one throw is one answer
            alike[1, row], pairs[:, row] = correlations[at].max(), (tried[correlations[at].argmax()], example.pattern)
    return counts, alike, likeness.flaws(*pairs)


def _gap(one: Array | float, other: Array | float) -> Array:
    """How much nearer to a perfect likeness one is than the other."""
    return np.asarray(np.log((1.02 - other) / (1.02 - one)) / 1.5)


def _logit(chance: Array) -> Array:
    chance = np.clip(chance, 1e-5, 1 - 1e-5)
    return np.asarray(np.log(chance / (1 - chance)) / 5)
