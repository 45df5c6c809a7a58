"""The latest roll as players think of it: what was thrown, and what lies aside. Screens and phones show the same."""

from collections import Counter
from typing import NamedTuple

from station.games import Dice, Roll
from station.play.scorer import Scorer


class Lying(NamedTuple):
    thrown: Dice  # with a 0 for each that is still to be
    aside: Dice = ()
    aside_label: str = "KEPT"
    scoring: Dice = ()  # those of `thrown` that are best set aside next
    earlier: str = ""  # whose roll it was, if that turn is over


def lying(table: Scorer) -> Lying:
    waiting, last = table.match.waiting, table.last_roll
    if not waiting:
        return Lying(())
    card = waiting.card
    if card.rolls and card.SETS_ASIDE:
        return Lying(card.rolls[-1], _without(card.on_table, card.rolls[-1]), "SET ASIDE", card.ways_on[card.dice_due])
    if card.rolls:
        return Lying(_without(card.rolls[-1], table.kept), table.kept)
    same_stage = last and (last.place.phase == "roll-off") == (waiting.phase == "roll-off")
    if last and same_stage and isinstance(roll := last.item.move, Roll):
        return Lying(roll.dice, earlier=roll.player)
    return Lying((0,) * card.dice_due)


def _without(dice: Dice, others: Dice) -> Dice:
    return tuple((Counter(dice) - Counter(others)).elements())
