"""Looks after the table for an event and for phones. The play loop calls `tick`; all else happens by itself."""

import logging
import socket
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from station.errors import explain
from station.journal import Entry, Journal, Sheet
from station.link import MEMBERSHIP_FILE
from station.play.commands import Command
from station.storage.settings import Settings
from station.ui.toolkit.menu import Dialog
from station.ui.toolkit.screen import Screen, Stack

if TYPE_CHECKING:
    from station.desk.host import Host
    from station.link.membership import Membership
    from station.link.uplink import Uplink
    from station.play.session import Table

TAKING_SEATS, MOVED = "The players are taking their seats", "This match is no longer played at this station"
T = TypeVar("T")
log = logging.getLogger(__name__)


class Steward:
    """Until the station joins a desk or shares its sheet, this loads nothing of the network's and starts no thread."""

    def __init__(
        self,
        journal: Journal,
        settings: Settings,
        stack: Stack,
        play: Callable[[Sheet], object],
        checkup: Callable[[], dict[str, str]],
        change_settings: Callable[[dict[str, Any]], object],
    ) -> None:
        self.journal, self.stack, self.play = journal, stack, play
        self.name, self.port = settings.desk.name or socket.gethostname(), settings.desk.port
        self.share, self.rules = settings.desk.share, frozenset(settings.play.house_rules)
        self.uplink: Uplink | None = None
        self.host: Host | None = None
        self.table: Table | None = None
        self._checkup, self._change_settings = checkup, change_settings
        self._results: deque[Callable[[], object]] = deque()
        self._working = threading.Lock()  # one errand at a time
        self._screens: dict[str, Screen] = {}
        self._sheet: Sheet | None = None
        self._seat: str | None = None
        self._frozen: tuple[Table | None, str] = None, ""
        self._shown: object = None
        self._closed = False
        if self.share or (journal.folder / MEMBERSHIP_FILE).exists():
            self.errand(self._resume)

    @property
    def banner(self) -> str:
        return self.uplink.trouble if self.uplink else "One moment…" if self._working.locked() else ""

    def menu(self) -> Screen:
        from station.ui.tournament.menus import event_menu

        return event_menu(self)

    def tick(self, table: "Table | None") -> bool:
        """True asks for a redraw."""
        self.table, changed = table, bool(self._results)
        try:
            while self._results:
                self._results.popleft()()
            if self.uplink:
                self._obey(self.uplink)
        except (OSError, ValueError) as error:
            self._complain(error)
        if table and table is self.table and table.sheet.opened.event:
            self._stop_or_go(table)
        if (sheet := table.sheet if table else None) is not self._sheet:
            self._sheet = sheet
            if self.uplink:
                self.uplink.nudge()
        if self.host and self.host.desk.local is not sheet:
            self.host.desk.show(sheet)
        shown, self._shown = self._shown, (self.stack.top, self.uplink and self.uplink.membership, self.host)
        return changed or shown != self._shown

    def call_referee(self, table: "Table") -> None:
        from station.tournament import disputes

        if table.sheet.match.finished and table.sheet.attested_by:
            self._tell("The sheet is attested", "Only the referee can open it again, from the desk.")
        elif not table.frozen:
            table.do(Command("write", entry=disputes.call(table.sheet)))
            if unsettled := disputes.throw_set_aside(table.sheet):
                table.do(Command("write", entry=disputes.mark(unsettled)))

    def write(self, entry: Entry) -> None:
        if self.table:
            self.table.do(Command("write", entry=entry))

    def close(self) -> None:
        with self._working:
            self._closed = True
            self._stop_uplink()
            self._stop_host()

    def errand(self, job: Callable[[], T], done: Callable[[T], object] = lambda _: None) -> None:
        """Does something slow on a thread, then `done` on the loop's. A failure is shown."""

        def work() -> None:
            with self._working:
                try:
                    if not self._closed:
                        self._results.append(partial(done, job()))
                except Exception as error:
                    self._results.append(partial(self._complain, error))

        threading.Thread(target=work, name="steward", daemon=True).start()

    def set_sharing(self, share: bool, done: Callable[[], object] = lambda: None) -> None:
        self._change_settings({"desk.share": share})
        self.share = share
        self.errand(self._resume, lambda _: done())

    # Errands.

    def join(self, code: str, desk: str = "") -> None:
        from station.link import client

        self._link(client.join(self.journal.folder, code, self.name, desk, self.port))

    def host_event(self) -> str:
        """Makes this station its own desk. Gives the referee's new password, or "" if an open event has one."""
        from station.link import client

        host = self._serve()
        password = "" if host.event_is_open else host.desk.access.set_password()
        self._link(client.join(self.journal.folder, host.desk.access.code, self.name, host.own_url, hosting=True))
        return password

    def leave(self) -> None:
        self._stop_uplink()
        (self.journal.folder / MEMBERSHIP_FILE).unlink(missing_ok=True)
        self._resume()

    def _resume(self) -> None:
        """Starts or stops the server and the link, as the settings and the stored membership have it."""
        from station.link.membership import Membership

        joined = Membership.load(self.journal.folder)
        hosting = bool(joined and joined.hosting)
        if joined and not hosting and not self.uplink:
            self._link(joined)
        if not (self.share or hosting):
            self._stop_host()
        elif (host := self._serve()) and joined and hosting:
            self._link(joined.model_copy(update={"desk": host.own_url}))

    def _serve(self) -> "Host":
        from station.desk.host import Host

        if not self.host or self.host.share != self.share:
            self._stop_host()
            self.host = Host(self.journal, self.port, share=self.share)
        return self.host

    def _link(self, membership: "Membership") -> None:
        from station.link.uplink import Uplink

        self._stop_uplink()
        self.uplink = Uplink(self.journal, membership, self._checkup)
        self.uplink.start()

    def _stop_uplink(self) -> None:
        uplink, self.uplink = self.uplink, None
        if uplink:
            uplink.close()

    def _stop_host(self) -> None:
        host, self.host = self.host, None
        if host:
            host.close()

    # On the loop's thread.

    def _obey(self, uplink: "Uplink") -> None:
        from station.ui.tournament.screens import Seats

        seat, table = uplink.seat, self.table
        done = uplink.apply()
        if table and table.sheet.opened.event and (stored := self.journal.sheet(table.sheet.id)) is not table.sheet:
            table.adopt(stored)
        if seat != self._seat and not any(screen.wants_frames for screen in self.stack.screens):
            self._seat = seat
            if seat and not (table and table.sheet.id == seat):
                self.play(sheet := self.journal.sheet(seat))
                self.table = None
                self._show("seats", Seats(sheet, uplink.membership.event, uplink.membership.label))
                return
        if done and self._open("seats") and table:
            self._show("seats", Seats(table.sheet, uplink.membership.event, uplink.membership.label))
        elif done:
            self._hide("frozen")
            said = (line for order in done for line in (order.summary, order.reason and f"Reason: {order.reason}"))
            self._tell("From the referee", "\n\n".join(filter(None, said)))

    def _stop_or_go(self, table: "Table") -> None:
        """A table plays only while it is this station's, its players are seated, and no dispute is open."""
        from station.ui.tournament.screens import Frozen

        ours = self._working.locked() or (self.uplink and self.uplink.seat == table.sheet.id)
        reason = "" if table.match.finished else MOVED if not ours else TAKING_SEATS if self._open("seats") else ""
        if self._frozen != (table, reason):
            if reason or self._frozen[0] is table:
                table.freeze(reason)
            self._frozen = table, reason
        if not (table.sheet.dispute and ours):
            self._hide("frozen")
        elif not self._open("frozen"):
            self._show("frozen", Frozen(self, table))

    def _open(self, name: str) -> bool:
        return self._screens.get(name) in self.stack.screens

    def _hide(self, name: str) -> None:
        if screen := self._screens.pop(name, None):
            self.stack.remove(screen)

    def _show(self, name: str, screen: Screen) -> None:
        self._hide(name)
        self._screens[name] = screen
        self.stack.push(screen)

    def _tell(self, headline: str, text: str) -> None:
        self._show("news", Dialog(headline, text, icon="confirm"))

    def _complain(self, error: Exception) -> None:
        log.warning(cause := explain(error))
        self._show("fault", Dialog("That did not work", f"{cause[:1].upper()}{cause[1:]}.", icon="warning"))
