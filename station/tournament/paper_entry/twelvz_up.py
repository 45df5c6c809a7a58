"""A Twelvz Up card from paper, which keeps every roll."""

from station.games import TwelvzUpCard
from station.journal import Entry, Rolled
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

    def working(self, card: TwelvzUpCard) -> str:
        return f"running totals {', '.join(map(str, card.cumulative))}"


PART = TwelvzUpForm()
