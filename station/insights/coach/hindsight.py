"""After a game: what each choice cost, and how much of the score was luck."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from station.games import Dice, Roll, YardzeeCard
from station.insights.coach.advice import Option, advise, best, expected_total, in_words, options

if TYPE_CHECKING:
    from station.journal import Sheet

SeenKeepers = dict[tuple[int, int], Dice]  # (turn, roll) -> the dice that were kept for that roll


@dataclass(frozen=True)
class Choice:
    turn: int
    roll: int
    dice: Dice
    made: str
    best: str  # the same as `made` if nothing was better
    cost: float  # in expected points


@dataclass(frozen=True)
class Review:
    """par - cost + luck = total."""

    par: float  # what perfect play expects of a blank card
    total: float  # the score; or, part-way, what perfect play expects after the last finished turn
    choices: tuple[Choice, ...]

    @property
    def cost(self) -> float:
        return sum(choice.cost for choice in self.choices)

    @property
    def luck(self) -> float:
        return self.total - self.par + self.cost


def review(card: YardzeeCard, sheet: "Sheet | None" = None, game: int | None = None) -> Review:
    """Judge each finished turn. The sheet, if there is one, says which dice the camera saw kept.

    Otherwise the player gets the benefit of the doubt: the best keep that fits both rolls is taken to be theirs, and a
    turn with one roll may be just the final dice, so only its box is judged.
    """
    seen = _seen(sheet, card.name, game) if sheet else {}
    blank = YardzeeCard(card.name, card.rules)
    return Review(
        expected_total(blank), advise(replace(card, rolls=())).expected_total, tuple(_choices(blank, card, seen))
    )


def _choices(card: YardzeeCard, final: YardzeeCard, seen: SeenKeepers) -> Iterator[Choice]:
    for number, turn in enumerate(final.turns, 1):
        for roll, dice in enumerate(turn.rolls, 1):
            card = card.roll(dice)
            worths = options(card)
            if roll < len(turn.rolls):
                made = _keep(worths, turn.rolls[roll], seen.get((number, roll + 1)))
            else:
                made = turn.box
                if roll == 1 and (number, roll) not in seen:
                    worths = {option: worth for option, worth in worths.items() if isinstance(option, str)}
            better = best({made: worths[made]} | worths)
            cost = worths[better] - worths[made]
            yield Choice(number, roll, dice, in_words(made, card), in_words(better, card), cost)
        card = card.fill(turn.box)


def _keep(worths: dict[Option, float], after: Dice, seen: Dice | None) -> Option:
    if seen is not None and seen in worths:
        return seen
    lying = Counter(after)
    return best({kept: worth for kept, worth in worths.items() if isinstance(kept, tuple) and Counter(kept) <= lying})


def _seen(sheet: "Sheet", player: str, game: int | None) -> SeenKeepers:
    from station.journal import Rolled

    wanted = (game or len(sheet.match.games_begun), "play", player)
    seen: SeenKeepers = {}
    for counted in sheet.moves:
        place, move, entry = counted.place, counted.item.move, sheet.entry(counted.item.seq)
        if (place.game, place.phase, place.player) != wanted or not isinstance(move, Roll):
            continue
        if isinstance(entry, Rolled) and (entry.kept or entry.source == "camera"):
            seen[place.round, place.roll] = tuple(sorted(die for at, die in enumerate(move.dice) if at in entry.kept))
    return seen
