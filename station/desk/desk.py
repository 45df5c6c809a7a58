"""The one writer of an event. Whatever it accepts is on the disk before anyone is told."""

import hashlib
import logging
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from datetime import date
from functools import lru_cache, partial
from pathlib import Path

from station.desk import shelf
from station.desk.access import Access, Forbidden, JoinedStation
from station.desk.conflicts import Conflict, Conflicts
from station.desk.erasure import Erasure
from station.desk.store import Store
from station.journal import ChainError, Journal, Link, Outcome, Sheet, lock
from station.tournament import acts, amendment, archive, orders, registration, rulings, seating
from station.tournament.acts import Act
from station.tournament.club import entering
from station.tournament.club.club import Club
from station.tournament.club.members import Members
from station.tournament.event import Refused, Unknown
from station.tournament.messages import Assignment, ChainHead, Checkup
from station.tournament.plan import Plan
from station.tournament.roster import Entrant
from station.tournament.state import Tournament

News = Sequence[tuple[int, Link]]
EARLIER_KEPT = 4  # events held in memory for those who look back
log = logging.getLogger(__name__)


class Desk:
    """`state` and `club` are replaced and never changed, so they can be read from any thread without a lock."""

    def __init__(self, folder: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._guard = threading.RLock()
        self.state: Tournament | None = None
        self.journal: Journal | None = None  # of the station that this desk runs inside, if it does
        self.odds = False  # whether that station shows the chances of its own game
        self.local: Sheet | None = None  # the match on that station's table
        self.watchers: list[Callable[[News], None]] = []
        with ExitStack() as parts:
            parts.callback(lock(folder).release)
            self.store = parts.enter_context(closing(Store(folder)))
            self._finish_erasing()
            self.access = Access(self.store, clock)
            event = self.store.fact("present") or ""
            self.state = shelf.load_event(self.store, event) if event else None
            self.club = shelf.load_club(self.store)  # its summary of the present event is not kept up to date
            self._conflicts = Conflicts(self.store, event)
            self._parts = parts.pop_all()
        self._earlier = lru_cache(EARLIER_KEPT)(partial(shelf.load_event, self.store))
        self._up_to_date = lru_cache(1)(Club.with_event)

    def close(self) -> None:
        with self._guard:
            self._parts.close()

    @property
    def present(self) -> Tournament:
        if not self.state:
            raise Unknown("there is no event yet")
        return self.state

    @property
    def conflicts(self) -> dict[str, Conflict]:
        return self._conflicts.open

    def show(self, sheet: Sheet | None) -> None:
        self.local = sheet
        self._tell(())

    def event(self, event_id: str) -> Tournament:
        """The present event or an earlier one."""
        if (state := self.state) and state.event.id == event_id:
            return state
        return self._earlier(self.club.event(event_id).id)

    def history(self) -> Club:
        """The club, with the present event as it stands."""
        with self._guard:
            state, club = self.state, self.club
        return self._up_to_date(club, state) if state else club

    def open(self, plan: Plan, members: Sequence[str] = (), seasons: Sequence[str] = ()) -> None:
        """Opens an event, with these players entered and as part of these seasons."""
        with self._guard:
            club = self._shelved()
            state = Tournament.open(acts.EventOpened(id=acts.new_id(), date=date.today().isoformat(), plan=plan))
            state, records = entering.enter_known(state, club.members, members)
            self._switch(state, club.with_event(state).with_members(records).in_seasons(state.event.id, seasons))

    def recall(self, event: str, check: Callable[[Tournament], None] = lambda _: None) -> None:
        """Makes an earlier event the present one. `check` is given the one that makes way, and may still refuse."""
        with self._guard:
            state, club = self.event(event), self._shelved()
            check(self.present)
            self._switch(state, club)

    def enter(self, members: Sequence[str]) -> None:
        """Enters players who have been in an earlier event."""
        with self._guard:
            self._check_open()
            state, records = entering.enter_known(self.present, self.club.members, members)
            self._commit(state, self.club.with_members(records))

    def register(self, entrants: Sequence[Entrant], same: bool = False) -> None:
        """Enters players by name. `same` says that those who look like known players are those players."""
        with self._guard:
            self._check_open()
            state, records = entering.enter_roster(self.present, self.club.members, entrants, same)
            self._commit(state, self.club.with_members(records))

    def erase(self, plan: Callable[[Erasure], None], in_open_events: bool = False) -> None:
        """Carries out an erasure whole or not at all. `plan` works it out, and may still refuse."""
        with self._guard:
            self.store.finish_erasing()
            plan(erasure := Erasure(self.store, self.club, in_open_events=in_open_events))
            if erasure.events:
                self._rewrite(erasure)

    def forget_name(self, name: str, in_open_events: bool = False) -> None:
        """Forgets whoever has played here under this name, if anybody has. An open event of theirs refuses that."""
        self.erase(lambda erasure: erasure.forget_name(name), in_open_events)

    def arrange(self, change: Callable[[Club], Club]) -> None:
        """Records a change to the seasons."""
        with self._guard:
            self._commit(self.state, change(self.club))

    def correct(self, change: Callable[[Members], Members], by: str) -> None:
        """Records a change to players' records. An open event follows it; a closed one stays as it was published."""
        with self._guard:
            state, old = self.state, self.club.members
            new = change(old)
            if state and not state.event.closed:
                for player, key in new.of_event(state.event.id).items():
                    if (now := new[key]) is not old.records.get(key):
                        state = state.after(*registration.rename(state, player, now.name, now.club, by))
            self._commit(state, self.club.with_members(new))

    def decide(self, decision: Callable[[Tournament], Iterable[Act] | acts.Ordered]) -> None:
        """Records the acts that a decision gives for the event as it now stands."""
        with self._guard:
            self._check_open()
            made = decision(self.present)
            state = self.present.after(*([made] if isinstance(made, acts.Ordered) else made))
            if self.present.event.players.keys() - state.event.players.keys():
                self._strike(amendment.without_struck(state, len(self.present.log)))
                return
            same_players = state.event.players is self.present.event.players
            self._commit(state, self.club if same_players else self.club.enrolled(state))

    def set_closed(self, closed: bool, check: Callable[[Tournament], None] = lambda _: None) -> None:
        """`check` may still refuse. Closing twice changes nothing, and so leaves the fingerprint alone."""
        with self._guard:
            if (state := self.present).event.closed == closed:
                return
            for table in state.event.holders if closed else ():
                if not state.done(table):
                    raise Refused(
                        f"{state.event.label(state.event.tables[table])} is in play; take it off its station first"
                    )
            check(state)
            self._commit(state.after(acts.EventClosed(closed=closed)))

    def remove_station(self, station_id: str) -> None:
        with self._guard:
            if self.state and (table := self.state.event.held_by(station_id)):
                self._commit(self.state.after(acts.HandedOver(table=table, station=None)))
            self.access.remove(station_id)

    def assignment(self, station: JoinedStation, report: Checkup) -> Assignment:
        """Hears a station's report, frees it if its table is done, and finds it another."""
        station.report, station.heard = report, self.access.clock()
        with self._guard:
            if not (state := self.state):
                return Assignment(station=station.name)
            held = state.event.held_by(station.id)
            if held and held == report.table and state.done(held) and report.length == state.sheets[held].seq:
                self._commit(state := state.after(acts.HandedOver(table=held, station=None)))
                held = None
            if not held and (held := self._table_for(station)):
                self._commit(state := state.after(acts.HandedOver(table=held, station=station.id)))
        event = state.event
        written = (state.sheets[table] for table, its in event.writers if its == station.id and table in event.tables)
        return Assignment(
            station=station.name,
            event=event.id,
            name=event.plan.name,
            table=held,
            label=event.label(event.tables[held]) if held else "",
            orders=tuple(state.outstanding(held)) if held else (),
            tips={sheet.id: ChainHead.of(sheet) for sheet in written},
            closed=tuple(key for key in self.club.events if key != event.id or event.closed),
        )

    def check_writer(self, station: JoinedStation, table: str) -> Sheet:
        """The sheet of a table that this station holds or once held."""
        if not self.state or (table, station.id) not in self.state.event.writers:
            raise Forbidden("that is not this station's table")
        return self.state.sheets[table]

    def receive(self, station: JoinedStation, table: str, links: Sequence[Link]) -> ChainHead:
        """Takes entries from a station. Those that the desk has already are passed over."""
        with self._guard:
            self.check_writer(station, table)
            if self.present.event.holders.get(table) != station.id:
                cause = "the table had been taken off that station"
                self._set_aside(table, station.name, cause, self._unknown(table, links))
                raise Forbidden("that is no longer this station's table")
            self._merge(table, links, station.name)
            return ChainHead.of(self.present.sheets[table])

    def carry_in(self, journals: dict[str, list[Link]], source: str) -> None:
        """Takes journals that the referee brings on a USB stick. Any that does not fit becomes a conflict."""
        with self._guard:
            if not (ours := journals.keys() & self.present.event.tables.keys()):
                raise Refused(f"{source} holds no table of this event")
            self._check_open()
            for table in ours:
                with suppress(ChainError):
                    self._merge(table, journals[table], source)

    def settle(self, conflict_id: str, admit_by: str | None) -> None:
        """Counts a conflict's rolls in the name of this referee or, with none, sets them aside."""
        with self._guard:
            if not (conflict := self.conflicts.get(conflict_id)):
                raise Unknown("that has been dealt with already")
            if admit_by:
                self.decide(lambda state: rulings.admit(state, conflict.table, conflict.links, admit_by))
            self._conflicts.settle(conflict)

    def receive_picture(self, station: JoinedStation, table: str, name: str, jpeg: bytes) -> None:
        if name not in archive.pictures_of(self.check_writer(station, table)):
            raise Refused("no entry of that table names this picture")
        if hashlib.sha256(jpeg).hexdigest() != name:
            raise Refused("that is not the picture that the journal sealed")
        self.store.keep_picture(table, name, jpeg)

    def picture(self, table: str, name: str) -> bytes | None:
        """Of a table of the present event, whichever version of its sheet it came with."""
        event = self.present.event
        found = (self.store.picture(version, name) for version in event.versions(event.any_table(table).id))
        return next(filter(None, found), None)

    def is_quiet(self, state: Tournament, table: str) -> bool:
        """Whether the table's station has not been heard from, so that its scores here may be old."""
        holder = self.access.stations.get(state.event.holders.get(table, ""))
        return holder is not None and not self.access.online(holder)

    def since(self, cursor: int, most: int) -> tuple[Tournament | None, News]:
        """What has been stored after a cursor, and the state that it is part of."""
        with self._guard:
            return self.state, self.store.since(self.state.event.id, cursor, most) if self.state else ()

    def outcomes(self) -> list[Outcome]:
        """Every finished game that the desk knows of, for the players' history."""
        club = self.history()
        known = {table for event in club.events.values() for table in event.tables}
        at_home = self.journal.outcomes() if self.journal is not None else []
        return [outcome for outcome in at_home if outcome.match not in known] + list(club.outcomes())

    def _check_open(self) -> None:
        if self.present.event.closed:
            raise Refused("the event is closed; open it again first")

    def _table_for(self, station: JoinedStation) -> str | None:
        """Waiting tables go to free stations in the order in which those joined."""
        busy = set(self.present.event.holders.values())
        free = (
            other.id for other in self.access.stations.values() if other.id not in busy and self.access.online(other)
        )
        return dict(zip(free, (table.id for table in seating.unplaced(self.present)), strict=False)).get(station.id)

    def _unknown(self, table: str, links: Sequence[Link]) -> list[Link]:
        ours = self.present.sheets[table].links
        return [link for link in links if not 1 <= link.seq <= len(ours) or ours[link.seq - 1].hash != link.hash]

    def _merge(self, table: str, links: Sequence[Link], source: str) -> None:
        state, fresh = self.present, self._unknown(table, links)
        sheet = state.sheets[table]
        if fresh and fresh[0].seq > sheet.seq + 1:
            raise Refused(f"entry {sheet.seq + 1} must come first")
        try:
            if fresh and fresh[0].seq <= sheet.seq:
                raise ChainError(fresh[0].seq, "differs from the desk's copy")
            sheet = orders.audited(sheet, fresh, state.event.orders.get(table, ()))
        except ChainError as error:
            self._set_aside(table, source, str(error), fresh)
            raise
        self._commit(state.with_sheet(sheet))

    def _set_aside(self, table: str, source: str, cause: str, links: Sequence[Link]) -> None:
        """A station's old copy of an amended journal would bring back what was taken out of it."""
        if not any(table in each.tables for each in self.present.event.amendments):
            self._conflicts.add(table, source, cause, links)

    def _strike(self, state: Tournament) -> None:
        event = state.event.id
        copies = [path for path in self.store.copies() if event.encode() in path.read_bytes()]
        self._rewrite(Erasure(self.store, self.club.enrolled(state).with_event(state), {event: state}, files=copies))

    def _rewrite(self, erasure: Erasure) -> None:
        links = {
            event: [*state.log, *(link for sheet in state.sheets.values() for link in sheet.links)]
            for event, state in erasure.events.items()
        }
        cursor, present = self.store.cursor(), self.present.event.id
        self.store.rewrite(links, [*shelf.changes(self.club, erasure.club), *erasure.facts], erasure.files)
        self.club, self.state = erasure.club, erasure.events.get(present, self.state)
        self._conflicts = Conflicts(self.store, present)
        self._earlier.cache_clear()
        self.access.reload_names()
        self._tell(self.store.since(present, cursor, -1))
        try:
            self.store.finish_erasing()
        except OSError as error:
            raise OSError(f"the change is made, but old bytes stay until the desk's next start: {error}") from error

    def _finish_erasing(self) -> None:
        try:
            self.store.finish_erasing()
        except OSError as error:  # which must not keep today's event from running
            log.warning("What was erased has not all left the disk yet: %s", error)

    def _commit(self, state: Tournament | None, club: Club | None = None) -> None:
        old, fresh, club = self.state, [], club or self.club
        if state and old:
            fresh = list(state.log[len(old.log) :])
            for table, sheet in state.sheets.items():
                fresh += sheet.links[old.sheets[table].seq if table in old.sheets else 0 :]
        if fresh or club is not self.club:
            news = self.store.append(state.event.id if state else "", fresh, shelf.changes(self.club, club))
            self.club, self.state = club, state
            self._tell(news)

    def _switch(self, state: Tournament, club: Club) -> None:
        event = state.event.id
        facts = [*shelf.changes(self.club, club), ("present", "", event)]
        conflicts = Conflicts(self.store, event)
        news = self.store.append(event, () if event in self.club.events else state.log, facts)
        self.club, self.state, self._conflicts = club, state, conflicts
        self._earlier.cache_clear()
        self._tell(news)

    def _tell(self, news: News) -> None:
        for watcher in self.watchers:
            watcher(news)

    def _shelved(self) -> Club:
        """The club as it is to be stored once the present event makes way."""
        if (state := self.state) and state.event.seeds and not state.event.closed:
            raise Refused(f"close {state.event.plan.name} first")
        return self.history()
