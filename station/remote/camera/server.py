"""Serves the camera page over HTTPS, without which a browser gives no page its camera."""

import socket
import ssl
import threading
from datetime import UTC, datetime, timedelta

import trustme
import uvicorn

from hardware.camera.phone import Phone
from station.desk.web.connections import MAX_CONNECTIONS, Connection
from station.link import address
from station.remote.camera.web import Door

VALID = timedelta(days=400)  # either way, since a Pi's clock may be wrong; an iPhone allows 825 days in all


class CameraServer:
    """It listens from the moment that it is made. Its code and its key are new each time, and are never stored."""

    def __init__(self, phone: Phone, port: int, fps: float) -> None:
        self.door = Door(phone, fps)
        config = uvicorn.Config(
            self.door.app(),
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            http=Connection,
            ws="none",
            lifespan="off",
            limit_concurrency=MAX_CONNECTIONS,
            timeout_graceful_shutdown=1,
        )
        config.load()
        config.ssl = own_certificate(self.host)
        try:
            listener = socket.create_server((address.EVERYWHERE, port))
        except OSError:  # the code gives the port, so any will do
            listener = socket.create_server((address.EVERYWHERE, 0))
        self._port = listener.getsockname()[1]
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), name="phone", daemon=True)
        self._thread.start()

    @property
    def host(self) -> str:
        return address.reachable_at(address.EVERYWHERE)

    @property
    def on_a_network(self) -> bool:
        return self.host != address.LOOPBACK

    @property
    def url(self) -> str:
        return f"https://{self.host}:{self._port}/#{self.door.code}"

    def close(self) -> None:
        self.door.renew()
        self._server.should_exit = self._server.force_exit = True  # a phone need not say goodbye
        self._thread.join()


def own_certificate(host: str) -> ssl.SSLContext:
    now, context = datetime.now(UTC), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    issuer = trustme.CA(organization_name="Dice Station")
    issuer.issue_cert(host, not_before=now - VALID, not_after=now + VALID).configure_cert(context)
    return context
