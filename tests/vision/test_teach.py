from functools import cache
from pathlib import Path

import numpy as np
import pytest
from support.stills import RIG, STYLES, photo, throw

from hardware.simulator import render
from vision.profile import Profile
from vision.reader import Reader
from vision.teach import Lesson, LessonError

FIXTURE = Path(__file__).parents[1] / "fixtures" / "taught-1.npz"
LOGO_DIE = render.random_style(np.random.default_rng(6), "d12", logo=True)


def showing(kind, value, seed, style=None):
    return photo(throw(kind, "open", seed=100 * value + seed, style=style, values=[value]))


@cache
def logo_profile():
    lesson = Lesson("d12", RIG, shots=2)
    while value := lesson.wanted:
        lesson.show(showing("d12", value, lesson.counts[value], LOGO_DIE))
    return lesson.profile()


def test_a_logo_face_is_asked_about_until_it_is_taught():
    picture = showing("d12", LOGO_DIE.logo_value, 9, LOGO_DIE)
    assert Reader("d12", RIG).read(picture, 1).verdict == "unsure"
    assert Reader("d12", RIG, logo_profile()).read(picture, 1).summary == f"ok: {LOGO_DIE.logo_value}"


@pytest.mark.parametrize("style", [LOGO_DIE, STYLES["d12"]], ids=["the taught die", "another die"])
def test_a_profile_reads_its_own_die_and_leaves_another_to_the_nets(style):
    reader = Reader("d12", RIG, logo_profile())
    read = [reader.read(showing("d12", value, 7, style), 1).summary for value in range(1, 13)]
    assert read == [f"ok: {value}" for value in range(1, 13)]


def test_pips_that_nest_are_different_faces_but_one_face_twice_is_refused():
    lesson = Lesson("d6", RIG, shots=1)
    for value in range(1, 6):
        lesson.show(showing("d6", value, 0))
    with pytest.raises(LessonError, match="already taught as the 4"):
        lesson.show(showing("d6", 4, 1))
    assert lesson.wanted == 6
    with pytest.raises(LessonError, match="not been taught: 6"):
        lesson.profile()


def test_refuses_a_picture_that_teaches_nothing():
    lesson = Lesson("d6", RIG)
    lesson.show(showing("d6", 1, 0))
    for picture, cause in [
        (photo(), "no die"),
        (photo(throw("d6", "open", "open")), "2 dice"),
        (photo(throw("d6", "cocked on wall")), "not flat"),
        (showing("d6", 6, 0), "not the face"),
    ]:
        with pytest.raises(LessonError, match=cause):
            lesson.show(picture)
    assert sum(lesson.counts.values()) == 1


def test_a_version_1_profile_opens_and_reads():
    """It was taught with each face called by its opposite's value, so the nets alone cannot pass."""
    reading = Reader("d6", RIG, Profile.load(FIXTURE)).read(showing("d6", 2, 5), 1)
    assert reading.summary == "ok: 5"


def test_a_damaged_or_newer_profile_is_named(tmp_path):
    (tmp_path / "cut.npz").write_bytes(FIXTURE.read_bytes()[:9000])
    with pytest.raises(ValueError, match=r"cut\.npz: damaged"):
        Profile.load(tmp_path / "cut.npz")
    with np.load(FIXTURE) as stored:
        np.savez(tmp_path / "new.npz", **(dict(stored) | {"version": 2}))
    with pytest.raises(ValueError, match="newer Dice Station"):
        Profile.load(tmp_path / "new.npz")


def test_a_profile_is_for_one_kind_of_die():
    with pytest.raises(ValueError, match="is a d6, not a d12"):
        Reader("d12", profile=Profile.load(FIXTURE))
