"""Whether a picture shows dice at all."""

from calibration.lens import Array
from vision.reader import Reader
from vision.reading import FACES

SURE = 0.99


def shows_dice(picture: Array) -> bool:
    """A button or a badge can pass for a die's body, so one face must be read as well."""
    dice = (die for kind in FACES for die in Reader(kind).read(picture).dice)
    return any(die.confidence >= SURE for die in dice)
