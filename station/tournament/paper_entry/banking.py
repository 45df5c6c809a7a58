"""A card from paper that keeps what each turn banked, and not its rolls."""

from collections.abc import Sequence
from typing import TypeVar

from station.games import Dice, Fill, Roll
from station.games.banking import BankingCard
from station.journal import Counted, Rolled
from station.tournament.event import Refused
from station.tournament.paper_entry.form import NUMBERS, PaperField, PaperForm

C = TypeVar("C", bound=BankingCard)


class BankingForm(PaperForm[C]):
    HELP = "Type what each player banked in each turn, in order and with spaces between: 0 for a turn that was lost."
    NUMBERS_IN_PLAY = True

    def fields(self, card: C) -> list[PaperField]:
        known = " ".join(map(str, card.banked))
        return [PaperField(NUMBERS, "Turns", note=f"after {known}" if known else "")]

    def as_typed(self, moves: Sequence[Counted]) -> dict[str, str]:
        cards = (each.place.card.after(move) for each in moves if isinstance(move := each.item.move, Roll | Fill))
        turns = (card.banked[-1] for card in cards if isinstance(card, BankingCard) and not card.rolls)
        return {NUMBERS: " ".join(map(str, turns))}

    def missing(self, card: C) -> str:
        return f"nothing for turn {card.turns_played + 1}"

    def working(self, card: C) -> str:
        return " + ".join(map(str, card.banked)) or "no turns"


def cannot_bank(card: BankingCard, points: int) -> Refused:
    seen = f", after the {card.at_stake} that the station saw" if card.rolls else ""
    return Refused(f"{card.name}: a turn cannot bank {points}{seen}")


def stand_in(dice: Dice) -> Rolled:
    """Every die is marked as not thrown, which keeps it out of the face counts."""
    return Rolled(dice=dice, kept=tuple(range(len(dice))), source="paper")
