"""The state of an event: who is in it, where they sit, and who holds each table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, reduce
from typing import TypeVar

from station.errors import StationError
from station.games import Setup
from station.tournament import acts
from station.tournament.acts import Act, Player, RefereeOrder, Table
from station.tournament.draw import lot
from station.tournament.plan import Plan

T = TypeVar("T")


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
    formerly: Mapping[str, tuple[Player, ...]] = field(default_factory=dict)  # each player before any correction
    reasons: Mapping[str, str] = field(default_factory=dict)  # for each player's status
    tables: Mapping[str, Table] = field(default_factory=dict)
    replaced: Mapping[str, Table] = field(default_factory=dict)  # by a new draw, or by being typed again
    forerunners: Mapping[str, str] = field(default_factory=dict)  # a table that was typed again -> its old id
    revised: frozenset[str] = frozenset()  # the tables that were typed again after being attested
    names: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # table -> player -> name in its journal
    setups: Mapping[str, Setup] = field(default_factory=dict)  # each table as it was drawn
    seeds: tuple[str, ...] = ()  # one for each stage drawn so far
    holders: Mapping[str, str] = field(default_factory=dict)  # table -> station
    writers: frozenset[tuple[str, str]] = frozenset()  # (table, station) for every holder there has been
    on_paper: frozenset[str] = frozenset()
    begun: frozenset[str] = frozenset()  # on paper, by the referee's word
    orders: Mapping[str, tuple[RefereeOrder, ...]] = field(default_factory=dict)  # by table
    closed: bool = False
    amendments: tuple[acts.Amended, ...] = ()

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
        if table_id in self.replaced:
            raise Unknown("that table has since been drawn or typed again")
        if table_id not in self.tables:
            raise Unknown("there is no such table")
        return self.tables[table_id]

    def any_table(self, table_id: str) -> Table:
        """One that counts, or one that has been replaced."""
        return self.replaced.get(table_id) or self.table(table_id)

    def versions(self, table_id: str) -> list[str]:
        """The table's id, and the ids that it had before each time it was typed again."""
        found = [table_id]
        while earlier := self.forerunners.get(found[-1]):
            found.append(earlier)
        return found

    def name_at(self, table_id: str, player: Player) -> str:
        """The name that the table's journal knows the player by."""
        return self.names[table_id].get(player.id, player.name)

    def corrections(self, table_id: str) -> dict[str, str]:
        """Each name in the table's journal that has since been corrected, with what it is now."""
        names = ((written, self.players[key].name) for key, written in self.names[table_id].items())
        return {written: name for written, name in names if written != name}

    def player(self, player_id: str) -> Player:
        if player_id not in self.players:
            raise Unknown(f"there is no player with the ID {player_id!r}")
        return self.players[player_id]

    def seat_of(self, player_id: str, stage: int) -> Table | None:
        return next((table for table in self.tables_of(stage) if player_id in table.seats), None)

    def is_drawn(self, player_id: str) -> bool:
        """Whether the player has a seat in any stage."""
        return player_id in self._drawn

    def is_on_a_sheet(self, player_id: str) -> bool:
        """Whether any table has had the player, even one that has since been drawn again."""
        return any(player_id in names for names in self.names.values())

    @cached_property
    def _drawn(self) -> set[str]:
        return {seat for table in self.tables.values() for seat in table.seats}

    def label(self, table: Table) -> str:
        stage = self.plan.stages[table.stage].name
        return stage if len(self.tables_of(table.stage)) == 1 else f"{stage}, table {table.number}"

    def lot(self, stage: int, player_id: str) -> int:
        """The last word on a tie. Lower is better."""
        seed = self.seeds[stage]
        return self._fixed_lots.get(seed, {}).get(player_id) or _tie_lot(seed, player_id)

    @cached_property
    def _fixed_lots(self) -> dict[str, dict[str, int]]:
        orders = (each for amendment in self.amendments for each in amendment.lots.items())
        return {seed: {player: place for place, player in enumerate(order, 1)} for seed, order in orders}

    @property
    def amended(self) -> str:
        """In a sentence, or "" if it never was."""
        dates = ", ".join(dict.fromkeys(amendment.date for amendment in self.amendments))
        return f"This event was amended on {dates}, to take out a name or an ID. No result changed." if dates else ""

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
                return replace(
                    self,
                    players=_without(self.players, struck),
                    formerly=_without(self.formerly, struck),
                    reasons=_without(self.reasons, struck),
                    names={table: _without(names, struck) for table, names in self.names.items()},
                )
            case acts.Marked(player=key, status=status, reason=reason):
                marked = self.player(key).model_copy(update={"status": status})
                return replace(self, players={**self.players, key: marked}, reasons={**self.reasons, key: reason})
            case acts.Renamed(player=key, name=name, club=club):
                formerly = {**self.formerly, key: (*self.formerly.get(key, ()), self.player(key))}
                renamed = self.players[key].model_copy(update={"name": name, "club": club})
                return replace(self, players={**self.players, key: renamed}, formerly=formerly)
            case acts.Drawn(stage=stage, seed=seed, tables=tables):
                earlier = {key: table for key, table in self.tables.items() if table.stage < stage}
                replaced = {**self.replaced, **{key: old for key, old in self.tables.items() if key not in earlier}}
                seeds = (*self.seeds[:stage], seed)
                return replace(self, tables=earlier, replaced=replaced, seeds=seeds, holders={})._with(*tables)
            case acts.Added(table=table):
                return self._with(table)
            case acts.Seated(table=key, player=player, replacing=leaving):
                table = self.table(key)
                seats = [player if seat == leaving else seat for seat in table.seats] + ([] if leaving else [player])
                reseated = table.model_copy(update={"seats": tuple(filter(None, seats))})
                names = {**({player: self.player(player).name} if player else {}), **self.names[key]}
                return replace(self, tables={**self.tables, key: reseated}, names={**self.names, key: names})
            case acts.HandedOver(table=key, station=station, paper=paper):
                holders = {table: its for table, its in self.holders.items() if table != key and its != station}
                on_paper = self.on_paper | {key} if paper else self.on_paper - {key}
                held = {key: station} if station else {}
                writers, begun = self.writers | {*held.items()}, self.begun & on_paper
                return replace(self, holders=holders | held, writers=writers, on_paper=on_paper, begun=begun)
            case acts.Begun(table=key):
                return replace(self, begun=self.begun | {self.table(key).id})
            case acts.Retyped():
                return self._retyped(act)
            case acts.Ordered(order=order):
                return replace(self, orders={**self.orders, order.table: (*self.orders.get(order.table, ()), order)})
            case acts.EventClosed(closed=closed):
                return replace(self, closed=closed, holders={})
            case acts.Amended():
                return replace(self, amendments=(*self.amendments, act))

    def _with(self, *tables: Table) -> "Event":
        names = {table.id: {seat: self.player(seat).name for seat in table.seats} for table in tables}
        setups = {table.id: self.plan.setup(table.stage, tuple(names[table.id].values())) for table in tables}
        added = {table.id: table for table in tables}
        return replace(
            self, tables={**self.tables, **added}, setups={**self.setups, **setups}, names={**self.names, **names}
        )

    def _retyped(self, act: acts.Retyped) -> "Event":
        """The new journal opens as the old one did, but with the names as they are now."""
        old, key = self.table(act.table), act.successor
        new, setup, corrected = old.model_copy(update={"id": key}), self.setups[old.id], self.corrections(old.id)
        tables = (new if table is old else table for table in self.tables.values())
        return replace(
            self,
            tables={table.id: table for table in tables},
            replaced={**self.replaced, old.id: old},
            forerunners={**self.forerunners, key: old.id},
            revised=self.revised | {key} if act.revised else self.revised,
            setups={**self.setups, key: replace(setup, players=tuple(corrected.get(n, n) for n in setup.players))},
            names={**self.names, key: {player: self.players[player].name for player in self.names[old.id]}},
        )


@lru_cache(maxsize=8192)
def _tie_lot(seed: str, player: str) -> int:
    return lot(seed, "tie", player)


def _without(mapping: Mapping[str, T], key: str) -> dict[str, T]:
    return {other: value for other, value in mapping.items() if other != key}
