"""What a station and the desk say to each other."""

from pydantic import Field

from station.journal import Link, Sheet
from station.tournament.acts import RefereeOrder
from station.tournament.plan import FrozenModel, Title, Words

CODE_DIGITS = 5  # of the join code, those that are secret
MOST_LINKS = 500  # in one delivery


class Joining(FrozenModel):
    code: Words = Field(description="The digits on the referee's page")
    name: Title
    token: Words = Field(default="", description="From an earlier joining, to stay the same station")


class Welcome(FrozenModel):
    token: str = Field(description="Sent from now on as `Authorization: Bearer TOKEN`")


class Checkup(FrozenModel):
    """How a station is, for the referee's check."""

    version: Words = ""
    die: Words = ""
    free_mb: int = 0
    checks: dict[Words, Words] = Field(default_factory=dict, max_length=20, description="A fault in words, or empty")
    table: Words | None = None
    length: int = Field(default=0, description="How many entries the station's copy of `table` has")


class ChainHead(FrozenModel):
    """The end of the desk's copy of a journal."""

    length: int
    hash: str
    finished: bool

    @classmethod
    def of(cls, sheet: Sheet) -> "ChainHead":
        return cls(length=sheet.seq, hash=sheet.links[-1].hash, finished=sheet.match.finished)


class Assignment(FrozenModel):
    """What the desk wants of a station."""

    station: str = Field(default="", description="The station's name at the desk, which no other has")
    event: str = Field(default="", description="The open event's id")
    name: str = ""
    table: str | None = Field(default=None, description="The table that this station may write")
    label: str = ""
    orders: tuple[RefereeOrder, ...] = Field(
        default=(), description="Those that have yet to reach that table's journal"
    )
    tips: dict[str, ChainHead] = Field(
        default_factory=dict, description="For each table of the event that this station has held"
    )
    closed: tuple[str, ...] = Field(default=(), description="Events whose pictures may now be pruned")


class Delivery(FrozenModel):
    links: tuple[Link, ...] = Field(min_length=1, max_length=MOST_LINKS, description="Consecutive journal entries")
