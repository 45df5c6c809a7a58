"""An event together with its tables' sheets: everything that its logs say, as one immutable value."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import ValidationError

from station.errors import refuse_newer
from station.journal import entries
from station.journal.chain import ChainError, Link, breaks, first_fault, sealed_link
from station.journal.sheet import Sheet
from station.tournament import orders
from station.tournament.acts import ACTS, Act, RefereeOrder, Table
from station.tournament.event import Event
from station.tournament.standings import Standings

LOG_VERSION = 1


@dataclass(frozen=True, eq=False)
class Tournament:
    event: Event
    log: tuple[Link, ...]  # the event's acts, chained as a journal's entries are
    sheets: Mapping[str, Sheet]  # by table, including any that has been replaced
    copy_of: str = ""  # in a copy for showing, the fingerprint of the event itself

    @classmethod
    def open(cls, opened: Act) -> "Tournament":
        event = Event.fold([opened])
        return cls(event, (_sealed(event.id, None, opened),), {})

    @classmethod
    def fold(cls, log: Sequence[Link], journals: Mapping[str, Sequence[Link]]) -> "Tournament":
        event = Event.fold(read_acts(log))
        sheets = {table: read_journal(event, table, journals.get(table, ())) for table in event.setups}
        return cls(event, tuple(log), sheets)

    @cached_property
    def standings(self) -> Standings:
        return Standings(self.event, {table: sheet.match for table, sheet in self.sheets.items()})

    @property
    def tables(self) -> list[Table]:
        """Those of the stage being played."""
        return self.event.tables_of(self.event.stage)

    def sheet(self, table_id: str) -> Sheet:
        return self.sheets[self.event.table(table_id).id]

    def started(self, table: Table) -> bool:
        thrown = (isinstance(link.entry, entries.ThrowEntry) for link in self.sheets[table.id].links)
        return table.id in self.event.on_paper or any(thrown)

    def revised(self, table_id: str) -> bool:
        """Whether the table's result was changed after it had been attested."""
        return self.sheets[table_id].revised or table_id in self.event.revised

    def outstanding(self, table_id: str) -> list[RefereeOrder]:
        """The referee's orders that have yet to reach the table's journal."""
        return orders.outstanding(self.sheets[table_id], self.event.orders.get(table_id, ()))

    def expected(self, table_id: str) -> Sheet:
        """The table's sheet as it will be once the outstanding orders have reached it."""
        sheet = self.sheet(table_id)
        for order in self.outstanding(table_id):
            sheet = orders.with_entries(sheet, orders.carry_out(sheet, order))
        return sheet

    def done(self, table_id: str) -> bool:
        """Whether the table has no further need of a station."""
        sheet = self.sheets[table_id]
        signed = sheet.attested_by or not sheet.match.players
        return bool(sheet.match.finished and signed and not sheet.dispute and not self.outstanding(table_id))

    @property
    def all_done(self) -> bool:
        return all(map(self.done, self.event.tables))

    @property
    def fingerprint(self) -> str:
        """Covers every entry of every log, so a copy with the same fingerprint is the same event."""
        tips = [self.log[-1].hash, *(self.sheets[table].links[-1].hash for table in sorted(self.sheets))]
        return self.copy_of or hashlib.sha256("".join(tips).encode()).hexdigest()[:20]

    def after(self, *acts: Act) -> "Tournament":
        """With further acts. New tables get their journals, and the desk carries out orders at tables it holds."""
        event, log = self.event, list(self.log)
        for act in acts:
            event = event.after(act)
            log.append(_sealed(event.id, log[-1], act))
        new = {key: Sheet.open(opening(event, key), key) for key in event.setups if key not in self.sheets}
        state = Tournament(event, tuple(log), {**self.sheets, **new})
        unheld = [key for key in event.orders if key in event.tables and key not in event.holders]
        return replace(state, sheets={**state.sheets, **{key: state.expected(key) for key in unheld}})

    def ahead(self) -> "Tournament":
        """As it will be once every outstanding order has reached its table."""
        return replace(self, sheets={**self.sheets, **{key: self.expected(key) for key in self.event.tables}})

    def with_sheet(self, sheet: Sheet) -> "Tournament":
        return replace(self, sheets={**self.sheets, sheet.id: sheet})


def opening(event: Event, table_id: str) -> entries.Opened:
    setup = event.setups[table_id]
    rules = tuple(sorted(setup.rules))
    return entries.Opened(game=setup.game, players=setup.players, rules=rules, games=setup.games, event=event.id)


def read_journal(event: Event, table_id: str, links: Sequence[Link]) -> Sheet:
    sheet = Sheet.fold(links[:1])
    if sheet.id != table_id or table_id not in event.setups or sheet.opened != opening(event, table_id):
        raise ChainError(1, "does not open the table as it was drawn")
    return orders.audited(sheet, links[1:], event.orders.get(table_id, ()))


def read_acts(log: Sequence[Link]) -> Iterable[Act]:
    """The acts of an event's log, or ChainError naming the first that is altered."""
    if not log:
        raise ChainError(1, "is missing")
    for link in log:
        refuse_newer(f"entry {link.seq} of the event's log", link.version, LOG_VERSION)
    for fault in breaks(log):
        raise fault
    for link in log:
        try:
            yield ACTS.validate_python(link.data)
        except ValidationError as error:
            raise ChainError(link.seq, f"cannot be read ({first_fault(error)})") from None


def _sealed(event_id: str, previous: Link | None, act: Act) -> Link:
    return sealed_link(event_id, LOG_VERSION, previous, act.model_dump(mode="json"))
