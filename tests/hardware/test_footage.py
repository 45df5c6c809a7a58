import shutil
from pathlib import Path

import numpy as np
import pytest
from support.event import eventually

from hardware.camera import Frame
from hardware.camera.video import VideoCamera
from hardware.footage import MAX_LINE, Footage, FootageError, FootageEvent, Recorder, log_of

FIXTURE = Path(__file__).parents[1] / "fixtures" / "footage-1.mp4"
NOTES = {"players": ["Zoë", "Larry"]}
STORY = [(50, 7.0), (100, 7.05), ({"press": "undo"}, 7.1), (150, 7.4)]


def record(path):
    recorder = Recorder(path, NOTES)
    for what, t in STORY:
        if isinstance(what, dict):
            recorder.add_event(t, what)
        else:
            recorder.add_frame(Frame(np.full((48, 64, 3), what, np.uint8), t))
    recorder.close()
    return recorder


def story(footage):
    return [
        (item.data if isinstance(item, FootageEvent) else int(round(item.image.mean(), -1)), item.t) for item in footage
    ]


@pytest.fixture
def video(tmp_path):
    shutil.copy(log_of(FIXTURE), tmp_path)
    return Path(shutil.copy(FIXTURE, tmp_path))


@pytest.mark.parametrize("name", ["game.mp4", "game.AVI", "game.mkv"])
def test_frames_and_presses_come_back_in_order_with_their_times(tmp_path, name):
    assert record(tmp_path / name).fault == ""
    footage = Footage(tmp_path / name)
    assert (footage.notes, story(footage)) == (NOTES, STORY)


def test_version_1_opens():
    assert (Footage(FIXTURE).notes, story(Footage(FIXTURE))) == (NOTES, STORY)


def test_a_plain_video_has_its_own_times(video):
    log_of(video).unlink()
    assert Footage(video).notes == {}
    assert [frame.t for frame in Footage(video)] == pytest.approx([0, 1 / 15, 2 / 15], abs=0.001)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_saved_by_an_editor_or_cut_off_still_opens(video, encoding):
    log = log_of(video)
    log.write_bytes((log.read_text().replace("\n", "\r\n\r\n") + '{"fra').encode(encoding))
    assert story(Footage(video)) == STORY


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "newer Dice Station"),
        ("dice-station footage", "other", "line 1: damaged"),
        ("7.05", "NaN", "line 3: neither"),
        ("7.05}", "7.05", "line 3: damaged"),
        ("undo", "u" * MAX_LINE, "line 4: longer than the limit"),
        ("7.4}", '7.4}\n{"frame": 8}', "the video ends before line 6"),
    ],
    ids=range(6),
)
def test_a_damaged_log_is_named(video, old, new, cause):
    log_of(video).write_text(log_of(video).read_text().replace(old, new))
    with pytest.raises(FootageError, match=cause):
        list(Footage(video))


def test_a_recording_is_never_overwritten(video):
    with pytest.raises(FootageError, match="already"):
        Recorder(video, {})
    assert story(Footage(video)) == STORY


def test_an_unknown_kind_of_file_is_refused(tmp_path):
    with pytest.raises(FootageError, match=r"saved as \.mp4"):
        Recorder(tmp_path / "game.gif", {})


def test_a_fault_stops_the_recording_and_keeps_what_it_has(tmp_path):
    recorder = Recorder(tmp_path / "game.mp4", {})
    for t, width in enumerate([64, 64, 32, 64]):
        recorder.add_frame(Frame(np.zeros((48, width, 3), np.uint8), t))
    recorder.close()
    assert "changed size" in recorder.fault
    assert [frame.t for frame in Footage(tmp_path / "game.mp4")] == [0, 1]


@pytest.mark.parametrize("suffix", [".mkv", ".avi", ".mp4", ".MOV"])
def test_a_recording_that_a_power_cut_ended_plays_up_to_there(tmp_path, caplog, suffix):
    video, noise = tmp_path / f"game{suffix}", np.random.default_rng(0)
    recorder = Recorder(video, {})
    for n in range(120):
        recorder.add_frame(Frame(noise.integers(0, 255, (120, 160, 3), np.uint8), n / 15))
    eventually(lambda: len(log_of(video).read_text().splitlines()) > 120)
    for path in list(tmp_path.iterdir()):
        shutil.copy(path, path.with_name(path.name.replace("game", "cut")))
    recorder.close()
    frames = len(list(Footage(cut := tmp_path / f"cut{suffix}")))
    assert frames > 50 and (frames == 120 or "as by a power cut" in caplog.text)
    assert len(list(VideoCamera(cut))) >= frames
    assert sorted(tmp_path.glob("game*")) == [video, log_of(video)]


def test_the_spare_stays_if_the_mp4_could_not_be_finished(tmp_path, monkeypatch):
    monkeypatch.setattr("hardware.footage.has_index", lambda _: False)
    record(video := tmp_path / "game.mp4")
    video.write_bytes(video.read_bytes()[:100])
    assert story(Footage(video)) == STORY
