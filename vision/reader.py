"""Reads the dice in one picture."""

import math
from collections.abc import Sequence

import numpy as np

from calibration import BoxPose, Lens, Rig, find_box
from calibration.floor import SeenFace
from vision import likeness
from vision.bodies import Body, BodyNet
from vision.crops import SPAN_PER_SIZE
from vision.faces import Face, FaceNet
from vision.fouls import CLEARLY_FLAT_DEG, PLAIN_FIT, Placement, lies_in_box, with_box_lost
from vision.lean import Lean, LeanNet
from vision.memory import Memory
from vision.odds import clues, value_odds
from vision.profile import Profile
from vision.reading import Array, DieKind, Reading, SeenDie, Spot
from vision.rectify import VirtualCamera
from vision.search import Search, Window
from vision.stopwatch import Stopwatch
from vision.upright import top_faces
from vision.verdict import LEAST_CONFIDENCE, decide

_USUAL_FOV_DEG = 55  # along a photo's longer side
_LEGIBLE = 0.5  # a die that is harder to read may seem to lean for the same reason
_SECOND_THOUGHTS = 4  # more views of a die that may be leaning
_MARGIN = 0.7  # die sizes round the tray, for the finder to see a die by the wall whole


class Reader:
    """Reads one kind of die in BGR pictures. Use one reader for each thread.

    With a rig it also calls dice cocked, stacked or outside. A profile is a die that its owner has taught.
    Without one, the reader goes by its `memory`, which its owner may replace between pictures.
    """

    def __init__(self, die: DieKind, rig: Rig | None = None, profile: Profile | None = None) -> None:
        if profile and profile.die != die:
            raise ValueError(f"the taught die is a {profile.die}, not a {die}")
        self.die, self.rig, self.profile, self.stopwatch = die, rig, profile, Stopwatch()
        self.memory = Memory(die)
        self._bodies, self._faces = BodyNet(die), FaceNet(die)
        self._search = Search(die, self._bodies, self.stopwatch)
        self._leans = LeanNet() if rig and die == "d6" else None
        self._last_pose = rig.pose if rig else None

    def read(self, image: Array, expect: int | None = None, pose: BoxPose | None = None) -> Reading:
        """What the picture shows of `expect` dice. Give the box's pose if it is known already."""
        lens, found = self._lens(image), pose or self._find_box(image)
        pose = found or self._last_pose
        bodies = self._find_dice(image, lens, expect, pose)
        seen = self._read_bodies(image, lens, bodies, pose, short=not expect or len(bodies) < expect)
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
        """The dice at these spots. With `search`, others are looked for if those are fewer than `expect`."""
        lens = self._lens(image)
        aims = [VirtualCamera.at(lens, np.array([x, y]), size * SPAN_PER_SIZE[self.die]) for x, y, size in spots]
        bodies = self._search.check(image, lens, aims, expect if search else 0, self._usual_span(pose))
        return list(self._read_bodies(image, lens, bodies, pose, short=len(bodies) < expect).values())

    def top_faces(self, image: Array, pose: BoxPose | None = None) -> list[tuple[Face, Placement]]:
        """Each die's top face as a picture, for teaching."""
        lens, pose = self._lens(image), pose or self._find_box(image)
        bodies = self._find_dice(image, lens, None, pose)
        placements = self._lies(image, lens, bodies, pose) if bodies else []
        return [(Face.of(body, placement.top), placement) for body, placement in zip(bodies, placements, strict=True)]

    def _lens(self, image: Array) -> Lens:
        if self.rig:
            self.rig = self.rig.suited(image)
            return self.rig.lens
        height, width = image.shape[:2]
        return Lens((width, height), max(width, height) / 2 / math.tan(math.radians(_USUAL_FOV_DEG / 2)))

    def _find_box(self, image: Array) -> BoxPose | None:
        if self.rig is None:
            return None
        with self.stopwatch("find box"):
            pose = find_box(image, self.rig, self._last_pose)
        self._last_pose = pose or self._last_pose
        return pose

    def _find_dice(self, image: Array, lens: Lens, expect: int | None, pose: BoxPose | None) -> list[Body]:
        tray = _window(self.rig, pose) if self.rig and pose and self.rig.shape != "none" else None
        return self._search.find(image, lens, expect, self._usual_span(pose), tray)

    def _usual_span(self, pose: BoxPose | None) -> float | None:
        return self.rig.die_pixels(pose) * SPAN_PER_SIZE[self.die] if self.rig and pose else None

    def _read_bodies(
        self, image: Array, lens: Lens, bodies: Sequence[Body], pose: BoxPose | None, short: bool
    ) -> dict[Body, SeenDie]:
        placements = self._lies(image, lens, bodies, pose, short) if bodies else []
        with self.stopwatch("read faces"):
            faces = [Face.of(body, placement.top) for body, placement in zip(bodies, placements, strict=True)]
            rows = zip(bodies, placements, faces, self._faces.logits(faces) if faces else [], strict=True)
            return {body: self._seen(lens, body, placement, face, logits) for body, placement, face, logits in rows}

    def _lies(
        self, image: Array, lens: Lens, bodies: Sequence[Body], pose: BoxPose | None, short: bool = False
    ) -> list[Placement]:
        with self.stopwatch("judge bodies"):
            self._bodies.settle(bodies)
            self._look_again(
                image, lens, [body for body in bodies if body.fit < PLAIN_FIT or self._may_lean(body, pose)]
            )
        with self.stopwatch("call fouls"):
            if self.rig and pose:
                return lies_in_box(bodies, self._judge_leans(image, lens, bodies, pose), self.rig, pose, short)
            return [Placement(top, "ok", sureness) for top, sureness in top_faces(bodies)]

    def _may_lean(self, body: Body, pose: BoxPose | None) -> bool:
        return bool(pose and not self._leans and body.tilt_deg(pose.up) > CLEARLY_FLAT_DEG)

    def _look_again(self, image: Array, lens: Lens, bodies: Sequence[Body]) -> None:
        self._bodies.look(image, lens, bodies, _SECOND_THOUGHTS)
        self._bodies.settle(bodies)

    def _judge_leans(self, image: Array, lens: Lens, bodies: Sequence[Body], pose: BoxPose) -> dict[Body, Lean]:
        if not self._leans:
            return {}
        leans = self._leans.judge(bodies, pose.up)
        if doubted := [body for body, lean in leans.items() if lean.in_doubt]:
            self._look_again(image, lens, doubted)
            leans |= self._leans.judge(doubted, pose.up)
        return leans

    def _seen(self, lens: Lens, body: Body, placement: Placement, face: Face, logits: Array) -> SeenDie:
        picture, odds = face.crop(side=likeness.SIDE), value_odds(self.die, clues(body, logits))
        odds = (self.profile.odds(face, odds) if self.profile else self.memory.odds(picture, odds)) * placement.sureness
        x, y = lens.project(body.aim.ray + placement.top * body.size / 2).tolist()
        size = body.aim.span_px(lens) / SPAN_PER_SIZE[self.die]
        confidence, status = float(odds.max()), placement.status
        if confidence < LEAST_CONFIDENCE and (status == "ok" or body.right_kind < 0.5):
            status = "unsure"
        if confidence < _LEGIBLE and status in ("cocked", "stacked"):
            status = "unsure"
        plain = body.fit > PLAIN_FIT and status not in ("stacked", "outside")
        top = SeenFace.of(lens, body.aim.ray, body.size, placement.top) if plain else None
        value, chances = int(odds.argmax()) + 1, tuple(odds.tolist())
        return SeenDie(value, status, x, y, confidence, size, chances, placement.tilt_deg, top=top, face=picture)


def _window(rig: Rig, pose: BoxPose) -> Window | None:
    """The part of the picture that shows every die in the tray."""
    outline, margin = rig.to_pixels(rig.corners, pose, rig.die_mm / 2), _MARGIN * rig.die_pixels(pose)
    bounds = np.clip([outline.min(0) - margin, outline.max(0) + margin], 0, rig.lens.size)
    (left, top), (right, bottom) = bounds.astype(int).tolist()
    return (slice(top, bottom), slice(left, right)) if right > left and bottom > top else None


def _may_be_clutter(body: Body, die: SeenDie) -> bool:
    """A tile or a square shadow can pass for a die's body, and a patterned table is full of such things."""
    if die.status == "outside":
        return die.confidence < LEAST_CONFIDENCE
    return body.presence < 0.99 and die.confidence < 0.5
