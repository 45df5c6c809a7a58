"""What the journal records. Entries are only ever added; one refers to an earlier one by its sequence number."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from station.games import Attending, Setup
from station.games.card import MOST_DICE

Text = Annotated[str, Field(max_length=500)]
Values = Annotated[tuple[int, ...], Field(max_length=MOST_DICE)]
Source = Literal["camera", "corrected", "hand", "paper"]  # "corrected": thrown in view, but a person gave the value
BY_HAND = ("hand", "paper")
MOST_OPTIONS = 10
SIMULATED = "simulated "  # begins the name of a die that the simulator threw


class _Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Opened(_Entry):
    """The first entry of every match."""

    type: Literal["opened"] = "opened"
    game: Text
    players: tuple[Text, ...]  # the seating, clockwise
    rules: tuple[Text, ...] = ()
    games: int = 1
    roll_off: bool = True
    event: Text = ""  # the tournament, if any: its pictures are kept until it is released
    details: dict[str, Any] = {}  # for whoever opens the match: a table's number, players' ids

    @property
    def setup(self) -> Setup:
        return Setup(self.game, self.players, frozenset(self.rules), self.games, self.roll_off)


class ThrowEntry(_Entry):
    """The evidence for a throw, whether it counted or not."""

    player: Text = ""  # filled in by the journal; if given, it must be the player who is due
    die: Text = ""  # the name of the die or set
    reading: dict[str, Any] | None = None  # what the reader saw, as its JSON
    confidence: float | None = None
    picture: Text = ""  # a name from the evidence store
    moments: tuple[Text, ...] = ()  # pictures from just before, oldest first
    throw: int | None = None  # the entry that told of this same throw before, and that this one settles


class Rolled(ThrowEntry):
    """A roll that counts, for whoever is due."""

    type: Literal["rolled"] = "rolled"
    dice: Values  # every die in play, kept ones included
    kept: Values = ()  # the positions in `dice` of those that were not thrown
    source: Source = "hand"
    overrules: int | None = None  # the re-roll call that the table set aside
    released: bool = False  # it was waiting only for the move before it, so one undo takes back both
    by_press: bool = False  # if it ends a turn, the next waits for `Passed`

    @property
    def by_hand(self) -> bool:
        return self.source in BY_HAND


class Rejected(ThrowEntry):
    """A throw that did not count. If dice are `owed`, the others stand until those have been thrown again."""

    type: Literal["rejected"] = "rejected"
    reason: Text
    owed: int = 0
    standing: Values = ()  # positions in the reading


class Seen(ThrowEntry):
    """A throw that cannot count yet: it waits for an answer, or behind an answer, a choice or a press."""

    type: Literal["seen"] = "seen"
    options: Annotated[tuple[Values, ...], Field(max_length=MOST_OPTIONS)] = ()  # whole rolls, likeliest first
    kind: Text = ""  # of question, if there is one
    question: Text = ""
    t: float = 0.0  # on the camera's clock


class Rested(ThrowEntry):
    """The dice lie otherwise than they did, and no throw was seen."""

    type: Literal["rested"] = "rested"
    dice: Values
    turned: bool = False  # a hand was seen to turn one over


class Passed(_Entry):
    """The press that passes a turn on."""

    type: Literal["passed"] = "passed"


class Filled(_Entry):
    type: Literal["filled"] = "filled"
    box: Text
    player: Text = ""


class Attended(_Entry):
    """A player stepped out, withdrew or came back."""

    type: Literal["attended"] = "attended"
    player: Text
    status: Attending


class Joined(_Entry):
    type: Literal["joined"] = "joined"
    player: Text
    replacing: Text = ""  # a player who withdrew without playing, whose seat this one takes


class Started(_Entry):
    """Who won a roll-off whose dice nobody wrote down."""

    type: Literal["started"] = "started"
    player: Text


class Correction(_Entry):
    """A change to an earlier roll or choice of box, which is named by the sequence number that first recorded it."""

    target: int
    by: Text = ""
    reason: Text = ""


class Changed(Correction):
    """Other dice for a roll, or another box for a choice."""

    type: Literal["changed"] = "changed"
    dice: Values = ()
    box: Text = ""


class Inserted(Correction):
    """A roll that was missed, just before the target and by the target's player.

    With `shift`, each later roll of that game moves one place on, across players, as is right when the station missed
    a throw and credited the following ones to the wrong places. Without it, only that player's own rolls move.
    """

    type: Literal["inserted"] = "inserted"
    dice: Values
    shift: bool = False


class Deleted(Correction):
    """A roll that never happened. `shift` is as for Inserted. A deleted choice of box is asked for again."""

    type: Literal["deleted"] = "deleted"
    shift: bool = False


class Reassigned(Correction):
    """The wrong player rolled: the target's turn so far, or that roll alone, counts as this player's next."""

    type: Literal["reassigned"] = "reassigned"
    player: Text
    whole_turn: bool = True


class Voided(Correction):
    """The target must be rolled again. Later rolls wait, and the new roll takes its place."""

    type: Literal["voided"] = "voided"


class Stopped(Correction):
    """A turn ended before the target. That roll and all since wait for the turn's choice, and then count afresh.

    The target may also be the first throw of the backlog. Then nothing on the sheet changes.
    """

    type: Literal["stopped"] = "stopped"


class Admitted(Correction):
    """The target is a throw that does not count. It becomes a roll of this player's, where it was thrown.

    `shift` is as for Inserted.
    """

    type: Literal["admitted"] = "admitted"
    player: Text
    dice: Values
    shift: bool = False


class Undone(_Entry):
    type: Literal["undone"] = "undone"


class Redone(_Entry):
    type: Literal["redone"] = "redone"


class Attested(_Entry):
    """Somebody checked the finished games. A later change to one cancels that."""

    type: Literal["attested"] = "attested"
    by: Text


class Disputed(_Entry):
    """Play stops until a ruling."""

    type: Literal["disputed"] = "disputed"
    target: int | None = None  # the roll or rejected throw in question
    by: Text = ""
    reason: Text = ""


class Ruled(_Entry):
    """Ends a dispute. Nothing before a ruling can be undone."""

    type: Literal["ruled"] = "ruled"
    decision: Literal["uphold", "change", "reroll"]
    by: Text = ""
    reason: Text = ""
    dice: Values = ()  # for "change"
    box: Text = ""
    target: int | None = None  # the disputed roll, unless given


class Closed(_Entry):
    """The match was given up, and is no longer offered for resuming. Playing on opens it again."""

    type: Literal["closed"] = "closed"
    reason: Text = ""


class Noted(_Entry):
    """Something to keep that does not touch the score, such as a change of die."""

    type: Literal["noted"] = "noted"
    kind: Text
    data: dict[str, Any] = {}


Edit = Changed | Inserted | Deleted | Reassigned | Voided | Stopped | Admitted
Undoable = Rolled | Filled | Passed | Attended | Joined | Started | Edit  # what Undone takes back
Entry = Opened | Undoable | Rejected | Seen | Rested | Undone | Redone | Attested | Disputed | Ruled | Closed | Noted

_ENTRY: TypeAdapter[Entry] = TypeAdapter(Annotated[Entry, Field(discriminator="type")])


def entry_from_json(data: object) -> Entry:
    return _ENTRY.validate_python(data)


def entry_as_json(entry: Entry) -> dict[str, Any]:
    """Defaults are left out, so they are part of the stored format and never change."""
    return {"type": entry.type} | entry.model_dump(mode="json", exclude_defaults=True)
