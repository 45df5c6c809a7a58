"""Filmed play through the loop. Recorded presses are pressed again; any other question gets the best guess."""

import logging
from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from hardware.camera import Frame
from hardware.footage import Event
from station.errors import StationError
from station.games import RuleError
from station.journal import Filled, Opened, Sheet, entry_from_json
from station.play.announcements import spell
from station.play.commands import Command
from station.ui.app import Station
from station.ui.loop import Loop

PATIENCE = 3  # a recorded table that throws this often with a question open was never asked it
log = logging.getLogger(__name__)


class Replay:
    def __init__(self, station: Station, pressed: bool) -> None:
        """`pressed` says whether the footage holds the table's own answers, which are then waited for."""
        self._station, self._pressed = station, pressed
        self._loop = Loop(station)
        self._stored: Sheet | None = None
        self._played = {"": station.table.sheet.id} if station.table else {}  # a match's id then -> its id now

    def run(self, footage: Iterable[Frame | Event]) -> list[Sheet]:
        """The sheet of each match that was on the table."""
        station = self._station
        for item in footage:
            if isinstance(item, Event):
                try:
                    self._happen(item.data)
                except (StationError, RuleError, ValidationError) as error:
                    raise StationError(f"a damaged press at {item.t:.1f} s: {str(item.data)[:80]}") from error
            else:
                station.feed.take(item)
            self._loop.step(item.t)
            if not self._pressed or (station.table and station.table.backlog > PATIENCE):
                self._guess()
        if not self._pressed:
            station.feed.finish()
            self._loop.step(station.feed.t)
        if not self._pressed or (station.table and station.table.backlog):
            self._guess()
        return [station.journal.sheet(match) for match in self._played.values()]

    def _happen(self, event: dict[str, Any]) -> None:
        station = self._station
        if "stored" in event:
            entry = entry_from_json(event["stored"])
            if not (isinstance(entry, Opened) or self._stored):
                raise StationError("a recorded match does not begin with its players")
            self._stored = (
                Sheet.open(entry) if isinstance(entry, Opened) else self._stored and self._stored.after(entry)
            )
        elif "take_up" in event and self._stored:
            station.take_up(station.journal.adopt(self._stored.links), resumed=bool(event.get("paused")))
            self._played[str(event["take_up"])] = self._stored.id
        elif station.table:
            self._press(Command.from_json(event))

    def _press(self, command: Command) -> None:
        table = self._station.table
        assert table
        if isinstance(command.entry, Filled):
            self._guess()
        try:
            table.do(command)
        except RuleError as error:
            self._say(f"a recorded press does not fit what is seen now, and is left out ({error})")

    def _guess(self) -> None:
        table = self._station.table
        while table and (query := table.query):
            if query.kind == "missing":
                answer, words = Command("again"), "the die is thrown again"
            elif query.options and query.kind not in ("lying", "stray"):
                answer, words = Command("count", query.options[0]), f"counted {spell(query.options[0])}"
            else:
                answer, words = Command("dismiss"), "not counted"
            sentence = query.text if query.text.endswith((".", "?", "!")) else f"{query.text}."
            self._say(f"{sentence} With nobody to ask, the best guess is taken: {words}.")
            table.do(answer)

    def _say(self, message: str) -> None:
        log.warning(f"at {self._station.feed.t:.1f} s: {message}")
