"""Fans messages out to live streams. Each is encoded once, however many are listening."""

import asyncio
import json
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager

MAX_STREAMS = 1000
MAX_STREAMS_PER_ADDRESS = 250
MAX_BACKLOG = 500  # a listener this many messages behind is dropped, and catches up when it reconnects
KEEP_ALIVE_S = 15


def message(kind: str, data: object, cursor: int | None = None) -> bytes:
    """A server-sent event. JSON has no bare line breaks, so nothing in `data` can end it early."""
    head = "" if cursor is None else f"id: {cursor}\n"
    return f"{head}event: {kind}\ndata: {json.dumps(data, separators=(',', ':'))}\n\n".encode()


class Listener:
    def __init__(self) -> None:
        self.backlog: list[bytes] = []
        self.ready = asyncio.Event()
        self.ended = False

    def put(self, text: bytes) -> None:
        if len(self.backlog) >= MAX_BACKLOG:
            self.ended = True
        else:
            self.backlog.append(text)
        self.ready.set()

    async def messages(self) -> AsyncIterator[bytes]:
        while not self.ended:
            await self.ready.wait()
            self.ready.clear()
            batch, self.backlog = self.backlog, []
            yield b"".join(batch)


class Hub:
    """Belongs to the server's event loop: other threads reach it with `call_soon_threadsafe`."""

    def __init__(self) -> None:
        self._topics: defaultdict[str, set[Listener]] = defaultdict(set)
        self._addresses: Counter[str] = Counter()

    def has_room(self, address: str) -> bool:
        return self._addresses.total() < MAX_STREAMS and self._addresses[address] < MAX_STREAMS_PER_ADDRESS

    def heard(self, topic: str) -> bool:
        return topic in self._topics

    def publish(self, topic: str, text: bytes) -> None:
        for listener in self._topics.get(topic, ()):
            listener.put(text)

    @contextmanager
    def listen(self, topics: Iterable[str], address: str) -> Iterator[Listener]:
        listener, joined = Listener(), {"all", *topics}
        self._addresses[address] += 1
        for topic in joined:
            self._topics[topic].add(listener)
        try:
            yield listener
        finally:
            self._addresses -= Counter([address])
            for topic in joined:
                self._topics[topic].discard(listener)
                if not self._topics[topic]:
                    del self._topics[topic]

    async def keep_alive(self) -> None:
        while True:
            await asyncio.sleep(KEEP_ALIVE_S)
            self.publish("all", b": still here\n\n")

    def close(self) -> None:
        for listener in self._topics.get("all", ()):
            listener.ended = True
            listener.ready.set()
