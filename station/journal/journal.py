"""Everything that a station remembers of play: its matches, their summaries, and who the players are."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from hardware.disk import sync_folder
from station.errors import StationError
from station.games import RuleError, check_players, name_key
from station.journal import erasure
from station.journal.anonymous import is_former, others_pictures, without_names
from station.journal.chain import Link
from station.journal.database import Database
from station.journal.entries import Entry, Joined
from station.journal.erasure import Erasure
from station.journal.evidence import DEFAULT_CAP_BYTES
from station.journal.matches import Matches
from station.journal.people import People
from station.journal.sheet import Sheet
from station.journal.summary import Listing, LooseRolls, Outcome, Tally, listing, outcomes, tallies
from station.storage import documents
from station.storage.home import has_desk, home, replaced_folders

PEOPLE, LOOSE_ROLLS = "people.json", "just-roll.json"
TURN_S = 0.002  # between batches, or whoever else wants the journal might never get it
BATCH = 10  # matches that are rewritten in one transaction, which play has to wait for
_LISTING, _OUTCOMES, _TALLIES = TypeAdapter(Listing), TypeAdapter(list[Outcome]), TypeAdapter(list[Tally])
T = TypeVar("T")
Progress = Callable[[int, int], object]  # is told how many matches are done, of how many
AtDesk = Callable[[Path, str], object]  # has the desk in a data folder forget a name


class Journal(Matches):
    def __init__(
        self,
        folder: Path | None = None,
        *,
        write: bool = True,
        picture_bytes: int = DEFAULT_CAP_BYTES,
        finish_later: bool = False,
    ):
        """An interrupted deletion is finished now; or with `finish_later`, by `finish`, which any thread may call."""
        self._loose_unsaved = False
        super().__init__(folder or home(), write=write, picture_bytes=picture_bytes)
        try:
            self.people = self._load(PEOPLE, People)
            self.loose_rolls = self._load(LOOSE_ROLLS, LooseRolls)
            self.erasure = self._load(erasure.FILE, Erasure)
        except ValueError:
            self.close()
            raise
        if write and not self.warning:
            erasure.remove_drafts(self.folder)
            try:
                self._prepare()
                if not finish_later:
                    self.finish()
            except OSError as error:
                self._storage.notices.append(f"A deletion could not be finished yet: {error}.")

    def extend(self, match_id: str, entries: Iterable[Entry]) -> Sheet:
        entries = list(entries)
        for entry in entries:
            if isinstance(entry, Joined):
                renamed = self.people.renamed.get(match_id, {})
                if old := next((was for was, now in renamed.items() if name_key(now) == name_key(entry.player)), None):
                    raise RuleError(f"{entry.player} is playing already, as {old}")
        return super().extend(match_id, entries)

    def flush(self) -> bool:
        with self._guard:
            if self._loose_unsaved:
                try:
                    documents.save(self.folder / LOOSE_ROLLS, self.loose_rolls)
                except OSError as error:
                    self._warn(error)
                else:
                    self._loose_unsaved, self.warning = False, ""
            return super().flush() and not self._loose_unsaved

    # Summaries.

    def listings(self, limit: int = -1, offset: int = 0) -> list[Listing]:
        """The most recently played first, with the players as they are now called."""
        return list(map(self.people.listing_now, self._stored_listings(limit, offset)))

    def outcomes(self) -> list[Outcome]:
        """The finished games that were played with real dice."""
        simulated = {match.id for match in self._stored_listings() if match.simulated}
        found = chain(*self._summaries("outcomes", _OUTCOMES, outcomes))
        return [self.people.outcome_now(outcome) for outcome in found if outcome.match not in simulated]

    def tallies(self) -> list[Tally]:
        return list(chain(*self._summaries("tallies", _TALLIES, tallies), self.loose_rolls.tallies))

    def keep_loose_rolls(self, rolls: LooseRolls) -> None:
        """If the disk refuses them, they wait in memory as an entry does."""
        self._check_writer()
        self.loose_rolls, self._loose_unsaved = rolls, True
        self.flush()

    def _stored_listings(self, limit: int = -1, offset: int = 0) -> list[Listing]:
        return self._summaries("listing", _LISTING, listing, "DESC LIMIT ? OFFSET ?", limit, offset)

    def _every_listing(self, player: str) -> list[Listing]:
        """For a change that must reach all of a player's games."""
        if not self.flush():
            raise OSError(self.warning)
        if len(listings := self._stored_listings()) < len(self):
            raise StationError(f"{player} may be in a game that this release cannot score")
        return listings

    def _summaries(
        self, column: str, kind: TypeAdapter[T], work_out: Callable[[Sheet], T], order: str = "", *values: int
    ) -> list[T]:
        """Each match's stored summary, worked out afresh where it cannot be read."""
        found, query = [], f"SELECT id, {column} FROM matches ORDER BY touched {order}"
        with self._guard:
            for match_id, text in self._read(lambda db: db.rows(query, *values)):
                try:
                    found.append(kind.validate_json(text))
                except ValidationError:
                    if sheet := self._scorable(match_id):
                        found.append(work_out(sheet))
        return found

    # Players.

    def players(self) -> list[str]:
        """The saved names."""
        return self._read(lambda db: db.names("players"))

    def save_player(self, name: str) -> None:
        check_players((name,))
        if name_key(name) not in map(name_key, self.players()):
            self._change(lambda db: db.set_names("players", [name]))

    def keep_people(self, people: People) -> None:
        self._check_writer()
        if people != self.people:
            documents.save(self.folder / PEOPLE, people)
            self.people = people

    def rename_player(self, old: str, new: str) -> None:
        """Give a player's history another name, or add it to that of whoever has the name. No entry changes."""
        check_players((new,))
        self.people.with_name_changed(old, new, self._every_listing(old))  # refuses two who have played each other
        self._begin(Erasure(player=old, becomes=new))
        self.finish()

    def forget_player(self, name: str) -> None:
        self.begin_forgetting(name)
        self.finish()

    def begin_forgetting(self, name: str) -> None:
        """Delete a player and their history, once `finish` is called. Games shared with others stay, less the name."""
        with self._guard:
            job = self._forgetting(name)
            events = {match.event for match in self._stored_listings() if match.id in job.games}
            if pinned := events - {"", *self.released_events()}:
                raise StationError(f"{name} is playing in {pinned.pop()}, which is still open")
            self._begin(job)

    def _forgetting(self, name: str) -> Erasure:
        listings = self._every_listing(name)
        names = self.people.played_as(name, listings)
        theirs = (match for match in listings if match.id in names)
        alone = (each for each in theirs if all(is_former(p) or p in names[each.id] for p in each.players))
        return Erasure(player=name, games=names, deleted=tuple(each.id for each in alone))

    def delete(self, match_id: str) -> None:
        """Delete a match for good, with its pictures and whatever else was made from it."""
        self._check_stored(match_id)
        if match_id not in self._unsaved and match_id not in self._prunable():
            raise StationError("that game is part of an event which is still open")
        self._begin(Erasure(games={match_id: ()}, deleted=(match_id,)))
        self.finish()

    def finish(self, progress: Progress = lambda *_: None, at_desk: AtDesk | None = None) -> None:
        """Carry out the deletion or renaming that has been noted, if any. Only `at_desk` can do a desk's part."""
        if (job := self.erasure) == Erasure():
            return
        self._prepare()
        matches = list(job.games)
        for at in range(0, len(matches), BATCH):
            progress(at, len(matches))
            time.sleep(TURN_S)
            with self._guard:
                if self._closed:
                    return
                self._rewrite(matches[at : at + BATCH])
        if job.becomes or self._erase_copies(job, at_desk):
            (self.folder / erasure.FILE).unlink(missing_ok=True)
            sync_folder(self.folder)
            self.erasure = Erasure()

    def _erase_copies(self, job: Erasure, at_desk: AtDesk | None) -> bool:
        """From the rest of the data folder, and from the data folders inside it. Says whether that is done."""
        with self._guard:
            if self._closed:
                return False
            self._erase(lambda db: None)  # an interrupted batch may have left its rows in a write-ahead log
            erasure.remove_copies(self.folder, job)
            known = [*self.players(), *(name for match in self.listings() for name in match.players)]
            self.keep_people(self.people.without_matches(job.deleted).with_looks_of(known))
        others = set(map(name_key, known)) - {name_key(job.player)}  # one of whom may have taken a former name
        names = sorted(name for name in job.names if name_key(name) not in others)
        done = True
        for folder in replaced_folders(self.folder):
            try:
                with Journal(folder, finish_later=True) as replaced:
                    done &= replaced._repeat(job.deleted, names, at_desk)
            except ValueError as error:  # as when a later release wrote it
                self._storage.notices.append(f"What was deleted may still be in {folder}: {error}.")
        if not at_desk:
            return done and not (job.player and has_desk(self.folder))
        for name in sorted(job.names):
            at_desk(self.folder, name)
        return done

    def _repeat(self, matches: Iterable[str], names: Iterable[str], at_desk: AtDesk | None) -> bool:
        """The deletion of the folder that replaced this one, whatever events were open. Says whether that is done."""
        self.finish(at_desk=at_desk)
        ours = tuple(filter(self.__contains__, matches))
        for job in chain([Erasure(games=dict.fromkeys(ours, ()), deleted=ours)], map(self._forgetting, names)):
            if self.erasure == Erasure() != job:
                self._begin(job)
                self.finish(at_desk=at_desk)
        return self.erasure == Erasure()

    def _begin(self, job: Erasure) -> None:
        self._check_writer()
        with self._guard:
            if self.erasure != Erasure():
                raise StationError(f"wait until {self.erasure.player or 'a game'} has been deleted")
            documents.save(self.folder / erasure.FILE, job)
            self.erasure = job
            self._prepare()

    def _prepare(self) -> None:
        """The part that cannot wait: the player's name and look, and any game of theirs that could be carried on."""
        if (job := self.erasure) == Erasure():
            return
        with self._guard:
            if job.player:
                keys = (name_key(job.player), name_key(job.becomes))
                saved = [name for name in self.players() if name_key(name) in keys]
                if job.becomes:
                    self.keep_people(self.people.with_name_changed(job.player, job.becomes, self._stored_listings()))
                    self._change(lambda db: db.set_names("players", [job.becomes], remove=saved))
                else:
                    self.keep_people(self.people.without(job.player))
                    self._erase(lambda db: db.set_names("players", remove=saved))
            resumable = self._read(lambda db: db.column("SELECT id FROM matches WHERE resumable"))
            self._rewrite([match for match in resumable if match in job.games][-BATCH:])

    def _rewrite(self, matches: list[str]) -> None:
        """Each is deleted, or loses the player's names and pictures."""
        job = self.erasure
        deleted = [match for match in matches if match in job.deleted]
        with self._guard:
            for match in deleted:
                self._unsaved.pop(match, None)
            if not self.flush():
                raise OSError(self.warning)
            kept = [match for match in matches if match in self and match not in deleted]
            chains = self._read(lambda db: list(map(db.chain, kept)))
            chains = [without_names(links, job.games[links[0].match], job.names) for links in chains]
            shared = [(links, _folded(links)) for links in chains]

            def rewrite(database: Database) -> None:
                for match in deleted:
                    database.delete(match)
                for links, sheet in shared:
                    database.put(links, sheet=sheet)

            if matches:
                self._erase(rewrite)
            for match in deleted:
                self.evidence.forget(match)
            for links, sheet in shared:
                self.evidence.forget(links[0].match, but=others_pictures(sheet) if sheet else set())

    def _load(self, name: str, kind: type[documents.D]) -> documents.D:
        with suppress(OSError):
            return documents.load(
                self.folder / name, kind, self._storage.notices, write=self._storage.write and not self.warning
            )
        return kind()


def _folded(links: list[Link]) -> Sheet | None:
    """None for a game that this release cannot score, which loses the name all the same."""
    with suppress(ValueError):
        return Sheet.fold(links)
    return None
