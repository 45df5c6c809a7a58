"""A match's moves as corrected so far, and what they add up to.

Every roll stays with the player who threw it and the stage in which it was thrown. The match takes each player's moves
in order as it needs them. So a correction can leave a move *held*, until what comes before it has been played, or
*surplus*, because its stage ended without it; neither is thrown away.

Where the dice can end a turn, a move also stays with its turn. If a corrected roll ends that turn sooner, the rest of
it is surplus; if the turn no longer ends, the player's later turns are held until it has been played out.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from station.games import Attend, Fill, Join, Match, Order, Phase, Roll, RuleError, Setup, Start, Waiting
from station.journal.entries import Source

GamePhase = tuple[int, Phase]
PHASES: tuple[Phase, ...] = ("roll-off", "play", "tie-break", "match-tie-break")


@dataclass(frozen=True)
class Item:
    """A move as it now stands. One with no dice or no box is a gap, waiting to be played again."""

    seq: int  # the entry that first recorded it
    stage: GamePhase
    move: Roll | Fill | Attend | Join | Start
    source: Source = "hand"
    corrected: bool = False
    turn: int = 0  # for a move that stays with its turn, the entry that began that turn

    @property
    def player(self) -> str:
        return self.move.player

    @property
    def is_gap(self) -> bool:
        return self.move in (Roll(self.player, ()), Fill(self.player, ""))


@dataclass(frozen=True)
class Counted:
    """A move on the sheet, and the place where it stands."""

    item: Item
    place: Waiting


def stage_of(waiting: Waiting) -> GamePhase:
    return waiting.game, waiting.phase


def _rank(stage: GamePhase) -> tuple[int, int]:
    return stage[0], PHASES.index(stage[1])


@dataclass(frozen=True)
class Timeline:
    match: Match
    items: tuple[Item, ...] = ()
    counted: tuple[Counted, ...] = ()
    held: tuple[Item, ...] = ()
    surplus: tuple[Item, ...] = ()
    orders: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # how each game was in fact played
    corrections: tuple[tuple[int, str], ...] = ()  # each one's game, and what it did in words

    @classmethod
    def start(cls, setup: Setup) -> "Timeline":
        return cls(Match.start(setup))

    def with_items(self, items: Iterable[Item]) -> "Timeline":
        """The match played again from its start, with these moves."""
        items = tuple(items)
        played = {item.stage[0] for item in items if item.stage[1] == "play" and isinstance(item.move, Roll)}
        orders = {game: order for game, order in self.orders.items() if game in played}
        timeline = Timeline(Match.start(self.match.setup), orders=orders, corrections=self.corrections)
        for item in items:
            timeline = timeline.offer(item)
        return timeline

    def add(self, item: Item) -> "Timeline":
        """A move made now. It takes the place of a gap, or goes ahead of whatever was held up for want of it."""
        played = self.match.after(item.move)  # refuses an illegal move
        if isinstance(item.move, Join) and self.held:
            raise RuleError("nobody can join until the roll that a correction asks for has been played")
        if not isinstance(item.move, Roll | Fill):
            return self.offer(item)
        game, phase = item.stage
        timeline = self
        if phase == "play" and game not in self.orders:
            timeline = replace(self, orders={**self.orders, game: self.match.game.order})
        blocked = timeline._next_of(item.stage, item.player)
        if phase == "play" and self.match.setup.card.TURN_ENDS == "dice":
            item = replace(item, turn=self._open_turn(item.player) or (blocked.turn if blocked else item.seq))
        if blocked is None:
            return timeline.offer(item, None if self.held else played)
        at = self.items.index(blocked)
        replaced = type(blocked.move) is type(item.move) and blocked.turn == item.turn
        return timeline.with_items((*self.items[:at], item, *self.items[at + replaced :]))

    def _next_of(self, stage: GamePhase, player: str) -> Item | None:
        moves = (item for item in self.held if isinstance(item.move, Roll | Fill))
        return next((item for item in moves if item.stage == stage and item.player == player), None)

    def _last_turn(self, player: str) -> int:
        latest_first = (counted.item for counted in reversed(self.counted))
        return next((item.turn for item in latest_first if item.player == player and item.turn), 0)

    def _open_turn(self, player: str) -> int:
        """The `turn` that the player is in the middle of, or 0."""
        return self._last_turn(player) if self.match.game.card(player).rolls else 0

    def _too_late(self, item: Item) -> bool:
        """Whether the turn that a move stays with has ended without it."""
        return bool(item.turn) and item.turn == self._last_turn(item.player) and not self._open_turn(item.player)

    def offer(self, item: Item, played: Match | None = None) -> "Timeline":
        """`played` is the match after the move, if that is known and nothing else is held."""
        timeline = replace(self, items=(*self.items, item), held=(*self.held, item))
        while timeline.held and (moved := timeline._step(played)):
            timeline, played = moved, None
        return timeline

    def _step(self, played: Match | None) -> "Timeline | None":
        """Count one held move or set one aside; None if all that is held must go on waiting."""
        waiting = self.match.waiting
        if waiting is None:
            return replace(self, held=(), surplus=self.surplus + self.held)
        stage = stage_of(waiting)
        for item in self.held:
            if isinstance(item.move, Roll | Fill) and (_rank(item.stage) < _rank(stage) or self._too_late(item)):
                return self._set_aside(item)
        due = self._next_of(stage, waiting.player)
        if due and due.turn and self._open_turn(due.player) not in (0, due.turn):
            due = None  # it belongs to a later turn
        if due and isinstance(due.move, Roll) and not waiting.can_roll:
            return self._set_aside(due)
        return (
            self._reseat(waiting, stuck=self.match.away | self.match.withdrawn)
            or self._keep_order(waiting)
            or (due and self._count(due, waiting, played))
            or self._reseat(waiting, stuck={waiting.player})
        )

    def _reseat(self, waiting: Waiting, stuck: Collection[str]) -> "Timeline | None":
        """Count a coming or going whose stage has been reached. A player's earlier rolls go first, unless stuck."""
        behind: set[str] = set()
        for item in self.held:
            if not isinstance(item.move, Roll | Fill):
                if item.player not in behind and _rank(item.stage) <= _rank(stage_of(waiting)):
                    return self._count(item, waiting) or self._set_aside(item)
                behind.add(item.player)
            elif item.player not in stuck:
                behind.add(item.player)
        return None

    def _keep_order(self, waiting: Waiting) -> "Timeline | None":
        """Once a game is under way its order stands, whatever a corrected roll-off now says."""
        game = self.match.game
        under_way = any(item.stage == (waiting.game, "play") and isinstance(item.move, Roll) for item in self.held)
        if game.play.last is not None or not under_way:
            return None
        order = tuple(name for name in self.orders.get(waiting.game, ()) if name in game.order)
        if game.roll_off.decided and game.order[: len(order)] == order:
            return None
        return replace(self, match=self.match.after(Order(order)))

    def _count(self, item: Item, waiting: Waiting, played: Match | None = None) -> "Timeline | None":
        try:
            match = played or self.match.after(item.move)
        except RuleError:
            return None
        return replace(self, match=match, counted=(*self.counted, Counted(item, waiting)), held=self._without(item))

    def _set_aside(self, item: Item) -> "Timeline":
        return replace(self, surplus=(*self.surplus, item), held=self._without(item))

    def _without(self, item: Item) -> tuple[Item, ...]:
        return tuple(other for other in self.held if other is not item)
