"""What a game asks of a referee who types it in from paper, and what it makes of the answers."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from station.games import Card
from station.games.catalogue import title_of
from station.games.parts import own_part
from station.journal import Counted, Entry
from station.tournament.event import Refused

NUMBERS = "numbers"  # the key of the one field that takes a list
C = TypeVar("C", bound=Card)


class PaperField(NamedTuple):
    key: str
    label: str
    note: str = ""
    placeholder: str = ""
    known: int | None = None  # what the desk has already


@dataclass(frozen=True)
class PaperScores:
    """What the paper has for one player, beyond what is on the sheet already."""

    numbers: tuple[int, ...] = ()
    fields: Mapping[str, int] = field(default_factory=dict)  # the other fields that were filled in, by key
    total: int | None = None  # for the whole game
    left: bool = False  # the player withdrew where their scores end

    @property
    def any(self) -> bool:
        return bool(self.numbers or self.fields)


class PaperForm(ABC, Generic[C]):
    HELP: ClassVar[str]
    NUMBERS_IN_PLAY: ClassVar[bool] = False  # if not, the numbers are only those of tie-breakers

    @abstractmethod
    def fields(self, card: C) -> list[PaperField]: ...

    def turns(self, card: C, scores: PaperScores) -> list[list[Entry]]:
        """The entries of each turn that the other fields stand for."""
        return []

    @abstractmethod
    def from_number(self, card: C, number: int) -> list[Entry]:
        """The entries that the player's next number stands for."""

    @abstractmethod
    def as_typed(self, moves: Sequence[Counted]) -> dict[str, str]:
        """The fields as they would be typed to give these moves of one player."""

    @abstractmethod
    def missing(self, card: C) -> str:
        """What an unfinished card lacks, to follow "has"."""

    @abstractmethod
    def working(self, card: C) -> str:
        """The sums behind a total, to help find where the paper differs."""


def form_of(game: str) -> PaperForm[Any] | None:
    """None for a game that cannot be typed in from paper."""
    form: PaperForm[Any] | None = own_part(__package__, game)
    return form


def needed_form(game: str) -> PaperForm[Any]:
    if not (form := form_of(game)):
        raise Refused(f"{title_of(game)} cannot be typed in from paper; move the table to another station")
    return form


def read_numbers(text: str, about: str) -> tuple[int, ...]:
    words = re.findall(r"[^\s,;/|+]+", text)
    for word in words:
        if not re.fullmatch(r"[0-9]{1,5}", word):
            raise Refused(f"{about}: {word[:20]!r} is not a whole number")
    return tuple(map(int, words))


def read_number(text: str, about: str) -> int | None:
    numbers = read_numbers(text, about)
    if len(numbers) > 1:
        raise Refused(f"{about} takes one number")
    return numbers[0] if numbers else None
