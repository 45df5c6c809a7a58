"""Who may write: the referee, by a password, and stations, by a token got with the join code."""

import hashlib
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from station.desk.rate_limit import Guesses
from station.desk.store import Store
from station.errors import StationError
from station.tournament.acts import new_id
from station.tournament.event import Refused, Unknown
from station.tournament.messages import CODE_DIGITS, Checkup, Joining

PASSWORD_DIGITS = 8  # digits, so that it can be entered on a station's five buttons too
SESSION_S = 16 * 3600
MAX_STATIONS = 200
ONLINE_S = 8  # a station reports every two seconds


class Forbidden(StationError):
    """The caller is not who this takes."""


@dataclass(frozen=True)
class Referee:
    name: str
    csrf: str
    session: str


@dataclass
class JoinedStation:
    id: str
    name: str
    token_hash: str
    report: Checkup = field(default_factory=Checkup)
    heard: float | None = None  # by the desk's monotonic clock


def _digits(count: int) -> str:
    return f"{secrets.randbelow(10**count):0{count}}"


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _stretched(password: str, salt: str) -> str:
    spaceless = "".join(password.split()).encode(errors="replace")
    return hashlib.scrypt(spaceless, salt=salt.encode(), n=2**14, r=8, p=1).hex()


class Access:
    def __init__(self, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        self._store, self.clock = store, clock
        self._guard = threading.Lock()  # for changing `stations`, which any thread may read
        self._logins, self._joins = Guesses(clock), Guesses(clock)
        self.stations = {key: JoinedStation(key, **facts) for key, facts in store.facts("station").items()}
        self.code: str = store.fact("code") or self.new_code()

    def password_to_tell(self, chosen: str | None) -> str:
        """At a start: takes the owner's chosen password, or makes one if there is none. Gives one that it made."""
        if chosen and not self._is_password(chosen):
            self.set_password(chosen)
        return "" if self.has_password else self.set_password()

    @property
    def has_password(self) -> bool:
        return bool(self._store.fact("password"))

    def set_password(self, password: str | None = None) -> str:
        """Sets the password, a random one unless given, and signs every referee out. Spaces in it do not count."""
        password = f"{_digits(4)} {_digits(4)}" if password is None else password
        if not PASSWORD_DIGITS <= len("".join(password.split())) <= 200:
            raise Refused(f"a password has {PASSWORD_DIGITS} to 200 characters")
        salt = secrets.token_hex(16)
        self._store.keep("password", {"salt": salt, "scrypt": _stretched(password, salt)})
        self._store.forget("session")
        return password

    def check_password(self, password: str, address: str) -> None:
        if not self._logins.check(address, lambda: self._is_password(password)):
            raise Forbidden("that is not the referee's password")

    def _is_password(self, password: str) -> bool:
        kept = self._store.fact("password")
        return bool(kept) and secrets.compare_digest(_stretched(password, kept["salt"]), kept["scrypt"])

    def sign_in(self, name: str, password: str, address: str) -> str:
        """Gives the session's token."""
        self.check_password(password, address)
        token = secrets.token_urlsafe(32)
        session = {"name": name or "Referee", "csrf": secrets.token_urlsafe(24), "began": time.time()}
        self._store.keep("session", session, _digest(token))
        return token

    def sign_out(self, referee: Referee) -> None:
        self._store.forget("session", referee.session)

    def referee(self, token: str) -> Referee | None:
        session = self._store.fact("session", _digest(token))
        fresh = session and abs(time.time() - session["began"]) < SESSION_S
        return Referee(session["name"], session["csrf"], _digest(token)) if fresh else None

    def signed_in(self, referee: Referee) -> bool:
        return self._store.fact("session", referee.session) is not None

    def new_code(self) -> str:
        """Stations that have joined stay."""
        self._store.keep("code", code := _digits(CODE_DIGITS))
        self.code = code
        return code

    def join(self, joining: Joining, address: str) -> str:
        """Gives the station's token."""
        typed = "".join(filter(str.isdigit, joining.code))[-CODE_DIGITS:].encode()
        if not self._joins.check(address, lambda: secrets.compare_digest(typed, self.code.encode())):
            raise Forbidden("that is not the desk's code")
        with self._guard:
            return self._admit(joining)

    def _admit(self, joining: Joining) -> str:
        restored = (each for each in self.stations.values() if not each.token_hash and each.name == joining.name)
        known = self.station(joining.token) or next(restored, None)  # a backup has the stations, but not their tokens
        if not known and len(self.stations) >= MAX_STATIONS:
            raise Refused(f"a desk takes {MAX_STATIONS} stations at most")
        key, token = known.id if known else new_id(), secrets.token_urlsafe(32)
        taken = {station.name for station in self.stations.values() if station.id != key}
        names = (joining.name, *(f"{joining.name} {number}" for number in range(2, MAX_STATIONS + 2)))
        facts = {"name": next(name for name in names if name not in taken), "token_hash": _digest(token)}
        self._store.keep("station", facts, key)
        self.stations = self.stations | {key: JoinedStation(key, facts["name"], facts["token_hash"])}
        return token

    def station(self, token: str) -> JoinedStation | None:
        digest = _digest(token)
        return next((station for station in self.stations.values() if station.token_hash == digest), None)

    def reload_names(self) -> None:
        for key, facts in self._store.facts("station").items():
            if station := self.stations.get(key):
                station.name = facts["name"]

    def named(self, station_id: str) -> JoinedStation:
        if station_id not in self.stations:
            raise Unknown("there is no such station")
        return self.stations[station_id]

    def remove(self, station_id: str) -> None:
        with self._guard:
            self._store.forget("station", self.named(station_id).id)
            self.stations = {key: station for key, station in self.stations.items() if key != station_id}

    def online(self, station: JoinedStation) -> bool:
        return station.heard is not None and self.clock() - station.heard < ONLINE_S
