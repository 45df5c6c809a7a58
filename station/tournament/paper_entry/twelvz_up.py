"""A Twelvz Up card from paper, which keeps every roll."""

from collections.abc import Sequence

from station.games import Roll, TwelvzUpCard
from station.journal import Counted, Entry, Rolled
from station.tournament.event import Refused
from station.tournament.paper_entry.form import NUMBERS, PaperField, PaperForm


class TwelvzUpForm(PaperForm[TwelvzUpCard]):
    HELP = "Type each player's rolls in order, with spaces between, and any tie-breaker's after them."
    NUMBERS_IN_PLAY = True

    def fields(self, card: TwelvzUpCard) -> list[PaperField]:
        known = " ".join(map(str, card.as_json()["rolls"]))
        return [PaperField(NUMBERS, "Rolls", note=f"after {known}" if known else "")]

    def from_number(self, card: TwelvzUpCard, number: int) -> list[Entry]:
        if not 1 <= number <= card.FACES:
            raise Refused(f"{card.name}: a d{card.FACES} has no {number}")
        return [Rolled(dice=(number,), source="paper")]

    def as_typed(self, moves: Sequence[Counted]) -> dict[str, str]:
        """Two spaces part the rounds."""
        rolls = ((each.item.move, each.place.roll) for each in moves)
        typed = (f"{' ' * (3 - number)}{move.dice[0]}" for move, number in rolls if isinstance(move, Roll))
        return {NUMBERS: "".join(typed).strip()}

    def missing(self, card: TwelvzUpCard) -> str:
        return f"no {'second' if card.rolls else 'first'} roll in round {card.turns_played + 1}"

    def working(self, card: TwelvzUpCard) -> str:
        return f"running totals {', '.join(map(str, card.cumulative))}"


PART = TwelvzUpForm()
