"""A game that was scored in pencil, turned into journal entries and checked against the paper's own totals."""

import re
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, combinations_with_replacement, islice

from station.games import BOX_NAMES, BOXES, LOWER, Card, Dice, Match, RuleError, TwelvzUpCard, Waiting, YardzeeCard
from station.games.yardzee import box_score
from station.journal import Entry, Filled, Rolled, Sheet, Started
from station.tournament.event import Refused

HANDS: tuple[Dice, ...] = tuple(combinations_with_replacement(range(1, 7), 5))
MOST_TRIES = 200
UNSEEN = (0, 1, 2, 3, 4)  # marks every die as not thrown, which keeps stand-in dice out of the face counts


@dataclass(frozen=True)
class PaperScores:
    """What the paper has for one player, beyond what is on the sheet already."""

    numbers: tuple[int, ...] = ()  # Twelvz Up: rolls, then those of tie-breakers. YARDzee: tie-breakers' scores
    boxes: Mapping[str, int] = field(default_factory=dict)
    hundreds: int = 0  # further YARDzee bonuses
    total: int | None = None  # for the whole game


def read_numbers(text: str, about: str) -> tuple[int, ...]:
    words = re.findall(r"[^\s,;/|+]+", text)
    for word in words:
        if not re.fullmatch(r"[0-9]{1,4}", word):
            raise Refused(f"{about}: {word[:20]!r} is not a whole number")
    return tuple(map(int, words))


def transcribe(sheet: Sheet, paper: Mapping[str, PaperScores], starter: str = "") -> list[Entry]:
    """The entries that carry the game under way as far as the paper goes."""
    if not (waiting := sheet.match.waiting):
        raise Refused("this table has finished")
    game, entries = waiting.game, list[Entry]()
    if waiting.phase == "roll-off":
        entries.append(Started(player=starter))
        sheet = sheet.after(entries[0])
    numbers = {name: deque(line.numbers) for name, line in paper.items()}
    turns = {
        card.name: deque(_turns(card, paper[card.name]))
        for card in sheet.match.game.cards
        if isinstance(card, YardzeeCard) and card.name in paper
    }
    while (due := sheet.match.waiting) and due.game == game:
        queue = turns.get(due.player) if due.phase == "play" and turns else numbers.get(due.player)
        if not queue:
            break
        for entry in _entries(due, queue.popleft()):
            sheet = sheet.after(entry)
            entries.append(entry)
    for name in paper:
        if numbers[name] or turns.get(name):
            cause = f"{due.player}'s next turn is missing" if due and due.game == game else "the game is over by then"
            raise Refused(f"not everything typed for {name} fits: {cause}")
    if not any(isinstance(entry, Rolled | Filled) for entry in entries):
        raise Refused("nothing was typed in")
    _check_totals(sheet.match, game, paper)
    return entries


def _entries(due: Waiting, written: int | tuple[Dice, str]) -> list[Entry]:
    card = due.card
    if not isinstance(card, YardzeeCard):
        assert isinstance(written, int)
        if not 1 <= written <= card.FACES:
            raise Refused(f"{card.name}: a d{card.FACES} has no {written}")
        return [Rolled(dice=(written,), source="paper")]
    if isinstance(written, int):
        options = ((dice, box) for box in BOX_NAMES for dice in (*card.rolls[-1:], *_stand_ins(box, written)))
        if not (found := next((pair for pair in options if box_score(*pair) == written), None)):
            raise Refused(f"{card.name}: no box can score {written} in a tie-breaker")
        written = found
    dice, box = written
    if card.rolls[-1:] == (dice,):  # the station saw this roll before it stopped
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
    left, wanted = dict(line.boxes), card.yardzee_bonus + 100 * line.hundreds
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
    raise Refused(f"{card.name}: no play gives those boxes together with {line.hundreds} further bonuses of 100")


def _check_totals(match: Match, game: int, paper: Mapping[str, PaperScores]) -> None:
    for card in match.games[game - 1].cards:
        total = paper[card.name].total if card.name in paper else None
        if total not in (None, card.total):
            raise Refused(f"the paper gives {card.name} {total}, but it adds up to {card.total} ({_working(card)})")


def _working(card: Card) -> str:
    if isinstance(card, TwelvzUpCard):
        return f"running totals {', '.join(map(str, card.cumulative))}"
    assert isinstance(card, YardzeeCard)
    return f"subtotal {card.subtotal}, bonus {card.top_bonus}, bottom total {card.bottom_total}"
