"""The list of games. Menus, options and pages offer them in this order."""

from station.games.card import Card, HouseRule
from station.games.farkle import FarkleCard
from station.games.pig import PigCard
from station.games.twelvz_up import TwelvzUpCard
from station.games.yardzee import YardzeeCard
from station.games.yatzy import YatzyCard

GAMES: dict[str, type[Card]] = {
    "twelvz-up": TwelvzUpCard,
    "yardzee": YardzeeCard,
    "yatzy": YatzyCard,
    "pig": PigCard,
    "farkle": FarkleCard,
}
DEFAULT_GAME = next(iter(GAMES))


def title_of(game: str) -> str:
    """A stored game may be one that only a later release knows."""
    return GAMES[game].TITLE if game in GAMES else game


def house_rules() -> dict[str, HouseRule]:
    """Those of every game, by key."""
    return {key: rule for card in GAMES.values() for key, rule in card.RULE_OPTIONS.items()}
