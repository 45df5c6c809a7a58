"""A table as people are shown it: with corrected names, and with each player's status in the event.

A journal is sealed with the names that it opened with, and knows only whether a player is at the table.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from station.exports.occasion import Occasion
from station.journal import Attested, Entry, Opened, Sheet
from station.journal.statuses import statuses
from station.tournament.acts import Player, Table, is_given
from station.tournament.names import marked, unmarked
from station.tournament.state import Tournament

MOST_KEPT = 200
PRINTED_LETTERS = 24  # of a name, that are sure to fit any printed sheet


class _Copy(NamedTuple):
    names: Mapping[str, str]
    source: str  # the hash of the last entry that was copied
    sheet: Sheet


_copies: dict[str, _Copy] = {}


def renamed_entry(entry: Entry, names: Mapping[str, str]) -> Entry:
    if isinstance(entry, Opened):
        return entry.model_copy(update={"players": tuple(names.get(name, name) for name in entry.players)})
    fields = ("by",) if isinstance(entry, Attested) else ("player", "replacing")
    return entry.model_copy(update={key: names[name] for key in fields if (name := getattr(entry, key, "")) in names})


def renamed(sheet: Sheet, names: Mapping[str, str]) -> Sheet:
    """A copy for showing. Its entries have the same numbers, but other hashes. It is kept, and grows with the sheet."""
    if not names:
        return sheet
    kept = _copies.get(sheet.id)
    if kept and kept.names == names and sheet.seq >= kept.sheet.seq and _hash(sheet, kept.sheet.seq) == kept.source:
        copy = kept.sheet
    else:
        opened = renamed_entry(sheet.opened, names)
        assert isinstance(opened, Opened)
        copy = Sheet.open(opened, sheet.id, sheet.links[0].at)
    for link in sheet.links[copy.seq :]:
        copy = replace(copy.after(renamed_entry(link.entry, names), link.at), undo_steps=())
    if len(_copies) > MOST_KEPT:
        _copies.clear()
    _copies[sheet.id] = _Copy(names, _hash(sheet, sheet.seq), copy)
    return copy


def _hash(sheet: Sheet, seq: int) -> str:
    return sheet.links[seq - 1].hash


def expected(state: Tournament, table_id: str) -> Sheet:
    """With corrected names, and as it will be once the outstanding orders have reached it."""
    return renamed(state.expected(table_id), state.event.corrections(table_id))


@dataclass(frozen=True)
class Shown:
    table: Table
    sheet: Sheet
    players: Mapping[str, Player]  # by name
    occasion: Occasion

    @property
    def winner(self) -> str | None:
        return self.occasion.winner(self.sheet.match.winner)

    def printed(self) -> "Shown":
        """With namesakes told apart by ID where a club's name might be cut short, and a note of who is who."""
        names = [unmarked(player) for player in self.players.values()]
        short = {
            name: marked(unmarked(player), f"no. {number}" if is_given(player.id) else player.id)
            for number, (name, player) in enumerate(self.players.items(), 1)
            if len(name) > PRINTED_LETTERS and name.endswith(f"({player.club})") and names.count(unmarked(player)) > 1
        }
        occasion = replace(
            self.occasion,
            statuses={short.get(name, name): status for name, status in self.occasion.statuses.items()},
            reasons={short.get(name, name): reason for name, reason in self.occasion.reasons.items()},
            notes=(*self.occasion.notes, *(f"{new} is {name}." for name, new in short.items())),
        )
        return replace(self, sheet=renamed(self.sheet, short), occasion=occasion)


def shown(state: Tournament, table_id: str) -> Shown:
    event, table = state.event, state.event.any_table(table_id)
    sheet = renamed(state.sheets[table.id], event.corrections(table.id))
    players = {player.name: player for player in map(event.player, event.names[table.id])}
    out, reasons = {}, {}
    for name in sheet.match.seating:
        if status := _status(players.get(name), table, name in sheet.match.withdrawn):
            out[name] = status
            if name in players and status == players[name].status:
                reasons[name] = event.reasons.get(players[name].id, "")
    notes = ("This version has been replaced, and does not count.",) if table.id in event.replaced else ()
    title = f"{event.plan.name}, {event.plan.stages[table.stage].name}, table {table.number}"
    return Shown(table, sheet, players, Occasion(title, out, reasons, notes, table.id in event.revised))


def at_a_station(sheet: Sheet, odds: bool = True) -> Occasion:
    """What a sheet's own journal tells of those who are out. `odds` is the station's setting."""
    return Occasion(statuses=statuses(sheet), odds=odds)


def _status(player: Player | None, table: Table, left: bool) -> str:
    """A disqualification reaches back to every table. The others show only at the table that the player left."""
    if player and (player.status == "disqualified" or (left and player.status in ("no-show", "withdrawn"))):
        return player.status
    if not left:
        return ""
    return "withdrawn" if player and player.id in table.seats else "replaced"
