"""Reads the dice in one picture."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from calibration import BoxFinder, BoxPose, Lens, Rig
from vision.easy import EasyNet
from vision.find.bodies import PLAIN_FIT, Body, BodyNet
from vision.find.rectify import VirtualCamera
from vision.find.search import Search, Sift, Window, unsqueezed
from vision.lie.fouls import CLEARLY_FLAT_DEG, Placement, lies_in_box, with_box_lost
from vision.lie.ground import Ground, grounds
from vision.lie.lean import Lean, LeanNet
from vision.lie.upright import top_faces
from vision.nets.crops import SPAN_PER_SIZE
from vision.profile import Profile
from vision.reading import LEGIBLE, Array, DieKind, Reading, SeenDie, Spot
from vision.stopwatch import Stopwatch
from vision.value import mirror
from vision.value.faces import Face
from vision.value.memory import Memory
from vision.value.values import Value, ValueReader
from vision.verdict import LEAST_CONFIDENCE, decide

_USUAL_FOV_DEG = 55  # along a photo's longer side
_PLAINLY_A_DIE = 0.99  # the body net's chance
_SECOND_THOUGHTS = 4  # more views of a die that may be leaning
_PLAIN_LEAN_DEG = 14
_CLASH = 0.75  # spans between two dice; those that touch seem further apart, even at a slant
_MARGIN = 0.7  # die sizes round the tray, for the finder to see a die by the wall whole


class Reader:
    """Reads one kind of die in BGR pictures. Use one reader for each thread.

    With a rig it also calls dice cocked, stacked or outside. A profile is a die that its owner has taught.
    The reader also goes by its `memory`, and by what is known of whether the picture is `mirrored`. Its owner may
    replace either between pictures.
    """

    def __init__(self, die: DieKind, rig: Rig | None = None, profile: Profile | None = None) -> None:
        if profile and profile.die != die:
            raise ValueError(f"the taught die is a {profile.die}, not a {die}")
        self.die, self.rig, self.profile, self.stopwatch = die, rig, profile, Stopwatch()
        self.memory, self.mirrored = Memory(die), rig.mirrored if rig else 0.0
        self._bodies, self._values = BodyNet(die), ValueReader(die)
        self._search = Search(die, self._bodies, self.stopwatch)
        self._easy, self._leans = EasyNet(), LeanNet() if rig and die == "d6" else None
        self._boxes = BoxFinder()
        self._last_pose = self._rig_pose = rig.pose if rig else None

    def read(self, image: Array, expect: int | None = None, pose: BoxPose | None = None) -> Reading:
        """What the picture shows of `expect` dice. Give the box's pose if it is known already."""
        found = pose or self._find_box(image)
        pose = found or self._last_pose
        lens, bodies = self._find_dice(image, expect, pose)
        seen = self._read_bodies(image, lens, bodies, pose, expect)
        if len(plain := {body: die for body, die in seen.items() if not _may_be_clutter(body, die)}) == expect:
            seen = plain
        dice = sorted(seen.values(), key=lambda die: die.x)
        if self.rig and pose and not found:
            dice = [with_box_lost(die, self.rig, pose) for die in dice]
            if decide(dice, expect).verdict != "ok":
                return Reading("unsure", tuple(dice), note="the box is not in the picture")
        doubted = [body for body, die in seen.items() if die.status == "unsure"]
        note = f"that does not look like a {self.die}" if any(body.right_kind < 0.5 for body in doubted) else ""
        return decide(dice, expect, pose, note)

    def read_at(
        self, image: Array, spots: Sequence[Spot], expect: int, pose: BoxPose | None, search: bool = False
    ) -> list[SeenDie]:
        """The dice at these spots. With `search`, others are looked for too, up to `expect` in all."""

        def check(lens: Lens) -> list[Body]:
            rows, sift = np.reshape(spots, (-1, 3)), self._sift(image, expect, pose)
            aims = VirtualCamera.each(lens, rows[:, :2], rows[:, 2] * SPAN_PER_SIZE[self.die])
            return self._search.check(image, lens, aims, expect if search else 0, self._usual_span(pose), sift)

        lens, bodies = self._through_true_lens(image, check)
        return list(self._read_bodies(image, lens, bodies, pose, expect).values())

    def top_faces(self, image: Array, pose: BoxPose | None = None) -> list[tuple[Face, Placement]]:
        """Each die's top face as a picture, for teaching."""
        pose = pose or self._find_box(image)
        lens, bodies = self._find_dice(image, None, pose)
        placements = self._lies(image, lens, bodies, pose, len(bodies)) if bodies else []
        faces = [Face.of(body, placement.top) for body, placement in zip(bodies, placements, strict=True)]
        flipped = mirror.chance(self.mirrored) > 0.5
        return [(face.flipped if flipped else face, lie) for face, lie in zip(faces, placements, strict=True)]

    def _through_true_lens(self, image: Array, find: Callable[[Lens], list[Body]]) -> tuple[Lens, list[Body]]:
        """With no rig to say so, only the dice tell that a picture is squeezed."""
        if self.rig:
            self.rig = self.rig.suited(image)
            return self.rig.lens, find(self.rig.lens)
        height, width = image.shape[:2]
        lens = Lens((width, height), max(width, height) / 2 / math.tan(math.radians(_USUAL_FOV_DEG / 2)))
        bodies = find(lens)
        true = unsqueezed(lens, bodies)
        return (lens, bodies) if true is lens else (true, find(true))

    def _find_box(self, image: Array) -> BoxPose | None:
        if self.rig is None:
            return None
        if self.rig.pose is not self._rig_pose:  # it has learned, and stands where the box was then
            self._last_pose = self._rig_pose = self.rig.pose
        with self.stopwatch("find box"):
            pose = self._boxes.find(image, self.rig, self._last_pose)
        self._last_pose = pose or self._last_pose
        return pose

    def _find_dice(self, image: Array, expect: int | None, pose: BoxPose | None) -> tuple[Lens, list[Body]]:
        def find(lens: Lens) -> list[Body]:
            tray = _window(self.rig, pose) if self.rig and pose and self.rig.shape != "none" else None
            return self._search.find(image, lens, expect, self._usual_span(pose), tray, self._sift(image, expect, pose))

        return self._through_true_lens(image, find)

    def _usual_span(self, pose: BoxPose | None) -> float | None:
        return self.rig.die_pixels(pose) * SPAN_PER_SIZE[self.die] if self.rig and pose else None

    def _sift(self, image: Array, expect: int | None, pose: BoxPose | None) -> Sift | None:
        """Only a known number of dice shows that none is hidden. A taught die's faces may mean other things."""
        if not (self.die == "d6" and self.rig and pose and expect) or self.profile:
            return None
        return partial(self._easy.sift, image, self.rig, pose, self.memory.suspects)

    def _read_bodies(
        self, image: Array, lens: Lens, bodies: Sequence[Body], pose: BoxPose | None, expect: int | None
    ) -> dict[Body, SeenDie]:
        short = sum(body.presence > 0.9 for body in bodies) < (expect or 0)
        with self.stopwatch("judge bodies"):  # an easy die may hide another, or clash with one
            self._bodies.look(image, lens, [each for each in bodies if each.seen and (short or _clashes(each, bodies))])
        seen = {body: body.seen for body in bodies if body.seen}
        if not (hard := [body for body in bodies if not body.seen]):
            return seen
        placements = dict(zip(bodies, self._lies(image, lens, bodies, pose, expect), strict=True))
        if seen and any(_barely_leans(placements[body]) for body in hard):  # the others tell if the floor leans too
            self._bodies.look(image, lens, list(seen))
            return self._read_bodies(image, lens, bodies, pose, expect)
        with self.stopwatch("read faces"):
            faces = [Face.of(body, placements[body].top) for body in hard]
            memory = replace(self.memory, pinned=self.profile.examples) if self.profile else self.memory
            rows = zip(hard, self._values.read(hard, faces, bodies, memory, self.mirrored), strict=True)
            return seen | {body: self._seen(lens, body, placements[body], value) for body, value in rows}

    def _lies(
        self, image: Array, lens: Lens, bodies: Sequence[Body], pose: BoxPose | None, expect: int | None
    ) -> list[Placement]:
        with self.stopwatch("judge bodies"):
            self._bodies.settle(hard := [body for body in bodies if not body.seen])
            self._look_again(image, lens, [body for body in hard if body.fit < PLAIN_FIT or self._may_lean(body, pose)])
        with self.stopwatch("call fouls"):
            if self.rig and pose:
                under = grounds(image, bodies, self.rig, pose)
                return lies_in_box(under, self._judge_leans(image, lens, {body: under[body] for body in hard}), expect)
            return [Placement(top, "ok", sureness) for top, sureness in top_faces(bodies)]

    def _may_lean(self, body: Body, pose: BoxPose | None) -> bool:
        return bool(pose and not self._leans and body.tilt_deg(pose.up) > CLEARLY_FLAT_DEG)

    def _look_again(self, image: Array, lens: Lens, bodies: Sequence[Body]) -> None:
        self._bodies.look(image, lens, bodies, _SECOND_THOUGHTS)
        self._bodies.settle(bodies)

    def _judge_leans(self, image: Array, lens: Lens, under: dict[Body, Ground]) -> dict[Body, Lean]:
        if not self._leans:
            return {}
        leans = self._leans.judge({body: ground.up for body, ground in under.items()})
        if doubted := [body for body, lean in leans.items() if lean.in_doubt]:
            self._look_again(image, lens, doubted)
            leans |= self._leans.judge({body: under[body].up for body in doubted})
        return leans

    def _seen(self, lens: Lens, body: Body, placement: Placement, value: Value) -> SeenDie:
        odds = value.odds * placement.sureness
        x, y = lens.project(body.aim.ray + placement.top * body.size / 2).tolist()
        size = body.aim.span_px(lens) / SPAN_PER_SIZE[self.die]
        confidence, status = float(odds.max()), placement.status
        if confidence < LEAST_CONFIDENCE and (status == "ok" or body.right_kind < 0.5):
            status = "unsure"
        if placement.crowded and not value.pipped:
            status = "unsure"
        if confidence < LEGIBLE and (status in ("cocked", "stacked") or body.presence < _PLAINLY_A_DIE):
            status = "unsure"
        return SeenDie(
            int(odds.argmax()) + 1, status, x, y, confidence, size, tuple(odds.tolist()), placement.tilt_deg,
            doubt=placement.doubt, flat=placement.flat, mirrored=value.mirrored, face=value.picture,
        )  # fmt: skip


def _window(rig: Rig, pose: BoxPose) -> Window | None:
    """The part of the picture that shows every die in the tray."""
    outline, margin = rig.to_pixels(rig.bounds, pose, rig.die_mm / 2), _MARGIN * rig.die_pixels(pose)
    bounds = np.clip([outline.min(0) - margin, outline.max(0) + margin], 0, rig.lens.size)
    (left, top), (right, bottom) = bounds.astype(int).tolist()
    return (slice(top, bottom), slice(left, right)) if right > left and bottom > top else None


def _barely_leans(placement: Placement) -> bool:
    return placement.doubt == "lean" or (placement.status == "cocked" and (placement.tilt_deg or 0) < _PLAIN_LEAN_DEG)


def _clashes(body: Body, bodies: Sequence[Body]) -> bool:
    return any(body.aim.spans_from(other.aim) < _CLASH for other in bodies if other is not body)


def _may_be_clutter(body: Body, die: SeenDie) -> bool:
    """A tile or a square shadow can pass for a die's body, and a patterned table is full of such things."""
    if die.status == "outside":
        return die.confidence < LEAST_CONFIDENCE
    return body.presence < _PLAINLY_A_DIE and die.confidence < LEGIBLE
