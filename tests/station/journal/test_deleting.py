"""Deleting deletes: afterwards no byte of the data folder holds the name, or a picture of theirs."""

import json
import os
import random
import shutil
import sqlite3
from contextlib import closing
from unittest.mock import patch

import pytest
from support.app import CONFIRM, MENU, running_app

from station.desk.desk import Desk
from station.errors import StationError
from station.games import GAMES, RuleError
from station.journal import Closed, Joined, Journal, Opened, Rejected, Rolled, Seen
from station.journal.journal import BATCH
from station.tournament import registration, seating
from station.tournament.plan import Plan, Stage
from station.tournament.roster import Entrant
from station.ui.sheet_file import save_sheet

NAME = "Zébédée"


def play(journal, *players, rolls=99, **more):
    """Each throw has a picture that says whose it is."""
    sheet, chance = journal.start(Opened(game="twelvz-up", players=players, roll_off=False, **more)), random.Random(1)
    while sheet.match.waiting and sheet.seq <= rolls:
        picture = f"picture {sheet.seq} of {sheet.match.waiting.player}".encode()
        name = journal.evidence.add(sheet, picture) if sheet.seq < 6 else ""
        sheet = journal.append(sheet.id, Rolled(dice=(chance.randint(1, 12),), source="camera", picture=name))
    return sheet


def holders(home, name=NAME):
    spellings = {spelling.casefold().encode() for spelling in (name, json.dumps(name)[1:-1])}
    files = (path for path in home.rglob("*") if path.is_file())
    return [path.name for path in files if any(each in path.read_bytes().lower() for each in spellings)]


@pytest.fixture
def everywhere(home, monkeypatch):
    """The player has left every trace that a player can."""
    monkeypatch.setattr("hardware.stick._run", lambda *_: '{"blockdevices": []}')
    with Journal() as journal:
        journal.save_player(NAME)
        journal.keep_people(journal.people.with_looks_for([NAME, "Bob"]))
        shared, _ = play(journal, NAME, "Bob"), play(journal, NAME)
        unfinished = play(journal, "Bob", NAME, rolls=3)
        waiting = journal.evidence.add(unfinished, f"picture of a throw by {NAME}".encode())
        asked = Rejected(reason=f"Not counted: Was this {NAME}'s roll?")
        journal.extend(unfinished.id, [Seen(options=((3,),), picture=waiting), asked])
        save_sheet(shared, home)
        journal.adopt(shared.links[:-1], replace=True)
        rival = play(journal, NAME, "Bob", rolls=2)
        journal.adopt([*rival.links[:1], *type(rival).fold(rival.links[:1]).after(Closed()).links[1:]], replace=True)
    (home / "damaged-1").mkdir()
    shutil.copy(home / "journal.sqlite", home / "damaged-1")
    shutil.copy(home / "people.json", home / "people.damaged")
    (home / "logs").mkdir()
    (home / "logs" / "play.log").write_text(f"WARNING {NAME} has already filled Chance\nWARNING no camera\n", "utf-8")
    (home / ".people.json.7.part").write_text(NAME, "utf-8")
    return shared


def assert_gone(home, shared):
    assert holders(home) == [] and not list(home.glob("sheets/*"))
    with Journal(write=False) as journal:
        sheet = journal.sheet(shared.id)
        assert list(sheet.match.totals.values()) == list(shared.match.totals.values()) and len(journal) == 3
        assert journal.evidence.get(sheet.id, sheet.entry(4).picture) == b"picture 3 of Bob"
    assert "no camera" in (home / "logs" / "play.log").read_text("utf-8")


def test_a_deleted_player_is_nowhere(home, everywhere):
    assert len(holders(home)) > 10
    with Journal() as journal:
        journal.forget_player(NAME)
        assert_gone(home, everywhere)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it kills a forked process")
def test_a_deletion_that_is_killed_at_any_write_is_finished_by_the_next_start(home, everywhere, tmp_path):
    before, outcomes = shutil.copytree(home, tmp_path / "before"), set()
    for last in range(1, 200, 2):
        shutil.rmtree(home)
        shutil.copytree(before, home)
        if not (child := os.fork()):
            _forget_until(last)
        finished = not os.waitpid(child, 0)[1]
        with Journal() as journal:
            outcomes.add(untouched := NAME in journal.players())
            assert not untouched or len(journal) == 4
        if not untouched:
            assert_gone(home, everywhere)
        if finished:
            break
    assert finished and outcomes == {True, False}


def _forget_until(last):
    """The process dies at that call of those which change the disk."""
    calls = iter(range(last - 1, -1, -1))

    def counted(call):
        return lambda *given, **named: call(*given, **named) if next(calls) else os._exit(9)

    journal = Journal()
    for name in ("fsync", "replace", "unlink", "rmdir"):
        setattr(os, name, counted(getattr(os, name)))
    database = type(journal._storage.main)
    database.put, database.delete, database.empty_log = map(
        counted, (database.put, database.delete, database.empty_log)
    )
    try:
        journal.forget_player(NAME)
    finally:
        os._exit(0)


def test_the_loop_goes_on_and_shows_progress_and_a_restart_finishes(home):
    with Journal() as journal:
        for _ in range(3 * BATCH):
            play(journal, NAME, "Bob", rolls=1)
        journal.begin_forgetting(NAME)
    with Journal(finish_later=True) as journal:
        told = []
        journal.finish(lambda done, games: told.append((done, games)))
    assert told == [(at, 3 * BATCH) for at in range(0, 3 * BATCH, BATCH)] and holders(home) == []


def test_a_player_with_only_a_game_that_was_given_up_is_listed_and_deleted_in_the_background(user, home, monkeypatch):
    user.app.journal.append(play(user.app.journal, NAME, "Bob", rolls=3).id, Closed())
    user.choose("History", "Players")
    jobs = []
    monkeypatch.setattr(user.app.jobs, "run", lambda job, done: jobs.append(lambda: done(job())))
    user.top.index = [item.label for item in user.top.items()].index(NAME)
    user.press(MENU)
    user.choose("Delete", "Yes")
    assert "Deleting a player" in user.words and NAME not in user.words and holders(home)
    jobs[0]()
    user.step()
    assert "Deleting" not in user.words and holders(home) == []


def test_an_unfinished_game_is_deleted_from_its_menu_or_from_the_list(user, home):
    for _ in range(2):
        sheet = play(user.app.journal, NAME, "Bob", rolls=3)
    user.app.take_up_stored(sheet.id)
    user.step()
    user.press(MENU)
    user.choose("More", "Delete this game", "Yes", "History", "Games")
    user.press(MENU, CONFIRM)
    assert len(user.app.journal) == 1  # "No" comes first
    user.press(MENU)
    user.choose("Yes")
    assert len(user.app.journal) == 0 and holders(home) == []


def test_a_deleted_game_takes_its_pdf_and_former_names_with_it(home, monkeypatch):
    monkeypatch.setattr("hardware.stick._run", lambda *_: '{"blockdevices": []}')
    with Journal() as journal:
        journal.keep_people(journal.people.with_looks_for([NAME, "Bob"]))
        save_sheet(sheet := play(journal, NAME, "Bob"), home)
        journal.rename_player(NAME, "Quentin")
        journal.delete(sheet.id)
        assert holders(home) == holders(home, "Bob") == [] and not list(home.glob("sheets/*"))


def test_a_game_of_an_open_event_is_not_deleted():
    with Journal() as journal, pytest.raises(StationError, match="still open"):
        journal.delete(play(journal, NAME, event="Spring Cup").id)


def test_a_game_goes_with_the_last_of_its_players(home):
    with Journal() as journal:
        play(journal, NAME, "Bob")
        for name in (NAME, "Bob"):
            journal.forget_player(name)
        assert len(journal) == 0 and not list(home.glob("evidence/*"))


def test_a_renamed_player_cannot_take_a_second_seat():
    with Journal() as journal:
        sheet = play(journal, "Ann", "Bob", rolls=3)
        journal.rename_player("Ann", "Annie")
        with pytest.raises(RuleError, match="playing already, as Ann"):
            journal.append(sheet.id, Joined(player="annie"))


def test_both_seats_go_where_a_renamed_player_once_took_two(home):
    with Journal() as journal:
        sheet = play(journal, "Zeb", "Bob", NAME)
        renamed = {sheet.id: {"Zeb": NAME}}
        journal.keep_people(journal.people.model_copy(update={"renamed": renamed}))
        journal.forget_player(NAME)
        assert journal.sheet(sheet.id).match.seating == ("Former player 1", "Bob", "Former player 2")


def test_a_renaming_that_is_interrupted_is_finished(monkeypatch):
    with Journal() as journal, monkeypatch.context() as dying:
        journal.save_player("Ann")
        play(journal, "Ann")
        dying.setattr("station.journal.database.Database.set_names", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            journal.rename_player("Ann", "Annie")
    with Journal() as journal:
        assert (journal.players(), journal.listings()[0].players) == (["Annie"], ("Annie",))


def test_the_first_releases_simulated_games_stay_out_of_the_history(home):
    with Journal() as journal:
        play(journal, "Ann")
        sheet = journal.start(Opened(game="twelvz-up", players=("Bob",)))
        journal.extend(sheet.id, [Rolled(dice=(1,), source="camera", die="simulated d12")] * 16)
    for name in ("journal.sqlite", "journal-backup.sqlite"):
        with closing(sqlite3.connect(home / name)) as stored, stored:
            stored.execute("UPDATE matches SET listing = json_remove(listing, '$.simulated', '$.withdrawn')")
    for write in (False, True):
        with Journal(write=write) as journal:
            assert [list(outcome.totals) for outcome in journal.outcomes()] == [["Ann"]]
    with closing(sqlite3.connect(home / "journal.sqlite")) as stored:
        assert sorted(json.loads(text)["simulated"] for (text,) in stored.execute("SELECT listing FROM matches")) == [
            False,
            True,
        ]


def test_a_name_goes_from_a_game_that_this_release_cannot_score(home):
    with Journal() as journal:
        match = journal.start(Opened(game="pig", players=("Zebedee", "Bo"))).id
        journal.begin_forgetting("Zebedee")
    with patch.dict(GAMES):
        del GAMES["pig"]
        Journal().close()
    with Journal() as journal:
        assert journal.sheet(match).match.seating == ("Former player 1", "Bo")


def desk_in(folder, closed=True):
    with closing(Desk(folder / "desk")) as desk:
        desk.open(Plan(name="Cup", game="pig", stages=(Stage(name="All"),)))
        desk.decide(lambda state: registration.enter(state, [Entrant(NAME), Entrant("Bo")]))
        desk.decide(lambda state: seating.draw_stage(state, 0))
        desk.set_closed(closed)


def delete_on_the_screen(user):
    user.app.journal.save_player(NAME)
    user.app.forget_player(NAME)
    user.settle()


def test_the_stations_own_desk_forgets_a_deleted_player(user, home):
    desk_in(home)
    delete_on_the_screen(user)
    assert holders(home) == []


@pytest.mark.parametrize("closed", [True, False])
def test_the_data_that_a_restore_left_inside_the_folder_loses_the_player_and_nothing_else(user, home, closed):
    desk_in(replaced := home / "before-restore-1", closed)
    with Journal(replaced) as journal:
        journal.start(Opened(game="pig", players=(NAME, "Bo"), event="" if closed else "Cup"), "shared")
    delete_on_the_screen(user)
    assert holders(home) == []
    with Journal(replaced) as journal, closing(Desk(replaced / "desk")) as desk:
        assert journal.sheet("shared").match.seating == ("Former player 1", "Bo")
        assert [player.name for player in desk.present.event.players.values()] == ["Former player 1", "Bo"]
        assert desk.present.event.closed == closed


def test_replaced_data_loses_a_former_name_too_unless_it_is_now_somebody_elses(home):
    for number, name in enumerate((NAME, "Ann"), 1):
        with Journal(home / f"before-restore-{number}") as journal:
            play(journal, name, "Bo", rolls=1)
    with Journal() as journal:
        for name in (NAME, "Ann"):
            play(journal, name, "Bo", rolls=1)
            journal.rename_player(name, "Quentin")
        journal.save_player("Ann")
        journal.forget_player("Quentin")
    with Journal(home / "before-restore-2") as journal:
        assert holders(home) == [] and journal.listings()[0].players == ("Ann", "Bo")


def test_a_deleted_game_goes_from_replaced_data(home):
    with Journal() as journal, Journal(home / "before-restore-1") as replaced:
        replaced.adopt((sheet := play(journal, NAME, rolls=1)).links)
        kept = play(replaced, "Bo", rolls=1)
    with Journal() as journal:
        journal.delete(sheet.id)
    with Journal(home / "before-restore-1") as replaced:
        assert holders(home) == [] and list(replaced.lengths()) == [kept.id]


def test_a_damaged_desk_that_a_restore_replaced_goes_only_if_it_holds_the_name(user, home):
    for number, name in enumerate((NAME, "Bo"), 1):
        (desk := home / f"before-restore-{number}" / "desk").mkdir(parents=True)
        (desk / "desk.sqlite").write_text(f"no database, but {json.dumps(name)}")
    delete_on_the_screen(user)
    assert holders(home) == [] and holders(home, "but") == ["desk.sqlite"]


def test_a_deletion_waits_for_the_station_to_reach_a_replaced_desk(home):
    desk_in(home / "before-restore-1")
    with Journal() as journal:
        journal.forget_player(NAME)
    with running_app() as user:
        user.app.finish_deleting()
        user.settle()
        assert holders(home) == []
