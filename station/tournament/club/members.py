"""Players as they last from event to event. An event's own IDs, such as P1, mean nothing outside it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pydantic import Field

from station.games import check_players, name_key
from station.tournament.acts import Player, is_given
from station.tournament.event import Refused, Unknown
from station.tournament.names import likeness, sort_key, unmarked
from station.tournament.plan import FrozenModel
from station.tournament.roster import Entrant

Spelling = tuple[str, str]  # a name and a club


class Member(FrozenModel):
    id: str
    name: str
    club: str = ""
    entries: dict[str, str]  # event -> the player's ID in it
    given: dict[str, str] = Field(default_factory=dict)  # event -> the ID that its roster gave, which is private
    formerly: tuple[Spelling, ...] = ()  # before a correction or a merge
    merged: tuple[str, ...] = ()  # the ids of records that were merged into this one
    unlike: tuple[str, ...] = ()  # namesakes whom the referee has said are other people
    forgotten: bool = False  # the name is a stand-in

    @cached_property
    def spellings(self) -> list[Spelling]:
        """As keys, the present one first."""
        return [(name_key(name), name_key(club)) for name, club in ((self.name, self.club), *self.formerly)]

    @cached_property
    def names(self) -> set[str]:
        return {name for name, _ in self.spellings}

    @cached_property
    def numbers(self) -> set[str]:
        """The IDs that rosters have given this player."""
        return {key.casefold() for key in self.roster_ids.values()}

    @property
    def roster_ids(self) -> dict[str, str]:
        """By event. Until version 3 of the desk's file, the event itself knew the player by that ID."""
        found = {event: self.given.get(event, key) for event, key in self.entries.items()}
        return {event: key for event, key in found.items() if is_given(key)}

    def changed(self, **fields: object) -> "Member":
        return Member.model_validate(self.model_dump() | fields)


@dataclass(frozen=True, eq=False)
class Members:
    records: Mapping[str, Member] = field(default_factory=dict)

    def __getitem__(self, member_id: str) -> Member:
        """The id of a record that was merged away goes on leading to its player."""
        merged = (member for member in self.records.values() if member_id in member.merged)
        if not (found := self.records.get(member_id) or next(merged, None)):
            raise Unknown("there is no such player")
        return found

    @cached_property
    def _by_event(self) -> dict[str, dict[str, str]]:
        found: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for member in self.records.values():
            for event, player in member.entries.items():
                found[event][player] = member.id
        return dict(found)

    def of_event(self, event: str) -> dict[str, str]:
        """Each player's lasting id, by their ID in the event."""
        return self._by_event.get(event, {})

    def aliases(self, event: str) -> dict[str, str]:
        """What the public sees in place of any roster's ID that an event's log holds."""
        return {player: member for player, member in self.of_event(event).items() if is_given(player)}

    def roster_ids(self, event: str) -> dict[str, str]:
        """The IDs that an event's roster gave, by the players' IDs in the event."""
        found = {player: self.records[key].roster_ids.get(event) for player, key in self.of_event(event).items()}
        return {player: given for player, given in found.items() if given}

    @cached_property
    def labels(self) -> dict[str, str]:
        """Each player's name, with their club or else their id if they have a namesake. No two are alike."""
        names = Counter(member.spellings[0][0] for member in self.records.values())
        clubs = Counter(member.spellings[0] for member in self.records.values())

        def label(member: Member) -> str:
            if names[member.spellings[0][0]] == 1:
                return member.name
            return f"{member.name} ({member.club if member.club and clubs[member.spellings[0]] == 1 else member.id})"

        found = {key: label(member) for key, member in self.records.items()}
        alike = Counter(map(name_key, found.values()))
        return {key: text if alike[name_key(text)] == 1 else f"{text} [{key}]" for key, text in found.items()}

    @cached_property
    def listed(self) -> list[Member]:
        return sorted(self.records.values(), key=lambda member: sort_key(self.labels[member.id]))

    @cached_property
    def _by_name(self) -> dict[str, list[Member]]:
        found: defaultdict[str, list[Member]] = defaultdict(list)
        for member in self.records.values():
            for name in member.names:
                found[name].append(member)
        return dict(found)

    @cached_property
    def _by_likeness(self) -> dict[str, dict[str, Member]]:
        found: defaultdict[str, dict[str, Member]] = defaultdict(dict)
        for name, members in self._by_name.items():
            found[likeness(name)] |= {member.id: member for member in members}
        return dict(found)

    def like(self, name: str) -> list[Member]:
        """Those who have or had this name, but for accents, punctuation and the order of its words."""
        return list(self._by_likeness.get(likeness(name), {}).values())

    def called(self, name: str) -> list[Member]:
        """Those who are shown with this name, or else those who have or had it."""
        shown = [self.records[key] for key, label in self.labels.items() if name_key(label) == name_key(name)]
        return shown or self._by_name.get(name_key(name), [])

    def doubles_of(self, member: Member) -> list[Member]:
        """Namesakes who may be the same person: they have never been in one event, and nobody has told them apart."""
        namesakes = {other.id: other for name in member.names for other in self.like(name)}.values()
        return [
            other
            for other in namesakes
            if other.entries.keys().isdisjoint(member.entries)
            and other.id not in member.unlike
            and member.id not in other.unlike
        ]

    def enrolled(
        self,
        event: str,
        players: Mapping[str, Player],
        known: Mapping[str, str],
        given: Mapping[str, str] | None = None,
    ) -> "Members":
        """With a record for each player of an event, and none for whoever has been taken off its roster.

        `known` gives the lasting ids that are certain. The rest are recognised, or else get a new record.
        `given` has the roster's own IDs.
        """
        linked, given = self.of_event(event), given or {}
        members = self._with(_without(self.records[key], [event]) for who, key in linked.items() if who not in players)
        new = [player for player in players.values() if player.id not in linked]
        rows = {each.id: Entrant(unmarked(each), given.get(each.id, each.id), each.club) for each in new}
        found, ids = members.recognised(rows, known, event), iter(members._free_ids(len(new)))

        def entered(key: str, row: Entrant) -> Member:
            member = found.get(key) or Member(id=next(ids), name=row.name, club=row.club, entries={})
            number = {event: given[key]} if key in given else {}
            return member.changed(entries=member.entries | {event: key}, given=member.given | number)

        return members._with(entered(key, row) for key, row in rows.items())

    def recognised(self, rows: Mapping[str, Entrant], known: Mapping[str, str], event: str = "") -> dict[str, Member]:
        """By name and a roster's ID, else by name and club, else by a name alone where one side gives no club.

        A player is recognised only if exactly one record fits them, and it fits nobody else. IDs tell namesakes apart
        only if they last, so not in a roster that gives one of them to somebody new, as numbering the rows would.
        Those who are in the `event` already are passed over.
        """
        who = {key: (name_key(row.name), name_key(row.club)) for key, row in rows.items()}
        numbers = {key: row.id.casefold() for key, row in rows.items() if row.id and is_given(row.id)}
        owners: defaultdict[str, set[str]] = defaultdict(set)
        for member in self.records.values():
            for number in member.numbers:
                owners[number] |= member.names
        lasting = all(who[key][0] in owners[number] for key, number in numbers.items() if number in owners)

        def fit(key: str, member: Member) -> int:
            """From 1, the best, to 4; 0 if not at all."""
            if lasting and key in numbers and member.numbers:
                return 1 if numbers[key] in member.numbers else 0
            if who[key] in member.spellings:
                return 2 if who[key] == member.spellings[0] else 3
            return 0 if who[key][1] and member.club else 4

        found = {key: self[member] for key, member in known.items() if key in who}
        for level in range(1, 5):
            taken = {member.id for member in found.values()} | {*self.of_event(event).values()}
            fitting = {
                key: [
                    each for each in self._by_name.get(name, ()) if each.id not in taken and 0 < fit(key, each) <= level
                ]
                for key, (name, _) in who.items()
                if key not in found
            }
            wanted = Counter(member.id for members in fitting.values() for member in members)
            found |= {key: each[0] for key, each in fitting.items() if len(each) == 1 and wanted[each[0].id] == 1}
        return found

    def renamed(self, member_id: str, name: str, club: str) -> "Members":
        member = self.remembered(member_id)
        check_players((name,))
        formerly = dict.fromkeys((*member.formerly, (member.name, member.club)))
        return self._with(
            [member.changed(name=name, club=club, formerly=[old for old in formerly if old != (name, club)])]
        )

    def merged(self, member_id: str, other_id: str) -> "Members":
        """One record of the two, with the first one's id and name."""
        member, other = self.remembered(member_id), self.remembered(other_id)
        if member is other:
            raise Refused("choose another player's record to merge with this one")
        if not member.entries.keys().isdisjoint(other.entries):
            raise Refused(
                f"{self.labels[member.id]} and {self.labels[other.id]} were in one event, so they are two people"
            )
        whole = member.changed(
            entries=member.entries | other.entries,
            given=member.given | other.given,
            formerly=[*dict.fromkeys((*member.formerly, (other.name, other.club), *other.formerly))],
            merged=(*member.merged, other.id, *other.merged),
            unlike=(*member.unlike, *other.unlike),
        )
        return self._with([whole, other.changed(entries={})])

    def split(self, member_id: str, events: Sequence[str], name: str, club: str) -> "Members":
        """Moves some of a player's events to a new record, which comes last."""
        member = self.remembered(member_id)
        check_players((name,))
        entries = {event: player for event, player in member.entries.items() if event in events}
        if not 0 < len(entries) < len(member.entries):
            raise Refused("tick the events that somebody else played, and leave at least one")
        (key,) = self._free_ids(1)
        formerly = [old for old in member.formerly if old != (name, club)]
        given = {event: number for event, number in member.given.items() if event in events}
        new = Member(id=key, name=name, club=club, entries=entries, given=given, unlike=(member.id,))
        return self._with([_without(member, events).changed(formerly=formerly), new])

    def told_apart(self, member_id: str, other_id: str) -> "Members":
        member = self[member_id]
        return self._with([member.changed(unlike=(*member.unlike, self[other_id].id))])

    def also_spelt(self, member_id: str, name: str, club: str) -> "Members":
        member = self[member_id]
        return self._with([member.changed(formerly=(*member.formerly, (name, club)))])

    def with_new_ids(self, event: str, ids: Mapping[str, str]) -> "Members":
        """After an event's log has given up its roster's IDs, which the records then keep."""
        members = {old: self.records[key] for old, key in self.of_event(event).items() if old in ids}
        return self._with(
            member.changed(entries=member.entries | {event: ids[old]}, given=member.given | {event: old})
            for old, member in members.items()
        )

    def remembered(self, member_id: str) -> Member:
        if (member := self[member_id]).forgotten:
            raise Refused(f"{member.name} has been forgotten")
        return member

    def forgetting(self, member_id: str, stand_in: str) -> "Members":
        """The record stays, so that seasons add up as they did."""
        member = self[member_id]
        return self._with([member.changed(name=stand_in, club="", given={}, formerly=(), forgotten=True)])

    def _free_ids(self, count: int) -> list[str]:
        last = max((int(key[1:]) for member in self.records.values() for key in (member.id, *member.merged)), default=0)
        return [f"M{last + number}" for number in range(1, count + 1)]

    def _with(self, members: Iterable[Member]) -> "Members":
        """A record with no event is dropped."""
        changed = {member.id: member for member in members}
        return (
            Members({key: each for key, each in {**self.records, **changed}.items() if each.entries})
            if changed
            else self
        )


def _without(member: Member, events: Sequence[str]) -> Member:
    entries = {event: player for event, player in member.entries.items() if event not in events}
    return member.changed(
        entries=entries, given={event: key for event, key in member.given.items() if event in entries}
    )
