"""What the referee is asked before anything drastic. Each says what will happen, or is None if nothing drastic will."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from station.games import GAMES
from station.tournament import acts, late, rulings, seating, shown
from station.tournament.acts import Act
from station.tournament.club.club import Club
from station.tournament.club.entering import lookalikes
from station.tournament.club.members import Members
from station.tournament.club.season import Season
from station.tournament.paper_entry import form_of, lacking, needed_form
from station.tournament.roster import Entrant
from station.tournament.state import Tournament

MOST_NAMED = 6
AMENDED = "An amended event says so, and has a new fingerprint. If you published the old one, publish the new."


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


OFF_PAPER = Confirmation(
    "Take this table off paper?",
    ["It goes to the next free station, from the last roll that the desk has."],
    [Reply("Take off paper")],
)


def listed(things: Iterable[str], between: str = ", ") -> str:
    """The first few, and how many more.

    >>> listed("abcdefgh")
    'a, b, c, d, e, f and 2 more'
    """
    every = list(things)
    return between.join(every[:MOST_NAMED]) + (f" and {len(every) - MOST_NAMED} more" if every[MOST_NAMED:] else "")


def about_entering(members: Members, entrants: Sequence[Entrant], garbled: Sequence[Entrant]) -> Confirmation | None:
    lines, answers = [], [Reply("They are right: enter them")]
    if unknown := [each for each in garbled if not members.called(each.name)]:
        read = (f"line {each.line}, {', '.join(filter(None, (each.name, each.club)))}" for each in unknown)
        lines.append(f"Some letters may have been misread: {listed(read, '; ')}.")
        lines.append("If any is wrong, cancel, and save the file as CSV UTF-8 or xlsx.")
    if alike := lookalikes(members, entrants):
        lines += (f"Is {entrant.name} the same player as {members.labels[member.id]}?" for entrant, member in alike)
        answers = [Reply("Yes, the same", {"same": "true"}), Reply("No: enter as new")]
    return Confirmation("Are these names right?", lines, answers) if lines else None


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
    """For acts that seat a player. `may_keep` offers to leave a seat with the player who has it."""
    seated = next((act for act in made if isinstance(act, acts.Seated)), None)
    if not seated or not seated.player:
        return None
    event, table = state.event, state.event.table(seated.table)
    coming, label = event.player(seated.player).name, event.label(table)
    lines, answers = _not_entitled(state, [seated.player], table.stage), [Reply(f"Seat {coming}")]
    if not seated.replacing:
        return Confirmation(f"Seat {coming} at {label}?", lines, answers) if lines else None
    going = event.player(seated.replacing).name
    lines.append(f"{coming} takes the seat at {label}, and {going} has no result in this stage.")
    if may_keep and form_of(event.plan.game):
        lines.append(f"The desk has no roll from that table. If it has started on paper, {going}'s scores can be kept.")
        answers.append(Reply("It has started on paper: keep the seat", {"on_paper": "true"}))
    return Confirmation(f"Give {going}'s seat to {coming}?", lines, answers)


def _not_entitled(state: Tournament, players: Iterable[str], stage: int) -> list[str]:
    plan, lines = state.event.plan, []
    qualified = {player.id for player in state.standings.field(stage)}
    for player in map(state.event.player, players):
        if player.status == "disqualified":
            lines.append(f"{player.name} is disqualified, and would be reinstated.")
        elif not plan.is_open_to_all(stage) and player.id not in qualified:
            lines.append(f"{player.name} has not qualified for {plan.stages[stage].name}, and could win it.")
    return lines


def about_further_table(state: Tournament, made: Sequence[Act]) -> Confirmation | None:
    table = next(act.table for act in made if isinstance(act, acts.Added))
    lines = _not_entitled(state, table.seats, table.stage)
    if len(table.seats) == 1:
        prize = "its game and the win bonus" if GAMES[state.event.plan.game].WIN_BONUS else "its game"
        lines.append(f"{state.event.player(table.seats[0]).name} would be alone there, and win {prize} unopposed.")
    return Confirmation("Add a further table?", lines, [Reply("Add it")]) if lines else None


def about_striking(state: Tournament, player_id: str) -> Confirmation | None:
    """Before the draw, it is how those who have not come are ticked off."""
    title, lines = f"Take {state.event.player(player_id).name} off the roster?", ["The event keeps no trace of them."]
    return Confirmation(title, lines, [Reply("Take off the roster")]) if state.event.seeds else None


def about_paper(state: Tournament) -> Confirmation | None:
    if not (idle := [str(table.number) for table in seating.unplaced(state)]):
        return None
    tables, them = ("tables", "them") if idle[1:] else ("table", "it")
    lines = [f"No station will be given {them}."]
    return Confirmation(f"Start {tables} {listed(idle)} on paper?", lines, [Reply("Start on paper")])


def about_moving(state: Tournament, table_id: str, station: str) -> Confirmation | None:
    """`station` is the name of the one that is to take the table, or "" for paper."""
    lines = []
    if table_id in state.event.holders:
        lines.append("Its station can then write no more. Play goes on from the last roll that the desk has.")
    if station and table_id in state.event.on_paper:
        lines.append("Whatever is on paper and has not been typed in will not count.")
    where = station or "paper"
    return Confirmation(f"Move this match to {where}?", lines, [Reply(f"Move to {where}")]) if lines else None


def about_removing(station: str) -> Confirmation:
    return Confirmation(f"Remove {station}?", ["Its table goes to the next free station."], [Reply("Remove")])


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
    joining = [act.player for act in made if isinstance(act, acts.Seated) and act.player]
    lines += _not_entitled(state, joining, state.event.table(retyped.table).stage)
    lines.append("The earlier version stays on record.")
    if retyped.revised:
        lines.append("The sheet must be attested again.")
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


def about_forgetting(name: str, events: Iterable[str]) -> Confirmation:
    lines = [
        "Their names, club, roster IDs and the pictures of their throws are erased from this desk for good.",
        f"A placeholder takes their place in {listed(events)}. The results stand.",
        AMENDED,
        "Backups, downloads and the stations' own copies are not changed.",
    ]
    return Confirmation(f"Forget {name}?", lines, [Reply("Forget them for good")])


def about_clearing(name: str) -> Confirmation:
    lines = ["Its roster's own IDs, and those who were taken off it, are removed. The results stand.", AMENDED]
    return Confirmation(f"Clear the log of {name}?", lines, [Reply("Clear it")])


def about_season(club: Club, old: Season, new: Season) -> Confirmation | None:
    lines = []
    if old.rules != new.rules:
        lines.append("Its whole table is worked out again, for the events already played too.")
    if dropped := [club.event(event).name for event in old.events if event not in new.events]:
        lines.append(f"No longer part of it: {listed(dropped)}.")
    what = "events" if old.rules == new.rules else "rules"
    return Confirmation(f"Change the {what} of {old.name}?", lines, [Reply("Change them")]) if lines else None


def about_deleting(season: Season) -> Confirmation:
    return Confirmation(
        f"Delete {season.name}?", ["Its table goes, and its events stay."], [Reply("Delete the season")]
    )
