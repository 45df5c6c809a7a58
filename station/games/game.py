"""One game: its roll-off, its turns and its tie-breakers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from station.games.card import Card, RollOffCard
from station.games.heat import Heat, Playoff, leaders
from station.games.setup import Setup


@dataclass(frozen=True)
class Game:
    setup: Setup
    play: Heat
    roll_off: Playoff
    tie_break: Playoff = field(default_factory=Playoff)
    begun: bool = False  # somebody has rolled, or the order was given
    stayed: frozenset[str] = field(default=frozenset(), compare=False)  # who was still in when the turns ended

    @classmethod
    def new(cls, setup: Setup, seating: Sequence[str]) -> "Game":
        cards = tuple(setup.card(name, setup.rules) for name in seating)
        return cls(setup, Heat(cards, setup.card.TURNS), Playoff(decided=not setup.roll_off))

    @property
    def cards(self) -> tuple[Card, ...]:
        """In playing order; until the roll-off is decided, in seating order."""
        return self.play.cards

    @property
    def order(self) -> tuple[str, ...]:
        return tuple(card.name for card in self.cards)

    @property
    def finished(self) -> bool:
        return self.tie_break.decided

    @property
    def winner(self) -> str | None:
        return self.tie_break.winner

    def card(self, player: str) -> Card:
        return self.cards[self.order.index(player)]

    def bonus(self, player: str) -> int:
        """The player's Bonus Box."""
        return self.setup.card.WIN_BONUS if player == self.winner else 0

    def played_out(self, card: Card) -> bool:
        """Whether the card is a whole game's score: its player had every turn, or was there when the game ended."""
        ended = card.is_over(self.cards) or not card.has_turn_left(self.cards)
        return card.turns_played == card.TURNS or (card.name in self.stayed and ended)

    def blank(self, player: str) -> Card:
        return self.setup.card(player, self.setup.rules)

    def tie_breaker(self, player: str) -> Card:
        return replace(self.blank(player), tie_breaker=True)

    def in_order(self, players: Sequence[str]) -> "Game":
        """The game with these players first, and nothing left for the roll-off to decide."""
        ordered = self.with_cards(map(self.card, dict.fromkeys([*players, *self.order])))
        return replace(ordered, roll_off=replace(self.roll_off, decided=True))

    def with_cards(self, cards: Iterable[Card]) -> "Game":
        return replace(self, play=replace(self.play, cards=tuple(cards)))

    def settle(self, players: Sequence[str], present: Sequence[str]) -> "Game":
        """Move on to the next stage if this one is over. `players` have not withdrawn; `present` are at the table."""
        game = self
        if not game.roll_off.decided:
            roll_off = game.roll_off.settle(
                present, present, lambda name: RollOffCard(name, faces=self.setup.card.FACES)
            )
            game = replace(game, roll_off=roll_off)
            if not roll_off.decided:
                return game
            game = game.in_order(self.order[self.order.index(roll_off.winner) :] if roll_off.winner else ())
        if not game.tie_break.heats and game.play.due(players, ()):
            return game
        if not (game.tie_break.heats or game.finished):
            game = replace(game, stayed=frozenset(players))
        return replace(
            game, tie_break=game.tie_break.settle(leaders(game.play.totals(players)), players, game.tie_breaker)
        )

    def as_json(self) -> dict[str, Any]:
        has_bonus_box = bool(self.setup.card.WIN_BONUS)
        players = [card.as_json() | ({"bonus": self.bonus(card.name)} if has_bonus_box else {}) for card in self.cards]
        return {
            "game": self.setup.game,
            "rules": sorted(self.setup.rules),
            "finished": self.finished,
            "winner": self.winner,
            "players": players,
        }
