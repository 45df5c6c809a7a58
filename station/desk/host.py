"""A desk inside the station: it serves the live sheet to phones, and runs a small event with no other machine."""

from collections.abc import Callable, Sequence

from station.desk.desk import Desk
from station.desk.web.server import Server
from station.games import MAX_PLAYERS, Setup
from station.journal import Journal
from station.link.address import EVERYWHERE, LOOPBACK
from station.storage.home import DESK
from station.tournament import registration, seating
from station.tournament.plan import Plan, Stage
from station.tournament.roster import Entrant

SMALL_FINAL = 4


class HostedDesk:
    def __init__(
        self, journal: Journal, port: int, *, share: bool, extend: Callable[[Server], object] = lambda _: None
    ) -> None:
        """`extend` adds the station's own routes."""
        self.desk, self.share = Desk(journal.folder / DESK), share
        self.desk.journal = journal
        try:
            self.server = Server(self.desk, EVERYWHERE if share else LOOPBACK, port)
        except OSError:
            self.desk.close()
            raise
        extend(self.server)
        self.server.start()

    def close(self) -> None:
        self.server.stop()
        self.desk.close()

    @property
    def own_url(self) -> str:
        return self.server.site.own_url

    @property
    def event_is_open(self) -> bool:
        return bool(self.desk.state and not self.desk.state.event.closed)

    @property
    def guards_earlier_events(self) -> bool:
        """Whether a new password would give the run of events that are over."""
        return bool(self.desk.state) and not self.event_is_open

    def open_event(self, setup: Setup, players: Sequence[str]) -> None:
        """Heats for everyone, then a final for the best."""
        places = MAX_PLAYERS if len(players) >= 2 * MAX_PLAYERS else min(SMALL_FINAL, max(2, len(players) - 1))
        stages = Stage(name="Heats", games=setup.games), Stage(name="Final", games=setup.games, places=places)
        self.desk.open(Plan(name=f"{setup.card.TITLE} cup", game=setup.game, rules=tuple(setup.rules), stages=stages))
        self.desk.decide(lambda state: registration.enter(state, [Entrant(name) for name in players]))
        self.draw_next()

    def draw_next(self) -> None:
        self.desk.decide(lambda state: seating.draw_stage(state, state.event.stage + 1))
