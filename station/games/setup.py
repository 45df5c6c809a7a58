"""What is chosen before the first roll."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from station.games.card import Card
from station.games.catalogue import GAMES
from station.games.moves import RuleError

MATCH_GAMES = 3
MAX_PLAYERS = 8
MAX_NAME_LENGTH = 60


def offered_games() -> Iterator[tuple[str, int]]:
    """What a menu offers: each game's key with the number of games, once as a single game and again as any match."""
    for key, card in GAMES.items():
        yield key, 1
        if card.MATCHES:
            yield key, MATCH_GAMES


def name_key(name: str) -> str:
    """Names that differ only in case, spacing, the style of apostrophe or how an accent is encoded are one name."""
    return " ".join(
        unicodedata.normalize("NFKC", name).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").casefold().split()
    )


def check_players(players: tuple[str, ...]) -> None:
    if not 1 <= len(players) <= MAX_PLAYERS:
        raise RuleError(f"a game has 1 to {MAX_PLAYERS} players, not {len(players)}")
    seen = set()
    for name in players:
        if not name.strip() or len(name) > MAX_NAME_LENGTH:
            raise RuleError(f"a name has 1 to {MAX_NAME_LENGTH} characters, unlike {name[: MAX_NAME_LENGTH + 10]!r}")
        if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
            raise RuleError(f"the name {name!r} holds a control character")
        if name_key(name) in seen:
            raise RuleError(f"two players are called {name!r}")
        seen.add(name_key(name))


@dataclass(frozen=True)
class Setup:
    game: str  # a key of GAMES
    players: tuple[str, ...]  # the seating, clockwise
    rules: frozenset[str] = frozenset()
    games: int = 1  # 3 for a match
    roll_off: bool = True  # without one, the first seat starts

    def __post_init__(self) -> None:
        if self.game not in GAMES:
            raise RuleError(f"there is no game called {self.game!r}; choose {' or '.join(GAMES)}")
        check_players(self.players)
        self.card.check_rules(self.rules)
        if not 1 <= self.games <= MATCH_GAMES:
            raise RuleError(f"a match has 1 to {MATCH_GAMES} games, not {self.games}")

    @property
    def card(self) -> type[Card]:
        """The game's card, whose constants give its title, dice and length."""
        return GAMES[self.game]
