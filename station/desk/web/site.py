"""What every route is given: the desk, the templates, and the live streams."""

from collections.abc import Callable, Hashable
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined

from station.desk.desk import Desk
from station.desk.rate_limit import RateLimiter, TooOften
from station.desk.web import charts, views
from station.desk.web.guard import address_of
from station.desk.web.hub import Hub
from station.desk.web.live import LivePages
from station.link import address

Context = dict[str, Any]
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

    def page(self, request: Request, name: str, status: int = 200, /, **context: object) -> Response:
        html = TEMPLATES.get_template(name).render(self._common(request) | context)
        return HTMLResponse(html.encode(errors="replace"), status)

    def live_page(
        self,
        request: Request,
        name: str,
        context: Callable[[], Context] = dict,
        about: Hashable = None,
        version: Callable[[], object] | None = None,
    ) -> Response:
        """A page or, asked for as an event stream, its `live` block as that changes. `about` says which one."""
        if "text/event-stream" not in request.headers.get("accept", ""):
            return self.page(request, name, 200, is_live=True, **context())
        template, caller = TEMPLATES.get_template(name), address_of(request)

        def draw() -> str:
            return "".join(template.blocks["live"](template.new_context(self._common(request) | context())))

        context()  # a page that does not exist is refused here
        return self.hub.stream(
            self.live.follow((name, about), draw, version or (lambda: self.desk.state), caller), caller
        )

    def _common(self, request: Request) -> Context:
        state = self.desk.state
        return {
            "site": self,
            "desk": self.desk,
            "state": state,
            "event": state and state.event,
            "path": request.scope["path"],
            "referee": getattr(request.state, "referee", None),
            "is_live": False,
        }


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]


async def _limit_costly(request: Request, site: TheSite) -> None:
    if not site.costly.take(address_of(request)):
        raise TooOften("too many exports and summaries; wait a moment")


Costly = [Depends(_limit_costly)]
