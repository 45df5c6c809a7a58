"""The rules of the games: pure, immutable and free of anything but the standard library."""

from station.games.boxes import UPPER
from station.games.card import Card
from station.games.catalogue import GAMES
from station.games.game import Game
from station.games.heat import Heat, Playoff
from station.games.match import Match, Phase, Waiting
from station.games.moves import Attend, Attending, Dice, Fill, Join, Move, Order, Roll, RuleError, Start
from station.games.setup import MAX_NAME_LENGTH, MAX_PLAYERS, Setup, check_players, name_key
from station.games.twelvz_up import Round, TwelvzUpCard
from station.games.yardzee import BOX_NAMES, BOXES, LOWER, YardzeeCard

__all__ = [
    "BOXES",
    "BOX_NAMES",
    "GAMES",
    "LOWER",
    "MAX_NAME_LENGTH",
    "MAX_PLAYERS",
    "UPPER",
    "Attend",
    "Attending",
    "Card",
    "Dice",
    "Fill",
    "Game",
    "Heat",
    "Join",
    "Match",
    "Move",
    "Order",
    "Phase",
    "Playoff",
    "Roll",
    "Round",
    "RuleError",
    "Setup",
    "Start",
    "TwelvzUpCard",
    "Waiting",
    "YardzeeCard",
    "check_players",
    "name_key",
]
