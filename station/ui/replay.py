"""Filmed play through the loop. Recorded presses are pressed again; any other question gets the best guess."""

import logging
from collections import deque
from typing import Any

from pydantic import ValidationError

from hardware.footage import Footage, FootageEvent
from station.errors import StationError
from station.games import RuleError
from station.games.moves import spell
from station.journal import Opened, Rolled, Sheet, entry_from_json
from station.play import old_presses
from station.play.attempts import attempts
from station.play.commands import Command
from station.play.observations import GAPS, OpenQuestion
from station.play.offers import Answer, answers
from station.play.session import MatchSession
from station.ui.app import App
from station.ui.loop import Loop

SAME_THROW_S = 1.5  # on a recording, a throw is seen within this of when it was seen live
PATIENCE = 3  # in version 1, a table that threw this often with a question open was never asked it
NEW_QUESTIONS = (
    "paused",
    "unseen",
    "blind",
    "stopped",
    "changed",
    "stray",
    "moved",
)  # which no press of version 1 answers
log = logging.getLogger(__name__)


class FootageReplay:
    def __init__(self, app: App, version: int) -> None:
        """`version` is that of the footage's presses, or 0 if it has none. The table's own answers are waited for."""
        self._station, self._version = app, version
        self._loop = Loop(app)
        self._stored: Sheet | None = None
        self._played = {"": app.session.sheet.id} if app.session else {}  # a match's id then -> its id now
        self._to_come: deque[FootageEvent] = deque()
        self._early = 0  # presses to pass a turn that came before its last roll had counted

    def run(self, footage: Footage) -> list[Sheet]:
        """The sheet of each match that was on the table."""
        app, self._to_come = self._station, deque(footage.events())
        for item in footage:
            if not isinstance(item, FootageEvent):
                app.feed.take(item)
            elif self._to_come and self._to_come[0] == item:
                try:
                    self._happen(self._to_come.popleft().data)
                except (StationError, RuleError, ValidationError) as error:
                    raise StationError(f"a damaged press at {item.t:.1f} s: {str(item.data)[:80]}") from error
            self._loop.step(item.t)
            self._keep_up()
        if not self._version:
            app.feed.finish()
            self._loop.step(app.feed.t)
        if not self._version or (app.session and app.session.backlog):
            self._guess_all()
        return [app.journal.sheet(match) for match in self._played.values()]

    def _keep_up(self) -> None:
        if not self._version:
            self._guess_all()
        while session := self._station.session:
            if session.question and self._never_asked(session.question):
                self._guess(session)
            elif self._early and session.handover:
                self._early -= 1
                session.do(Command("next"))
            else:
                break

    def _never_asked(self, question: OpenQuestion) -> bool:
        """Who threw, with no answer to come. At the table the throw counted at once, and the presses expect that."""
        times = (event.data.get("about") for event in self._to_come)
        return question.kind == "thrower" and not any(
            isinstance(t, int | float) and self._asks(question, t) for t in times
        )

    def _happen(self, event: dict[str, Any]) -> None:
        app = self._station
        if "stored" in event:
            entry = entry_from_json(event["stored"])
            if not (isinstance(entry, Opened) or self._stored):
                raise StationError("a recorded match does not begin with its players")
            self._stored = (
                Sheet.open(entry) if isinstance(entry, Opened) else self._stored and self._stored.after(entry)
            )
        elif "take_up" in event and self._stored:
            app.take_up(app.journal.adopt(self._stored.links), resumed=bool(event.get("paused")))
            self._played[str(event["take_up"])], self._early = self._stored.id, 0
        elif app.session:
            self._press(app.session, Command.from_json(event))

    def _press(self, session: MatchSession, command: Command) -> None:
        if command.verb in old_presses.ANSWERS:
            while session.question and not self._is_about(session, command, session.question):
                self._guess(session)
            if command.about is not None and not self._asks(session.question, command.about):
                self._say("a recorded answer is to a question that is not asked now, and is left out")
                return
        elif old_presses.ends_turn(command):
            self._guess_all()
        elif isinstance(command.entry, Rolled):  # by hand: for dice that were found lying, it is the answer
            while session.question and session.question.kind not in GAPS:
                self._guess(session)
            command = Command("count", command.entry.dice) if session.question else command
        if command.verb == "next" and session.confirm_turns and not (session.handover or session.result_of):
            self._early += 1
        elif self._version > 1:
            self._do(command)
        elif old_presses.carry_out(session, command, self._following(), self._do):
            self._to_come.popleft()

    def _following(self) -> Command | None:
        event = self._to_come[0].data if self._to_come else {}
        return Command.from_json(event) if "verb" in event else None

    def _is_about(self, session: MatchSession, answer: Command, question: OpenQuestion) -> bool:
        """Or else the question was never asked at the table, and the answer is to a later one."""
        if answer.about is not None:
            return question.seen.t > answer.about - SAME_THROW_S
        later = any(each.throw and each.throw.kind for each in attempts(session.sheet)[1:])
        return question.kind not in NEW_QUESTIONS and not (later and session.backlog > PATIENCE)

    def _asks(self, question: OpenQuestion | None, about: float) -> bool:
        return question is not None and abs(question.seen.t - about) < SAME_THROW_S

    def _do(self, command: Command) -> None:
        session = self._station.session
        assert session
        try:
            session.do(command)
        except RuleError as error:
            self._say(f"a recorded press does not fit what is seen now, and is left out ({error})")
        following = self._following()
        if session.check and not (following and following.about is not None):
            self._guess(session)

    def _guess_all(self) -> None:
        while (session := self._station.session) and session.question:
            self._guess(session)

    def _guess(self, session: MatchSession) -> None:
        question = session.question
        assert question
        answer = _best_guess(question, answers(session))
        words = {"count": f"counted {spell(answer.dice)}", "again": "the die is thrown again"}
        words |= {"stop": "the turn ended earlier", "start": f"{answer.player} starts"}
        outcome = words.get(answer.kind, "not counted")
        sentence = question.text if question.text.endswith((".", "?", "!")) else f"{question.text}."
        self._say(f"{sentence} With nobody to ask, the best guess is taken: {outcome}.")
        session.do(answer.command)

    def _say(self, message: str) -> None:
        log.warning(f"at {self._station.feed.t:.1f} s: {message}")


def _best_guess(question: OpenQuestion, offered: list[Answer]) -> Answer:
    """The first answer that needs nobody. A throw with no roll to offer was probably none, as are dice found lying."""
    if question.kind == "thrower":  # one person may be throwing for all, from any side
        return Answer("", "count", question.options[0])
    if question.kind == "lying" or not (
        question.options or question.kind in ("missing", "stopped", "started", "number")
    ):
        return Answer("", "dismiss")
    return next((each for each in offered if each.kind not in ("enter", "referee")), Answer("", "dismiss"))
