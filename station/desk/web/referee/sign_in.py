"""Signing in and out."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request
from fastapi.responses import RedirectResponse, Response

from station.desk.access import SESSION_S, Forbidden
from station.desk.web.guard import COOKIE, LOGIN, REFEREE, address_of
from station.desk.web.referee.forms import Me, Text, go
from station.desk.web.site import TheSite

router = APIRouter(prefix="/referee")


async def check_csrf(request: Request, referee: Me) -> None:
    if request.method == "POST" and referee and request.scope["path"] != LOGIN:
        sent = request.headers.get("x-csrf-token") or (await request.form()).get("csrf", "")
        if not secrets.compare_digest(str(sent).encode(errors="replace"), referee.csrf.encode()):
            raise Forbidden("that form is out of date, or came from another site; load the page again")


def _with_session(token: str, path: str) -> Response:
    response = go(path)
    response.set_cookie(COOKIE, token, max_age=SESSION_S, httponly=True, samesite="lax")
    return response


def _own_page(address: str) -> str:
    """Signing in leads back only to a page of the referee's."""
    return address.removeprefix(REFEREE) if address.startswith(f"{REFEREE}/") and not address.startswith(LOGIN) else ""


@router.get("/login", include_in_schema=False)
def login_page(
    request: Request, site: TheSite, referee: Me, back: Annotated[str, Query(alias="next")] = ""
) -> Response:
    return go(_own_page(back)) if referee else site.page(request, "referee/login.html", back=back)


@router.post("/login")
def login(
    request: Request, site: TheSite, password: Text, name: Text = "", back: Annotated[str, Form(alias="next")] = ""
) -> Response:
    """`name` goes on this referee's rulings."""
    return _with_session(site.desk.access.sign_in(name[:60], password, address_of(request)), _own_page(back))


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
    return _with_session(access.sign_in(referee.name, access.set_password(new), caller), "/desk?done=password")
