"""Filmed play through the loop. Recorded presses are pressed again; any other question gets the best guess."""

import logging
from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from hardware.camera import Frame
from hardware.footage import FootageEvent
from station.errors import StationError
from station.games import RuleError
from station.games.moves import spell
from station.journal import Filled, Opened, Sheet, entry_from_json
from station.play.commands import Command
from station.ui.app import App
from station.ui.loop import Loop

PATIENCE = 3  # a recorded table that throws this often with a question open was never asked it
log = logging.getLogger(__name__)


class FootageReplay:
    def __init__(self, app: App, pressed: bool) -> None:
        """`pressed` says whether the footage holds the table's own answers, which are then waited for."""
        self._station, self._pressed = app, pressed
        self._loop = Loop(app)
        self._stored: Sheet | None = None
        self._played = {"": app.session.sheet.id} if app.session else {}  # a match's id then -> its id now

    def run(self, footage: Iterable[Frame | FootageEvent]) -> list[Sheet]:
        """The sheet of each match that was on the table."""
        app = self._station
        for item in footage:
            if isinstance(item, FootageEvent):
                try:
                    self._happen(item.data)
                except (StationError, RuleError, ValidationError) as error:
                    raise StationError(f"a damaged press at {item.t:.1f} s: {str(item.data)[:80]}") from error
            else:
                app.feed.take(item)
            self._loop.step(item.t)
            if not self._pressed or (app.session and app.session.backlog > PATIENCE):
                self._guess()
        if not self._pressed:
            app.feed.finish()
            self._loop.step(app.feed.t)
        if not self._pressed or (app.session and app.session.backlog):
            self._guess()
        return [app.journal.sheet(match) for match in self._played.values()]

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
            self._played[str(event["take_up"])] = self._stored.id
        elif app.session:
            self._press(Command.from_json(event))

    def _press(self, command: Command) -> None:
        session = self._station.session
        assert session
        if isinstance(command.entry, Filled):
            self._guess()
        try:
            session.do(command)
        except RuleError as error:
            self._say(f"a recorded press does not fit what is seen now, and is left out ({error})")

    def _guess(self) -> None:
        session = self._station.session
        while session and (question := session.question):
            if question.kind == "missing":
                answer, words = Command("again"), "the die is thrown again"
            elif question.options and question.kind not in ("lying", "stray"):
                answer, words = Command("count", question.options[0]), f"counted {spell(question.options[0])}"
            else:
                answer, words = Command("dismiss"), "not counted"
            sentence = question.text if question.text.endswith((".", "?", "!")) else f"{question.text}."
            self._say(f"{sentence} With nobody to ask, the best guess is taken: {words}.")
            session.do(answer)

    def _say(self, message: str) -> None:
        log.warning(f"at {self._station.feed.t:.1f} s: {message}")
