"""What the follower has to say of a rest. It gives chances, and decides nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from calibration import BoxPose
from vision.reading import SeenDie

# A die was thrown; or brought into view in some other way; or is no die on the table, such as one in a cup.
Novel = Literal["thrown", "brought", "nothing"]
Origin = Novel | int  # or it is the die that had this id at the last rest
# What became of any thrown die that does not lie there.
Fate = Literal["none", "out", "snatched", "unseen"]
NOVEL: tuple[Novel, ...] = get_args(Novel)
FATES: tuple[Fate, ...] = get_args(Fate)


class Origins(NamedTuple):
    """The chance of each origin: if nothing was thrown, and if something was."""

    quiet: Mapping[Origin, float]
    throw: Mapping[Origin, float]


@dataclass(frozen=True, eq=False)
class Lying:
    id: int
    seen: SeenDie
    origins: Origins
    arrived: bool = True  # whether it was seen to come, or be uncovered, since the last rest


@dataclass(frozen=True, eq=False)
class Evidence:
    dice: tuple[Lying, ...]
    threw: float  # the chance that anything was thrown since the last rest
    fates: Mapping[Fate, float]  # if it was
    handfuls: Mapping[int, int] = field(default_factory=dict)  # the hand's last visit to find each earlier die there
    side: float | None = None
    pose: BoxPose | None = None
