import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support.app import CONFIRM, DOWN, running_app, seen

from station.journal import Changed, Journal, Redone, Undone
from station.maintenance.bench.cases import save_cases
from station.maintenance.bench.folders import labelled_folders
from station.storage.home import home


def with_face(user, value, **how):
    thrown = seen(user.expected, value, **how)
    face = np.random.default_rng(value).integers(256, size=(40, 40, 3), dtype=np.uint8)
    return replace(thrown, reading=replace(thrown.reading, dice=(replace(thrown.reading.dice[0], face=face),)))


def throw(user, value, **how):
    user.see(with_face(user, value, **how))


def learned(user):
    return [example.value for example in user.app.learner.memory("d12").examples]


def test_sure_readings_answers_and_corrections_are_learned_and_undo_unlearns():
    with running_app(size=None) as user:
        user.start()
        throw(user, 3)
        throw(user, 6, status="unsure")
        assert learned(user) == [3]
        user.app.do("count", (9,))
        assert learned(user) == [3, 9]
        user.app.write(Undone())
        assert learned(user) == [3]
        user.app.write(Redone())
        user.app.write(Changed(target=2, dice=(8,)))
        assert learned(user) == [9, 8]


def test_what_was_learned_outlasts_a_restart_and_can_still_be_undone():
    with running_app(size=None) as user:
        user.start()
        throw(user, 3)
        throw(user, 4)
    with running_app(size=None) as user:
        assert learned(user) == [3, 4]
        user.app.take_up(user.app.journal.unfinished())
        user.app.write(Undone())
        assert learned(user) == [3]


def test_what_a_corrected_face_was_taken_for_outlasts_a_restart():
    with running_app(size=None) as user:
        user.start()
        throw(user, 1)
        user.app.write(Changed(target=2, dice=(11,)))
    with running_app(size=None) as user:
        (example,) = user.app.learner.memory("d12").examples
        assert (example.taken_for, example.value) == (1, 11)


def test_a_version_1_file_opens():
    (home() / "learned").mkdir(parents=True)
    shutil.copy(Path(__file__).parents[2] / "fixtures" / "learned-1.npz", home() / "learned" / "d12.npz")
    with running_app(size=None) as user:
        assert learned(user) == [7, 7, 11, 4]


def test_just_roll_learns_and_unlearns():
    with running_app(size=None) as user:
        user.app.roll_freely()
        user.app.just_roll.use(replace(user.expected, die="d12", count=1))
        throw(user, 3)
        throw(user, 4)
        user.app.just_roll.undo()
        assert learned(user) == [3]


def test_nothing_is_learned_in_an_event_or_with_learning_off():
    with running_app(size=None) as user:
        user.start(event="Club night")
        user.session.freeze("")  # as its desk would
        user.session.see(with_face(user, 3))
        assert user.session.last_roll
        user.app.change_settings({"play.learn": False})
        user.start()
        throw(user, 4)
        assert user.session.last_roll
        assert learned(user) == []


def test_the_faces_can_be_seen_and_forgotten_in_settings():
    with running_app() as user:
        user.start()
        throw(user, 3)
        user.app.put_away()
        user.step()
        user.choose("Settings", "What it has learned")
        user.press(DOWN)
        assert "1 of the 12 faces" in user.words
        user.press(CONFIRM)
        user.choose("Yes")
        assert "No d12 has been learned" in user.words
    with running_app(size=None) as user:
        assert learned(user) == []


@pytest.mark.parametrize("newer", [False, True])
def test_a_damaged_file_is_learned_afresh_and_a_newer_one_is_left_alone(newer):
    path = home() / "learned" / "d12.npz"
    path.parent.mkdir(parents=True)
    np.savez(path, version=2) if newer else path.write_bytes(b"PK cut short")
    before = path.read_bytes()
    with running_app(size=None) as user:
        user.start()
        throw(user, 3)
        assert learned(user) == [3]
    assert (path.read_bytes() == before) == newer


def test_asked_and_corrected_throws_are_saved_for_bench_without_names(tmp_path):
    with running_app(size=None) as user:
        user.photographs = True
        user.start()
        user.roll(3, 4)
        user.throw(6, status="unsure")
        user.app.do("count", (9,))
        user.app.write(Changed(target=2, dice=(8,)))
    with Journal(write=False) as journal:
        assert save_cases(journal, tmp_path / "cases") == 2
        with pytest.raises(ValueError, match="already exists"):
            save_cases(journal, tmp_path / "cases")
    (folder,) = labelled_folders(tmp_path / "cases", None)
    assert [(trial.die, trial.values, trial.image.shape) for trial in folder.trials()] == [
        ("d12", (9,), (360, 480, 3)),
        ("d12", (8,), (360, 480, 3)),
    ]
    text = (tmp_path / "cases" / "labels.jsonl").read_text()
    assert "Denise" not in text
    assert json.loads(text.splitlines()[0])["read"]["verdict"] == "unsure"
