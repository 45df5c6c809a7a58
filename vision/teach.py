"""A lesson, in which the owner shows each face of a die a few times."""

import numpy as np

from calibration import BoxPose, Rig
from vision.profile import MOST_SHOTS, Profile, pinned
from vision.reader import Reader
from vision.reading import FACES, FOULS, Array, DieKind
from vision.value.faces import Face
from vision.value.memory import Example, resemblance

SHOTS = 3


class LessonError(ValueError):
    """A picture was not taken into the lesson. The message tells the owner what to do."""


class Lesson:
    """Call `show` until nothing is `wanted`, then keep the `profile`."""

    def __init__(self, die: DieKind, rig: Rig | None = None, shots: int = SHOTS) -> None:
        self.die, self.shots = die, shots
        self._reader = Reader(die, rig)
        self._taken: dict[Example, Face] = {}

    @property
    def counts(self) -> dict[int, int]:
        """How many pictures there are of each value."""
        values = [example.value for example in self._taken]
        return {value: values.count(value) for value in range(1, FACES[self.die] + 1)}

    @property
    def wanted(self) -> int | None:
        """The value to show next, or None when the lesson is whole."""
        return next((value for value, count in self.counts.items() if count < self.shots), None)

    def show(self, image: Array, value: int | None = None, pose: BoxPose | None = None) -> Array:
        """Takes in a picture of one die with the wanted value, or this one, on top. Returns the face as it was seen."""
        value = self.wanted if value is None else value
        if value is None or value not in self.counts:
            raise LessonError(f"A {self.die} has no {value}." if value is not None else "Every face has been taught.")
        if len(self._taken) >= MOST_SHOTS:
            raise LessonError(f"A lesson takes at most {MOST_SHOTS} pictures.")
        seen = [(face, lie) for face, lie in self._reader.top_faces(image, pose) if lie.status != "outside"]
        if len(seen) != 1:
            raise LessonError(f"I see {len(seen)} dice. Leave just one." if seen else "I see no die in the box.")
        face, lie = seen[0]
        if lie.status in FOULS:
            raise LessonError("The die is not flat. Move it away from the wall.")
        example = pinned(face, value, list(self._taken))
        self._check(example)
        self._taken[example] = face
        return face.crop()

    def undo(self) -> None:
        """Forgets the last picture."""
        self._taken = dict(list(self._taken.items())[:-1])

    def forget(self, value: int) -> None:
        """Forgets every picture of a value, so that it is wanted again."""
        self._taken = {example: face for example, face in self._taken.items() if example.value != value}

    def profile(self) -> Profile:
        if untaught := [str(value) for value, count in self.counts.items() if not count]:
            raise LessonError(f"These faces have not been taught: {', '.join(untaught)}.")
        return Profile(self.die, tuple(self._taken.values()), tuple(example.value for example in self._taken))

    def _check(self, new: Example) -> None:
        if not (earlier := list(self._taken)):
            return
        alike = resemblance(new.picture, earlier)
        agreements = [example.agreement for example in earlier if example.agreement > -1]
        usual, likest = float(np.median(agreements)) if agreements else None, earlier[alike.argmax()].value
        if likest != new.value and alike.max() > np.clip((usual or 1) - 0.05, 0.75, 0.92):
            raise LessonError(f"That face was already taught as the {likest}. Turn the {new.value} up.")
        if new.agreement < (usual or 0.5) * 0.7:
            raise LessonError(f"That is not the face that was shown as the {new.value} before.")
