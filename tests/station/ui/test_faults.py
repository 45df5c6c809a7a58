"""Whatever fails, the screen says so plainly, play goes on by buttons, and nothing shown is lost."""

import errno
import threading
import time
from pathlib import Path

import pytest
from support.app import CONFIRM, MENU, UP, felt, sitting

from hardware.buttons import Press
from hardware.camera import Frame
from hardware.camera.live import LiveCamera, Patience
from station.journal import Journal
from station.journal.storage import Storage
from station.storage.settings import Settings
from station.ui.launch import Source, open_source

QUICK = Patience(start=0.2, frame=0.1, retry=0.02, close=0.05)


def wait_for(sitter, condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, sitter.words
        time.sleep(0.01)
        sitter.step(after=0.01)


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


def test_field_fault_1_a_silent_camera_is_reported_and_the_game_goes_on():
    ribbon = Ribbon()
    with sitting(source=Source(LiveCamera(lambda: ribbon, QUICK))) as sitter:
        sitter.loop._set_up_offered = True
        sitter.start()
        sitter.station.feed.start(lambda: None)
        wait_for(sitter, lambda: sitter.station.feed.frame)
        ribbon.plugged_in = False
        wait_for(sitter, lambda: "stopped sending pictures" in sitter.words)
        sitter.press(UP, UP, CONFIRM)
    ribbon.over.set()
    with Journal() as journal:
        assert journal.unfinished().match.waiting.card.rolls == ((3,),)


@pytest.mark.parametrize("error", [IndexError, RuntimeError])
def test_field_fault_2_a_camera_that_will_not_open_is_tried_again(error, caplog):
    ribbon, failing = Ribbon(), [True]

    def open_driver():
        if failing:
            raise error("no camera")
        return ribbon

    with sitting(source=Source(LiveCamera(open_driver, QUICK))) as sitter:
        sitter.station.feed.start(lambda: None)
        wait_for(sitter, lambda: "Check its cable" in sitter.words)
        failing.clear()
        wait_for(sitter, lambda: sitter.station.stack.top.wants_frames or sitter.station.stack.covered)
        assert "Check its cable" not in sitter.words  # and with no rig yet, the guided set-up has opened
    ribbon.over.set()
    assert "Check its cable" in caplog.text


def test_a_fault_in_the_reader_leaves_the_buttons_working(monkeypatch):
    monkeypatch.setattr("vision.follow.Watcher.see", lambda *_: 1 / 0)
    ribbon = Ribbon()
    with sitting(source=Source(LiveCamera(lambda: ribbon, QUICK))) as sitter:
        sitter.loop._set_up_offered = True
        sitter.start()
        sitter.station.feed.start(lambda: None)
        wait_for(sitter, lambda: "The dice cannot be read" in sitter.words)
        sitter.press(CONFIRM)
        assert len(sitter.table.sheet.moves) == 1
    ribbon.over.set()


def test_a_damaged_stored_rig_does_not_stop_the_station(home, monkeypatch):
    home.mkdir()
    (home / "rig.json").write_text("{")
    monkeypatch.setattr("station.ui.launch.open_camera", lambda *_: LiveCamera(lambda: 1 / 0, QUICK))
    with sitting(source=open_source("auto", None, Settings(), home)) as sitter:
        assert "calibrate again" in sitter.words


def test_a_roll_is_in_the_file_before_it_is_drawn_or_spoken(sitter, monkeypatch):
    sitter.start()
    stored = []

    def look(*_):
        with Journal(write=False) as reader:
            stored.append(len(reader.unfinished().moves))

    monkeypatch.setattr(sitter.window, "show", look)
    monkeypatch.setattr(sitter.station.devices, "say", look)
    sitter.roll(7)
    assert stored == [1, 1]


def test_a_restart_resumes_paused_and_asks_about_the_die_in_the_box():
    with sitting() as sitter:
        sitter.start()
        sitter.roll(4, 11, 10)
    for lying, counted in ((10, 3), (6, 4)):
        with sitting() as sitter:
            sitter.station.take_up(sitter.station.journal.unfinished(), resumed=True)
            sitter.step()
            assert "Paused" in sitter.words and "Last counted: round 1 | 10 | Larry" in sitter.words
            sitter.press(CONFIRM)
            sitter.ask("lying", lying)
            sitter.press(CONFIRM)  # the likelier answer: the die that was counted last is not new
            assert len(sitter.table.sheet.moves) == counted


def test_a_full_disk_is_shown_and_play_goes_on(sitter, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    sitter.start()
    with monkeypatch.context() as full:
        full.setattr(Storage, "change", refuse)
        sitter.roll(8, 12)
        assert "The storage is full" in sitter.words and "44 for Denise" in sitter.words
    sitter.step(after=6)
    sitter.step()
    assert "full" not in sitter.words
    with Journal(write=False) as reader:
        assert len(reader.unfinished().moves) == 2


def test_a_damaged_journal_is_restored_and_explained(home):
    with sitting() as sitter:
        sitter.start()
        sitter.roll(8, 12)
    (home / "journal.sqlite").write_bytes(b"junk" * 2000)
    with sitting() as sitter:
        assert "restored from its backup" in sitter.words.replace(" | ", " ")
        sitter.press(CONFIRM)
        sitter.choose("Carry on")
        assert sitter.match.totals["Denise"] == 44


def test_settings_that_cannot_be_saved_still_apply(sitter, home):
    (home / "settings.toml").mkdir()
    sitter.choose("Settings", "A turn passes")
    assert "could not be saved" in sitter.words and sitter.station.settings.play.advance == "confirm"


def test_without_a_stick_the_pdf_is_saved_at_home(sitter, home, monkeypatch):
    monkeypatch.setattr("hardware.stick._run", lambda *_: '{"blockdevices": []}')
    sitter.start()
    sitter.press(MENU)
    sitter.choose("Save as PDF")
    wait_for(sitter, lambda: "Saved as" in sitter.words.replace(" | ", " "))
    assert next(Path(home, "sheets").glob("*.pdf")).read_bytes().startswith(b"%PDF")


def test_holding_menu_offers_to_switch_the_kiosk_off(sitter, monkeypatch):
    asked = []
    monkeypatch.setenv("DICE_STATION_KIOSK", "1")
    monkeypatch.setattr("station.ui.screens.home.shut_down", lambda: asked.append("off"))
    sitter.step(Press(MENU, held=True))
    sitter.choose("Switch off")
    assert asked == ["off"]


def test_the_watchdog_is_fed_on_every_screen(monkeypatch):
    beats = []
    monkeypatch.setattr("hardware.system.Watchdog.beat", lambda self: beats.append(1))
    with sitting() as sitter:
        beats.clear()
        sitter.press(CONFIRM)
        sitter.step()
    assert len(beats) == 2
