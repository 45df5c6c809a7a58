"""The routes that stations use."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.security import HTTPBearer
from starlette.concurrency import run_in_threadpool

from station.desk.access import JoinedStation
from station.desk.web.guard import address_of
from station.desk.web.site import TheSite
from station.tournament.archive import pictures_of
from station.tournament.messages import Assignment, ChainHead, Checkup, Delivery, Joining, Welcome

router = APIRouter(prefix="/api/station", tags=["stations"])


async def _caller(request: Request, _: Annotated[object, Depends(HTTPBearer())]) -> JoinedStation:
    """The guard has checked the token already."""
    station: JoinedStation = request.state.station
    return station


CallingStation = Annotated[JoinedStation, Depends(_caller)]


async def _writer(site: TheSite, station: CallingStation, table: str) -> JoinedStation:
    site.desk.check_writer(station, table)
    return station


Writer = Annotated[JoinedStation, Depends(_writer)]


@router.post("/join")
def join(request: Request, site: TheSite, joining: Joining) -> Welcome:
    return Welcome(token=site.desk.access.join(joining, address_of(request)))


@router.post("/report")
def report(site: TheSite, station: CallingStation, report: Checkup) -> Assignment:
    """Every two seconds. The answer gives the station its table and the referee's orders."""
    return site.desk.assignment(station, report)


@router.post("/tables/{table}/entries")
def entries(site: TheSite, station: Writer, table: str, delivery: Delivery) -> ChainHead:
    """Entries that the desk has already are passed over, so sending twice is safe."""
    return site.desk.receive(station, table, delivery.links)


@router.get("/tables/{table}/pictures")
def missing_pictures(site: TheSite, station: Writer, table: str) -> list[str]:
    """The pictures that the table's entries name and the desk lacks."""
    stored = site.desk.store.picture_names(table)
    return [name for name in pictures_of(site.desk.check_writer(station, table)) if name not in stored]


@router.put("/tables/{table}/pictures/{name}")
async def picture(request: Request, site: TheSite, station: Writer, table: str, name: str) -> dict[str, str]:
    """The body is the JPEG whose SHA-256 is `name`."""
    await run_in_threadpool(site.desk.receive_picture, station, table, name, await request.body())
    return {"name": name}
