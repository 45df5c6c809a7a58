"""Between the web's threads and the loop: the code, the table as phones see it, and their requests in a queue."""

import secrets
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from station.errors import StationError
from station.journal import Sheet
from station.journal.entries import Text, Values
from station.play.observations import ObservedThrow

IN_QUESTION = "in-question"  # the name of that throw's picture, which need not have been stored
COUNT_IT = "Count it"  # the fix for a throw that does not count
MOST_WAITING = 64
Json = dict[str, Any]
Deed = Literal[
    "seat", "unseat", "use-game", "use-rules", "starts", "start", "carry-on", "just-roll", "use-dice",
    "roll", "choose", "answer", "overrule", "went-out", "dismiss", "hint", "next", "pause", "resume",
    "stopped", "count-offer", "join", "step-out", "come-back", "withdraw", "give-up",
    "undo", "redo", "preview", "correct", "referee", "attest", "rematch", "home",
]  # fmt: skip
Number = Annotated[int, Field(ge=0, lt=2**31)]


class NoCode(StationError):
    def __init__(self) -> None:
        super().__init__("scan the code that is on the station's screen now")


class TooLate(StationError):
    def __init__(self) -> None:
        super().__init__("the table had moved on, so that was not done")


class NotOffered(StationError):
    """Something that the buttons could not do just now either."""


class Request(BaseModel):
    """`version` is that of the table which the phone was showing. Only one request made from it is carried out."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Number
    do: Deed
    dice: Values = ()
    box: Text = ""
    name: Text = ""
    fix: Text = ""  # the label of a correction, other than of the value
    number: Number = 0  # of an answer, a game or a handful of dice in the table's lists, or of the entry to correct


class Published(NamedTuple):
    version: int
    table: Json
    sheet: Sheet | None
    in_question: ObservedThrow | None


class Queued(NamedTuple):
    request: Request
    code: str
    outcome: "Future[str]"


class Remote:
    """The web's threads only read it, and add to the queue."""

    def __init__(self) -> None:
        self.shown = Published(0, {}, None, None)
        self.waiting: deque[Queued] = deque()
        self.deeds = 0  # how many requests have been carried out
        self.scans = 0  # how often a phone has come by the code on the screen
        self.last_roll: Json | None = None  # of those made with no sheet
        self.hang_up()
        self.shut_out()

    def hang_up(self) -> None:
        """From now on no server is told anything."""
        self.on_change: Callable[[], object] = lambda: None
        self.on_roll: Callable[[str, Json], object] = lambda kind, roll: None

    def shut_out(self) -> None:
        """Every phone must scan again."""
        self.code = secrets.token_urlsafe(12)
        self.on_change()

    def check(self, code: str) -> None:
        if not secrets.compare_digest(code.encode(errors="replace"), self.code.encode()):
            raise NoCode

    def show(self, table: Json, sheet: Sheet | None, in_question: ObservedThrow | None) -> None:
        version = self.shown.version + 1
        self.shown = Published(version, table | {"version": version}, sheet, in_question)
        self.on_change()

    def submit(self, request: Request, code: str) -> "Future[str]":
        """The outcome is whatever the phone should be told, or the reason for a refusal."""
        if len(self.waiting) >= MOST_WAITING:
            raise TooLate
        self.waiting.append(waiting := Queued(request, code, Future()))
        return waiting.outcome
