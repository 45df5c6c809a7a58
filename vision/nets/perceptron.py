"""Small models that weigh a row of evidence: one hidden layer each, several to a file."""

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

from vision.nets import sigmoid
from vision.reading import Array

LAYERS = ("hidden", "hidden_bias", "output", "output_bias")


def chances(file: str, model: str, evidence: ArrayLike) -> Array:
    """The model's outputs for a row of evidence, or for each of several."""
    hidden, hidden_bias, output, output_bias = (_weights(file)[f"{model}_{layer}"] for layer in LAYERS)
    units = np.maximum(np.asarray(evidence, float) @ hidden + hidden_bias, 0)
    return sigmoid(units @ output + output_bias)


@cache
def _weights(file: str) -> dict[str, Array]:
    with files("vision").joinpath("weights", f"{file}.npz").open("rb") as stored:
        return dict(np.load(stored))
