"""The spoken caller."""

from hardware.speech import MAX_SECONDS, Voice
from hardware.worker import Worker

MAX_CHARACTERS = 200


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

    def hush(self) -> None:
        """Stop in mid-sentence, and drop what was still to be said."""
        if self._voice and self._worker:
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


def plain_words(text: str) -> str:
    """One line with nothing that an engine would obey: [[phonemes]], <markup> or control characters."""
    kept = (c if c.isprintable() and c not in "[]<>" else " " for c in text[:MAX_CHARACTERS])
    words = " ".join("".join(kept).split())
    return words if any(c.isalnum() for c in words) else ""
