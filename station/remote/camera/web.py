"""The camera page, and the one route that it posts its pictures to."""

import secrets

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route

from hardware.camera.phone import MAX_BYTES, BadPicture, Phone
from station.desk.rate_limit import RateLimiter
from station.desk.web.static_files import static_files

MOST_FPS = 60
ANGLES = ("0", "90", "180", "270")


class Door:
    """Lets in the first phone that brings the current code, and no other."""

    def __init__(self, phone: Phone, fps: float) -> None:
        self._phone, self._fps = phone, fps
        self._rate = RateLimiter(MOST_FPS, MOST_FPS)
        self.renew()

    def renew(self) -> None:
        self.code, self.sender = secrets.token_urlsafe(12), ""

    def app(self) -> Starlette:
        page = static_files("station.remote.camera", html=True)
        return Starlette(routes=[Route("/frame", self._take, methods=["POST"]), Mount("/", page)])

    async def _take(self, request: Request) -> Response:
        """A request with no picture only asks whether this phone may send."""
        self._admit(request)
        length, angle = request.headers.get("content-length", ""), request.headers.get("x-angle", "0")
        if not length.isdecimal() or angle not in ANGLES:
            raise HTTPException(400, "A picture needs its length, and an angle of 0, 90, 180 or 270.")
        if int(length) > MAX_BYTES:
            raise HTTPException(413, f"A picture may be {MAX_BYTES:,} bytes at most.")
        if not self._rate.take(""):
            raise HTTPException(429, f"The station takes {MOST_FPS} pictures a second at most.")
        try:
            if jpeg := await request.body():
                self._admit(request)  # the code may have changed meanwhile
                self._phone.put(jpeg, int(angle))
                self.sender = request.headers["x-sender"]
        except BadPicture as error:
            raise HTTPException(400, f"The picture was refused: {error}.") from None
        except ClientDisconnect:
            raise HTTPException(400, "The picture was cut short.") from None
        return JSONResponse({"fps": self._fps, "fixed": self._phone.fixed, "turned": self._phone.turned})

    def _admit(self, request: Request) -> None:
        code, sender = request.headers.get("x-camera-code", ""), request.headers.get("x-sender", "")
        if not (sender and secrets.compare_digest(code.encode(), self.code.encode())):
            raise HTTPException(403, "Scan the code that is on the station's screen now.")
        if self.sender not in ("", sender):
            raise HTTPException(403, "Another phone is the camera. To use this one, choose New code on the station.")
