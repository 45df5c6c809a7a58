"""Entries that the desk refused. They wait for the referee, and stay stored once dealt with."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from station.desk.store import Store
from station.journal import Link

MOST_OPEN = 200


@dataclass(frozen=True)
class Conflict:
    id: str
    table: str
    source: str
    cause: str
    links: tuple[Link, ...]


class Conflicts:
    """Those of one event. `open` is replaced and never changed, so any thread may read it."""

    def __init__(self, store: Store, event: str) -> None:
        self._store, self._kind = store, f"conflict {event}"
        self.open = {
            key: Conflict(key, kept["table"], kept["source"], kept["cause"], tuple(map(Link.from_json, kept["links"])))
            for key, kept in store.facts(self._kind).items()
            if not kept["settled"]
        }

    def add(self, table: str, source: str, cause: str, links: Sequence[Link]) -> None:
        """The same entries are put to the referee only once."""
        key = hashlib.sha256(ascii([table, *(link.hash for link in links)]).encode()).hexdigest()[:12]
        if links and len(self.open) < MOST_OPEN and not self._store.fact(self._kind, key):
            self._keep(conflict := Conflict(key, table, source, cause, tuple(links)), settled=False)
            self.open = self.open | {key: conflict}

    def settle(self, conflict: Conflict) -> None:
        self._keep(conflict, settled=True)
        self.open = {key: other for key, other in self.open.items() if key != conflict.id}

    def _keep(self, conflict: Conflict, *, settled: bool) -> None:
        facts = vars(conflict) | {"links": [link.as_json() for link in conflict.links], "settled": settled}
        self._store.keep(self._kind, facts, conflict.id)
