"""Closes connections that send no request. uvicorn times only the silence after an answer."""

import asyncio
import time
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

MAX_CONNECTIONS = 1000
PATIENCE_S = 15.0
LEAST_BYTES = 1000  # of a request's body, in that time


class Connection(H11Protocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._opened_at = time.monotonic()
        self._look_later()
        if len(self.connections) >= MAX_CONNECTIONS - 1:
            self._make_room()

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        super().data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    @property
    def _idle(self) -> bool:
        return not self.cycle or self.cycle.response_complete

    def _look_later(self) -> None:
        self._received = 0
        self._timer = self.loop.call_later(PATIENCE_S, self._look, self.cycle)

    def _look(self, last_request: Any) -> None:
        stalled = self._idle or (self.cycle.more_body and self._received < LEAST_BYTES)
        if stalled and self.cycle is last_request:
            self.transport.close()
        else:
            self._look_later()

    def _make_room(self) -> None:
        """The oldest idle connection goes at once, so that a crowd of them never shuts out a station."""
        others = (each for each in self.connections if isinstance(each, Connection) and each is not self)
        idle = [each for each in others if each._idle and not each.transport.is_closing()]
        if idle:
            min(idle, key=lambda each: each._opened_at).transport.close()
