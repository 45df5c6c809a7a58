"""The journal entry for each thing that can become of a throw."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from typing import Any

from station.games import Dice
from station.games.card import MOST_DICE
from station.journal import Rejected, Rested, Rolled, Seen, Sheet, Source, ThrowEntry
from station.journal.entries import MOST_OPTIONS
from station.play import announcements, wording
from station.play.attempts import Attempt, StoredThrow, attempts, kept_places
from station.play.observations import GAPS, ObservedThrow, OpenQuestion, stored_reading
from station.play.standing import next_throw
from station.play.states import roll_too_many
from vision.questions import distinct
from vision.reading import FOULS

LATE_EXTRA = "A die too many showed after the roll was counted"
ONLY_THE_MISSING = ("missing", "keepers", "another", "snatched")  # after these questions, the dice in view stand


def entry_for(sheet: Sheet, sighting: ObservedThrow | OpenQuestion) -> Seen | Rejected:
    """A sighting as it is stored, if it does not count at once."""
    if isinstance(sighting, OpenQuestion):
        return _seen(sighting.seen, sighting.options, sighting.kind, sighting.text)
    reading, expected = sighting.reading, next_throw(sheet)
    if reading.verdict == "unsure" or (reading.verdict == "ok" and not sighting.complete):
        return _seen(sighting, (sighting.values,), "unsure", wording.doubt(reading))
    if reading.verdict == "ok":
        return _seen(sighting, (sighting.values,))
    in_doubt = any(attempt.throw and attempt.throw.kind for attempt in attempts(sheet))  # so a roll may yet be left
    if expected.spent and any(die.kept for die in reading.dice) and not (in_doubt or roll_too_many(sheet)):
        return Rejected(reason=announcements.reason_out_of_turn(sheet), **sighting.evidence())
    fair = tuple(at for at, die in enumerate(reading.dice[:MOST_DICE]) if die.status not in FOULS)
    owed = max(1, reading.missing + sum(die.status in FOULS for die in reading.dice))
    return Rejected(reason=wording.foul(reading), owed=owed, standing=fair, **sighting.evidence())


def _seen(seen: ObservedThrow, options: tuple[Dice, ...], kind: str = "", text: str = "") -> Seen:
    whole = tuple(dice for dice in options if len(dice) <= MOST_DICE)[:MOST_OPTIONS]
    return Seen(options=whole, kind=kind, question=text, t=round(seen.t, 2), **seen.evidence())


def roll_for(sheet: Sheet, attempt: Attempt, dice: Dice) -> Rolled:
    """The attempt as the roll that is due. One that ends in a foul is counted in spite of it."""
    throw = attempt.throws[-1]
    kept, overrules = kept_places(sheet, attempt, dice), None if attempt.throw else throw.seq
    return roll_from(throw, dice).model_copy(update={"kept": kept, "overrules": overrules})


def roll_from(throw: StoredThrow, dice: Dice) -> Rolled:
    entry = throw.entry
    if isinstance(entry, Rolled) and dice == entry.dice:
        return Rolled(dice=dice, source=entry.source, throw=throw.seq, **_evidence(entry))
    seen = throw.reading.dice
    as_read = dice == tuple(die.value for die in seen) or (
        len(dice) < len(seen) and not Counter(dice) - Counter(die.value for die in seen)
    )
    source: Source = "hand" if not entry.reading else "camera" if as_read else "corrected"
    return Rolled(dice=dice, source=source, throw=throw.seq, **_evidence(entry))


def not_counted(entry: ThrowEntry, reason: str, seq: int | None = None) -> Rejected:
    """`seq` is that of the entry, if it has been stored."""
    return Rejected(reason=reason[:300], throw=seq, **_evidence(entry))


def to_throw_again(sheet: Sheet, asked: Attempt | None) -> Rejected:
    """The table says that a die went out unseen, or that the throw in question is to be made again."""
    if not (asked and (throw := asked.throw)):
        return Rejected(reason="The die went out", owed=1)
    dice, count = throw.reading.dice[:MOST_DICE], next_throw(sheet).count
    doubted = [die for die in dice if throw.kind == "unsure" and die.status == "unsure" and not die.kept]
    blamed = [die for die in dice if die.status in FOULS or die in doubted]
    others_stand = throw.kind in ONLY_THE_MISSING or bool(blamed)
    fair = [at for at, die in enumerate(dice) if die not in blamed and (others_stand or die.kept)]
    standing = tuple(sorted(sorted(fair, key=lambda at: dice[at].status != "ok")[: count - 1]))
    call = not_counted(throw.entry, f"Thrown again: {throw.text}", throw.seq)
    return call.model_copy(update={"owed": count - len(standing), "standing": standing})


def answers_by_throwing(sheet: Sheet, new: ObservedThrow, heeded: bool) -> list[Rejected]:
    """Throwing just the missing dice says that they went out. Any throw sets aside what was probably never thrown.

    If no die was seen at all, the next roll would look the same. So the throw must have `heeded` the question.
    """
    last = next(reversed(attempts(sheet)), None)
    if not (last and (throw := last.throw)):
        return []
    just_those = len(new.thrown) <= max(1, throw.reading.missing)
    if throw.kind == "missing" and just_those and (throw.reading.dice or heeded):
        return [to_throw_again(sheet, last)]
    if throw.kind == "paused" or (throw.kind == "lying" and lay_so_before(sheet, throw)):
        return [not_counted(throw.entry, f"Not counted: {throw.text}", throw.seq)]
    return []


def lay_so_before(sheet: Sheet, throw: StoredThrow) -> bool:
    return Counter(die.value for die in throw.reading.dice) == Counter(last_seen(sheet, before=throw.seq))


def last_seen(sheet: Sheet, before: int | None = None) -> Dice:
    """The dice on the table, as the journal last had word of them."""
    settled: dict[int, Dice] = {}  # what the table made of earlier throws
    whole_table = sheet.match.setup.card.SETS_ASIDE  # there, a roll leaves out the dice that lie aside
    for link in reversed(sheet.links[: before and before - 1]):
        entry = link.entry
        if isinstance(entry, ThrowEntry) and entry.throw:
            settled.setdefault(
                sheet.origin(link.seq), entry.dice if isinstance(entry, Rolled) and not whole_table else ()
            )
        elif isinstance(entry, Rested) or (isinstance(entry, Rolled) and not (whole_table and entry.reading)):
            return entry.dice
        elif isinstance(entry, ThrowEntry) and stored_reading(entry.reading).dice:
            return settled.get(link.seq) or tuple(die.value for die in stored_reading(entry.reading).dice)
    return ()


def may_be_new(sheet: Sheet, found: OpenQuestion, count: int) -> bool:
    """Whether to ask about dice that lie there after a gap."""
    lying, before = Counter(found.seen.values), Counter(last_seen(sheet))
    last = sheet.links[-1].entry
    known = (isinstance(last, Rolled) and last.by_hand) or (isinstance(last, Seen) and last.kind in GAPS)
    if found.kind == "blind":
        return not known
    if lying.total() != count:  # keepers may be out of sight
        return found.kind == "unseen" and bool(lying - before)
    return (
        lying != before
        or (found.kind == "unseen" and not known)
        or (found.kind == "lying" and count == 1 and not known)
    )


def adds_a_die(late: OpenQuestion, roll: ObservedThrow) -> bool:
    """Whether the roll still lies there, beside a die too many. Dice that were only moved are the roll's own."""
    if late.kind == "moved":
        return len(late.seen.values) > len(roll.values)
    return late.kind == "extra" and sorted(roll.values) in map(sorted, late.options)


def with_die_too_many(roll: ObservedThrow, late: OpenQuestion) -> OpenQuestion:
    """The question about a roll beside which a further die has shown. To that sighting, the whole roll was kept."""
    keepers, dice = Counter(die.value for die in roll.reading.dice if die.kept), []
    for die in late.seen.reading.dice:
        dice.append(replace(die, kept=keepers[die.value] > 0))
        keepers[die.value] -= 1
    options = distinct([roll.values, *late.options, *combinations(late.seen.values, len(roll.values))])
    seen = replace(late.seen, reading=replace(late.seen.reading, dice=tuple(dice)))
    return OpenQuestion("late-extra", wording.QUESTIONS["late-extra"], seen, options)


def _evidence(entry: ThrowEntry) -> dict[str, Any]:
    return {name: getattr(entry, name) for name in ("die", "reading", "confidence", "picture", "moments")}
