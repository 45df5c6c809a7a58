"""The spoken caller. It works offline, with Piper where a voice for it is set, else with espeak-ng."""

import json
import shutil
import subprocess
import threading
from pathlib import Path
from typing import Protocol

from hardware.fault import DeviceFault
from hardware.worker import Worker

MAX_CHARACTERS = 200
MAX_SECONDS = 20
CHARACTERS_A_SECOND = 15
PIPER_RATE = 22050


class Voice(Protocol):
    name: str

    def speak(self, text: str) -> None:
        """Returns once the text has been said."""

    def hush(self) -> None:
        """Stop in mid-sentence. Called from another thread."""


class Caller:
    """Says things without ever making play wait. With no voice, or muted, it says nothing."""

    def __init__(self, voice: Voice | None, muted: bool = False) -> None:
        self._voice, self._muted = voice, muted
        self._worker = Worker("voice", voice.speak, backlog=2) if voice else None

    @property
    def muted(self) -> bool:
        return self._muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._muted = muted
        if muted:
            self.hush()

    def say(self, text: str) -> None:
        if self._worker and not self._muted and (words := plain_words(text)):
            self._worker.put(words)

    def wait(self, timeout: float = MAX_SECONDS) -> bool:
        """Whether everything was said in time."""
        return self._worker is None or self._worker.wait(timeout)

    def close(self) -> None:
        self.hush()
        if self._worker:
            self._worker.close()

    def hush(self) -> None:
        """Stop in mid-sentence, and drop what was still to be said."""
        if self._voice and self._worker:
            self._worker.clear()
            self._voice.hush()


def plain_words(text: str) -> str:
    """One line with nothing that an engine would obey: [[phonemes]], <markup> or control characters."""
    kept = (c if c.isprintable() and c not in "[]<>" else " " for c in text[:MAX_CHARACTERS])
    return " ".join("".join(kept).split())


def find_voice(language: str = "en", piper_model: Path | None = None) -> Voice | None:
    """The best voice that is installed."""
    if piper_model and piper_model.is_file() and shutil.which("piper") and shutil.which("aplay"):
        return Piper(piper_model)
    return Espeak(language) if shutil.which("espeak-ng") else None


class Espeak:
    name = "espeak-ng"

    def __init__(self, language: str) -> None:
        self._command = ["espeak-ng", "-v", language, "-b", "1", "--stdin"]
        self._process: subprocess.Popen[bytes] | None = None
        self._complained = False

    def speak(self, text: str) -> None:
        pipe = subprocess.PIPE
        with subprocess.Popen(self._command, stdin=pipe, stdout=subprocess.DEVNULL, stderr=pipe) as process:
            self._process = process
            try:
                _, errors = process.communicate(text.encode(), MAX_SECONDS)
            finally:
                process.kill()
        if process.returncode > 0 and not self._complained:
            self._complained = True
            cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
            raise DeviceFault(f"espeak-ng cannot speak: {cause}", "Run: dice-station doctor")

    def hush(self) -> None:
        if self._process:
            self._process.kill()


class Piper:
    """Loading a voice takes seconds on a Pi, so one `piper | aplay` stays running and is fed a line at a time."""

    name = "Piper"

    def __init__(self, model: Path) -> None:
        self._model = model
        self._pipeline: list[subprocess.Popen[bytes]] = []
        self._lock = threading.Lock()
        self._hushed = threading.Event()

    def speak(self, text: str) -> None:
        with self._lock:
            self._hushed.clear()
            if not self._pipeline or any(process.poll() is not None for process in self._pipeline):
                self._stop()
                self._start()
            lines = self._pipeline[0].stdin
        assert lines is not None
        lines.write(text.encode() + b"\n")
        self._hushed.wait(len(text) / CHARACTERS_A_SECOND)  # Piper does not say when it has finished

    def hush(self) -> None:
        with self._lock:
            self._hushed.set()
            self._stop()

    def _start(self) -> None:
        config = json.loads(Path(f"{self._model}.json").read_bytes())
        rate = int(config.get("audio", {}).get("sample_rate", PIPER_RATE))
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        speak = ["piper", "--model", str(self._model), "--output_raw"]
        play = ["aplay", "-q", "-t", "raw", "-f", "S16_LE", "-c", "1", "-r", str(rate)]
        piper = subprocess.Popen(speak, bufsize=0, stdin=pipe, stdout=pipe, stderr=nowhere)
        self._pipeline = [piper]
        self._pipeline.append(subprocess.Popen(play, stdin=piper.stdout, stdout=nowhere, stderr=nowhere))

    def _stop(self) -> None:
        for process in self._pipeline:
            with process:  # closes its pipes and reaps it
                process.kill()
        self._pipeline = []
