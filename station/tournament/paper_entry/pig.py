"""A Pig card from paper, which keeps what each turn banked and not its rolls."""

from collections.abc import Sequence

from station.games import Fill, Roll
from station.games.pig import HOLD, PigCard
from station.journal import Counted, Entry, Filled, Rolled
from station.tournament.event import Refused
from station.tournament.paper_entry.form import NUMBERS, PaperField, PaperForm

MOST_IN_A_TURN = 300
UNSEEN = (0,)  # marks the die as not thrown, which keeps stand-in rolls out of the face counts


class PigForm(PaperForm[PigCard]):
    HELP = "Type what each player banked in each turn, in order and with spaces between: 0 for a turn lost to a 1."
    NUMBERS_IN_PLAY = True

    def fields(self, card: PigCard) -> list[PaperField]:
        known = " ".join(map(str, card.banked))
        return [PaperField(NUMBERS, "Turns", note=f"after {known}" if known else "")]

    def from_number(self, card: PigCard, number: int) -> list[Entry]:
        if number == 0:
            return [_roll(1)]
        rest = number - card.at_stake
        if rest < 0 or rest == 1 or number > MOST_IN_A_TURN:
            seen = f", after the {card.at_stake} that the station saw" if card.rolls else ""
            raise Refused(f"{card.name}: a turn cannot bank {number}{seen}")
        return [*map(_roll, _stand_ins(rest)), Filled(box=HOLD)]

    def as_typed(self, moves: Sequence[Counted]) -> dict[str, str]:
        cards = (each.place.card.after(move) for each in moves if isinstance(move := each.item.move, Roll | Fill))
        turns = (card.banked[-1] for card in cards if isinstance(card, PigCard) and not card.rolls)
        return {NUMBERS: " ".join(map(str, turns))}

    def missing(self, card: PigCard) -> str:
        return f"nothing for turn {card.turns_played + 1}"

    def working(self, card: PigCard) -> str:
        return " + ".join(map(str, card.banked)) or "no turns"


def _roll(face: int) -> Rolled:
    return Rolled(dice=(face,), kept=UNSEEN, source="paper")


def _stand_ins(points: int) -> list[int]:
    """The fewest rolls that add up to the points, none of them a 1.

    >>> _stand_ins(0), _stand_ins(7), _stand_ins(20)
    ([], [3, 4], [5, 5, 5, 5])
    """
    count = -(-points // 6)
    return [(points + index) // count for index in range(count)]


PART = PigForm()
