"""The offline voices: that of Windows or macOS, espeak-ng, and Piper where the owner has set a voice for it."""

import io
import json
import os
import re
import select
import shutil
import subprocess
import sys
import wave
from pathlib import Path
from typing import IO, Protocol

from hardware.fault import DeviceFault
from hardware.pins import pi_model
from hardware.speaker import NO_OUTPUT, Speaker, aplay
from hardware.system import kiosk

MAX_SECONDS = 20
PIPER_QUIET_S = 0.1  # Piper writes a sentence in one go, and marks no end
NO_PIPER = (
    "Piper cannot speak.",
    "Check that sound.piper_model is a voice's .onnx file, with its .onnx.json beside it.",
)
# The words come on standard input, so that no name is ever taken for a command.
ON_WINDOWS = (
    "$ErrorActionPreference = 'Stop'; Add-Type -AssemblyName System.Speech; "
    "$words = (New-Object IO.StreamReader([Console]::OpenStandardInput(), [Text.Encoding]::UTF8)).ReadToEnd(); "
    "(New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak($words)"
)
SYSTEM_VOICES = {
    "darwin": ["say", "-f", "-"],
    "win32": ["powershell", "-NoProfile", "-NonInteractive", "-Command", ON_WINDOWS],
}


class Voice(Protocol):
    name: str

    def speak(self, text: str) -> None:
        """Returns once the text has been said."""

    def hush(self) -> None:
        """Stop in mid-sentence. Called from another thread."""

    def close(self) -> None: ...


def find_voice(accent: str = "en", piper_model: Path | None = None) -> Voice | None:
    """The best voice that is installed."""
    speaker = Speaker() if (kiosk() or pi_model()) and shutil.which("aplay") else None
    if piper_model and piper_model.is_file() and shutil.which("piper") and shutil.which("aplay"):
        return Piper(piper_model, speaker)
    if shutil.which("espeak-ng"):
        return Espeak(accent, speaker)
    command = SYSTEM_VOICES.get(sys.platform)
    return SystemVoice(command) if command and shutil.which(command[0]) else None


class _Sounding:
    """Makes each sound with a program of its own, which hushing ends. Any lasting `speaker` plays it."""

    def __init__(self, speaker: Speaker | None) -> None:
        self._speaker = speaker
        self._process: subprocess.Popen[bytes] | None = None
        self._hushed = False

    def hush(self) -> None:
        self._hushed = True
        if self._process:
            self._process.kill()
        if self._speaker:
            self._speaker.hush()

    def close(self) -> None:
        self.hush()
        if self._speaker:
            self._speaker.close()

    def _sound(self, command: list[str], feed: bytes) -> tuple[bool, bytes, str]:
        """Whether the program failed, what it wrote, and the last line that it complained with."""
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
            self._process = process
            try:
                output, errors = (b"", b"") if self._hushed else process.communicate(feed, MAX_SECONDS)
            finally:
                process.kill()
        failed = process.returncode > 0 and not self._hushed  # on Windows a killed program ends with 1
        return failed, output, errors.decode(errors="replace").strip().rpartition("\n")[2]


class SystemVoice(_Sounding):
    name = "The system's voice"

    def __init__(self, command: list[str]) -> None:
        super().__init__(None)
        self._command = command

    def speak(self, text: str) -> None:
        self._hushed = False
        failed, _, complaint = self._sound(self._command, text.encode())
        if failed:
            raise DeviceFault(f"{self.name} cannot speak. {complaint}", "Check its speech settings and sound output.")


class Espeak(_Sounding):
    name = "espeak-ng"

    def __init__(self, accent: str, speaker: Speaker | None = None) -> None:
        super().__init__(speaker)
        self._command = ["espeak-ng", "-v", accent, "-b", "1", "--stdin", *(["--stdout"] if speaker else [])]

    def speak(self, text: str) -> None:
        self._hushed = False
        failed, wav, complaint = self._sound(self._command, text.encode())
        if failed:
            raise DeviceFault(f"espeak-ng cannot speak. {complaint}", "Check sound.accent in the settings.")
        if complaint.startswith("error:"):  # with nothing to play on, it still ends with status 0
            raise DeviceFault(*NO_OUTPUT)
        if self._speaker and wav and not self._hushed:
            with wave.open(io.BytesIO(wav)) as sound:
                self._speaker.play(sound.readframes(len(wav)), sound.getframerate())


class Piper(_Sounding):
    """Loading a voice takes seconds on a Pi, so one `piper` stays running and is fed a line at a time."""

    name = "Piper"

    def __init__(self, model: Path, speaker: Speaker | None = None) -> None:
        super().__init__(speaker)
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
        if self._speaker:
            self._speaker.play(b"" if self._hushed else samples, rate)
            return
        failed, _, _ = self._sound(aplay(rate), samples)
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
