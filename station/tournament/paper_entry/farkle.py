"""Rolls of Farkle that bank what the paper says."""

from station.games.farkle import BANK, FarkleCard
from station.journal import Entry, Filled
from station.tournament.paper_entry.banking import BankingForm, cannot_bank, stand_in

NOTHING, STRAIGHT = (2, 2, 3, 3, 4, 6), (1, 2, 3, 4, 5, 6)


class FarkleForm(BankingForm[FarkleCard]):
    def from_number(self, card: FarkleCard, number: int) -> list[Entry]:
        if number == 0:
            return [stand_in(NOTHING[: card.dice_due])]
        if number % 50 or number < max(card.at_stake, card.least_bank):
            raise cannot_bank(card, number)
        rolls: list[Entry] = []
        while rest := number - card.at_stake:
            lone = (1 if rest >= 100 else 5, *NOTHING)[: card.dice_due]
            card = card.roll(dice := STRAIGHT if rest >= 1500 and card.dice_due == card.DICE else lone)
            rolls.append(stand_in(dice))
        return [*rolls, Filled(box=BANK)]


PART = FarkleForm()
