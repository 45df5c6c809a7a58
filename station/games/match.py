"""A sitting of one to three games, as a pure fold of moves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any, Literal

from station.games.card import Card
from station.games.game import Game
from station.games.heat import Playoff, leaders
from station.games.moves import Attend, Attending, Fill, Join, Move, Order, Roll, RuleError, Start
from station.games.setup import Setup, check_players
from station.games.trail import Trail

Phase = Literal["roll-off", "play", "tie-break", "match-tie-break"]


@dataclass(frozen=True)
class Waiting:
    """The move that the match needs next."""

    game: int  # counted from 1, as `round` and `roll` are
    phase: Phase
    round: int  # in a roll-off or tie-break, which heat this is
    card: Card  # the card being played on; a tie-break has blank ones of its own

    @property
    def player(self) -> str:
        return self.card.name

    @property
    def roll(self) -> int:
        return len(self.card.rolls) + 1

    @property
    def dice(self) -> int:
        """How many dice are in play."""
        return self.card.dice_due

    @property
    def can_roll(self) -> bool:
        return self.card.can_roll

    @property
    def choices(self) -> dict[str, int]:
        """The choices that are open now, with what each would score."""
        return self.card.choices


@dataclass(frozen=True)
class Match:
    """Everything on the sheet. `after` returns the next state and leaves this one as it is.

    >>> from station.games.catalogue import DEFAULT_GAME
    >>> match = Match.start(Setup(DEFAULT_GAME, ("Denise", "Larry")))
    >>> match = match.after(Roll("Denise", (3,))).after(Roll("Larry", (5,)))
    >>> match.waiting.phase, match.waiting.player
    ('play', 'Larry')
    """

    setup: Setup
    seating: tuple[str, ...]
    games: tuple[Game, ...]  # the last is the current one; the next appears as soon as it finishes
    away: frozenset[str] = frozenset()
    withdrawn: frozenset[str] = frozenset()
    tie_break: Playoff = field(default_factory=Playoff)
    history: Sequence[tuple[Waiting, Move]] = field(default=(), compare=False, repr=False)

    @classmethod
    def start(cls, setup: Setup, moves: Iterable[Move] = ()) -> "Match":
        return reduce(cls.after, moves, cls(setup, setup.players, (Game.new(setup, setup.players),))._settle())

    @property
    def game(self) -> Game:
        return self.games[-1]

    @property
    def games_begun(self) -> tuple[Game, ...]:
        """The games that have a sheet: the first, and each later one from its first roll."""
        return self.games if self.game.begun or len(self.games) == 1 else self.games[:-1]

    @property
    def finished(self) -> bool:
        return self.tie_break.decided

    @property
    def winner(self) -> str | None:
        return self.tie_break.winner

    @property
    def players(self) -> list[str]:
        """Those who have not withdrawn, in seating order."""
        return [name for name in self.seating if name not in self.withdrawn]

    def status(self, player: str) -> Attending:
        if player in self.withdrawn:
            return "withdrawn"
        return "away" if player in self.away else "playing"

    @property
    def bonuses(self) -> dict[str, int]:
        return {name: sum(game.bonus(name) for game in self.games) for name in self.seating}

    @property
    def totals(self) -> dict[str, int]:
        """Each player's games and Bonus Boxes added up."""
        totals = self.bonuses
        for game in self.games:
            for card in game.cards:
                totals[card.name] += card.total
        return totals

    @cached_property
    def waiting(self) -> Waiting | None:
        """None once the match is finished. A player who is away is waited for only when nobody else has a turn left."""
        if self.finished:
            return None
        game, players = self.game, self.players
        playoffs: dict[Phase, Playoff] = {
            "roll-off": game.roll_off,
            "tie-break": game.tie_break,
            "match-tie-break": self.tie_break,
        }
        for phase, playoff in playoffs.items():
            if playoff.heats and not playoff.decided and (card := playoff.heats[-1].due(players, self.away)):
                return Waiting(len(self.games), phase, len(playoff.heats), card)
        card = game.play.due(players, self.away)
        assert card, "an unfinished match always waits for somebody"
        return Waiting(len(self.games), "play", card.turns_played + 1, card)

    def after(self, move: Move) -> "Match":
        """The state after a move, or RuleError saying why it is not allowed."""
        waiting = self.waiting
        if waiting is None:
            raise RuleError(f"the {'match' if self.setup.games > 1 else 'game'} is already over")
        match move:
            case Roll() | Fill():
                moved = self._played(waiting, move)
            case Order(players):
                moved = self._ordered(players)
            case Start(player):
                self._check_seated(player)
                moved = self._ordered(self.game.order[self.game.order.index(player) :])
            case Attend(player, status):
                self._check_seated(player)
                away, withdrawn = self.away - {player}, self.withdrawn - {player}
                moved = replace(
                    self,
                    away=away | {player} if status == "away" else away,
                    withdrawn=withdrawn | {player} if status == "withdrawn" else withdrawn,
                )
            case Join(player, replacing):
                if waiting.phase not in ("roll-off", "play"):
                    raise RuleError("nobody can join during a tie-break")
                moved = self._replaced(replacing, player) if replacing else self._joined(player)
        return replace(moved._settle(), history=Trail(self.history, (waiting, move)))

    def as_json(self) -> dict[str, Any]:
        """The result as `score --json` prints it."""
        games = self.games_begun
        standing = {"finished": self.finished, "winner": self.winner, "totals": self.totals}
        return {"games": [game.as_json() for game in games], "match": standing if len(games) > 1 else None}

    def _check_seated(self, player: str) -> None:
        if player not in self.seating:
            raise RuleError(f"{player!r} is not playing; the players are {', '.join(self.seating)}")

    def _with_game(self, game: Game) -> "Match":
        return replace(self, games=(*self.games[:-1], game))

    def _played(self, waiting: Waiting, move: Roll | Fill) -> "Match":
        self._check_seated(move.player)
        if move.player != waiting.player:
            raise RuleError(f"it is {waiting.player}'s turn, not {move.player}'s")
        card = waiting.card.after(move)
        game = self.game
        match waiting.phase:
            case "roll-off":
                return self._with_game(replace(game, roll_off=game.roll_off.with_card(card), begun=True))
            case "play":
                return self._with_game(replace(game, play=game.play.with_card(card), begun=True))
            case "tie-break":
                return self._with_game(replace(game, tie_break=game.tie_break.with_card(card)))
            case "match-tie-break":
                return replace(self, tie_break=self.tie_break.with_card(card))

    def _ordered(self, players: tuple[str, ...]) -> "Match":
        for player in players:
            self._check_seated(player)
        if self.game.play.last is not None:
            raise RuleError("the playing order cannot change once the game is under way")
        return self._with_game(replace(self.game.in_order(players), begun=True))

    def _joined(self, player: str) -> "Match":
        check_players(seating := (*self.seating, player))
        game = self.game.with_cards((*self.game.cards, self.game.blank(player)))
        return replace(self._with_game(game), seating=seating)

    def _replaced(self, absent: str, player: str) -> "Match":
        self._check_seated(absent)
        cards = [card for game in self.games for card in game.cards if card.name == absent]
        if absent not in self.withdrawn or any(card.rolls or card.turns_played for card in cards):
            raise RuleError(f"{absent}'s seat is not free: only a player who withdrew without playing is replaced")
        check_players(seating := tuple(player if name == absent else name for name in self.seating))
        earlier = (game.with_cards(card for card in game.cards if card.name != absent) for game in self.games[:-1])
        game = self.game.with_cards(self.game.blank(player) if c.name == absent else c for c in self.game.cards)
        return replace(self, seating=seating, games=(*earlier, game), withdrawn=self.withdrawn - {absent})

    def _settle(self) -> "Match":
        players = self.players
        present = [name for name in players if name not in self.away] or players
        settled = self._with_game(self.game.settle(players, present))
        game = settled.game
        if not game.finished:
            return settled
        if players and len(self.games) < self.setup.games:
            return replace(settled, games=(*settled.games, Game.new(self.setup, self.seating)))._settle()
        totals = settled.totals
        level = leaders({name: totals[name] for name in game.order if name in players})
        if self.setup.games == 1:
            level = [game.winner] if game.winner else []
        return replace(settled, tie_break=self.tie_break.settle(level, players, game.tie_breaker))
