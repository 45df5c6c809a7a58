"""The spoken caller."""

import textwrap
import unicodedata

from anyascii import anyascii

from hardware.speech import MAX_SECONDS, Voice
from hardware.worker import Worker

MAX_CHARACTERS = 200  # said in one breath
MAX_BREATHS = 8
LAST_EUROPEAN = "\u017f"  # of the Latin letters that an English voice can read


class Caller:
    """Says things without ever making play wait. With no voice, or muted, it says nothing."""

    def __init__(self, voice: Voice | None, muted: bool = False) -> None:
        self._voice, self._muted = voice, muted
        self._worker = Worker("voice", self._speak, backlog=2) if voice else None
        self._hushes = 0

    @property
    def has_voice(self) -> bool:
        return self._voice is not None

    @property
    def muted(self) -> bool:
        return self._muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._muted = muted
        if muted:
            self.hush()

    def say(self, text: str) -> None:
        breaths = textwrap.wrap(romanised(text)[: MAX_CHARACTERS * MAX_BREATHS], MAX_CHARACTERS)
        if self._worker and not self._muted and (words := list(filter(None, map(plain_words, breaths)))):
            self._worker.put((self._hushes, words))

    def hush(self) -> None:
        """Stop in mid-sentence, and drop what was still to be said."""
        if self._voice and self._worker:
            self._hushes += 1
            self._worker.clear()
            self._voice.hush()

    def wait(self, timeout: float = MAX_SECONDS) -> bool:
        """Whether everything was said in time."""
        return self._worker is None or self._worker.wait(timeout)

    def close(self) -> None:
        if self._voice and self._worker:
            self.hush()
            self._worker.close()
            self._voice.close()

    def _speak(self, job: tuple[int, list[str]]) -> None:
        hushes, breaths = job
        for words in breaths:
            if self._voice and hushes == self._hushes:
                self._voice.speak(words)


def romanised(text: str) -> str:
    """An English voice spells out other scripts, and says only "Chinese letter" for each of 李明 and 王芳."""
    return "".join(anyascii(c) if c > LAST_EUROPEAN and unicodedata.category(c)[0] in "LM" else c for c in text)


def plain_words(text: str) -> str:
    """One line with nothing that an engine would obey: [[phonemes]], <markup> or control characters."""
    kept = (c if c.isprintable() and c not in "[]<>" else " " for c in text[:MAX_CHARACTERS])
    words = " ".join("".join(kept).split())
    return words if any(c.isalnum() for c in words) else ""
