"""A YARDzee card from paper. With jokers and further bonuses, the order of its turns matters."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations, islice

from station.games import BOXES, LOWER, Dice, RuleError, YardzeeCard
from station.games.yardzee import box_score
from station.journal import Counted
from station.tournament.event import Refused
from station.tournament.paper_entry.boxes import HANDS, BoxForm, no_such_score, turns_of
from station.tournament.paper_entry.form import PaperField, PaperScores

HUNDREDS = "hundreds"  # the field for further bonuses
MOST_TRIES = 200


class YardzeeForm(BoxForm[YardzeeCard]):
    def fields(self, card: YardzeeCard) -> list[PaperField]:
        *boxes, tie_breakers = super().fields(card)
        return [*boxes, PaperField(HUNDREDS, "Further 100s", placeholder="how many"), tie_breakers]

    def stand_in_turns(self, card: YardzeeCard, scores: PaperScores) -> list[tuple[Dice, str]]:
        return _turns(card, scores)

    def as_typed(self, moves: Sequence[Counted]) -> dict[str, str]:
        hundreds = sum(bool(turn.extra) for _, turn in turns_of(moves))
        return super().as_typed(moves) | {HUNDREDS: str(hundreds or "")}


@cache
def _stand_ins(box: str, points: int) -> list[Dice]:
    """Rolls that can score this in the box: an ordinary one if there is any, then each five alike."""
    ordinary = [dice for dice in HANDS if len(set(dice)) > 1 and box_score(dice, box) == points]
    alike = [(face,) * 5 for face in range(1, 7)]
    return ordinary[:1] + [dice for dice in alike if points in (box_score(dice, box), box_score(dice, box, True))]


def _turns(card: YardzeeCard, line: PaperScores) -> list[tuple[Dice, str]]:
    """Paper keeps a box's score and not its dice or its turn, so this finds dice and an order that score the same."""
    left = dict(line.fields)
    hundreds = left.pop(HUNDREDS, 0)
    wanted = card.yardzee_bonus + 100 * hundreds
    for box, points in left.items():
        if box in card.boxes or not _stand_ins(box, points):
            raise no_such_score(card, box, points)
    played = card.turns_played
    if known := next((box for box, points in left.items() if card.choices.get(box) == points), None):
        card = card.fill(known)
        del left[known]
    alike = [box for box in left if box != "yardzee" and len(set(_stand_ins(box, left[box])[-1])) == 1]
    alike.sort(key=lambda box: (box not in LOWER and not left[box], box in LOWER))  # as forced jokers must go
    for earning in islice(combinations(alike, max(0, wanted - card.yardzee_bonus) // 100), MOST_TRIES):
        others = sorted(left.keys() - {*earning}, key=lambda box: (box == "yardzee", BOXES.index(box)))
        with suppress(RuleError, StopIteration):
            tried = card
            for box in (*others, *earning):
                hands = [dice for dice in _stand_ins(box, left[box]) if box in others or len(set(dice)) == 1]
                tried = next(rolled for rolled in map(tried.roll, hands) if rolled.choices.get(box) == left[box])
                tried = tried.fill(box)
            if tried.yardzee_bonus == wanted:
                return [(turn.rolls[-1], turn.box) for turn in tried.turns[played:]]
    raise Refused(f"{card.name}: no play gives those boxes together with {hundreds} further bonuses of 100")


PART = YardzeeForm()
