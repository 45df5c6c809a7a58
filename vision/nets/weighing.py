"""How much each piece of evidence about a die counts. `python -m vision.training.weighing` fits the weights."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from vision.reading import Array

Evidence = Mapping[str, float | Array]


def logit(model: str, evidence: Evidence) -> Array:
    weights = _weights()[model]
    return np.asarray(sum(weights[name] * value for name, value in evidence.items()))


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(files("vision").joinpath("weights", "weighing.json").read_bytes()))
