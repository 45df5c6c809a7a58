"""What every route is given: the desk, the templates, and the live streams."""

import time
from collections.abc import Callable, Hashable
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined

from station.desk.access import Forbidden
from station.desk.desk import Desk
from station.desk.rate_limit import RateLimiter, TooOften
from station.desk.web import charts, views
from station.desk.web.guard import REFEREE, address_of
from station.desk.web.hub import Hub
from station.desk.web.live import LivePages
from station.journal import Sheet
from station.link import address
from station.tournament.amendment import public
from station.tournament.state import Tournament

Context = dict[str, Any]
SLOW_PAGE_S = 5
DONE = {  # what a page says after a form, by the `done` in its address
    "password": "The password has been changed, and every other referee is signed out.",
    "name": "The name has been corrected.",
    "merged": "The two records are now one.",
    "split": "This is the new record, with the events that you moved.",
    "forgotten": "The player has been forgotten, and a placeholder has taken their name.",
    "waiting": "This player has no seat yet. Choose one here, or the draw will leave them out.",
}
TEMPLATES = Environment(
    loader=PackageLoader("station.desk.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals |= {"views": views, "charts": charts}


class Site:
    def __init__(self, desk: Desk, host: str, port: int) -> None:
        self.desk, self.host, self.port = desk, host, port
        self.hub = Hub()
        self.live = LivePages(self.hub)
        self.costly = RateLimiter(burst=60, per_second=1, clock=desk.access.clock)

    @property
    def shared(self) -> bool:
        return self.host not in ("localhost", "::1") and not self.host.startswith("127.")

    @property
    def url(self) -> str:
        """The address to give to phones. It is looked up each time, since a network may come later."""
        return f"{self._url(address.reachable_at(self.host))}/"

    @property
    def other_ways(self) -> list[tuple[str, str]]:
        """The address and the join code on each of this machine's other networks."""
        others = [str(each.ip) for each in address.networks()[1:]] if self.host in (address.EVERYWHERE, "::") else []
        return [(f"{self._url(host)}/", address.join_code(host, self.desk.access.code)) for host in others]

    @property
    def own_url(self) -> str:
        """The address for a station on this very machine."""
        return self._url({address.EVERYWHERE: address.LOOPBACK, "::": "::1"}.get(self.host, self.host))

    def _url(self, host: str) -> str:
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    @property
    def join_code(self) -> str:
        return address.join_code(address.reachable_at(self.host), self.desk.access.code)

    def viewed(self, request: Request) -> Tournament | None:
        """The event that the address names, or else the present one, as that address may show it."""
        event = request.path_params.get("event")
        state = self.desk.event(event) if event else self.desk.state
        return public(state) if state and not request.scope["path"].startswith(REFEREE) else state

    @property
    def local(self) -> Sheet | None:
        """The match on the table of the station that this desk runs in, as spectators may see it."""
        sheet, state = self.desk.local, self.desk.state
        return public(state).sheets.get(sheet.id, sheet) if sheet and state and public(state).copy_of else sheet

    def page(self, request: Request, name: str, status: int = 200, /, **context: object) -> Response:
        html = TEMPLATES.get_template(name).render(self._common(request, refused=status >= 400) | context)
        return HTMLResponse(html.encode(errors="replace"), status)

    def live_page(
        self,
        request: Request,
        name: str,
        context: Callable[[], Context] = dict,
        about: Hashable = None,
        version: Callable[[], object] | None = None,
    ) -> Response:
        """A page or, asked for as an event stream, its lines as they change.

        `about` is what in the query says which page it is. It is drawn again when the event's log, the club or
        `version` changes; without a `version`, also when any table does.
        """
        if "text/event-stream" not in request.headers.get("accept", ""):
            return self.page(request, name, 200, is_live=True, **context())
        desk, caller, referee = self.desk, address_of(request), request.state.referee

        def draw() -> str:
            if referee and not desk.access.signed_in(referee):
                raise Forbidden("signed out")
            return TEMPLATES.get_template(name).render(self._common(request) | {"is_live": True} | context())

        def changes() -> object:
            state, event = desk.state, request.path_params.get("event")
            if event and not (state and state.event.id == event):
                return desk.club, state and state.event.id
            return desk.club, state and state.log[-1].hash, version() if version else (state, self._quiet())

        self.viewed(request)
        context()  # a page that does not exist is refused here
        topic = (name, request.scope["path"], about, referee and referee.session)
        return self.hub.stream(self.live.follow(topic, draw, changes, caller), caller)

    def _quiet(self) -> list[str]:
        access = self.desk.access
        return [key for key, station in access.stations.items() if not access.online(station)]

    def _common(self, request: Request, *, refused: bool = False) -> Context:
        state, named = self.desk.state if refused else self.viewed(request), request.path_params.get("event")
        base = f"/events/{named}" if named and not refused else ""
        return {
            "site": self,
            "desk": self.desk,
            "state": state,
            "event": state and state.event,
            "base": base,  # of the addresses of this event's pages
            "path": request.scope["path"],
            "done": DONE.get(request.query_params.get("done", "")),
            "referee": getattr(request.state, "referee", None),
            "is_live": False,
        }


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]


def _viewed(request: Request, site: TheSite) -> Tournament:
    return site.viewed(request) or site.desk.present


TheEvent = Annotated[Tournament, Depends(_viewed)]


async def _named(site: TheSite, event: str) -> None:
    site.desk.club.event(event)


async def _limit_costly(request: Request, site: TheSite) -> None:
    if not site.costly.take(address_of(request)):
        raise TooOften("too many exports and summaries; wait a moment")


IN_AN_EVENT, Costly = [Depends(_named)], [Depends(_limit_costly)]


def now_and_then() -> int:
    """A `version` for a page that adds up too much to follow every roll."""
    return int(time.monotonic() / SLOW_PAGE_S)


def download(content: bytes, name: str, media_type: str) -> Response:
    return Response(content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})
