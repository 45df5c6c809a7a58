"""A card of boxes from paper, which keeps each box's score and not its dice."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import TypeVar

from station.games import Dice, Fill
from station.games.boxes import BoxCard, Turn
from station.journal import Counted, Entry, Filled, Rolled
from station.tournament.event import Refused
from station.tournament.paper_entry.form import NUMBERS, PaperField, PaperForm, PaperScores

HANDS: tuple[Dice, ...] = tuple(combinations_with_replacement(range(1, 7), 5))
UNSEEN = (0, 1, 2, 3, 4)  # marks every die as not thrown, which keeps stand-in dice out of the face counts
C = TypeVar("C", bound=BoxCard)


class BoxForm(PaperForm[C]):
    HELP = "Type the score in each box."

    def fields(self, card: C) -> list[PaperField]:
        boxes = (PaperField(box, label, known=card.boxes.get(box)) for box, label in card.CHOICES.items())
        return [*boxes, PaperField(NUMBERS, "Tie-breakers", placeholder="scores")]

    def turns(self, card: C, scores: PaperScores) -> list[list[Entry]]:
        turns = self.stand_in_turns(card, scores)
        return [_entries(dice, box, () if number else card.rolls) for number, (dice, box) in enumerate(turns)]

    def stand_in_turns(self, card: C, scores: PaperScores) -> list[tuple[Dice, str]]:
        """Dice for each box. One that the roll under way can fill so comes first."""
        turns: list[tuple[Dice, str]] = []
        for box, points in sorted(scores.fields.items(), key=lambda field: card.choices.get(field[0]) != field[1]):
            hands = (*(() if turns else card.rolls[-1:]), *HANDS)
            if not (dice := next((dice for dice in hands if card.scores(dice).get(box) == points), None)):
                raise no_such_score(card, box, points)
            turns.append((dice, box))
        return turns

    def from_number(self, card: C, number: int) -> list[Entry]:
        for dice in (*card.rolls[-1:], *sorted(HANDS, key=lambda dice: len(set(dice)) == 1)):
            if box := next((box for box, points in card.scores(dice).items() if points == number), None):
                return _entries(dice, box, card.rolls)
        raise Refused(f"{card.name}: no box can score {number} in a tie-breaker")

    def as_typed(self, moves: Sequence[Counted]) -> dict[str, str]:
        turns = turns_of(moves)
        tie_breakers = " ".join(str(turn.points) for in_play, turn in turns if not in_play)
        return {turn.box: str(turn.points) for in_play, turn in turns if in_play} | {NUMBERS: tie_breakers}

    def missing(self, card: C) -> str:
        empty = [label for box, label in card.CHOICES.items() if box not in card.boxes]
        return f"nothing in {', '.join(empty[:4])}{f' and {len(empty) - 4} more' if empty[4:] else ''}"

    def working(self, card: C) -> str:
        bottom = card.total - card.subtotal - card.top_bonus
        return f"subtotal {card.subtotal}, bonus {card.top_bonus}, bottom total {bottom}"


def no_such_score(card: BoxCard, box: str, points: int) -> Refused:
    cause = "is filled already" if box in card.boxes else f"cannot score {points}"
    return Refused(f"{card.name}: {card.CHOICES[box]} {cause}")


def turns_of(moves: Sequence[Counted]) -> list[tuple[bool, Turn]]:
    """Each with whether it was in play, and not a tie-breaker."""
    cards = [(each.place, each.place.card.fill(move.box)) for each in moves if isinstance(move := each.item.move, Fill)]
    return [(place.phase == "play", card.turns[-1]) for place, card in cards if isinstance(card, BoxCard)]


def _entries(dice: Dice, box: str, rolled: tuple[Dice, ...]) -> list[Entry]:
    if rolled[-1:] == (dice,):  # the station saw this roll before it stopped
        return [Filled(box=box)]
    return [Rolled(dice=dice, kept=UNSEEN, source="paper"), Filled(box=box)]
