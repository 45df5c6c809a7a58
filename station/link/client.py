"""A station's requests to the desk."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx

from station.errors import StationError
from station.journal import Link
from station.link import address
from station.link.membership import Membership
from station.tournament.messages import Assignment, ChainHead, Checkup, Delivery, Joining, Welcome

TIMEOUT_S = 10
TRY_LATER = {408, 429}


class Unreachable(OSError):
    """The desk did not answer, or could not just now. The same request will do later."""


class Declined(StationError):
    """The desk answered no."""


class Forgotten(OSError):
    """The desk does not know this station's token."""


class Client:
    def __init__(self, desk: str, token: str = "") -> None:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # A desk is on the local network, so proxies are never meant. Certificates are slow to load, and https is rare.
        self._http = httpx.Client(
            base_url=desk, headers=headers, timeout=TIMEOUT_S, trust_env=False, verify=desk.startswith("https")
        )

    def close(self) -> None:
        self._http.close()

    def join(self, joining: Joining) -> str:
        return Welcome.model_validate(self._ask("POST", "/api/station/join", json=joining.model_dump())).token

    def report(self, report: Checkup) -> Assignment:
        return Assignment.model_validate(self._ask("POST", "/api/station/report", json=report.model_dump()))

    def journal(self, table: str) -> list[Link]:
        return [Link.from_json(link) for link in self._ask("GET", f"/api/tables/{table}/journal")]

    def deliver(self, table: str, links: tuple[Link, ...]) -> ChainHead:
        delivery = Delivery(links=links).model_dump()
        return ChainHead.model_validate(self._ask("POST", f"/api/station/tables/{table}/entries", json=delivery))

    def missing_pictures(self, table: str) -> list[str]:
        return list(self._ask("GET", f"/api/station/tables/{table}/pictures"))

    def send_picture(self, table: str, name: str, jpeg: bytes) -> None:
        self._ask("PUT", f"/api/station/tables/{table}/pictures/{name}", content=jpeg)

    def _ask(self, method: str, path: str, **content: Any) -> Any:
        desk = str(self._http.base_url).rstrip("/")
        try:
            response = self._http.request(method, path, **content)
            answer = response.json()
        except (httpx.HTTPError, ValueError):
            raise Unreachable(f"no desk answers at {desk}") from None
        if response.is_success:
            return answer
        cause = str(answer.get("detail") if isinstance(answer, dict) else response.status_code)[:300]
        if response.status_code == 401:
            raise Forgotten(cause)
        raise Unreachable(cause) if response.is_server_error or response.status_code in TRY_LATER else Declined(cause)


def join(folder: Path, code: str, name: str, at: str = "", port: int = 8012, *, hosting: bool = False) -> Membership:
    """Joins a desk and stores the fact. A station that joins the same desk again keeps its table."""
    desk = address.desk_at(at, port) if at else address.desk_for(code, port, address.networks())
    earlier = None
    with suppress(ValueError):
        earlier = Membership.load(folder)
    client = Client(desk)
    try:
        token = client.join(Joining(code=code, name=name[:60], token=earlier.token if earlier else ""))
    finally:
        client.close()
    joined = Membership(desk=desk, token=token, hosting=hosting, die=earlier.die if earlier else 1, station=name)
    joined.save(folder)
    return joined
