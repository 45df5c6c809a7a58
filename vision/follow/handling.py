"""When dice have moved but none was thrown: what each now counts as, and what the table should be told."""

from collections.abc import Sequence
from dataclasses import replace

from calibration import BoxPose
from vision.follow.events import Notice
from vision.follow.ledger import UNREAD, KnownDie, Ledger
from vision.follow.matching import Pairing
from vision.follow.thresholds import LIKELY, MENTION, OFFER, PROVEN
from vision.reading import FOULS, SeenDie


def carried_over(die: Pairing, ledger: Ledger, pose: BoxPose | None) -> KnownDie:
    """A known die keeps its value, unless that was never surely read."""
    seen, known = die.seen, die.known
    read_well = seen.status == "ok"
    if not known or not (known.stands and (ledger.in_game or die.same >= 0.5)):
        fouled = bool(known and known.fouled and seen.status in FOULS)
        return KnownDie(seen, seen.value, read_well and not ledger.in_game, read_well, die.track, pose, fouled=fouled)
    now = replace(known, seen=seen, track=die.track, pose=pose, pocketed=False)
    if known.value == UNREAD and seen.status == "stacked":
        return now
    if known.value == UNREAD or not (known.sure or die.turned or known.seen.status == "ok"):
        return replace(now, value=seen.value, sure=read_well)
    return replace(now, sure=known.sure and (die.same > PROVEN or seen.value == known.value))


def handled(matches: Sequence[Pairing], ledger: Ledger, pose: BoxPose | None) -> Ledger:
    """The ledger after hands have had their way. It keeps its order, and the dice that are out of sight."""
    now = {die.known or die: carried_over(die, ledger, pose) for die in matches}
    old = [now.pop(die, die) for die in ledger.dice]
    return replace(ledger, dice=[*old, *now.values()])


def as_next_turn(matches: Sequence[Pairing], ledger: Ledger) -> tuple[Sequence[Pairing], Ledger]:
    """After a turn's last roll no die stands, unless one has surely been left lying as it was."""
    left = (die for die in matches if die.known and die.known.stands and die.seen.value == die.known.value)
    if not ledger.spent or any(die.same >= PROVEN for die in left):
        return matches, ledger
    cleared = {die: replace(die, stands=False) for die in ledger.dice}
    matches = [replace(die, known=die.known and cleared[die.known]) for die in matches]
    return matches, Ledger([die for die in cleared.values() if die.track], in_game=True)


def lying(matches: Sequence[Pairing]) -> tuple[SeenDie, ...]:
    """The dice that lie fair in the box, and any keepers beside it."""
    fair = [die for die in matches if die.seen.status in ("ok", "unsure")]
    beside = [die for die in matches if die.seen.status == "outside" and die.known and die.known.stands]
    return tuple(die.seen for die in fair + beside)


def notice(t: float, matches: Sequence[Pairing], count: int, thrown: float) -> Notice | None:
    """Whenever the dice are other than they were, or may have been `thrown`, the screen says that nothing counted."""
    dice = lying(matches)
    values = tuple(die.value for die in dice) if len(dice) == count else ()
    moved = [die for die in matches if die.track.arrivals and die.seen in dice and die.seen.confidence >= LIKELY]
    for die in moved:
        if die.known and die.turned and die.same >= 0.5 and (die.known.stands or count == 1):
            value = die.known.value
            return Notice(t, "turned", f"A die was turned over. It still counts as {value}.", values, value)
    if any(map(_has_changed, moved)) or thrown > MENTION:
        return Notice(t, "placed", "I did not see a throw.", values)
    return None


def _has_changed(die: Pairing) -> bool:
    return die.same < 0.5 or die.thrown > OFFER or die.turned or bool(die.known and die.known.fouled)
