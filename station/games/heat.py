"""Players taking turns: a roll-off, the game itself and a tie-breaker all work this way."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from station.games.card import Card
from station.games.trail import Trail, without_last


@dataclass(frozen=True)
class Heat:
    cards: tuple[Card, ...]  # in playing order
    turns: int | None = 1  # for each player, if there is a limit
    last: str | None = None  # who moved last

    def due(self, players: Collection[str], away: Collection[str]) -> Card | None:
        """Whose move it is: a turn under way goes on, then whoever is furthest behind. Players who are away go last."""
        playing = [card for card in self.cards if card.name in players]
        if playing and playing[0].is_over(playing):
            return None
        left = (card for card in playing if card.has_turn_left(playing))
        return min(
            (card for card in left if self.turns is None or card.turns_played < self.turns),
            key=lambda card: (card.name in away, not (card.rolls and card.name == self.last), card.turns_played),
            default=None,
        )

    def totals(self, players: Collection[str]) -> dict[str, int]:
        return {card.name: card.total for card in self.cards if card.name in players}

    def with_card(self, card: Card) -> "Heat":
        return replace(self, cards=tuple(card if old.name == card.name else old for old in self.cards), last=card.name)


def leaders(totals: Mapping[str, int]) -> list[str]:
    best = max(totals.values(), default=0)
    return [name for name, total in totals.items() if total == best]


@dataclass(frozen=True)
class Playoff:
    """One-turn heats among those still level, until one of them leads."""

    heats: Sequence[Heat] = ()
    decided: bool = False
    winner: str | None = None  # None in a decided playoff means that nobody was left

    def settle(self, entrants: Iterable[str], players: Collection[str], blank: Callable[[str], Card]) -> "Playoff":
        """Begin the next heat or name the winner, if the time has come. Only `players` are still taking part."""
        if self.decided:
            return self
        level = list(entrants)
        if self.heats:
            totals = self.heats[-1].totals(players)
            if len(totals) > 1 and self.heats[-1].due(players, ()):
                return self
            level = leaders(totals) or level
        if len(level) > 1:
            return Playoff(Trail(self.heats, Heat(tuple(map(blank, level)))))
        return Playoff(self.heats, decided=True, winner=next(iter(level), None))

    def with_card(self, card: Card) -> "Playoff":
        return Playoff(Trail(without_last(self.heats), self.heats[-1].with_card(card)))
