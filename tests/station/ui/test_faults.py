"""Whatever fails, the screen says so plainly, play goes on by buttons, and nothing shown is lost."""

import errno
import gc
import threading
import time
import weakref
from pathlib import Path

import pytest
from support.app import CONFIRM, MENU, UP, felt, running_app

from hardware.buttons import Press
from hardware.camera import Frame
from hardware.camera.live import LiveCamera, Patience
from station.journal import Journal
from station.journal.storage import Storage
from station.storage.settings import Settings
from station.ui.launch import CameraSource, open_source

QUICK = Patience(start=0.2, frame=0.1, retry=0.02, close=0.05)


def wait_for(user, condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, user.words
        time.sleep(0.01)
        user.step(after=0.01)


class Ribbon:
    """A driver whose cable can be pulled, after which both capturing and closing block."""

    info = None

    def __init__(self):
        self.plugged_in, self.over = True, threading.Event()

    def capture(self):
        self.over.wait(0.02 if self.plugged_in else None)
        return Frame(felt(), time.monotonic())

    def close(self):
        self.over.wait()


def test_a_silent_camera_is_reported_and_the_game_goes_on():
    ribbon = Ribbon()
    with running_app(source=CameraSource(LiveCamera(lambda: ribbon, QUICK))) as user:
        user.loop._set_up_offered = True
        user.start()
        user.app.feed.start(lambda: None)
        wait_for(user, lambda: user.app.feed.frame)
        ribbon.plugged_in = False
        wait_for(user, lambda: "stopped sending pictures" in user.words)
        user.press(UP, UP, CONFIRM)
    ribbon.over.set()
    with Journal() as journal:
        assert journal.unfinished().match.waiting.card.rolls == ((3,),)


@pytest.mark.parametrize("error", [IndexError, RuntimeError])
def test_a_camera_that_will_not_open_is_tried_again(error, caplog):
    ribbon, failing = Ribbon(), [True]

    def open_driver():
        if failing:
            raise error("no camera")
        return ribbon

    with running_app(source=CameraSource(LiveCamera(open_driver, QUICK))) as user:
        user.app.feed.start(lambda: None)
        wait_for(user, lambda: "Check its cable" in user.words)
        failing.clear()
        wait_for(user, lambda: user.app.stack.top.wants_frames or user.app.stack.covered)
        assert "Check its cable" not in user.words  # and with no rig yet, the guided set-up has opened
    ribbon.over.set()
    assert "Check its cable" in caplog.text


def test_a_fault_in_the_reader_leaves_the_buttons_working(monkeypatch):
    monkeypatch.setattr("vision.follow.Watcher.see", lambda *_: 1 / 0)
    ribbon = Ribbon()
    with running_app(source=CameraSource(LiveCamera(lambda: ribbon, QUICK))) as user:
        user.loop._set_up_offered = True
        user.start()
        user.app.feed.start(lambda: None)
        wait_for(user, lambda: "The dice cannot be read" in user.words)
        user.press(CONFIRM)
        assert len(user.session.sheet.moves) == 1
    ribbon.over.set()


def test_a_damaged_stored_rig_does_not_stop_the_station(home, monkeypatch):
    home.mkdir()
    (home / "rig.json").write_text("{")
    monkeypatch.setattr("station.ui.cameras.live_camera", lambda *_: LiveCamera(lambda: 1 / 0, QUICK))
    with running_app(source=open_source("auto", None, Settings(), home)) as user:
        assert "calibrate again" in user.words


def test_a_roll_is_in_the_file_before_it_is_drawn_or_spoken(user, monkeypatch):
    user.start()
    stored = []

    def look(*_):
        with Journal(write=False) as reader:
            stored.append(len(reader.unfinished().moves))

    monkeypatch.setattr(user.window, "show", look)
    monkeypatch.setattr(user.app.devices, "say", look)
    user.roll(7)
    assert stored == [1, 1]


def test_a_restart_resumes_paused_and_asks_about_the_die_in_the_box():
    with running_app() as user:
        user.start()
        user.roll(4, 11, 10)
    for lying, counted in ((10, 3), (6, 4)):
        with running_app() as user:
            user.app.take_up(user.app.journal.unfinished(), resumed=True)
            user.step()
            assert "Paused" in user.words and "Last counted: round 1 | 10 | Larry" in user.words
            user.press(CONFIRM)
            user.ask("lying", lying)
            user.press(CONFIRM)  # the likelier answer: the die that was counted last is not new
            assert len(user.session.sheet.moves) == counted


def test_a_full_disk_is_shown_and_play_goes_on(user, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    user.start()
    with monkeypatch.context() as full:
        full.setattr(Storage, "change", refuse)
        user.roll(8, 12)
        assert "The storage is full" in user.words and "44 for Denise" in user.words
    user.step(after=6)
    user.step()
    assert "full" not in user.words
    with Journal(write=False) as reader:
        assert len(reader.unfinished().moves) == 2


def test_a_damaged_journal_is_restored_and_explained(home):
    with running_app() as user:
        user.start()
        user.roll(8, 12)
    (home / "journal.sqlite").write_bytes(b"junk" * 2000)
    with running_app() as user:
        assert "restored from its backup" in user.words.replace(" | ", " ")
        user.press(CONFIRM)
        user.choose("Carry on")
        assert user.match.totals["Denise"] == 44


def test_settings_that_cannot_be_saved_still_apply(user, home):
    (home / "settings.toml").mkdir()
    user.choose("Settings", "A turn passes")
    assert "could not be saved" in user.words and user.app.settings.play.advance == "confirm"


def test_without_a_stick_the_pdf_is_saved_at_home(user, home, monkeypatch):
    monkeypatch.setattr("hardware.stick._run", lambda *_: '{"blockdevices": []}')
    monkeypatch.setenv("DICE_STATION_KIOSK", "1")
    user.start()
    user.press(MENU)
    user.choose("More", "Save as PDF")
    wait_for(user, lambda: "No USB stick was found. Saved as" in user.words.replace(" | ", " "))
    assert next(Path(home, "sheets").glob("*/*.pdf")).read_bytes().startswith(b"%PDF")


def test_holding_menu_offers_to_switch_the_kiosk_off(user, monkeypatch):
    asked = []
    monkeypatch.setenv("DICE_STATION_KIOSK", "1")
    monkeypatch.setattr("station.ui.screens.home.shut_down", lambda: asked.append("off"))
    user.step(Press(MENU, held=True))
    user.choose("Switch off")
    assert asked == ["off"]


def test_the_watchdog_is_fed_on_every_screen(monkeypatch):
    beats = []
    monkeypatch.setattr("hardware.system.Watchdog.beat", lambda self: beats.append(1))
    with running_app() as user:
        beats.clear()
        user.press(CONFIRM)
        user.step()
    assert len(beats) == 2


def test_just_roll_on_a_full_disk_shows_one_banner_and_saves_later(home, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with running_app() as user, monkeypatch.context() as full:
        user.app.roll_freely()
        full.setattr("station.storage.documents.write_durably", refuse)
        user.throw(3, 4)
        assert "The storage is full" in user.words and "7 counted" in user.words and not user.app.stack.covered
    with Journal(write=False) as journal:
        assert journal.tallies()[0].counts == (0, 0, 1, 1, 0, 0)


def test_a_lower_limit_on_pictures_asks_before_it_deletes_any(user):
    user.app.change_settings({"play.evidence_mb": 5000})
    user.app.journal.evidence._used = 900_000_000
    user.choose("Settings", "Pictures kept")
    assert "800 MB would be deleted" in user.words.replace(" | ", " ")
    user.press(CONFIRM)
    assert user.app.settings.play.evidence_mb == 2000


def test_a_game_that_was_left_does_not_hold_its_pictures_until_python_next_collects(user):
    gc.disable()
    try:
        user.start("yardzee")
        user.throw(1, 2, 3, 4, 6)
        left = weakref.ref(user.session)
        user.start("yardzee")
        user.step(after=6)
        assert left() is None
    finally:
        gc.enable()


def test_an_old_drawing_does_not_hold_its_picture_until_python_next_collects(user):
    gc.disable()
    try:
        user.start("yardzee")
        drawn = weakref.ref(user.loop.canvas)
        assert drawn().live
        user.throw(1, 2, 3, 4, 6)
        assert drawn() is None
    finally:
        gc.enable()
