"""Rolls of Pig that bank what the paper says."""

from station.games.pig import HOLD, PigCard
from station.journal import Entry, Filled
from station.tournament.paper_entry.banking import BankingForm, cannot_bank, stand_in

MOST_IN_A_TURN = 300


class PigForm(BankingForm[PigCard]):
    def from_number(self, card: PigCard, number: int) -> list[Entry]:
        if number == 0:
            return [stand_in((1,))]
        rest = number - card.at_stake
        if rest < 0 or rest == 1 or number > MOST_IN_A_TURN:
            raise cannot_bank(card, number)
        return [*(stand_in((face,)) for face in _stand_ins(rest)), Filled(box=HOLD)]


def _stand_ins(points: int) -> list[int]:
    """The fewest rolls that add up to the points, none of them a 1.

    >>> _stand_ins(0), _stand_ins(7), _stand_ins(20)
    ([], [3, 4], [5, 5, 5, 5])
    """
    count = -(-points // 6)
    return [(points + index) // count for index in range(count)]


PART = PigForm()
