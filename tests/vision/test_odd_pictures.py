"""Mirrored and squeezed pictures, and things that look like dice."""

from functools import partial

import cv2
import numpy as np
import pytest
from support.stills import RIG, VIEW, photo, throw
from support.trays import HEXAGON, thrown

from calibration import Rig
from hardware.simulator.render.lookalikes import draw_lookalike
from vision.reader import Reader
from vision.table.learning import Learning
from vision.table.survey import survey
from vision.value import mirror, pips
from vision.value.faces import FaceNet


def showing(kind, value, seed=0):
    return photo(throw(kind, "open", seed=seed, values=[value]))


def squeezed(picture):
    return cv2.resize(picture, None, fx=0.7, fy=1, interpolation=cv2.INTER_AREA)


def test_a_mirrored_d12_is_never_scored_as_another_value():
    readings = [Reader("d12").read(cv2.flip(showing("d12", value), 1), 1) for value in range(1, 13)]
    scored = {value: each.dice[0].value for value, each in enumerate(readings, 1) if each.verdict == "ok"}
    assert len(scored) >= 8 and list(scored) == list(scored.values())


def test_a_few_throws_tell_which_way_round_the_camera_is():
    reader, learning = Reader("d12"), Learning(None)
    for value in (7, 4, 12, 9):
        learning.thrown(reader.read(cv2.flip(showing("d12", value, value), 1), 1).dice, None)
    reader.mirrored = learning.mirrored
    assert [reader.read(cv2.flip(showing("d12", value), 1), 1).summary for value in (2, 5)] == ["ok: 2", "ok: 5"]


@pytest.mark.parametrize("flipped", [False, True])
def test_a_rig_knows_which_way_round_its_set_up_was(tmp_path, flipped):
    pictures = [showing("d12", value, value) for value in (7, 4, 12, 9)]
    survey([cv2.flip(each, 1) if flipped else each for each in pictures], tray=False).save(tmp_path / "rig.json")
    assert mirror.chance(Rig.load(tmp_path / "rig.json").mirrored) == pytest.approx(float(flipped), abs=0.02)


def test_faint_evidence_never_adds_up_and_a_switched_camera_is_soon_known():
    known = 0.0
    for _ in range(100):
        known = mirror.learned(known, [1.5] * 5)
    assert known == 0
    for told in [-9] * 100 + [9] * 3:
        known = mirror.learned(known, [told])
    assert mirror.chance(known) > 0.99


def test_a_squeezed_picture_is_read_with_no_rig():
    picture, values = thrown(HEXAGON)
    reading = Reader("d6").read(squeezed(picture), 5)
    assert (reading.verdict, sorted(die.value for die in reading.dice)) == ("ok", values)


def test_a_rig_from_squeezed_pictures_calls_no_flat_die_cocked():
    *pictures, (last, values) = [thrown(HEXAGON, seed) for seed in range(4)]
    rig = survey([squeezed(picture) for picture, _ in pictures])
    assert rig.lens.aspect == pytest.approx(1 / 0.7, rel=0.08)
    reading = Reader("d6", rig).read(squeezed(last), 5)
    assert (reading.verdict, sorted(die.value for die in reading.dice)) == ("ok", values)


def test_the_pips_confirm_their_own_value_and_dispute_every_other():
    for value in range(1, 7):
        (die,) = Reader("d6", RIG).read(showing("d6", value), 1).dice
        (alike,) = pips.likenesses([die.face])
        assert pips.confirm(alike, value)
        assert [other for other in range(1, 7) if not pips.dispute(alike, other)] == [value]


def test_a_net_that_is_sure_of_the_wrong_number_of_pips_is_not_believed(monkeypatch):
    monkeypatch.setattr(FaceNet, "logits", lambda _, faces: 20 * np.eye(7)[[4] * len(faces)])
    verdicts = [Reader("d6", RIG).read(showing("d6", value), 1).verdict for value in (4, 6)]
    assert verdicts == ["ok", "unsure"]


def test_what_only_looks_like_a_die_is_seldom_scored():
    rng, reader = np.random.default_rng(77), Reader("d6")
    paint = partial(draw_lookalike, rng, at=VIEW.centre, radius=32)
    assert sum(reader.read(photo(paint=paint), 1).verdict == "ok" for _ in range(30)) <= 1


def test_a_die_is_stacked_only_if_one_is_missing():
    """A clear die can look just like a stack."""
    picture = photo(throw("d6", "open", "stacked"))
    on_top = [min(Reader("d6", RIG).read(picture, count).dice, key=lambda die: -die.size) for count in (1, 2, None)]
    assert [die.status for die in on_top] == ["ok", "stacked", "unsure"]
