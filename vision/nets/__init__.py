"""The shipped nets, and what their outputs mean."""

from typing import Literal

import numpy as np

from calibration.nets import OnnxNet
from vision.reading import Array, DieKind

NetName = Literal["finder", "easy", "body", "lean", "glance", "d6", "d12", "mirror", "detector"]

# The finder gives four maps: a logit that a die is centred in the cell, its offset in cells, and its log span.
# A face net (glance, d6 or d12) gives a logit for "no such face", then one for each value.
# The mirror net gives a logit that a face's wide crop is from a mirrored picture.
# The lean net gives a logit that a d6 is cocked, one that it is stacked, and its top face's slope times FINE.
# The easy net gives a d6's face logits, then the lean net's outputs, and then these two.
EASY_FACE, EASY_FOULS, EASY_SLOPE = slice(0, 7), slice(7, 9), slice(9, 11)
EASY_PLACE = slice(11, 14)  # the top face's offset in die sizes, and its log size, all times FINE
EASY_TURN = slice(14, 16)  # the cosine and sine of four times the angle of its edges
# The body net gives the columns below.
KINDS = ("nothing", "d6", "d12", "other die")
KIND = slice(0, 4)
OFFSET = slice(4, 6)  # of the die's centre, in spans times FINE
LOG_SPAN = 6  # times FINE
STACKED = 7
COVERED = 8
ORIENTATION: dict[DieKind, slice] = {"d6": slice(9, 18), "d12": slice(18, 31)}
STRETCH = slice(31, 33)  # the log of the picture's stretch, at twice the angle of its direction, times FINE
BODY_OUTPUTS = 33
FINE = 5.0
# The detector gives these maps, each as four planes that interleave. All but a die's offset and size are logits.
# "flight" is near a thrown die that still moves, even a hidden one; "low" is on a hand that could touch a lying die.
DETECTOR_MAPS = ("die", "across", "down", "log_size", "rolling", "held", "hand", "cup", "flight", "low")


class Net(OnnxNet):
    def __init__(self, name: NetName) -> None:
        super().__init__("vision", f"weights/{name}.onnx.gz")


def softmax(logits: Array) -> Array:
    powers = np.exp(logits.astype(float) - logits.max(-1, keepdims=True))
    shares: Array = powers / powers.sum(-1, keepdims=True)
    return shares


def sigmoid(logits: Array) -> Array:
    shares: Array = (1 + np.tanh(logits / 2)) / 2
    return shares
