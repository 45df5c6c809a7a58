"""Serves a desk from a thread of its own."""

import asyncio
import errno
import socket
import threading
from collections.abc import Callable

import uvicorn

from station.desk.desk import Desk
from station.desk.web.app import create_app
from station.desk.web.connections import MAX_CONNECTIONS, Connection
from station.desk.web.site import Site


class Server:
    def __init__(self, desk: Desk, host: str, port: int) -> None:
        """Takes the port at once, so that requests wait rather than fail. Port 0 stands for any that is free."""
        try:
            self._socket = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            cause = "it is in use; is a desk running already?" if error.errno == errno.EADDRINUSE else error.strerror
            raise OSError(f"cannot listen on {host}, port {port}: {cause}") from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port: int = self._socket.getsockname()[1]
        self.site = Site(desk, host, self.port)
        self.app = create_app(self.site)  # a station adds its own routes before the start
        config = uvicorn.Config(
            self.app,
            log_config=None,  # its records go where ours do
            log_level="error",
            access_log=False,
            proxy_headers=False,
            http=Connection,
            ws="none",
            limit_concurrency=MAX_CONNECTIONS,
            timeout_keep_alive=30,
            timeout_graceful_shutdown=2,
        )
        self._server, self._loop = uvicorn.Server(config), asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, name="web", daemon=True)

    @property
    def url(self) -> str:
        return self.site.url

    def start(self) -> None:
        self._thread.start()

    def soon(self, call: Callable[[], object]) -> None:
        """Has the server's own thread make a call."""
        self._loop.call_soon_threadsafe(call)

    def stop(self) -> None:
        self._loop.call_soon_threadsafe(self.site.hub.end_all)
        self._server.should_exit = True
        self._thread.join()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._server.serve([self._socket]))
