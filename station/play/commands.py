"""What a press means to the table. Footage keeps these, so it replays the same whatever the screens become."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from station.errors import StationError
from station.games import Dice
from station.journal.entries import Entry, entry_as_json, entry_from_json

Verb = Literal[
    "write", "count", "again", "dismiss", "overrule", "next", "pause", "resume", "confirm-turns", "pass-turns"
]


@dataclass(frozen=True)
class Command:
    """
    write      add `entry` to the journal
    count      answer the question: `dice` were rolled
    again      the throw does not count, and is made again
    dismiss    answer the question or the re-roll call: there was no throw; with neither, drop the latest kept throw
    overrule   count `dice` in spite of the re-roll call
    next       pass the turn on, or go on to the next game
    pause, resume               ignore the dice, or stop ignoring them
    confirm-turns, pass-turns   from now on a turn waits for "next", or passes by itself
    """

    verb: Verb
    dice: Dice = ()
    entry: Entry | None = None
    about: float | None = None  # of an answer: when the throw in question was seen

    def as_json(self) -> dict[str, Any]:
        about = {} if self.about is None else {"about": round(self.about, 2)}
        parts = {"verb": self.verb, "dice": list(self.dice), "entry": self.entry and entry_as_json(self.entry)}
        return {name: part for name, part in parts.items() if part} | about

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Command":
        verb, dice, entry = data.get("verb", ""), data.get("dice", []), data.get("entry")
        about = data.get("about")
        sound = isinstance(dice, list) and all(type(value) is int for value in dice)
        sound &= isinstance(about, int | float | None)
        if verb not in get_args(Verb) or not sound or (verb == "write") != bool(entry):
            raise StationError(f"not a button press that this release knows: {str(data)[:80]}")
        return cls(verb, tuple(dice), entry_from_json(entry) if entry else None, about)
