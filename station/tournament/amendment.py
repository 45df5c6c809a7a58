"""Taking names, IDs and pictures out of an event. Every entry keeps its place, and the logs are sealed anew."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache, partial
from typing import Any

from station.games import name_key
from station.journal import Link, Sheet, ThrowEntry
from station.journal.anonymous import mention_of
from station.journal.chain import sealed_link
from station.tournament import acts
from station.tournament.entrances import Entrance, entrances, free_ids
from station.tournament.event import Event
from station.tournament.names import marked
from station.tournament.state import Tournament, read_acts, read_journal

Data = dict[str, Any]
SEATED = ("player", "players", "replacing")  # the fields of a journal's entry that hold a seat's name
TEXTS = {"reason": 300, "summary": 300, "by": 300, "refused": 300, "question": 300, "die": 80, "name": 80}  # and limits


@dataclass(frozen=True)
class Swap:
    """Another ID for a player and, with a `stand_in`, another name."""

    who: Entrance
    id: str
    stand_in: str = ""
    mark: str = ""  # that tells them from a namesake, if the new ID is not to

    def name(self, old: str) -> str:
        name, old_mark, rest = old.partition(f" ({self.who.id})")
        return self.stand_in or (marked(name + rest, self.mark or self.id) if old_mark else old)


def swaps_for(log: Sequence[Link], stand_ins: Mapping[Entrance, str]) -> list[Swap]:
    """A roster's own ID gives way to one of the desk's."""
    free = free_ids(each.id for each in entrances(log))
    return [Swap(who, next(free) if acts.is_given(who.id) else who.id, name) for who, name in stand_ins.items()]


class Rewording:
    """Replaces names in what people have typed, and leaves alone the `others`, which may contain them."""

    def __init__(self, names: Mapping[str, str], others: Collection[str] = ()) -> None:
        self._new = {name_key(old): new for old, new in names.items()}
        self._kept = set(map(name_key, others))
        self._mention = mention_of([*names, *others])
        shared = {word for other in others for word in other.split()}
        words = ((word, new) for old, new in names.items() for word in old.split() if word not in new.split())
        self._words = {word: new for word, new in words if word.istitle() and word.isalpha() and word not in shared}

    def __call__(self, field: str, text: str) -> str:
        if field not in TEXTS or not self._new:
            return text
        reworded = self._mention.sub(self._replacement, text)
        if field == "reason":  # where a first name will do
            reworded = re.sub(r"\w{3,}", lambda word: self._words.get(word[0], word[0]), reworded)
        return reworded[: max(len(text), TEXTS[field])]

    def _replacement(self, found: re.Match[str]) -> str:
        key = name_key(found[0])
        return found[0] if key in self._kept else self._new.get(key, found[0])


def swapped(link: Link, swaps: Iterable[Swap]) -> Data:
    """An act, with the new IDs and names in the fields that are about players."""
    active = {swap.who.id: swap for swap in swaps if swap.who.covers(link.seq)}

    def key(old: str) -> str:
        return active[old].id if old in active else old

    def person(fields: Data, id_field: str) -> Data:
        if not (swap := active.get(fields[id_field])):
            return fields
        new = {id_field: swap.id, "name": swap.name(fields.get("name", ""))}
        if swap.stand_in:
            new["club"] = ""
        if swap.who.struck:
            new["reason"] = ""
        return {field: new.get(field, value) for field, value in fields.items()}

    def table(fields: Data) -> Data:
        return fields | {"seats": list(map(key, fields["seats"]))}

    match (data := link.data)["act"]:
        case "entered":
            return data | {"players": [person(player, "id") for player in data["players"]]}
        case "struck" | "marked" | "renamed":
            return person(data, "player")
        case "seated":
            return data | {field: key(data[field]) for field in ("player", "replacing") if data.get(field)}
        case "drawn":
            return data | {"tables": list(map(table, data["tables"]))}
        case "added":
            return data | {"table": table(data["table"])}
        case "amended":
            return data | {"lots": {seed: list(map(key, order)) for seed, order in data["lots"].items()}}
    return data


def without_struck(state: Tournament, since: int) -> Tournament:
    """With no trace of those who were struck after this entry. No sheet has had them, so only the log changes."""
    gone = {who: who.stand_in for who in entrances(state.log) if who.struck and who.struck > since}
    swaps = swaps_for(state.log, gone)
    return replace(state, log=_sealed(state.log, (swapped(link, swaps) for link in state.log)))


def pictures_of_players(state: Tournament, swaps: Sequence[Swap]) -> set[str]:
    """Of the throws of those who get a stand-in, at every table that they sat at."""
    erased = [swap for swap in swaps if swap.stand_in]
    seats = ((sheet, _names_at(state.event, table, erased)) for table, sheet in state.sheets.items())
    return {picture for sheet, names in seats if names for picture in _pictures(sheet, names)}


def amended(state: Tournament, swaps: Sequence[Swap], mentions: Mapping[str, str]) -> Tournament:
    """A closed event with these swaps, and an act that says so; or the same event, if they change nothing in it.

    `mentions` are further names to replace wherever they were typed.
    """
    if (new := _sealed_anew(state, swaps, mentions)) is state:
        return state
    changed = tuple(table for table, sheet in new.sheets.items() if sheet is not state.sheets[table])
    today, lots = date.today().isoformat(), _lots(state.event, swaps)
    return new.after(acts.Amended(date=today, was=state.fingerprint, tables=changed, lots=lots))


def shows_roster_id(name: str, player_id: str) -> bool:
    """Release 1.0.0 could tell namesakes apart by an ID that is private."""
    return f" ({player_id})" in name and acts.is_given(player_id)


@lru_cache(maxsize=4)
def public(state: Tournament) -> Tournament:
    """The event as spectators may see it: itself, or a copy in which no name shows a roster's ID."""
    exposed = (who for who in entrances(state.log) if any(shows_roster_id(name, who.id) for name in who.names))
    swaps = [Swap(who, who.id, mark=f"no. {who.number}") for who in exposed]
    return replace(_sealed_anew(state, swaps, {}), copy_of=state.fingerprint) if swaps else state


def _sealed_anew(state: Tournament, swaps: Sequence[Swap], mentions: Mapping[str, str]) -> Tournament:
    event, pictures = state.event, pictures_of_players(state, swaps)
    names = {old: swap.name(old) for swap in swaps for old in swap.who.names}
    staying = set(entrances(state.log)) - {swap.who for swap in swaps}
    reword = Rewording({**mentions, **names}, [name for who in staying for name in who.names])
    seats = {table: _names_at(event, table, swaps) for table in state.sheets}

    def cleaned(table: str, value: Any, field: str = "") -> Any:
        if isinstance(value, dict):
            return {key: cleaned(table, inner, key) for key, inner in value.items()}
        if isinstance(value, list):
            return [cleaned(table, each, field) for each in value if field != "moments" or each not in pictures]
        if not isinstance(value, str):
            return value
        if field == "picture" and value in pictures:
            return ""
        return seats.get(table, {}).get(value, value) if field in SEATED else reword(field, value)

    def act(link: Link) -> Data:
        table = link.data.get("order", {}).get("table", "")
        return swapped(replace(link, data=cleaned(table, link.data)), swaps)

    log = _sealed(state.log, map(act, state.log))
    journals = {
        table: _sealed(sheet.links, map(partial(cleaned, table), (link.data for link in sheet.links)))
        for table, sheet in state.sheets.items()
    }
    changed = [table for table, links in journals.items() if links[-1].hash != state.sheets[table].links[-1].hash]
    if not changed and log[-1].hash == state.log[-1].hash:
        return state
    new = Event.fold(read_acts(log))
    sheets = {**state.sheets, **{table: read_journal(new, table, journals[table]) for table in changed}}
    return Tournament(new, log, sheets)


def new_ids(swaps: Iterable[Swap]) -> dict[str, str]:
    """Of those who are on the roster, by their old ones."""
    return {swap.who.id: swap.id for swap in swaps if swap.id != swap.who.id and not swap.who.struck}


def _lots(event: Event, swaps: Sequence[Swap]) -> dict[str, tuple[str, ...]]:
    """A lot is drawn from the ID, so with a new one a tie could fall the other way."""
    if not (ids := new_ids(swaps)):
        return {}
    orders = {seed: sorted(event.players, key=partial(event.lot, stage)) for stage, seed in enumerate(event.seeds)}
    return {seed: tuple(ids.get(key, key) for key in order) for seed, order in orders.items()}


def _names_at(event: Event, table: str, swaps: Sequence[Swap]) -> dict[str, str]:
    """The names to change in a table's journal. The event no longer says where somebody who was struck had sat."""
    seated = event.names[table]
    found = {old: swap.name(old) for swap in swaps if swap.who.struck for old in swap.who.names}
    found = {old: new for old, new in found.items() if old not in seated.values()}
    return found | {old: swap.name(old) for swap in swaps if not swap.who.struck and (old := seated.get(swap.who.id))}


def _pictures(sheet: Sheet, names: Collection[str]) -> set[str]:
    """A throw that was never put down to anybody may be theirs too."""
    throws = [(link.seq, link.entry) for link in sheet.links if isinstance(link.entry, ThrowEntry)]
    owners = [(seq, throw.player) for seq, throw in throws] + [(item.seq, item.player) for item in sheet.timeline.items]
    if set(names).isdisjoint(sheet.match.seating):
        return set()
    theirs = {sheet.origin(seq) for seq, player in owners if player in names}
    others = {sheet.origin(seq) for seq, player in owners if player} - theirs
    unwanted = (throw for seq, throw in throws if sheet.origin(seq) not in others)
    return {name for throw in unwanted for name in (throw.picture, *throw.moments) if name}


def _sealed(links: Sequence[Link], entries: Iterable[Data]) -> tuple[Link, ...]:
    chain: list[Link] = []
    for link, data in zip(links, entries, strict=True):
        chain.append(sealed_link(link.match, link.version, chain[-1] if chain else None, data, link.at))
    return tuple(chain)
