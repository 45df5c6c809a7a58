"""The routes that a station adds to its desk for its players' phones, and for throws made with no sheet."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from importlib.resources import files
from typing import Annotated, Any

from fastapi import APIRouter, Header, HTTPException, Query
from fastapi import Request as WebRequest
from fastapi.responses import HTMLResponse, Response
from fastapi.routing import APIRoute

from station.desk.web.guard import REMOTE, address_of
from station.desk.web.hub import JSON_STREAM, Message
from station.desk.web.server import Server
from station.desk.web.static_files import static_files
from station.journal import Journal
from station.remote import sheets
from station.remote.remote import IN_QUESTION, Json, NoCode, NotOffered, Remote, Request, TooLate

PAGE = "remote"
CODE_HEADER = "X-Table-Code"
PATIENCE_S = 10  # for the loop to take a request up
SIGN_OF_LIFE_S = 2  # a phone is answered at least so often, and so can tell a dead line from a quiet table
TOPIC, LIVE_STREAM = "remote", (JSON_STREAM, None)
Code = Annotated[str, Header(alias=CODE_HEADER, description="What follows the # in the address that was scanned")]


def add_routes(remote: Remote, journal: Journal, server: Server) -> None:
    hub = server.site.hub
    remote.on_change = partial(server.soon, partial(hub.end, TOPIC))
    remote.on_roll = lambda kind, roll: server.soon(partial(hub.publish, LIVE_STREAM, Message.of(kind, roll)))

    def check(code: str) -> None:
        try:
            remote.check(code)
        except NoCode as refusal:
            raise HTTPException(403 if code else 401, str(refusal)) from None

    class CodeFirst(APIRoute):
        """The code is checked before any of a request's body is read."""

        def get_route_handler(self) -> Callable[[WebRequest], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()

            async def checked(request: WebRequest) -> Response:
                check(request.headers.get(CODE_HEADER, ""))
                return await handle(request)

            return checked

    phones = APIRouter(prefix=REMOTE.rstrip("/"), tags=["phones"], route_class=CodeFirst)
    anyone = APIRouter(tags=["spectators"])

    @phones.get("/table")
    async def table(
        request: WebRequest,
        code: Code,
        after: Annotated[int, Query(description="Wait while this version stands")] = -1,
        scanned: Annotated[bool, Query(description="The code on the screen has served")] = False,
    ) -> Json:
        """The table, its `version`, and in `can` what a player may do."""
        remote.scans += scanned
        with hub.listen(TOPIC, address_of(request)) as listener, suppress(TimeoutError):
            if remote.shown.version == after:
                await asyncio.wait_for(anext(listener.messages(), None), SIGN_OF_LIFE_S)
        check(code)
        return remote.shown.table

    @phones.post("/table")
    async def act(request: Request, code: Code) -> Json:
        """Does one thing. Of the requests that name one `version`, only the first is carried out."""
        try:
            async with asyncio.timeout(PATIENCE_S):
                said = await asyncio.wrap_future(remote.submit(request, code))
        except TimeoutError:
            raise HTTPException(503, "the station did not answer in time") from None
        except (NoCode, NotOffered, TooLate) as refusal:
            raise HTTPException(409 if isinstance(refusal, TooLate) else 403, str(refusal)) from None
        return {"said": said, "table": remote.shown.table}

    @phones.get("/turn")
    def turn(code: Code, player: str, turn: int, game: int = 0, phase: str = "play") -> list[Json]:
        """The moves behind a cell of that game's sheet, or of the latest."""
        sheet = remote.shown.sheet
        return sheets.turn(sheet, game or len(sheet.match.games_begun), phase, player, turn) if sheet else []

    @phones.get("/uncounted")
    def uncounted(code: Code) -> list[Json]:
        """The match's latest throws that are not on its sheet."""
        return sheets.not_counted(sheet) if (sheet := remote.shown.sheet) else []

    @phones.get("/pictures/{name}", response_class=Response)
    def picture(code: Code, name: str) -> Response:
        """Of a throw in the match that is in play, or of the one in question."""
        *_, sheet, seen = remote.shown
        jpeg = journal.evidence.get(sheet.id, name) if sheet else None
        if name == IN_QUESTION and seen and seen.image is not None:
            from station.play.pictures import encode  # which loads OpenCV

            jpeg = encode(seen.image)
        if not jpeg:
            raise HTTPException(404, "there is no such picture")
        return Response(jpeg, media_type="image/jpeg")

    @anyone.get("/api/roll")
    def last_roll() -> Json:
        """On a station that is just rolling, with no sheet, the last throw."""
        if not (roll := remote.last_roll):
            raise HTTPException(404, "nothing has been rolled")
        return roll

    for page in (PAGE, "roll"):
        anyone.add_api_route(f"/{page}", _page(page), include_in_schema=False)
    server.app.include_router(phones)
    server.app.include_router(anyone)
    server.app.mount("/phone", static_files("station.remote"))


def _page(name: str) -> Callable[[], Response]:
    return lambda: HTMLResponse((files("station.remote") / "static" / f"{name}.html").read_bytes())
