"""Which of the last rest's dice each die is, and the chance that it was thrown since."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vision.follow.assignment import assign
from vision.follow.box import BoxFollower
from vision.follow.features import Rest, arrival, distances
from vision.follow.judge import Judge
from vision.follow.ledger import KnownDie
from vision.follow.rest import RestingDie
from vision.follow.thresholds import (
    CUP,
    CUP_ODDS,
    CUP_REACH,
    KNOCKED,
    LIKELY,
    MOVED_OFF,
    MOVED_OFF_S,
    PLAIN,
    SAME_SPOT,
    UNMOVED,
)
from vision.follow.tracker import Track
from vision.reading import FOULS, SeenDie

UNSEEN = 0.01  # the chance that a die is a known one, when nothing is known of how either moved


@dataclass(frozen=True, eq=False)
class Pairing:
    """`known` is the likeliest die for this one to be, if any is left over, and `same` the chance that it is."""

    track: Track
    seen: SeenDie
    known: KnownDie | None
    same: float
    thrown: float

    @property
    def turned(self) -> bool:
        """Whether it plainly shows another face than the known die did."""
        was = self.known.seen if self.known and self.known.value else self.seen
        return was.value != self.seen.value and min(was.confidence, self.seen.confidence) > PLAIN


def match(dice: Sequence[RestingDie], known: Sequence[KnownDie], judge: Judge, box: BoxFollower) -> list[Pairing]:
    """A die whose track was never disturbed is the same die. The judge weighs every other pair."""
    undisturbed = {die.track for die in dice if not die.track.arrivals} & {each.track for each in known}

    def same(die: RestingDie, each: KnownDie) -> float:
        if die.track in undisturbed or each.track in undisturbed:
            return float(die.track is each.track)
        if each.track and die.track.arrivals:
            chance = _in_plain_view(each, die, judge.same(each, die, Rest(dice, known, box)))
            return max(chance, PLAIN * _put_beside(each, die, dice), UNMOVED * _came_back(each, die, box))
        lies_alike = (each.seen.status in FOULS) == (die.seen.status in FOULS)
        return UNSEEN * (1 + (each.seen.value == die.seen.value) + lies_alike / 2)

    chances = [[same(die, each) for each in known] for die in dice]
    pairs = assign([[_gain(chance) for chance in row] for row in chances])
    matches = []
    for row, die in enumerate(dice):
        partner, chance = (known[pairs[row]], chances[row][pairs[row]]) if row in pairs else (None, 0.0)
        if max(chance, die.seen.confidence) < LIKELY:  # it may be no die, and must not stand in for a keeper
            partner, chance = None, 0.0
        thrown = (1 - chance) * _poured(die, judge.thrown(die, dice)) if die.track.arrivals else 0.0
        matches.append(Pairing(die.track, die.seen, partner, chance, thrown))
    return matches


def _in_plain_view(known: KnownDie, die: RestingDie, chance: float) -> float:
    """Where no hand hid the known die, the trail overrules the judge, who has never seen a table bumped.

    A die that moved off from the known one's spot is that die. One that flew in, or lies on top, with another face
    is not.
    """
    old, came = known.track, arrival(die.track)
    alike = known.seen.value == die.seen.value or min(known.seen.confidence, die.seen.confidence) < PLAIN
    if die.seen.status == "stacked":
        return chance * alike
    if not old or old.covered_s or known.fouled:
        return chance
    if old.die.apart(came.start) < MOVED_OFF and came.start_t - old.vouched < MOVED_OFF_S:
        return max(chance, PLAIN)
    return chance * alike


def _put_beside(known: KnownDie, die: RestingDie, dice: Sequence[RestingDie]) -> bool:
    """The thrower's arm can hide one of the keepers beside the box. It then appears with the throw, but never rolls."""
    beside = [other for other in dice if other.seen.status == "outside"]
    alike = known.stands and known.seen.value == die.seen.value
    return alike and die in beside and len(beside) > 1 and not arrival(die.track).rolled


def _came_back(known: KnownDie, die: RestingDie, box: BoxFollower) -> bool:
    """The box was taken away and put back, and a die lies on the same spot of it with the same face."""
    if not known.track or known.track.vouched >= box.lost_at:
        return False
    moved, _ = distances(known, die.seen, box.rig, box.pose)
    return known.seen.value == die.seen.value and moved < SAME_SPOT


def _poured(die: RestingDie, chance: float) -> float:
    """Nobody sets a die down with a cup, so one that moved over the spot speaks for a throw that it hid."""
    covers = (observation.cover(die.track.die, CUP_REACH) for observation, _ in die.track.arrivals[-1])
    odds = CUP_ODDS if any(min(cover.cup, cover.changed) > CUP for cover in covers) else 1
    return chance * odds / (chance * odds + 1 - chance)


def knocked_keepers(matches: Sequence[Pairing], known: Sequence[KnownDie], judge: Judge) -> list[KnownDie]:
    """The standing dice that may have been knocked over and not picked up.

    A thrown die can pass for such a keeper, by showing its face or by taking its spot.
    """
    unchanged = [die.known for die in matches if die.same > UNMOVED and not die.turned]
    gone = [each for each in known if each.stands and each.track and not each.pocketed and each not in unchanged]
    loose = [RestingDie(die.track, die.seen) for die in matches if die.track.arrivals and die.known not in unchanged]
    if not loose:
        return []
    shown = {die.known: die for die in matches if die.same >= 0.5}
    released = min(arrival(die.track).start_t for die in loose)

    def plainly(keeper: KnownDie) -> bool:
        """It shows another face, or it left its spot among flying dice with no hand near."""
        if keeper in shown:
            return shown[keeper].turned
        return bool(keeper.track and not keeper.track.covered_s and released - keeper.track.vouched < MOVED_OFF_S)

    return [each for each in gone if judge.knocked(each, gone, loose) > KNOCKED or plainly(each)]


def _gain(chance: float) -> float:
    """The log odds for a likely pair; next to nothing for an unlikely one, which so never displaces a likely one."""
    return -math.log(1 - min(chance, 0.999))
