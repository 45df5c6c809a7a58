"""What never moves is furniture: a board's spots, a key, a spare die. The camera is fixed, so it can be left out."""

import math
from collections.abc import Sequence

from vision.reading import LEGIBLE, SeenDie

SAME_SPOT, SAME_SIZE = 0.15, 0.15  # in widths
MOST_ABSENCES = 3  # rests running, after which a piece has been taken away rather than hidden by an arm


class Furniture:
    """What stays put while a whole roll of other dice arrives is none of the game's, unless it is a keeper."""

    def __init__(self) -> None:
        self._before: Sequence[SeenDie] = ()
        self._absences: dict[SeenDie, int] = {}  # by piece

    def __contains__(self, thing: SeenDie) -> bool:
        return any(_is_unmoved(thing, piece) for piece in self._absences)

    def look(self, things: Sequence[SeenDie], keepers: Sequence[SeenDie], count: int) -> None:
        """These lie there now, furniture and all, and `count` dice make a roll."""
        stayed = [thing for thing in things if any(_is_unmoved(thing, old) for old in self._before)]
        come = [thing for thing in things if thing not in stayed and thing not in self and thing.status != "outside"]
        if sum(thing.confidence > LEGIBLE for thing in come) >= count:
            idle = [thing for thing in stayed if not any(_is_unmoved(thing, keeper) for keeper in keepers)]
            self._absences |= {thing: 0 for thing in idle if thing not in self}

    def settle(self, things: Sequence[SeenDie]) -> None:
        """The same, once the rest has been accounted for."""
        self._before, absences = things, self._absences.items()
        counts = {piece: 0 if any(_is_unmoved(each, piece) for each in things) else n + 1 for piece, n in absences}
        self._absences = {piece: count for piece, count in counts.items() if count <= MOST_ABSENCES}


def _is_unmoved(thing: SeenDie, before: SeenDie) -> bool:
    """What is no die may be read as one value and then as another."""
    same_face = thing.value == before.value or max(thing.confidence, before.confidence) < LEGIBLE
    near = math.dist((thing.x, thing.y), (before.x, before.y)) < SAME_SPOT * thing.size
    return same_face and near and abs(thing.size - before.size) < SAME_SIZE * thing.size
