"""What the watcher may ask. It loads no OpenCV, so that the station can show the same words."""

from collections.abc import Iterable
from typing import Literal

LATE_S = 2.0  # a die that shows so soon after a throw was part of it

QuestionKind = Literal[
    "missing", "snatched", "extra", "keepers", "another", "knocked", "handled", "moved", "rethrown", "lying"
]

QUESTIONS: dict[QuestionKind, str] = {
    "missing": "I cannot see all the dice. Did one go out?",
    "snatched": "A die was picked up before I read it. What did it show?",
    "extra": "There are too many dice. Which ones count?",
    "keepers": "Some dice are out of sight. Which were kept?",
    "another": "Was another die thrown, which I cannot see?",
    "knocked": "A kept die was knocked over, and keeps its value. Which is the roll?",
    "handled": "Was that a throw?",
    "moved": "I did not see a throw. Was there one?",
    "rethrown": "More or fewer dice were thrown again than had to be. Count this as the same roll?",
    "lying": "These dice were lying in the box. Do they count?",
}


def distinct(rolls: Iterable[tuple[int, ...]]) -> tuple[tuple[int, ...], ...]:
    """The answers to offer: each roll once, whatever its order."""
    firsts: dict[tuple[int, ...], tuple[int, ...]] = {}
    for roll in rolls:
        firsts.setdefault(tuple(sorted(roll)), roll)
    return tuple(firsts.values())
