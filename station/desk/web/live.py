"""Pages that keep themselves up to date. Each is drawn once for all its viewers, who get only the changed lines."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from station.desk.web.hub import RETRY, Hub, Message
from station.errors import StationError

LEAST_GAP_S = 0.05
REST = 4  # times as long as a drawing took, so that one large page cannot keep the desk busy
LOOK_S = 1.0  # for what changes without any news, such as a station falling silent
Patch = list[str | list[int]]
log = logging.getLogger(__name__)


def patch(old: Sequence[str], new: Sequence[str]) -> Patch:
    """The new lines, each run of old ones given as its start and length.

    >>> patch(["a", "b", "c"], ["a", "b", "x", "c"])
    [[0, 2], 'x', [2, 1]]
    """
    places = {line: index for index, line in reversed(list(enumerate(old)))}
    steps: Patch = []
    for line in new:
        run = steps[-1] if steps else ""
        if isinstance(run, list) and (end := sum(run)) < len(old) and old[end] == line:
            run[1] += 1
        else:
            steps.append([places[line], 1] if line in places else line)
    return steps


@dataclass
class _Page:
    draw: Callable[[], str]
    version: Callable[[], object]  # changes whenever the drawing might
    lines: list[str] = field(default_factory=list)
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    task: "asyncio.Task[None] | None" = None


class LivePages:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._pages: dict[Hashable, _Page] = {}

    def notice_change(self) -> None:
        for page in self._pages.values():
            page.changed.set()

    async def follow(
        self, topic: Hashable, draw: Callable[[], str], version: Callable[[], object], address: str
    ) -> AsyncIterator[bytes]:
        with self._hub.listen(topic, address) as listener:
            page = self._pages.setdefault(topic, _Page(draw, version))
            page.task = page.task or asyncio.create_task(self._keep_current(topic, page))
            yield RETRY + (Message.of("patch", page.lines).text if page.lines else b"")
            async for text in listener.messages():
                yield text

    async def _keep_current(self, topic: Hashable, page: _Page) -> None:
        drawn: object = self
        try:
            with suppress(StationError, OSError):  # the page is gone; its viewers find that out when they reconnect
                while self._hub.heard(topic):
                    page.changed.clear()
                    if drawn != (version := page.version()):
                        drawn = version
                        lines, cost = await asyncio.to_thread(_timed, page.draw)
                        if lines != page.lines:
                            self._hub.publish(topic, Message.of("patch", patch(page.lines, lines)))
                            page.lines = lines
                        await asyncio.sleep(max(LEAST_GAP_S, REST * cost))
                    with suppress(TimeoutError):
                        async with asyncio.timeout(LOOK_S):
                            await page.changed.wait()
        except Exception:
            log.exception("a live page could not be drawn")
        finally:
            del self._pages[topic]
            self._hub.end(topic)


def _timed(draw: Callable[[], str]) -> tuple[list[str], float]:
    began = time.thread_time()
    return [line for line in map(str.strip, draw().split("\n")) if line], time.thread_time() - began
