"""The web application, put together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from station.desk.access import Forbidden
from station.desk.desk import News
from station.desk.rate_limit import TooOften
from station.desk.web import api, pages, referee, stations
from station.desk.web.guard import Guard
from station.desk.web.site import Site
from station.errors import explain, is_expected
from station.games import RuleError
from station.journal import ChainError
from station.tournament.event import Refused, Unknown
from station.tournament.state import Tournament

STATUSES = {Forbidden: 403, Unknown: 404, TooOften: 429, Refused: 409, RuleError: 409, ChainError: 409, OSError: 507}
ABOUT = (
    "Spectators read. Stations write their own table with a token. The referee writes with a session and a CSRF token."
)


def create_app(site: Site) -> FastAPI:
    def publish(state: Tournament | None, news: News) -> None:
        for chain, message in api.messages(state, news) if state else ():
            site.hub.publish(("stream", None), message)
            site.hub.publish(("stream", chain), message)
        site.live.notice_change()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()

        def watcher(news: News) -> None:
            loop.call_soon_threadsafe(publish, site.desk.state, news)

        site.desk.watchers.append(watcher)
        beating = asyncio.create_task(site.hub.keep_alive())
        yield
        beating.cancel()
        site.desk.watchers.remove(watcher)

    async def refuse(request: Request, error: Exception) -> Response:
        status, detail = _status_and_cause(error)
        if "text/html" in request.headers.get("accept", ""):
            return site.page(request, "error.html", status, detail=detail)
        return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status)

    # No documentation pages: they load their scripts from the internet.
    app = FastAPI(
        title="Dice Station desk",
        description=ABOUT,
        version=version("dice-station"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
    )
    app.state.site = site
    for router in (api.router, stations.router, referee.router, pages.router):
        app.include_router(router)
    app.mount("/static", StaticFiles(packages=[("station.desk.web", "static")]))
    for kind in (ValueError, OSError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, refuse)
    app.add_middleware(GZipMiddleware, compresslevel=1, minimum_size=4000)
    app.add_middleware(Guard, access=site.desk.access, shared=site.shared)
    return app


def _status_and_cause(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, str(error.detail)
    if isinstance(error, RequestValidationError | ValidationError):
        fault = error.errors()[0]
        where = " ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"] if part != "body")
        return 422, f"{where}: {fault['msg'].removeprefix('Value error, ')}".removeprefix(": ")[:300]
    if not is_expected(error):
        return 500, explain(error)
    return next((status for kind, status in STATUSES.items() if isinstance(error, kind)), 400), str(error)
