"""What an event knows of a sheet, and the sheet's own journal does not."""

from collections.abc import Mapping
from dataclasses import dataclass, field

WORDS = {
    "no-show": "was a no-show",
    "withdrawn": "withdrew",
    "disqualified": "is disqualified",
    "replaced": "was replaced",
}


@dataclass(frozen=True)
class Occasion:
    title: str = ""  # the event, stage and table
    statuses: Mapping[str, str] = field(default_factory=dict)  # by name, for those who are out: a key of WORDS
    reasons: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    revised: bool = False  # it was typed again after it had been attested
    odds: bool = True  # whether pages show each player's chance while it is played

    def is_void(self, name: str | None) -> bool:
        """Whether this player's wins do not count."""
        return self.statuses.get(name or "") == "disqualified"

    def winner(self, name: str | None) -> str | None:
        return None if self.is_void(name) else name

    def absence(self, name: str) -> str:
        """Why a player is out, in a sentence."""
        reason = self.reasons.get(name, "").rstrip(".")
        return f"{name} {WORDS[self.statuses.get(name, 'withdrawn')]}{f': {reason}' if reason else ''}."


AT_HOME = Occasion()
