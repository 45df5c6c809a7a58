"""The ways to put a move or a throw right. The screens and the phones offer the same, because both ask here."""

from typing import Literal, NamedTuple

from station.games import Dice, Fill, Roll, RuleError, Waiting
from station.journal import Admitted, Changed, Counted, Deleted, Entry, Inserted, Reassigned, Sheet, Stopped, Voided
from station.journal.entries import Edit

OWN_ONLY = "Only this player's own later rolls move. The others' stay where they are."


class Fix(NamedTuple):
    """The `edit` still lacks its `needs`, if any."""

    label: str
    icon: str
    about: str
    edit: Edit
    needs: Literal["", "dice", "player"] = ""

    def given(self, dice: Dice = (), player: str = "") -> Edit:
        lacking = {self.needs: dice if self.needs == "dice" else player} if self.needs else {}
        return self.edit.model_validate(dict(self.edit) | lacking)


def fixes_for(sheet: Sheet, counted: Counted) -> list[Fix]:
    """Other than changing its value."""
    match, target = sheet.match, counted.item.seq
    spreads = match.setup.card.TURN_ENDS == "count" and len(match.seating) > 1  # a slip shifts the others' rolls too
    fixes = []
    if isinstance(counted.item.move, Fill):
        went_on = Fix("The turn went on", "again", "This choice was never made.", Deleted(target=target))
        return [went_on] if counted.place.can_roll and match.setup.card.TURN_ENDS == "dice" else []
    if len(match.players) > 1:
        turn, roll = (Reassigned(target=target, player="", whole_turn=whole) for whole in (True, False))
        fixes += [
            Fix(
                "Wrong player rolled", "people", "This turn, so far, counts for another player instead.", turn, "player"
            ),
            Fix("Count it for another player", "people", "This roll alone goes to them.", roll, "player"),
        ]
        if counted.place.choices:
            about = "This roll and all since go to those who follow, once the turn has its choice."
            fixes.append(Fix("The turn ended before it", "people", about, Stopped(target=target)))
    deleted, inserted = Deleted(target=target, shift=spreads), Inserted(target=target, dice=(), shift=spreads)
    fixes += [
        Fix(
            "Roll it again",
            "again",
            "It does not count, and the player throws again in its place.",
            Voided(target=target),
        ),
        Fix("Delete it", "cross", "It never happened. The rolls after it move back one place.", deleted),
        Fix(
            "Insert one before it",
            "plus",
            "The station missed a throw. The rolls after it move on one place.",
            inserted,
            "dice",
        ),
    ]
    if spreads:
        fixes += [
            Fix("Delete, this player only", "cross", OWN_ONLY, Deleted(target=target)),
            Fix("Insert, this player only", "plus", OWN_ONLY, Inserted(target=target, dice=()), "dice"),
        ]
    return fixes


def place_of_throw(sheet: Sheet, seq: int) -> Waiting | None:
    """Where a throw that does not count would come."""
    following = sheet.move_after(seq)
    return next((move.place for move in sheet.timeline.counted if move.item is following), sheet.match.waiting)


def dice_wanted(sheet: Sheet, seq: int, seen: Dice) -> int:
    """How many dice such a throw would count with."""
    card, place = sheet.match.setup.card, place_of_throw(sheet, seq)
    if card.SETS_ASIDE and 0 < len(seen) <= card.DICE and not (place and place.phase == "roll-off"):
        return len(seen)
    return place.dice if place else card.DICE


def admission(sheet: Sheet, seq: int, player: str, dice: Dice) -> Admitted:
    """Counts a throw that does not. Where turns pass by themselves, one that was missed had shifted all the rest."""
    following = sheet.move_after(seq)
    shift = sheet.match.setup.card.TURN_ENDS == "count" and bool(following and following.player == player)
    return Admitted(target=seq, player=player, dice=dice, shift=shift)


def refuse_no_change(sheet: Sheet, entry: Entry) -> None:
    """A correction marks its cell for good, so it must correct something."""
    for item in sheet.timeline.items:
        if isinstance(entry, Changed) and item.seq == entry.target and not entry.by:
            same_dice = isinstance(item.move, Roll) and sorted(item.move.dice) == sorted(entry.dice)
            if same_dice or item.move == Fill(item.player, entry.box):
                raise RuleError("that is what the sheet says already")
