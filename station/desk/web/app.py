"""The web application, put together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException

from station.desk.desk import News
from station.desk.web import api, club_api, club_pages, pages, referee, stations
from station.desk.web.guard import Guard
from station.desk.web.hub import JSON_STREAM
from station.desk.web.referee.forms import Unanswered
from station.desk.web.refusals import status_and_cause
from station.desk.web.site import IN_AN_EVENT, Site
from station.desk.web.static_files import static_files
from station.tournament.state import Tournament

ABOUT = (
    "Spectators read. Stations write their own table with a token. The referee writes with a session and a CSRF token."
)


def create_app(site: Site) -> FastAPI:
    def publish(state: Tournament | None, news: News) -> None:
        for chain, message in api.messages(state, site.desk.club.members, news) if state else ():
            site.hub.publish((JSON_STREAM, None), message)
            site.hub.publish((JSON_STREAM, chain), message)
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
        status, detail = status_and_cause(error)
        if "text/html" in request.headers.get("accept", ""):
            return site.page(request, "error.html", status, detail=detail)
        asked = (
            {"question": asdict(error.question) | {"id": error.question.id}} if isinstance(error, Unanswered) else {}
        )
        return JSONResponse({"detail": detail.encode(errors="replace").decode()} | asked, status)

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
    for router in (api.router, club_api.router, stations.router, referee.router, pages.router, club_pages.router):
        app.include_router(router)
    for prefix, router in (("/api", api.of_an_event), ("", pages.of_an_event)):
        app.include_router(router, prefix=prefix)
        app.include_router(router, prefix=prefix + "/events/{event}", dependencies=IN_AN_EVENT)
    app.mount("/static", static_files("station.desk.web"))
    for kind in (ValueError, OSError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, refuse)
    app.add_middleware(GZipMiddleware, compresslevel=1, minimum_size=4000)
    app.add_middleware(Guard, access=site.desk.access, shared=site.shared)
    return app
