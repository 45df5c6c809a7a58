import json
from importlib.resources import files

import numpy as np
import pytest

from vision.nets import sigmoid
from vision.training import weighing
from vision.value.odds import Clues, value_odds
from vision.verdict import LEAST_CONFIDENCE


def cases(weight, count=3000):
    rng = np.random.default_rng(0)
    for telling, idle in rng.normal(0, 2, (count, 2)):
        yes = rng.random() < sigmoid(weight * telling - 1)
        yield weighing.yes_or_no("model", {"bias": 1, "telling": telling, "idle": idle}, yes)


def test_the_fit_finds_how_much_each_clue_tells():
    assert weighing.fit(list(cases(1.5))) == pytest.approx({"bias": -1, "telling": 1.5, "idle": 0}, abs=0.15)


def test_a_few_wrong_labels_do_not_sway_the_fit():
    wrong = [weighing.yes_or_no("model", {"bias": 1, "telling": 40, "idle": 0}, False)] * 5
    assert weighing.fit([*cases(1.5), *wrong])["telling"] == pytest.approx(1.5, abs=0.15)


def test_the_shipped_weights_name_the_evidence_that_the_fit_gathers():
    shipped = json.loads(files("vision").joinpath("weights", "weighing.json").read_text())
    gathered = {case.model: list(case.rows) for case in (*weighing.face_cases(40), *weighing.foul_cases(1))}
    assert gathered == {model: list(weights) for model, weights in shipped.items()}


@pytest.mark.parametrize(("body", "marked", "sure"), [(9, 12, True), (-3, 12, False), (9, -3, False)])
def test_a_plain_value_counts_only_on_the_right_kind_of_die_and_a_marked_face(body, marked, sure):
    kind, face = {"bias": 1, "body net": body, "face net": min(marked, 5)}, {"bias": 1, "face net": marked}
    odds = value_odds("d12", Clues(kind, face, {"face net": 20 * np.eye(12)[6]}))
    assert odds.argmax() == 6
    assert (odds.max() > LEAST_CONFIDENCE) == sure
