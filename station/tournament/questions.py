"""What the referee is asked before anything drastic. Each says what will happen, or is None if nothing drastic will."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from station.tournament import acts, late, rulings, shown
from station.tournament.acts import Act
from station.tournament.club.club import Club
from station.tournament.club.members import Members
from station.tournament.club.season import Season
from station.tournament.paper_entry import form_of, lacking, needed_form
from station.tournament.state import Tournament

MOST_NAMED = 6


@dataclass(frozen=True)
class Reply:
    label: str
    fields: Mapping[str, str] = field(default_factory=dict)  # sent with the form's own


@dataclass(frozen=True)
class Confirmation:
    title: str
    lines: Sequence[str]
    answers: Sequence[Reply]

    @property
    def id(self) -> str:
        """Sent back with the answer, which so counts only while this is still what would happen."""
        return hashlib.sha256(ascii([self.title, *self.lines]).encode()).hexdigest()[:16]


def listed(things: Iterable[str], between: str = ", ") -> str:
    """The first few, and how many more.

    >>> listed("abcdefgh")
    'a, b, c, d, e, f and 2 more'
    """
    every = list(things)
    return between.join(every[:MOST_NAMED]) + (f" and {len(every) - MOST_NAMED} more" if every[MOST_NAMED:] else "")


def about_draw(state: Tournament, stage: int) -> Confirmation | None:
    event, waiting = state.event, [player.name for player in late.waiting_list(state) if player.status == "waiting"]
    if stage not in (event.stage, event.stage + 1) or not 0 <= stage < len(event.plan.stages):
        return None
    name, again = event.plan.stages[stage].name, stage == event.stage
    lines, fields = (_redrawing(state), {"discard": "true"}) if again else ([], {})
    answers = [Reply("Draw again" if again else "Draw", fields)]
    if waiting and event.plan.is_open_to_all(stage):
        lines.append(f"Waiting for a seat: {listed(waiting)}.")
        answers = [Reply("Draw with them", fields | {"admit": "true"}), Reply("Draw without them", fields)]
    elif waiting and event.plan.is_open_to_all(event.stage):
        lines.append(f"Still waiting for a seat, and left out of this draw: {listed(waiting)}.")
    return Confirmation(f"Draw {name}{' again' if again else ''}?", lines, answers) if lines else None


def about_late_draw(state: Tournament) -> Confirmation:
    waiting = listed(player.name for player in late.waiting_list(state))
    return Confirmation(f"Draw again, with {waiting}?", _redrawing(state), [Reply("Draw again")])


def _redrawing(state: Tournament) -> list[str]:
    lines = ["Every table of this stage is replaced, and everyone in it gets a new seat."]
    if started := [str(table.number) for table in state.tables if state.started(table)]:
        tables = "tables" if started[1:] else "table"
        lines.append(f"Play has started at {tables} {listed(started)}. Those scores will no longer count.")
    if len(started) < len(state.tables):
        lines.append(
            "If a table is playing on paper or out of reach, and the desk has not been told, its game is lost."
        )
    return lines


def about_seat(state: Tournament, made: Sequence[Act], *, may_keep: bool = False) -> Confirmation | None:
    """For acts that give one player's seat to another. `may_keep` offers to leave the seat with its player."""
    seated = next((act for act in made if isinstance(act, acts.Seated)), None)
    if not seated or not seated.player or not seated.replacing:
        return None
    event, label = state.event, state.event.label(state.event.table(seated.table))
    coming, going = event.player(seated.player).name, event.player(seated.replacing).name
    lines = [f"{coming} takes the seat at {label}, and {going} has no result in this stage."]
    answers = [Reply(f"Seat {coming}")]
    if may_keep and form_of(event.plan.game):
        lines.append(f"The desk has no roll from that table. If it has started on paper, {going}'s scores can be kept.")
        answers.append(Reply("It has started on paper: keep the seat", {"on_paper": "true"}))
    return Confirmation(f"Give {going}'s seat to {coming}?", lines, answers)


def about_closing(state: Tournament, club: Club) -> Confirmation | None:
    event, lines = state.event, []
    unfinished = [table for table in event.tables.values() if not state.sheets[table.id].match.finished]
    unattested = [table for table in event.tables.values() if table not in unfinished and not state.done(table.id)]
    if undrawn := event.plan.stages[event.stage + 1 :]:
        lines.append(f"Not played: {listed(stage.name for stage in undrawn)}.")
    if unfinished:
        lines.append(f"Not finished: {listed(map(event.label, unfinished), '; ')}.")
    if unattested:
        lines.append(f"Not attested: {listed(map(event.label, unattested), '; ')}.")
    if undrawn or unfinished:
        lines.append("The event will have no champion, and its standings stay as they are now.")
    if (unfinished or not event.seeds) and (seasons := club.seasons_of(event.id)):
        lines.append(f"It will not count in {listed(season.name for season in seasons)}.")
    return Confirmation(f"Close {event.plan.name} unfinished?", lines, [Reply("Close it anyway")]) if lines else None


def about_reopening(state: Tournament, club: Club) -> Confirmation:
    lines = [
        f"Its fingerprint, {state.fingerprint}, will change, even if nothing else does. If you have published it, you "
        "will have to publish the new one."
    ]
    if seasons := club.seasons_of(state.event.id):
        lines.append(f"It is left out of {listed(season.name for season in seasons)} until it is closed again.")
    return Confirmation(f"Open {state.event.plan.name} again?", lines, [Reply("Open it again")])


def about_recalling(state: Tournament, club: Club, event_id: str) -> Confirmation | None:
    if event_id == club.latest.id:
        return None
    name = club.event(event_id).name
    lines = [
        f"The spectators' pages, the hall screen and the stations will show it in place of {state.event.plan.name}.",
        "That is needed only to correct it. To look at it, use its own address.",
    ]
    return Confirmation(f"Make {name} the present event?", lines, [Reply("Make it the present event")])


def about_typing(state: Tournament, table_id: str, made: Sequence[Act]) -> Confirmation | None:
    """For a game that the paper leaves unfinished."""
    game, due = len(state.sheet(table_id).match.games), shown.expected(state.after(*made), table_id).match.waiting
    if not due or due.game != game:
        return None
    lines = [f"{lacking(needed_form(state.event.plan.game), due)}.", "The rest can be typed in later."]
    return Confirmation("Record an unfinished game?", lines, [Reply("Record it so far")])


def about_retyping(state: Tournament, made: Sequence[Act]) -> Confirmation:
    retyped, after = next(act for act in made if isinstance(act, acts.Retyped)), state.after(*made)
    effect = rulings.compare(state.ahead(), after.ahead(), retyped.table, retyped.successor)
    lines = [f"{name}'s total goes from {old} to {new}." for name, (old, new) in effect.totals.items()]
    lines = [*(lines or ["No total changes."]), *effect.consequences]
    lines += (
        f"{after.event.players[act.player].name} is now {act.status}." for act in made if isinstance(act, acts.Marked)
    )
    if state.sheets[retyped.table].match.finished and (due := after.sheets[retyped.successor].match.waiting):
        lines.append(f"The table is no longer finished: {lacking(needed_form(state.event.plan.game), due)}.")
    lines.append(f"The earlier version stays on record.{' The sheet must be attested again.' * retyped.revised}")
    return Confirmation("Replace the typed sheet?", lines, [Reply("Replace it")])


def about_merging(members: Members, member_id: str, other_id: str) -> Confirmation:
    members.merged(member_id, other_id)  # which refuses what cannot be done
    kept, other = members[member_id], members[other_id]
    events = f"{len(other.entries)} {'event' if len(other.entries) == 1 else 'events'}"
    lines = [
        f"{members.labels[kept.id]} gets the {events} of {members.labels[other.id]}, in history and in seasons.",
        "No event's result changes. The record can be split again.",
    ]
    return Confirmation("Make these two one player?", lines, [Reply("Merge them")])


def about_rules(old: Season, new: Season) -> Confirmation | None:
    if old.rules == new.rules:
        return None
    lines = ["Its whole table is worked out again, for the events already played too."]
    return Confirmation(f"Change the rules of {old.name}?", lines, [Reply("Change them")])
