"""What every request passes first: who is calling, how often, and with how much. No body is read until then."""

from urllib.parse import urlencode, urlsplit

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse, RedirectResponse, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from station.desk.access import Access
from station.desk.rate_limit import RateLimiter

COOKIE = "dice-station-referee"
LOGIN, STATIONS, REFEREE = "/referee/login", "/api/station/", "/referee"
OPEN_TO_ALL = {LOGIN, "/referee/logout", "/api/station/join"}
REMOTE = "/api/remote/"  # a station's routes for its players' phones, which check the table's code themselves
LOCAL_NAMES = {"localhost", "127.0.0.1", "::1"}

REQUESTS_AT_ONCE, REQUESTS_A_SECOND = 1000, 100  # from each address or station
FORM_BYTES, STATION_BYTES, UPLOAD_BYTES = 100_000, 2_000_000, 20_000_000
UPLOADS = {"/referee/roster", "/referee/journals"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; form-action 'self'; frame-ancestors 'self'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


class Guard:
    def __init__(self, app: ASGIApp, access: Access, shared: bool) -> None:
        self.app, self.access, self.shared = app, access, shared
        self._requests = RateLimiter(REQUESTS_AT_ONCE, REQUESTS_A_SECOND, clock=access.clock)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request, path = Request(scope), scope["path"]
        most = _most_bytes(path)
        too_large, read = f"a request like this may be {most // 1000:,} kB at most", 0

        async def receive_counted() -> Message:
            nonlocal read
            message = await receive()
            if (read := read + len(message.get("body", b""))) > most:
                raise HTTPException(413, too_large)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers.setdefault("Cache-Control", "no-store" if path.startswith(REFEREE) else "no-cache")
            await send(message)

        refusal = await self._refusal(request, path)
        stated = request.headers.get("content-length", "")
        if not refusal and stated.isdecimal() and (len(stated) > 12 or int(stated) > most):
            refusal = _no(413, too_large)
        await (refusal or self.app)(scope, receive_counted, send_with_headers)

    async def _refusal(self, request: Request, path: str) -> Response | None:
        headers, writes = request.headers, request.method not in ("GET", "HEAD")
        host, token = headers.get("host", ""), headers.get("authorization", "").removeprefix("Bearer ")
        station = request.state.station = self.access.station(token) if token else None
        if not self._requests.take(station.id if station else address_of(request)):
            return _no(429, "too many requests; slow down")
        if not self.shared and _hostname(host) not in LOCAL_NAMES:  # or a web site could point its own name at us
            return _no(403, "this desk is not shared, so it answers only as localhost")
        if writes and headers.get("origin", f"//{host}").partition("//")[2] != host:
            return _no(403, "that request came from another site")
        cookie = request.cookies.get(COOKIE) if writes or path.startswith(REFEREE) else None
        referee = request.state.referee = await run_in_threadpool(self.access.referee, cookie) if cookie else None
        if path in OPEN_TO_ALL or path.startswith(REMOTE):
            return None
        if path.startswith(STATIONS):
            return None if station else _no(403 if referee else 401, "this is for a station that has joined")
        if referee or not (writes or path.startswith(REFEREE)):
            return None
        if not writes and "text/html" in headers.get("accept", ""):
            back = f"{path}?{request.url.query}".removesuffix("?")
            return RedirectResponse(LOGIN if path == REFEREE else f"{LOGIN}?{urlencode({'next': back})}", 303)
        return _no(403 if station else 401, "this is for the referee; sign in first")


def _most_bytes(path: str) -> int:
    if path in UPLOADS:
        return UPLOAD_BYTES
    return STATION_BYTES if path.startswith(f"{STATIONS}tables/") else FORM_BYTES


def _hostname(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _no(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status, headers={"Retry-After": "1"} if status == 429 else None)
