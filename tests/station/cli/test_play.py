"""The commands' options and refusals, and the recorded presses' format."""

import json
from pathlib import Path

import numpy as np
import pytest
from support.app import running_app

from hardware.camera import Frame
from hardware.footage import Footage, Recorder, log_of
from station.journal import Journal
from station.ui.replay import FootageReplay

PRESSES_1 = Path(__file__).parents[2] / "fixtures" / "presses-1.jsonl"


@pytest.fixture
def video(tmp_path):
    recorder = Recorder(tmp_path / "game.avi", {})
    recorder.add_frame(Frame(np.zeros((120, 160, 3), np.uint8), 0.0))
    recorder.close()
    return recorder.path


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--game", "chess"], "no game called 'chess'"),
        (["--players", "Ann,ann"], "two players"),
        (["--players", ","], "1 to 8 players"),
        (["--players", "a,b,c,d,e,f,g,h,i"], "1 to 8 players"),
        (["--game", "yardzee", "--games", "3"], "one game at a time"),
        (["--game", "yardzee", "--rules", "wild"], "no house rule 'wild'"),
        (["--camera", "missing.mp4"], "missing.mp4"),
        (["--camera", "none", "--rig", "missing.json"], "missing.json"),
        (["--camera", "none", "--record", "game.mp4"], "--record needs a camera"),
    ],
)
def test_play_refuses_bad_options(command, arguments, cause):
    status, out, err = command("play", *arguments)
    assert (status, out) == (2, "") and cause in err


def test_a_second_copy_is_refused(command):
    with Journal():
        status, _, err = command("play", "--camera", "none")
    assert status == 2 and "already running" in err


def test_replay_of_a_plain_video_needs_the_game(command, video):
    status, _, err = command("replay", video)
    assert status == 2 and "--game and --players" in err


def test_replay_takes_names_as_people_type_them_and_stores_nothing(command, video, home):
    status, out, _ = command("replay", video, "--game", "Twelvz Up", "--players", " Zoë ; Larry,", "--json")
    assert status == 0 and [player["name"] for player in json.loads(out)["games"][0]["players"]] == ["Zoë", "Larry"]
    assert not home.exists()


@pytest.mark.parametrize(("text", "said"), [("That is no d12", "That is no d12."), ("Is it a 5?", "Is it a 5?")])
def test_replay_tells_of_a_guess_in_whole_sentences(caplog, video, text, said):
    with running_app(size=None) as user:
        user.start()
        user.ask("unsure", 5, text=text)
        FootageReplay(user.app, version=0).run(Footage(video))
    assert f"{said} With nobody to ask, the best guess is taken: counted 5." in caplog.text


def test_presses_of_version_1_replay(command, video):
    log_of(video).write_text(PRESSES_1.read_text())
    status, out, err = command("replay", video, "--json")
    assert (status, err) == (0, "")
    assert [player["total"] for player in json.loads(out)["games"][0]["players"]] == [25, 0]


@pytest.mark.parametrize("event", [{"verb": "fly"}, {"stored": {"type": "rolled"}}, {"verb": "write", "entry": 3}])
def test_a_damaged_press_is_named(command, video, event):
    log_of(video).write_text(PRESSES_1.read_text() + json.dumps({"t": 1, "event": event}) + "\n")
    status, _, err = command("replay", video, "--json")
    assert status == 2 and video.name in err and "damaged press" in err


def test_the_first_visit_to_the_simulator_opens_the_guided_set_up(command, monkeypatch):
    opened = []
    monkeypatch.setattr("station.cli.play._run", lambda app, *_: opened.append(app.stack.top.wants_frames))
    command("play", "--camera", "sim")
    command("play", "--camera", "sim", "--game", "pig", "--players", "Ann")
    assert opened == [True, False]
