"""A YARDzee card from paper, which keeps each box's score and not its dice."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations, combinations_with_replacement, islice

from station.games import BOX_NAMES, BOXES, LOWER, Dice, Fill, RuleError, YardzeeCard
from station.games.yardzee import box_score
from station.journal import Counted, Entry, Filled, Rolled
from station.tournament.event import Refused
from station.tournament.paper_entry.form import NUMBERS, PaperField, PaperForm, PaperScores

HANDS: tuple[Dice, ...] = tuple(combinations_with_replacement(range(1, 7), 5))
HUNDREDS = "hundreds"  # the field for further bonuses
MOST_TRIES = 200
UNSEEN = (0, 1, 2, 3, 4)  # marks every die as not thrown, which keeps stand-in dice out of the face counts


class YardzeeForm(PaperForm[YardzeeCard]):
    HELP = "Type the score in each box."

    def fields(self, card: YardzeeCard) -> list[PaperField]:
        return [
            *(PaperField(box, label, known=card.boxes.get(box)) for box, label in BOX_NAMES.items()),
            PaperField(HUNDREDS, "Further 100s", placeholder="how many"),
            PaperField(NUMBERS, "Tie-breakers", placeholder="scores"),
        ]

    def turns(self, card: YardzeeCard, scores: PaperScores) -> list[list[Entry]]:
        turns = _turns(card, scores)
        return [_entries(dice, box, () if number else card.rolls) for number, (dice, box) in enumerate(turns)]

    def from_number(self, card: YardzeeCard, number: int) -> list[Entry]:
        for box in BOXES:
            for dice in (*card.rolls[-1:], *_stand_ins(box, number)):
                if box_score(dice, box) == number:
                    return _entries(dice, box, card.rolls)
        raise Refused(f"{card.name}: no box can score {number} in a tie-breaker")

    def as_typed(self, moves: Sequence[Counted]) -> dict[str, str]:
        cards = [
            (each.place, each.place.card.fill(move.box)) for each in moves if isinstance(move := each.item.move, Fill)
        ]
        turns = [(place.phase == "play", card.turns[-1]) for place, card in cards if isinstance(card, YardzeeCard)]
        hundreds = sum(bool(turn.extra) for _, turn in turns)
        return {turn.box: str(turn.points) for in_play, turn in turns if in_play} | {
            HUNDREDS: str(hundreds or ""),
            NUMBERS: " ".join(str(turn.points) for in_play, turn in turns if not in_play),
        }

    def missing(self, card: YardzeeCard) -> str:
        empty = [label for box, label in BOX_NAMES.items() if box not in card.boxes]
        return f"nothing in {', '.join(empty[:4])}{f' and {len(empty) - 4} more' if empty[4:] else ''}"

    def working(self, card: YardzeeCard) -> str:
        return f"subtotal {card.subtotal}, bonus {card.top_bonus}, bottom total {card.bottom_total}"


def _entries(dice: Dice, box: str, rolled: tuple[Dice, ...]) -> list[Entry]:
    if rolled[-1:] == (dice,):  # the station saw this roll before it stopped
        return [Filled(box=box)]
    return [Rolled(dice=dice, kept=UNSEEN, source="paper"), Filled(box=box)]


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
            cause = "is filled already" if box in card.boxes else f"cannot score {points}"
            raise Refused(f"{card.name}: {BOX_NAMES[box]} {cause}")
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
