"""The wait between dice stopping and the throw being called."""

import math
from dataclasses import dataclass, field, replace

from vision.follow.look import Look
from vision.follow.roll import Roll
from vision.follow.toss import Toss
from vision.reading import Reading
from vision.verdict import vote

FIRST_LOOK_S = 0.09  # after the dice stop
LOOK_GAP_S = 0.11
SETTLED_S = 0.26  # a fair throw is called after this long at rest
PATIENCE_S = 0.9  # anything else waits longer: a die that leans may yet fall, and one that is lost roll back
STRICT_S = 1.5  # after this long, ever more difference between looks is put down to noise
RESTLESS_S = 10.0  # a picture that never steadies is read as it is
MOST_VOTES = 4


@dataclass
class Settling:
    """The looks at one throw. They agree with one another, and `toss` refers to the dice of the first."""

    since: float
    toss: Toss | None = None
    looks: list[Look] = field(default_factory=list)
    unconfirmed: Roll | None = None  # the latest roll that had all its dice in view

    def is_upset_by(self, look: Look, rolled: bool) -> bool:
        """Whether the looks so far no longer show the dice as they are."""
        waited = look.t - self.since
        if self.looks and waited > RESTLESS_S and len(look.reading.dice) == len(self.looks[0].reading.dice):
            return False
        return rolled or not self.looks or not look.agrees_with(self.looks[0], leeway=1 + max(0, waited - STRICT_S))

    def is_cut_short_by(self, look: Look) -> bool:
        """Whether a hand has come for dice that were read more than once."""
        read = len(self.looks) > 1 and self.unconfirmed and not self.unconfirmed.question
        return bool(read and (look.covered or len(look.reading.dice) < len(self.looks[-1].reading.dice)))

    def add(self, look: Look) -> Reading:
        """The joint reading of all the looks, with the dice in the first one's order."""
        self.looks = [*self.looks[:1], *self.looks[1:][2 - MOST_VOTES :], look]
        first = self.looks[0].reading
        if len(self.looks) == 1 or not first.dice:
            return first
        joint = vote([look.reading for look in self.looks], len(first.dice))
        nearest = (
            min(joint.dice or first.dice, key=lambda d: math.hypot(die.x - d.x, die.y - d.y)) for die in first.dice
        )
        return replace(joint, dice=tuple(nearest))

    def wait(self, roll: Roll, rolled_at: float) -> float:
        """How long until the next look, or 0 if the roll can be called."""
        t, wanted = self.looks[-1].t, SETTLED_S if roll.plain else PATIENCE_S
        at_rest = min(t - max(rolled_at, self.toss.end if self.toss else t), t - self.looks[0].t + 2 * FIRST_LOOK_S)
        if (at_rest >= wanted or t - self.since > RESTLESS_S) and len(self.looks) >= (2 if roll.certain else 3):
            return 0
        return max(LOOK_GAP_S, min(wanted - at_rest, PATIENCE_S / (MOST_VOTES - 1)))
