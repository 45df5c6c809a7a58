"""Signing in and out."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request
from fastapi.responses import RedirectResponse, Response

from station.desk.access import SESSION_S, Forbidden, Referee
from station.desk.web.guard import COOKIE, LOGIN, address_of
from station.desk.web.site import TheSite
from station.tournament.plan import Words

router = APIRouter(prefix="/referee")
Text = Annotated[Words, Form()]


async def _signed_in(request: Request) -> Referee:
    referee: Referee = request.state.referee
    return referee


Me = Annotated[Referee, Depends(_signed_in)]


async def check_csrf(request: Request, referee: Me) -> None:
    if request.method == "POST" and referee and request.scope["path"] != LOGIN:
        sent = request.headers.get("x-csrf-token") or (await request.form()).get("csrf", "")
        if not secrets.compare_digest(str(sent).encode(errors="replace"), referee.csrf.encode()):
            raise Forbidden("that form is out of date, or came from another site; load the page again")


def go(path: str = "") -> Response:
    return RedirectResponse(f"/referee{path}", 303)


def _with_session(token: str) -> Response:
    response = go()
    response.set_cookie(COOKIE, token, max_age=SESSION_S, httponly=True, samesite="lax")
    return response


@router.get("/login", include_in_schema=False)
def login_page(request: Request, site: TheSite, referee: Me) -> Response:
    return go() if referee else site.page(request, "referee/login.html")


@router.post("/login")
def login(request: Request, site: TheSite, password: Text, name: Text = "") -> Response:
    """`name` goes on this referee's rulings."""
    return _with_session(site.desk.access.sign_in(name[:60], password, address_of(request)))


@router.post("/logout")
def logout(site: TheSite, referee: Me) -> Response:
    if referee:
        site.desk.access.sign_out(referee)
    response = RedirectResponse("/", 303)
    response.delete_cookie(COOKIE)
    return response


@router.post("/password")
def change_password(request: Request, site: TheSite, referee: Me, old: Text, new: Text) -> Response:
    """Signs every other referee out."""
    access, caller = site.desk.access, address_of(request)
    access.check_password(old, caller)
    return _with_session(access.sign_in(referee.name, access.set_password(new), caller))
