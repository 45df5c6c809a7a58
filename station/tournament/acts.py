"""What the referee and the desk do in an event. An event is the fold of these, as a game is of its moves."""

import re
import secrets
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from station.tournament.plan import FrozenModel, Plan, Words

PlayerStatus = Literal["playing", "waiting", "no-show", "withdrawn", "disqualified"]


def new_id() -> str:
    return secrets.token_hex(6)


def is_given(player_id: str) -> bool:
    """Whether an ID came from a roster, and was not made up by the desk. Such an ID is private."""
    return not re.fullmatch("P[0-9]+", player_id)


class Player(FrozenModel):
    id: Words
    name: Words = Field(description="As the sheets show it, and unlike any other in the event")
    club: Words = ""
    status: PlayerStatus = "playing"


class Table(FrozenModel):
    id: str = Field(description="Also the id of the match's journal")
    stage: int = Field(description="Counted from 0")
    number: int
    seats: tuple[str, ...] = Field(description="Players' ids, clockwise")


class RefereeOrder(FrozenModel):
    """Entries that the referee wants at a table. Whoever holds the table's journal appends them, once."""

    id: str
    table: str
    summary: str
    by: str = ""
    reason: str = ""
    entries: tuple[dict[str, Any], ...]
    settles: int | None = None  # for a ruling, the entry of the dispute that was open when it was made
    follows: int | None = None  # for further rolls, how many moves the sheet had


class EventOpened(FrozenModel):
    act: Literal["opened"] = "opened"
    id: str
    date: str
    plan: Plan


class Replanned(FrozenModel):
    """Another format, before the first draw."""

    act: Literal["replanned"] = "replanned"
    plan: Plan


class Entered(FrozenModel):
    act: Literal["entered"] = "entered"
    players: tuple[Player, ...]


class Struck(FrozenModel):
    """Takes a player who was entered by mistake off the roster."""

    act: Literal["struck"] = "struck"
    player: str


class Marked(FrozenModel):
    act: Literal["marked"] = "marked"
    player: str
    status: PlayerStatus
    reason: Words = ""
    by: str = ""


class Renamed(FrozenModel):
    """Corrects a player's name or club. A journal that is open already keeps the name that it has."""

    act: Literal["renamed"] = "renamed"
    player: str
    name: Words
    club: Words = ""
    by: str = ""


class Drawn(FrozenModel):
    """A stage's tables, in place of any drawn for it before."""

    act: Literal["drawn"] = "drawn"
    stage: int
    seed: Words
    tables: tuple[Table, ...]


class Added(FrozenModel):
    act: Literal["added"] = "added"
    table: Table


class Seated(FrozenModel):
    """A player comes to a table after the draw, or gives up a seat there, or both."""

    act: Literal["seated"] = "seated"
    table: str
    player: str | None
    replacing: str | None = None


class HandedOver(FrozenModel):
    """Who may write a table's journal from now on: a station, or with none the desk."""

    act: Literal["held"] = "held"
    table: str
    station: str | None
    paper: bool = False  # played in pencil, so no station is to be found for it


class Begun(FrozenModel):
    """Play has started on paper, where the desk cannot see it."""

    act: Literal["begun"] = "begun"
    table: str


class Retyped(FrozenModel):
    """A table gets a new id and journal, so that its sheet can be typed again. The old journal stays as it was."""

    act: Literal["retyped"] = "retyped"
    table: str
    successor: str
    revised: bool = False  # the sheet had been attested


class Ordered(FrozenModel):
    act: Literal["ordered"] = "ordered"
    order: RefereeOrder


class EventClosed(FrozenModel):
    act: Literal["closed"] = "closed"
    closed: bool = True


class Amended(FrozenModel):
    """Somebody's name or ID was taken out of the closed event, whose logs were then sealed anew."""

    act: Literal["amended"] = "amended"
    date: str
    was: str  # the fingerprint until then
    tables: tuple[str, ...]  # those whose journals changed
    lots: dict[str, tuple[str, ...]]  # by seed, the order that the lot gave while the players had their old IDs


RosterAct = Entered | Struck | Marked | Renamed
TableAct = Drawn | Added | Seated | HandedOver | Begun | Retyped | Ordered
Act = EventOpened | Replanned | RosterAct | TableAct | EventClosed | Amended
ACTS: TypeAdapter[Act] = TypeAdapter(Annotated[Act, Field(discriminator="act")])
