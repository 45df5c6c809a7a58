"""A move, and a place in a match, in words."""

from station.games.card import Card
from station.games.match import Match, Waiting
from station.games.moves import Attend, Dice, Fill, Join, Roll, Start, spell

ATTENDING = {"playing": "return", "away": "stepping out", "withdrawn": "withdrawal"}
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


def describe_unfinished(match: Match) -> str:
    first, *others = match.seating
    who = f"{first} and {others[0] if len(others) == 1 else f'{len(others)} others'}" if others else first
    place = describe_place(match.waiting, match.setup.games, heading=True) if match.waiting else "Over"
    return f"{match.setup.card.TITLE}: {who}. {place}."


def rolls_in_words(waiting: Waiting) -> str:
    """How far the turn has got."""
    made, most = len(waiting.card.rolls), waiting.card.ROLLS
    return f"{made} of {most} rolled" if most else f"{made} rolled"


def lamps(waiting: Waiting) -> range:
    """The same as a row of numbers, lit up to the last roll made. With no limit to the rolls, only the last few."""
    made, most = len(waiting.card.rolls), waiting.card.ROLLS
    return range(1, most + 1) if most else range(max(1, made - 1), made + 2)


def what_wins(match: Match) -> str:
    """A match; "" for a single game."""
    setup = match.setup
    bonus = f", with {setup.card.WIN_BONUS} for each game won" if setup.card.WIN_BONUS else ""
    return f"The highest total of {setup.games} games wins{bonus}" if setup.games > 1 else ""


def in_place(place: Waiting, games: int = 1) -> str:
    """For a sentence about whose turn it is: "in round 3", or "in the roll-off"."""
    words = describe_place(place, games).replace(place.card.TURN_NAME, "round")
    return f"in {words}" if words.startswith(("game", "round")) else f"in the {words}"
