"""The state of an event: who is in it, where they sit, and who holds each table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

from station.errors import StationError
from station.games import Setup
from station.tournament import acts
from station.tournament.acts import Act, Player, RefereeOrder, Table
from station.tournament.plan import Plan


class Refused(StationError):
    """Something that the event, as it stands, does not allow."""


class Unknown(Refused):
    """No such event, table, player or station."""


@dataclass(frozen=True)
class Event:
    id: str
    date: str
    plan: Plan
    players: Mapping[str, Player] = field(default_factory=dict)
    tables: Mapping[str, Table] = field(default_factory=dict)
    setups: Mapping[str, Setup] = field(default_factory=dict)  # each table as it was drawn
    seeds: tuple[str, ...] = ()  # one for each stage drawn so far
    holders: Mapping[str, str] = field(default_factory=dict)  # table -> station
    writers: frozenset[tuple[str, str]] = frozenset()  # (table, station) for every holder there has been
    on_paper: frozenset[str] = frozenset()
    orders: Mapping[str, tuple[RefereeOrder, ...]] = field(default_factory=dict)  # by table
    closed: bool = False

    @classmethod
    def fold(cls, log: Iterable[Act]) -> "Event":
        first, *rest = log
        if not isinstance(first, acts.EventOpened):
            raise Refused("an event's log must begin with its opening")
        return reduce(cls.after, rest, cls(first.id, first.date, first.plan))

    @property
    def stage(self) -> int:
        """The latest stage drawn, counted from 0; -1 before the first draw."""
        return len(self.seeds) - 1

    @cached_property
    def _by_stage(self) -> dict[int, list[Table]]:
        return {stage: [t for t in self.tables.values() if t.stage == stage] for stage in range(self.stage + 1)}

    def tables_of(self, stage: int) -> list[Table]:
        return self._by_stage.get(stage, [])

    def held_by(self, station: str) -> str | None:
        return next((table for table, holder in self.holders.items() if holder == station), None)

    def table(self, table_id: str) -> Table:
        if table_id not in self.tables:
            raise Unknown("there is no such table")
        return self.tables[table_id]

    def player(self, player_id: str) -> Player:
        if player_id not in self.players:
            raise Unknown(f"there is no player with the ID {player_id!r}")
        return self.players[player_id]

    def seat_of(self, player_id: str, stage: int) -> Table | None:
        return next((table for table in self.tables_of(stage) if player_id in table.seats), None)

    def label(self, table: Table) -> str:
        stage = self.plan.stages[table.stage].name
        return stage if len(self.tables_of(table.stage)) == 1 else f"{stage}, table {table.number}"

    def after(self, act: Act) -> "Event":
        match act:
            case acts.EventOpened():
                raise Refused("an event opens only once")
            case acts.Replanned(plan=plan):
                if self.seeds:
                    raise Refused("the format is fixed once the first stage has been drawn")
                return replace(self, plan=plan)
            case acts.Entered(players=players):
                return replace(self, players={**self.players, **{player.id: player for player in players}})
            case acts.Struck(player=struck):
                return replace(self, players={key: player for key, player in self.players.items() if key != struck})
            case acts.Marked(player=key, status=status):
                marked = self.player(key).model_copy(update={"status": status})
                return replace(self, players={**self.players, key: marked})
            case acts.Drawn(stage=stage, seed=seed, tables=tables):
                earlier = {key: table for key, table in self.tables.items() if table.stage < stage}
                return replace(self, tables=earlier, seeds=(*self.seeds[:stage], seed), holders={})._with(*tables)
            case acts.Added(table=table):
                return self._with(table)
            case acts.Seated(table=key, player=player, replacing=leaving):
                table = self.table(key)
                seats = [player if seat == leaving else seat for seat in table.seats] + ([] if leaving else [player])
                reseated = table.model_copy(update={"seats": tuple(filter(None, seats))})
                return replace(self, tables={**self.tables, key: reseated})
            case acts.HandedOver(table=key, station=station, paper=paper):
                holders = {table: its for table, its in self.holders.items() if table != key and its != station}
                on_paper = self.on_paper | {key} if paper else self.on_paper - {key}
                held = {key: station} if station else {}
                return replace(self, holders=holders | held, writers=self.writers | {*held.items()}, on_paper=on_paper)
            case acts.Ordered(order=order):
                return replace(self, orders={**self.orders, order.table: (*self.orders.get(order.table, ()), order)})
            case acts.EventClosed(closed=closed):
                return replace(self, closed=closed, holders={})

    def _with(self, *tables: Table) -> "Event":
        setups = {
            table.id: self.plan.setup(table.stage, tuple(self.player(seat).name for seat in table.seats))
            for table in tables
        }
        added = {table.id: table for table in tables}
        return replace(self, tables={**self.tables, **added}, setups={**self.setups, **setups})
