"""What the referee's routes share: who is signed in, the question before anything drastic, and the way on."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Form, Request
from fastapi.responses import RedirectResponse, Response

from station.desk.access import Referee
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
    """A page's form sends `asked`: the id of any question that was answered. A program sends none, and means it."""
    asked = (await request.form()).get("asked")

    def ask(question: Confirmation | None) -> None:
        if question and asked not in (None, question.id):
            raise Unanswered(question)

    return ask


Ask = Annotated[Callable[[Confirmation | None], None], Depends(_asker)]


def go(path: str = "") -> Response:
    return RedirectResponse(f"/referee{path}", 303)
