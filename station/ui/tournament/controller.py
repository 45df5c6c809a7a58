"""Looks after the match for an event and for phones. The loop calls `tick`; all else happens by itself."""

import math
import socket
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from station.errors import StationError, explain
from station.journal import Journal, Sheet
from station.link import MEMBERSHIP_FILE
from station.play.commands import Command
from station.play.lineup import Lineup
from station.remote.remote import Remote
from station.storage.settings import Settings
from station.ui.jobs import Jobs
from station.ui.toolkit.menu import Dialog
from station.ui.toolkit.screen import Screen, Stack
from station.ui.toolkit.theme import Seat

if TYPE_CHECKING:
    from station.desk.host import HostedDesk
    from station.link.membership import Membership
    from station.link.uplink import Uplink
    from station.play.session import MatchSession

TAKING_SEATS, MOVED = "The players are taking their seats", "This match is no longer played at this station"
NEW_PASSWORD = "run dice-station desk --new-password on this computer"
NO_PASSWORD = f"The backup held no referee's password: {NEW_PASSWORD}."
SIGNED_IN_S = 300  # after the referee's last use of the buttons
T = TypeVar("T")


class ControllerHost(Protocol):
    """What the controller needs of the application."""

    journal: Journal
    settings: Settings
    stack: Stack
    jobs: Jobs
    remote: Remote
    lineup: Lineup

    def seats_of(self, players: Sequence[str], match: str = "") -> dict[str, Seat]: ...

    def seat_of(self, player: str) -> Seat: ...

    def take_up(self, sheet: Sheet) -> None: ...

    def checkup(self) -> dict[str, str]: ...

    def change_settings(self, changes: dict[str, Any]) -> None: ...

    def complain(self, message: str) -> None: ...

    def tournament_menu(self) -> Screen: ...

    def invite_phones(self) -> None: ...

    def open_ruling(self) -> None: ...


class TournamentController:
    """Until the station joins a desk or shares its sheet, this loads nothing of the network's and starts no thread."""

    def __init__(self, app: ControllerHost) -> None:
        self.app, self.journal, self.stack = app, app.journal, app.stack
        self.name = app.settings.desk.name or socket.gethostname()
        self.port, self.share = app.settings.desk.port, app.settings.desk.share
        self.uplink: Uplink | None = None
        self.host: HostedDesk | None = None
        self.session: MatchSession | None = None
        self._working = threading.Lock()  # one job at a time
        self._screens: dict[str, Screen] = {}
        self._sheet: Sheet | None = None
        self._seat: str | None = None
        self._frozen: tuple[MatchSession | None, str] = None, ""
        self._shown: object = None
        self._closed = False
        self._referee_at = -math.inf
        if self.share or (self.journal.folder / MEMBERSHIP_FILE).exists():
            self.in_background(self._resume)

    @property
    def banner(self) -> str:
        if self.uplink:
            return self.uplink.trouble or (NO_PASSWORD if self._lacks_password else "")
        return "One moment…" if self._working.locked() else ""

    @property
    def _lacks_password(self) -> bool:
        return bool((host := self.own_desk) and not host.desk.access.has_password)

    @property
    def own_desk(self) -> "HostedDesk | None":
        """The desk of an event that this station runs."""
        return (
            self.host if self.uplink and self.uplink.membership.hosting and self.host and self.host.desk.state else None
        )

    @property
    def signed_in(self) -> bool:
        """Whether the referee may use the buttons without the password."""
        return time.monotonic() - self._referee_at < SIGNED_IN_S

    @signed_in.setter
    def signed_in(self, signed_in: bool) -> None:
        self._referee_at = time.monotonic() if signed_in else -math.inf

    @property
    def next_step(self) -> str:
        """What the event is waiting for; "" outside one."""
        if not (uplink := self.uplink):
            return ""
        sheet = self.session.sheet if self.session and self.session.sheet.id == uplink.seat else None
        if sheet and sheet.dispute:
            return "Next: the referee rules on the throw."
        if sheet and not sheet.match.finished:
            return "Next: play this table to its end."
        if sheet and not sheet.attested_by:
            return "Next: a player checks the sheet and attests it."
        if not (host := self.own_desk):
            return "Next: the seats appear here when the referee has a table for this station."
        state = host.desk.present
        later = state.event.plan.stages[state.event.stage + 1 :]
        if state.event.closed:
            return "The event is closed. Leave it to play as usual."
        if not state.all_done:
            return (
                "Next: go back to the table."
                if uplink.seat and not sheet
                else "Next: the seats appear here by themselves."
            )
        return f"Next: the referee draws the {later[0].name}." if later else "Next: the referee closes the event."

    def tick(self, session: "MatchSession | None") -> bool:
        """True asks for a redraw."""
        self.session = session
        try:
            if self.uplink:
                self._obey(self.uplink)
        except (OSError, ValueError) as error:
            self.app.complain(f"{explain(error)}.")
        if session and session is self.session and session.sheet.opened.event:
            self._stop_or_go(session)
        if (sheet := session.sheet if session else None) is not self._sheet:
            self._sheet = sheet
            if self.uplink:
                self.uplink.nudge()
        odds = self.app.settings.play.odds
        if self.host and (self.host.desk.local is not sheet or self.host.desk.odds != odds):
            self.host.desk.odds = odds
            self.host.desk.show(sheet)
        shown, self._shown = (
            self._shown,
            (self.stack.top, self.uplink and self.uplink.membership, self.host, self.next_step),
        )
        return shown != self._shown

    def forget_name(self, folder: Path, name: str) -> None:
        """At the desk in a data folder, which may be the one that is running here."""
        from station.desk.forgetting import forget_name

        with self._working:
            if self.host and folder == self.journal.folder:
                self.host.desk.forget_name(name)
            else:
                forget_name(folder, name)

    def call_referee(self, session: "MatchSession") -> None:
        from station.tournament import disputes

        if session.sheet.match.finished and session.sheet.attested_by:
            self._tell("The sheet is attested", "Only the referee can open it again, from the desk.")
        elif not session.frozen:
            session.do(Command("write", entry=disputes.call(session.sheet)))
            if unsettled := disputes.throw_set_aside(session.sheet):
                session.do(Command("write", entry=disputes.mark(unsettled)))

    def close(self) -> None:
        with self._working:
            self._closed = True
            self._stop_uplink()
            self._stop_host()

    def in_background(self, job: Callable[[], T], done: Callable[[T], object] = lambda _: None) -> None:
        """Does something slow on a thread, then `done` on the loop's. A failure is shown."""

        def one_at_a_time() -> T | None:
            with self._working:
                return None if self._closed else job()

        def finish(outcome: T | Exception) -> None:
            if isinstance(outcome, Exception):
                self.app.complain(f"{explain(outcome)}.")
            else:
                done(outcome)

        self.app.jobs.run(one_at_a_time, finish)

    def set_sharing(self, share: bool, done: Callable[[], object] = lambda: None) -> None:
        self.app.change_settings({"desk.share": share})
        self.share = share
        self.app.remote.shut_out()
        self.in_background(self._resume, lambda _: done())

    # Background jobs.

    def join(self, code: str, desk: str = "") -> None:
        from station.link import client

        self._link(client.join(self.journal.folder, code, self.name, desk, self.port))

    def needs_old_password(self) -> bool:
        return self._serve().guards_earlier_events

    def host_event(self, old_password: str = "") -> str:
        """Makes this station its own desk. Gives the referee's new password, or "" if an open event has one."""
        host, self.signed_in = self._serve(), False
        if host.guards_earlier_events:
            self.check_password(old_password)
        password = "" if host.event_is_open else host.desk.access.set_password()
        self._join_own(host, self.name)
        return password

    def check_password(self, password: str) -> None:
        from station.desk.access import Forbidden

        assert self.host
        try:
            self.host.desk.access.check_password(password, "buttons")
        except Forbidden:
            raise StationError(f"That is not the referee's password. For a new one, {NEW_PASSWORD}") from None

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
            if host.desk.access.station(joined.token):
                self._link(joined.model_copy(update={"desk": host.own_url}))
            else:  # as after a restore
                self._join_own(host, joined.station or self.name)

    def _join_own(self, host: "HostedDesk", name: str) -> None:
        from station.link import client

        self._link(client.join(self.journal.folder, host.desk.access.code, name, host.own_url, hosting=True))

    def _serve(self) -> "HostedDesk":
        from station.desk.host import HostedDesk
        from station.remote.web import add_routes

        if not self.host or self.host.share != self.share:
            self._stop_host()
            self.host = HostedDesk(
                self.journal, self.port, share=self.share, extend=partial(add_routes, self.app.remote, self.journal)
            )
        return self.host

    def _link(self, membership: "Membership") -> None:
        from station.link.uplink import Uplink

        self._stop_uplink()
        self.uplink = Uplink(self.journal, membership, self.app.checkup)
        self.uplink.start()

    def _stop_uplink(self) -> None:
        uplink, self.uplink = self.uplink, None
        if uplink:
            uplink.close()

    def _stop_host(self) -> None:
        host, self.host = self.host, None
        if host:
            self.app.remote.hang_up()
            host.close()

    # On the loop's thread.

    def _obey(self, uplink: "Uplink") -> None:
        from station.ui.tournament.screens import Seats

        def seats(sheet: Sheet) -> Seats:
            joined, looks = uplink.membership, self.app.seats_of(sheet.match.seating, sheet.id)
            return Seats(sheet, looks, joined.event, joined.label, self.app.invite_phones)

        seat, session = uplink.seat, self.session
        done = uplink.apply()
        if (
            session
            and session.sheet.opened.event
            and (stored := self.journal.sheet(session.sheet.id)) is not session.sheet
        ):
            session.adopt(stored)
        if seat != self._seat and not any(screen.wants_frames for screen in self.stack.screens):
            self._seat = seat
            if seat and not (session and session.sheet.id == seat):
                self.app.take_up(sheet := self.journal.sheet(seat))
                self.session = None
                self._show("seats", seats(sheet))
                return
        if done and self._open("seats") and session:
            self._show("seats", seats(session.sheet))
        elif done:
            self._hide("referee")
            said = (line for order in done for line in (order.summary, order.reason and f"Reason: {order.reason}"))
            self._tell("From the referee", "\n".join(filter(None, (*said, self.next_step))))

    def _stop_or_go(self, session: "MatchSession") -> None:
        """A table plays only while it is this station's, its players are seated, and no dispute is open."""
        from station.ui.tournament.screens import RefereeCalled

        ours = self._working.locked() or (self.uplink and self.uplink.seat == session.sheet.id)
        if session.match.finished:
            reason = ""
        elif not ours:
            reason = MOVED
        else:
            reason = TAKING_SEATS if self._open("seats") else ""
        if self._frozen != (session, reason):
            if reason or self._frozen[0] is session:
                session.freeze(reason)
            self._frozen = session, reason
        if not (session.sheet.dispute and ours):
            self._hide("referee")
        elif not self._open("referee"):
            rule = self.app.open_ruling if self.own_desk else None
            called = RefereeCalled(
                session,
                self.journal,
                lambda: bool(self.uplink.trouble if self.uplink else self.banner),
                self.app.tournament_menu,
                rule,
            )
            self._show("referee", called)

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
