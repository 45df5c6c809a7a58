"""Keeps a station's journal and the desk's copy in step.

Play never waits for it. The journal is the queue: whatever lies beyond the desk's copy is still to be sent.
`sync` talks to the desk, on a thread of its own. Only `apply` writes to the journal, on the thread that plays.
"""

import logging
import shutil
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import NamedTuple

from station.errors import explain
from station.journal import Closed, Journal, Link, Noted, Sheet
from station.journal.anonymous import is_former
from station.link.client import Client, Declined, Forgotten, Unreachable
from station.link.membership import Membership
from station.tournament import dice, disputes, orders
from station.tournament.acts import RefereeOrder
from station.tournament.archive import pictures_of
from station.tournament.messages import MOST_LINKS, Assignment, ChainHead, Checkup

REPORT_S, EAGER_S = 2.0, 0.5  # between reports: as a rule, and while the table waits for the referee
OUT_OF_REACH = "The desk is out of reach. Play on: it will catch up."
UNKNOWN = "The desk no longer knows this station. Join it again."
RESTORED = "The backup held no key to the desk. Choose Join again, and enter its code."
REFUSED = "The desk refused some of this station's entries"
log = logging.getLogger(__name__)


class DeskCopy(NamedTuple):
    """The desk's copy of a journal, to be taken in place of ours as long as that still ends in `over`."""

    links: list[Link]
    over: str | None
    refused: bool


class Uplink:
    def __init__(self, journal: Journal, membership: Membership, checkup: Callable[[], dict[str, str]] = dict) -> None:
        self.journal, self.membership, self.checkup = journal, membership, checkup
        self.trouble = ""
        self.assignment: Assignment | None = None
        self.seat = membership.table  # the table to play, once our copy of it is known to be good
        self._client, self._version = Client(membership.desk, membership.token), version("dice-station")
        self._heads: dict[str, ChainHead] = {}
        self._settled: dict[str, ChainHead] = {}  # tables that need nothing more while the desk's copy ends so
        self._offered: dict[str, str] = {}  # the end of our copy when it was last offered, for tables not ours
        self._arrivals: dict[str, DeskCopy] = {}
        self._pictures: deque[tuple[str, str]] = deque()
        self._surveyed: set[str] = set()  # tables whose missing pictures are all in `_pictures`
        self._released: set[str] = set()
        self._applied: object = None
        self._report_at = 0.0
        self._wake, self._stopping = threading.Event(), False
        self._thread = threading.Thread(target=self._run, name="uplink", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stopping = True
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(1)
        else:
            self._client.close()

    def nudge(self) -> None:
        """There is a new entry to send."""
        self._wake.set()

    def swap_die(self) -> None:
        self._remember(die=self.membership.die + 1)

    def apply(self) -> list[RefereeOrder]:
        """Writes what has come from the desk into the journal, and gives the orders that were carried out."""
        for table in list(self._arrivals):
            try:
                self._take(table, self._arrivals[table])
            finally:
                del self._arrivals[table]
            self.nudge()
        assignment, seat = self.assignment, self.seat
        if not assignment or self._applied == (now := (assignment, seat, self.membership.die)):
            return []
        self._applied = now
        self._let_go(assignment)
        self._remember(station=assignment.station, event=assignment.name, table=seat, label=assignment.label)
        if not seat or seat != assignment.table:
            return []
        sheet = self.journal.sheet(seat)
        due = orders.outstanding(sheet, assignment.orders)
        for order in due:
            sheet = self.journal.extend(seat, orders.carry_out(sheet, order))
        die = self.membership.die_name
        if not sheet.match.finished and die not in [name for _, name in dice.die_notes(sheet)[-1:]]:
            self.journal.append(seat, Noted(kind=dice.DIE, data={"name": die}))
        self.nudge()
        answers = orders.receipts(sheet)
        return [order for order in due if not answers[order.id]]

    def sync(self, *, report: bool = True) -> None:
        """One round with the desk. What goes wrong is left in `trouble`, and tried again in the next."""
        before = self.trouble
        try:
            if report := report or not self.assignment or bool(self.trouble):
                self._hear(self._client.report(self._report()))
            for table in sorted(self._heads, key=lambda table: table != self.seat):
                if table not in self._arrivals and self._settled.get(table) != self._heads[table]:
                    self._reconcile(table, just_reported=report)
            self._send_picture()
        except Forgotten:
            self.trouble = UNKNOWN if self.membership.token else RESTORED
        except Unreachable:
            self.trouble = OUT_OF_REACH if self.membership.token else RESTORED
        except Declined as refusal:
            self.trouble = f"The desk refuses this station: {refusal}. Play on, and tell the referee."
        except Exception as error:
            self.trouble = f"Nothing is reaching the desk: {explain(error)}. Play on, and tell the referee."
        else:
            self.trouble = ""
        if self.trouble not in ("", before):
            log.warning(self.trouble)

    @property
    def pictures_waiting(self) -> int:
        return len(self._pictures)

    def _run(self) -> None:
        while not self._stopping:
            self._wake.clear()
            sheet = self._sheet(self.seat)
            gap = EAGER_S if sheet and (sheet.dispute or sheet.match.finished) else REPORT_S
            if due := time.monotonic() >= self._report_at + gap:
                self._report_at = time.monotonic()
            self.sync(report=due)
            if self.trouble or not self._pictures:
                self._wake.wait(self._report_at + gap - time.monotonic())
        self._client.close()

    def _sheet(self, table: str | None) -> Sheet | None:
        with suppress(OSError, ValueError):
            return self.journal.sheet(table) if table else None
        return None

    def _report(self) -> Checkup:
        sheet = self._sheet(self.seat)
        return Checkup(
            version=self._version,
            die=self.membership.die_name,
            free_mb=shutil.disk_usage(self.journal.folder).free // 1_000_000,
            checks={
                check: fault[:200] for check, fault in (self.checkup() | {"storage": self.journal.warning}).items()
            },
            table=self.seat,
            length=sheet.seq if sheet else 0,
        )

    def _hear(self, assignment: Assignment) -> None:
        if assignment.table != self.seat:
            self.seat = None
            self._settled.pop(assignment.table or "", None)
        self.assignment, self._heads = assignment, dict(assignment.tips)

    def _reconcile(self, table: str, *, just_reported: bool) -> None:
        assert self.assignment
        head, sheet, ours = self._heads[table], self._sheet(table), table == self.assignment.table
        if not ours and self._erased(sheet):
            self._settled[table] = head
            return
        end = sheet.links[-1].hash if sheet else None
        agrees = sheet is not None and sheet.seq >= head.length and sheet.links[head.length - 1].hash == head.hash
        refused = False
        if sheet and end and end != head.hash and (ours or self._offered.get(table) != end):
            refused = not self._deliver(sheet, after=head.length if agrees else 0)
            self._offered[table] = end
        if refused and not just_reported:  # the table may simply have been moved; the next report tells
            return
        if (ours and refused) or (not agrees and (ours or head.finished)):
            self._arrivals[table] = DeskCopy(self._client.journal(table), end, ours and refused)
            return
        if sheet and table not in self._surveyed:
            self._pictures.extend((table, name) for name in self._client.missing_pictures(table))
            self._surveyed.add(table)
        if ours:
            self.seat = table
        else:
            self._settled[table] = head

    def _erased(self, sheet: Sheet | None) -> bool:
        """Whether a player was deleted from it after the event. The desk's copy would bring the name back."""
        assert self.assignment
        changed = sheet is None or any(map(is_former, sheet.match.seating))
        return changed and self.assignment.event in self.journal.released_events()

    def _deliver(self, sheet: Sheet, after: int) -> bool:
        """False if the desk refuses."""
        surveyed = sheet.id in self._surveyed
        self._surveyed.discard(sheet.id)  # if this is cut short, the desk is asked which pictures it lacks
        accepted = True
        for start in range(after, sheet.seq, MOST_LINKS):
            try:
                self._heads[sheet.id] = self._client.deliver(sheet.id, sheet.links[start : start + MOST_LINKS])
            except Declined:
                accepted = False
        if surveyed and accepted:
            self._pictures.extend((sheet.id, name) for name in pictures_of(sheet, after))
            self._surveyed.add(sheet.id)
        return accepted

    def _send_picture(self) -> None:
        """The newest first, since that is the one that a referee may be waiting for."""
        if self._pictures:
            table, name = self._pictures[-1]
            if jpeg := self.journal.evidence.get(table, name):
                with suppress(Declined):
                    self._client.send_picture(table, name, jpeg)
            self._pictures.pop()

    def _take(self, table: str, arrival: DeskCopy) -> None:
        ours = self._sheet(table)
        if (ours and ours.links[-1].hash) != arrival.over:
            return
        theirs = Sheet.fold(arrival.links)
        if arrival.refused:  # stop, so that the referee can still count what was refused
            theirs = theirs.after(Noted(kind="refused"))
            theirs = theirs if theirs.dispute else theirs.after(disputes.call(theirs, REFUSED))
        self.journal.adopt(theirs.links, replace=True)

    def _let_go(self, assignment: Assignment) -> None:
        """Gives up a match that the desk has drawn anew, and the pictures of events that are over."""
        last = self._sheet(self.membership.table)
        if last and last.opened.event == assignment.event and last.id not in assignment.tips:
            self.journal.append(last.id, Closed(reason="The tables were drawn again"))
        with suppress(OSError):
            for event in set(assignment.closed) - self._released:
                self.journal.release_event(event)
                self._released.add(event)

    def _remember(self, **facts: object) -> None:
        if (changed := self.membership.model_copy(update=facts)) != self.membership:
            self.membership = changed
            with suppress(OSError):  # the journal's own warning tells of a full disk
                changed.save(self.journal.folder)
