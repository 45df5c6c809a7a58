"""What a station remembers of the desk that it has joined, so that it can restart without one."""

from pathlib import Path

from pydantic import ValidationError

from hardware.disk import write_durably
from station.errors import StationError, refuse_newer
from station.link import MEMBERSHIP_FILE as FILE
from station.tournament.plan import FrozenModel

VERSION = 1


class Membership(FrozenModel):
    version: int = VERSION
    desk: str  # its URL
    token: str
    hosting: bool = False  # the desk runs inside this station
    die: int = 1  # counts up at each swap
    station: str = ""
    event: str = ""  # its name
    table: str | None = None
    label: str = ""

    @property
    def die_name(self) -> str:
        return f"{self.station}, die {self.die}"

    @classmethod
    def load(cls, folder: Path) -> "Membership | None":
        try:
            found = cls.model_validate_json((folder / FILE).read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError:
            raise StationError(f"{folder / FILE} is damaged; join the desk again") from None
        refuse_newer(folder / FILE, found.version, VERSION)
        return found

    def save(self, folder: Path) -> None:
        write_durably(folder / FILE, self.model_dump_json().encode())
