"""The two offline speech engines: espeak-ng, and Piper where the owner has set a voice for it."""

import json
import os
import re
import select
import shutil
import subprocess
from pathlib import Path
from typing import IO, Protocol

from hardware.fault import DeviceFault

MAX_SECONDS = 20
PIPER_QUIET_S = 0.1  # Piper writes a sentence in one go, and marks no end
NO_OUTPUT = ("There is no sound output.", "Connect a speaker and choose it as the output, or set sound.voice = false.")
NO_PIPER = (
    "Piper cannot speak.",
    "Check that sound.piper_model is a voice's .onnx file, with its .onnx.json beside it.",
)


class Voice(Protocol):
    name: str

    def speak(self, text: str) -> None:
        """Returns once the text has been said."""

    def hush(self) -> None:
        """Stop in mid-sentence. Called from another thread."""

    def close(self) -> None: ...


def find_voice(accent: str = "en", piper_model: Path | None = None) -> Voice | None:
    """The best voice that is installed."""
    if piper_model and piper_model.is_file() and shutil.which("piper") and shutil.which("aplay"):
        return Piper(piper_model)
    return Espeak(accent) if shutil.which("espeak-ng") else None


class _Sounding:
    """Makes each sound with a program of its own, which hushing ends."""

    _process: subprocess.Popen[bytes] | None = None
    _hushed = False

    def hush(self) -> None:
        self._hushed = True
        if self._process:
            self._process.kill()

    def close(self) -> None:
        self.hush()

    def _sound(self, command: list[str], feed: bytes) -> tuple[bool, str]:
        """Whether the program failed, and the last line that it complained with."""
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=subprocess.DEVNULL, stderr=pipe) as process:
            self._process = process
            try:
                errors = b"" if self._hushed else process.communicate(feed, MAX_SECONDS)[1]
            finally:
                process.kill()
        return process.returncode > 0, errors.decode(errors="replace").strip().rpartition("\n")[2]


class Espeak(_Sounding):
    name = "espeak-ng"

    def __init__(self, accent: str) -> None:
        self._command = ["espeak-ng", "-v", accent, "-b", "1", "--stdin"]

    def speak(self, text: str) -> None:
        self._hushed = False
        failed, complaint = self._sound(self._command, text.encode())
        if failed:
            raise DeviceFault(f"espeak-ng cannot speak. {complaint}", "Check sound.accent in the settings.")
        if complaint.startswith("error:"):  # with nothing to play on, it still ends with status 0
            raise DeviceFault(*NO_OUTPUT)


class Piper(_Sounding):
    """Loading a voice takes seconds on a Pi, so one `piper` stays running and is fed a line at a time."""

    name = "Piper"

    def __init__(self, model: Path) -> None:
        self._model = model
        self._piper: subprocess.Popen[bytes] | None = None

    def speak(self, text: str) -> None:
        self._hushed = False
        try:
            rate = int(json.loads(Path(f"{self._model}.json").read_bytes())["audio"]["sample_rate"])
            samples = self._synthesise(re.sub(r"[.!?]+(?=\W*\s)", ",", text))  # as one sentence
        except (OSError, ValueError, LookupError) as error:
            self._unload()
            if self._hushed:
                return
            raise DeviceFault(*NO_PIPER) from error
        failed, _ = self._sound(["aplay", "-q", "-t", "raw", "-f", "S16_LE", "-c", "1", "-r", str(rate)], samples)
        if failed:
            raise DeviceFault(*NO_OUTPUT)

    def close(self) -> None:
        super().close()
        self._unload()

    def _synthesise(self, sentence: str) -> bytes:
        pipe = subprocess.PIPE
        command = ["piper", "--model", str(self._model), "--output_raw"]
        self._piper = piper = self._piper or subprocess.Popen(
            command, bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        assert piper.stdin and piper.stdout
        piper.stdin.write(sentence.encode() + b"\n")
        if not (samples := _burst(piper.stdout)):
            raise OSError("no speech came")
        return samples

    def _unload(self) -> None:
        piper, self._piper = self._piper, None
        if piper:
            with piper:  # closes its pipes and reaps it
                piper.kill()


def _burst(stream: IO[bytes]) -> bytes:
    """What comes next, up to the first pause."""
    pieces: list[bytes] = []
    while select.select([stream], [], [], PIPER_QUIET_S if pieces else MAX_SECONDS)[0]:
        if not (piece := os.read(stream.fileno(), 1 << 16)):
            break
        pieces.append(piece)
    return b"".join(pieces)
