"""A sheet played again on a new journal, around one game that is typed afresh."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from station.games import Attend, Fill, Join, Order, Roll, RuleError, Start
from station.journal import Attended, Counted, Entry, Filled, Joined, Noted, Rolled, Sheet, Started
from station.tournament import dice
from station.tournament.event import Refused
from station.tournament.orders import with_entries
from station.tournament.paper_entry.form import PaperScores, needed_form
from station.tournament.paper_entry.transcription import transcribe


def typed_games(sheet: Sheet) -> list[int]:
    """The games, counted from 1, that end in typed scores, or that everyone left before any was typed."""
    last_rolls = {each.place.game: each for each in sheet.moves if isinstance(each.item.move, Roll)}
    typed = {game for game, roll in last_rolls.items() if not _from_a_station(sheet, roll)}
    return sorted(typed if sheet.match.players else typed | {len(sheet.match.games)})


def _from_a_station(sheet: Sheet, counted: Counted) -> bool:
    entry = sheet.entry(counted.item.seq)
    return isinstance(entry, Rolled) and entry.source != "paper"


@dataclass(frozen=True)
class Replay:
    """What a station saw stays, as corrected. The rest of the game is open to change."""

    sheet: Sheet
    game: int
    newcomer: Join | None = None  # somebody who played this game, and is not on the sheet

    @cached_property
    def _open(self) -> range:
        """Which of the counted moves."""
        counted = self.sheet.timeline.counted
        first = sum(each.place.game < self.game for each in counted)
        end = sum(each.place.game <= self.game for each in counted)
        seen = (index + 1 for index in range(first, end) if _from_a_station(self.sheet, counted[index]))
        return range(max(seen, default=first), end)

    @property
    def _changing(self) -> Sequence[Counted]:
        return self.sheet.timeline.counted[self._open.start : self._open.stop]

    @cached_property
    def _before(self) -> list[Entry]:
        """The entries that stay. Whoever joined during the game is seated at its start."""
        entries = list(self._entries(range(self._open.start)))
        for move in (*(each.item.move for each in self._changing), self.newcomer):
            if isinstance(move, Join):
                entries += [Attended(player=move.replacing, status="withdrawn")] if move.replacing else []
                entries.append(Joined(player=move.player, replacing=move.replacing))
        return entries

    @cached_property
    def base(self) -> Sheet:
        """The sheet that the game is typed onto."""
        return with_entries(Sheet.open(self.sheet.opened), self._before)

    @property
    def starter(self) -> str:
        return self.sheet.match.games[self.game - 1].order[0]

    @cached_property
    def _attendance(self) -> dict[str, Attend]:
        """Each player's last coming or going by the end of the game."""
        moves = (each.item.move for each in self.sheet.timeline.counted[: self._open.stop])
        return {move.player: move for move in moves if isinstance(move, Attend)}

    def has_left(self, name: str) -> bool:
        return name in self._attendance and self._attendance[name].status == "withdrawn"

    def as_typed(self, name: str) -> dict[str, str]:
        moves = [each for each in self._changing if each.item.player == name]
        return needed_form(self.sheet.opened.game).as_typed(moves)

    @property
    def is_latest(self) -> bool:
        """Whether no later game has been played."""
        return all(each.place.game <= self.game for each in self.sheet.moves)

    def entries(self, paper: Mapping[str, PaperScores], starter: str) -> list[Entry]:
        """The whole new journal, after its opening."""
        typed = transcribe(self.base, paper, starter)
        sheet = with_entries(self.base, typed)
        rest = list(self._entries(range(self._open.stop, len(self.sheet.timeline.counted))))
        if not self.is_latest:
            if len(sheet.match.games) == self.game:
                raise Refused(
                    f"game {self.game} must be typed to its end, with any tie-breaker, since others follow it"
                )
            were = (self._attendance.get(name) or self._first_status(name) for name in sheet.match.seating)
            changed = (move for move in were if move.status != sheet.match.status(move.player))
            rest[:0] = (Attended(player=move.player, status=move.status) for move in changed)
        later = []
        for entry in rest:
            try:
                sheet = sheet.after(entry)
            except RuleError:  # what is left is a tie-breaker for the match, which these scores do not call for
                break
            later.append(entry)
        return [*self._before, *typed, *later]

    def _first_status(self, name: str) -> Attend:
        """A newcomer is out of the later games until those have been typed again too."""
        return Attend(name, "playing" if name in self.sheet.match.seating else "withdrawn")

    def _entries(self, wanted: range) -> Iterator[Entry]:
        counted, notes, index, die = self.sheet.timeline.counted, dice.die_notes(self.sheet), 0, ""
        for _, move in self.sheet.match.history:
            if isinstance(move, Order):  # the order that stood when its roll-off was corrected
                yield from [Started(player=move.players[0])] if index in wanted else ()
                continue
            each, index = counted[index], index + 1
            if index - 1 in wanted:
                if _from_a_station(self.sheet, each) and die != (die := dice.die_at(notes, each.item.seq)):
                    yield Noted(kind=dice.DIE, data={"name": die})
                yield self._entry(each)

    def _entry(self, counted: Counted) -> Entry:
        item = counted.item
        match item.move:
            case Roll(player, values):
                first = self.sheet.entry(item.seq)
                roll = first if isinstance(first, Rolled) else Rolled(dice=values)
                return roll.model_copy(
                    update={"player": player, "dice": values, "source": item.source, "overrules": None}
                )
            case Fill(player, box):
                return Filled(player=player, box=box)
            case Attend(player, status):
                return Attended(player=player, status=status)
            case Join(player, replacing):
                return Joined(player=player, replacing=replacing)
            case Start(player):
                return Started(player=player)
