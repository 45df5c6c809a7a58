"""One lasting stream of sound, with silence between calls. An HDMI screen loses the first seconds of each new one."""

import subprocess
import threading
from collections import deque
from contextlib import suppress

from hardware.fault import DeviceFault

NO_OUTPUT = ("There is no sound output.", "Connect a speaker and choose it as the output, or set sound.voice = false.")
LEAD_IN_S = 2.0
PIECE_S = 0.05
STUCK_S = 5.0
PIPE_BYTES = 4096  # whatever the pipe and the device's buffer hold delays a call: 0.1 s and 0.2 s
BUFFER = "--buffer-time=200000"


def aplay(rate: int) -> list[str]:
    """The command that plays 16-bit mono samples from its standard input."""
    return ["aplay", "-q", "-t", "raw", "-f", "S16_LE", "-c", "1", "-r", str(rate)]


class Speaker:
    """The stream starts with the first sound, and again after a fault."""

    def __init__(self) -> None:
        self._pieces: deque[bytes] = deque()
        self._changed = threading.Condition()
        self._process: subprocess.Popen[bytes] | None = None
        self._rate = 0

    def play(self, samples: bytes, rate: int) -> None:
        """Returns once the samples have been handed over, or hushed."""
        size = 2 * round(rate * PIECE_S)
        with self._changed:
            if not self._process or rate != self._rate:
                self._start(rate, bytes(size))
                samples = bytes(size * round(LEAD_IN_S / PIECE_S)) + samples
            self._pieces.extend(samples[at : at + size].ljust(size, b"\0") for at in range(0, len(samples), size))
            self._changed.wait_for(lambda: not (self._pieces and self._process), len(self._pieces) * PIECE_S + STUCK_S)
            if self._pieces:
                self.close()
                raise DeviceFault(*NO_OUTPUT)

    def hush(self) -> None:
        with self._changed:
            self._pieces.clear()
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            if self._process:
                self._process.kill()
            self._process = None
            self.hush()

    def _start(self, rate: int, silence: bytes) -> None:
        self.close()
        self._rate = rate
        self._process = subprocess.Popen(
            [*aplay(rate), BUFFER], bufsize=0, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, pipesize=PIPE_BYTES
        )
        threading.Thread(target=self._feed, args=(self._process, silence), name="speaker", daemon=True).start()

    def _feed(self, process: subprocess.Popen[bytes], silence: bytes) -> None:
        assert process.stdin
        with suppress(OSError), process:
            while piece := self._next_piece(process, silence):
                process.stdin.write(piece)  # which waits for the device
        with self._changed:
            if self._process is process:
                self._process = None
            self._changed.notify_all()

    def _next_piece(self, process: subprocess.Popen[bytes], silence: bytes) -> bytes | None:
        with self._changed:
            self._changed.wait(PIECE_S / 4)  # a null device would otherwise take silence as fast as it came
            if self._process is not process:
                return None
            piece = self._pieces.popleft() if self._pieces else silence
            self._changed.notify_all()
            return piece
