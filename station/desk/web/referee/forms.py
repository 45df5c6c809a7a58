"""What the referee's routes share: who is signed in, the question before anything drastic, and the way on."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Form, Request
from fastapi.responses import RedirectResponse, Response

from station.desk.access import Referee
from station.desk.web.site import TheSite
from station.tournament.event import Refused
from station.tournament.plan import Words
from station.tournament.questions import Confirmation

Text = Annotated[Words, Form()]
Flag = Annotated[bool, Form()]


async def _signed_in(request: Request) -> Referee:
    referee: Referee = request.state.referee
    return referee


Me = Annotated[Referee, Depends(_signed_in)]


class Unanswered(Refused):
    def __init__(self, question: Confirmation) -> None:
        super().__init__(" ".join((question.title, *question.lines)).removesuffix("."))
        self.question = question


async def _asker(request: Request) -> Callable[[Confirmation | None], None]:
    """`asked` is the id of the question that was answered, or `yes` from a program that means to go ahead."""
    asked = (await request.form()).get("asked")

    def ask(question: Confirmation | None) -> None:
        if question and asked not in ("yes", question.id):
            raise Unanswered(question)

    return ask


Ask = Annotated[Callable[[Confirmation | None], None], Depends(_asker)]


async def check_event(request: Request, site: TheSite) -> None:
    """A page sends the event that it was drawn for, in which the same IDs may have meant other players."""
    drawn_for, state = request.headers.get("x-event"), site.desk.state
    if request.method == "POST" and drawn_for not in (None, state.event.id if state else ""):
        raise Refused("this page was opened for another event; load it again")


SameEvent = [Depends(check_event)]


def go(path: str = "") -> Response:
    return RedirectResponse(f"/referee{path}", 303)
