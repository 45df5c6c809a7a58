"""Where `logging` goes: lines to standard error, and those with their tracebacks to a file that outlasts a reboot."""

import logging
import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from station.errors import explain
from station.storage.home import home

FOLDER = "logs"
FILE_BYTES = 500_000  # for each command, and as much again for the file before
REPEAT_S = 60  # a fault that comes with every frame must neither flood the log nor wear the card
log = logging.getLogger(__name__)


class LogFile(RotatingFileHandler):
    """Made at the first fault. Each record is synced, since pulling the plug is the usual answer to one."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, "a", FILE_BYTES, backupCount=1, encoding="utf-8", delay=True, errors="replace")
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(threadName)s %(name)s: %(message)s"))
        self._written: dict[tuple[str, str], float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        now = time.monotonic()
        self._written = {fault: at for fault, at in self._written.items() if now - at < REPEAT_S}
        fault = record.getMessage(), repr(record.exc_info and record.exc_info[1])
        if fault not in self._written:
            self._written[fault] = now
            super().emit(record)
            if self.stream:
                with suppress(OSError):
                    os.fsync(self.stream.fileno())

    def _open(self) -> Any:
        Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
        return super()._open()


@contextmanager
def logging_to(name: str) -> Iterator[None]:
    """Whoever logs a traceback also tells people in their own words, so standard error leaves such records out."""
    terminal, file = logging.StreamHandler(), LogFile(home() / FOLDER / f"{name}.log")
    terminal.setFormatter(logging.Formatter("dice-station: %(message)s"))
    if not os.environ.get("DICE_STATION_DEBUG"):
        terminal.addFilter(lambda record: not record.exc_info)
    before = logging.raiseExceptions, threading.excepthook
    logging.raiseExceptions = False  # the log may be on the disk that is full
    threading.excepthook = _thread_died
    logging.root.addHandler(terminal)
    logging.root.addHandler(file)
    try:
        yield
    finally:
        logging.root.removeHandler(terminal)
        logging.root.removeHandler(file)
        logging.raiseExceptions, threading.excepthook = before
        with suppress(OSError):
            file.close()


def log_files() -> list[Path]:
    return sorted((home() / FOLDER).glob("*.log*"))


def strike_out(folder: Path, words: re.Pattern[str]) -> None:
    """From the logs in a data folder. Each is rewritten in place, since a command may have it open."""
    for path in (folder / FOLDER).glob("*.log*"):
        with path.open("r+", encoding="utf-8", errors="replace", newline="") as file:
            text, found = words.subn("***", file.read())
            if found:
                file.seek(0)
                file.write(text)
                file.truncate()
                file.flush()
                os.fsync(file.fileno())


def _thread_died(death: threading.ExceptHookArgs) -> None:
    if death.exc_value:
        log.error("the %s thread has stopped: %s", threading.current_thread().name, explain(death.exc_value))
