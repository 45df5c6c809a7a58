"""A move, and a place in a match, in words."""

from station.games.card import Card
from station.games.match import Waiting
from station.games.moves import Attend, Dice, Fill, Join, Roll, Start, spell

ATTENDING = {"playing": "return", "away": "stepping out", "withdrawn": "withdrawal"}
ROLLS_LEFT = {0: "No rolls left", 1: "One roll left", 2: "Two rolls left"}
STAGES = {"roll-off": "Roll-off", "tie-break": "Tie-breaker", "match-tie-break": "Match tie-breaker"}


def describe_value(card: type[Card], dice: Dice = (), box: str = "") -> str:
    """What was rolled, or else the label of what was chosen."""
    return spell(dice) or card.CHOICES.get(box, box)


def describe_played(card: type[Card], move: Roll | Fill) -> str:
    """The same of a move, which may be a gap that waits to be played again."""
    if isinstance(move, Roll):
        return describe_value(card, dice=move.dice) or "roll"
    return describe_value(card, box=move.box) or f"choice of {card.CHOICE_NAME}"


def describe_move(card: type[Card], move: Roll | Fill | Attend | Join | Start) -> str:
    match move:
        case Roll() | Fill():
            what = describe_played(card, move)
        case Attend(status=status):
            what = ATTENDING[status]
        case Join():
            what = "joining"
        case Start():
            what = "going first"
    return f"{move.player}'s {what}"


def describe_place(place: Waiting, games: int = 1, *, heading: bool = False) -> str:
    """As "game 2, round 3" or, for a heading, "Game 2 · Round 3 of 8"."""
    card = place.card
    if place.phase != "play":
        stage = STAGES[place.phase] if heading else place.phase.replace("match-", "match ")
    elif heading:
        stage = f"{card.TURN_NAME.capitalize()} {place.round}" + (f" of {card.TURNS}" if card.TURNS else "")
    else:
        stage = f"{card.TURN_NAME} {place.round}"
    if games == 1 or place.phase == "match-tie-break":
        return stage
    return f"Game {place.game} · {stage}" if heading else f"game {place.game}, {stage}"


def rolls_in_words(waiting: Waiting) -> str:
    most = waiting.card.ROLLS
    if most is None:
        return f"Roll {waiting.roll}"
    if not waiting.choices:
        return f"Roll {waiting.roll} of {most}"
    left = most - len(waiting.card.rolls)
    return ROLLS_LEFT.get(left, f"{left} rolls left")


def in_place(place: Waiting, games: int = 1) -> str:
    """For a sentence about whose turn it is: "in round 3", or "in the roll-off"."""
    words = describe_place(place, games).replace(place.card.TURN_NAME, "round")
    return f"in {words}" if words.startswith(("game", "round")) else f"in the {words}"
