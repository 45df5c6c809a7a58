"""Fans server-sent events out to live streams. Each is encoded once, however many are listening.

Everything here belongs to the server's event loop.
"""

import asyncio
import json
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from fastapi.responses import StreamingResponse

from station.desk.rate_limit import TooOften

MAX_STREAMS, MAX_STREAMS_PER_ADDRESS = 800, 250
MAX_BACKLOG = 2000  # a listener this many messages behind is dropped, and catches up when it reconnects
BEAT_S = 3  # a page that hears nothing for three of these says that it is out of date
JSON_STREAM = "stream"  # its topics are this with a table, or with None for all
RETRY = b"retry: 1000\n\n"


class Message(NamedTuple):
    text: bytes
    cursor: int | None = None

    @classmethod
    def of(cls, kind: str, data: object, cursor: int | None = None) -> "Message":
        """JSON has no bare line breaks, so nothing in `data` can end the event early."""
        head = "" if cursor is None else f"id: {cursor}\n"
        return cls(f"{head}event: {kind}\ndata: {json.dumps(data, separators=(',', ':'))}\n\n".encode(), cursor)


class Listener:
    def __init__(self) -> None:
        self._backlog: list[Message] = []
        self._ready = asyncio.Event()
        self._ended = False

    def put(self, message: Message) -> None:
        self._backlog.append(message)
        self._ready.set()
        if len(self._backlog) > MAX_BACKLOG:
            self.end()

    def end(self) -> None:
        self._ended, self._backlog = True, []
        self._ready.set()

    async def messages(self, after: int = 0) -> AsyncIterator[bytes]:
        """Whatever comes, but for messages whose cursor is not beyond `after`."""
        while await self._ready.wait() and not self._ended:
            self._ready.clear()
            batch, self._backlog = self._backlog, []
            yield b"".join(message.text for message in batch if message.cursor is None or message.cursor > after)


class Hub:
    def __init__(self) -> None:
        self._topics: defaultdict[Hashable, set[Listener]] = defaultdict(set)
        self._addresses: Counter[str] = Counter()

    def stream(self, content: AsyncIterator[bytes], address: str) -> StreamingResponse:
        if self._addresses.total() >= MAX_STREAMS or self._addresses[address] >= MAX_STREAMS_PER_ADDRESS:
            raise TooOften("the desk has as many live streams as it can serve")
        return StreamingResponse(content, media_type="text/event-stream")

    def heard(self, topic: Hashable) -> bool:
        return topic in self._topics

    def publish(self, topic: Hashable, message: Message) -> None:
        for listener in self._topics.get(topic, ()):
            listener.put(message)

    @contextmanager
    def listen(self, topic: Hashable, address: str) -> Iterator[Listener]:
        listener = Listener()
        self._addresses[address] += 1
        self._topics[topic].add(listener)
        try:
            yield listener
        finally:
            self._addresses -= Counter([address])
            self._topics[topic].discard(listener)
            if not self._topics[topic]:
                del self._topics[topic]

    def end(self, topic: Hashable) -> None:
        for listener in self._topics.get(topic, ()):
            listener.end()

    def end_all(self) -> None:
        for topic in self._topics:
            self.end(topic)

    async def keep_alive(self) -> None:
        """A page's script can see an event but not a comment. Programs on the JSON stream get the comment."""
        while True:
            await asyncio.sleep(BEAT_S)
            for topic in self._topics:
                is_json = isinstance(topic, tuple) and topic[0] == JSON_STREAM
                self.publish(topic, Message(b": still here\n\n") if is_json else Message.of("beat", {}))
