"""Finds the lens and the floor from the dice in a few pictures, with no rig to go by."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from calibration import Lens, RigError
from calibration.floor import FOCAL_SPREAD, FOCALS, USUAL_FOCAL, Floor, SeenFace, fit_floor, top_faces
from vision.find.bodies import Body, BodyNet
from vision.find.rectify import VirtualCamera
from vision.find.search import Search, unsqueezed
from vision.nets import KINDS, softmax
from vision.reading import Array, DieKind
from vision.stopwatch import Stopwatch
from vision.table.stillness import SAME_FACE, likeness
from vision.value import mirror
from vision.value.faces import Face, FaceNet

MOST_DICE = 12  # in a picture
VIEWS = 8
LEAST_FIT = 0.7
LEGIBLE = 0.8
LEAST_SPAN = 14  # pixels; the specks of a pattern can pass for smaller dice
PROBE = 0.25  # a stretch that the body net measures well, as a logarithm
GIVEN_SPREAD = 0.01  # of a field of view that the owner gives


class NoDiceError(RigError):
    def __init__(self) -> None:
        super().__init__("no die can be made out; the pictures must show thrown dice, at least 20 pixels wide")


class Level(NamedTuple):
    floor: Floor
    lens: Lens
    tops: list[list[SeenFace]]  # in each picture
    mirrored: float


def level(pictures: Sequence[Array], fov_deg: float | None) -> Level:
    size = pictures[0].shape[1], pictures[0].shape[0]
    lens = Lens.from_fov(size, fov_deg) if fov_deg else Lens(size, USUAL_FOCAL * max(size))
    focal, spread = lens.focal / size[0], GIVEN_SPREAD if fov_deg else FOCAL_SPREAD
    die, lens, spots = _find_dice(pictures, lens)
    net, face_net = BodyNet(die), FaceNet(die)
    for _ in range(2):  # a view through the wrong lens is a little stretched
        found = [_plain_dice(net, die, picture, lens, each) for picture, each in zip(pictures, spots, strict=True)]
        found = [_legible(face_net, bodies) or bodies for bodies in found]
        faces = [_faces(lens, body) for bodies in found for body in bodies]
        if not faces:
            raise NoDiceError
        tops, rough = top_faces(faces, [focal] if fov_deg else FOCALS)
        floor, spots = fit_floor(tops, rough, focal, spread), [_spots(lens, bodies) for bodies in found]
        lens = floor.lens(size, lens.aspect)
    each_top = iter(tops)
    return Level(floor, lens, [[next(each_top) for _ in bodies] for bodies in found], _mirrored(found, floor.up))


def _mirrored(found: Sequence[Sequence[Body]], up: Array) -> float:
    net, known = mirror.MirrorNet(), 0.0
    for bodies in found:
        known = mirror.learned(known, [net.evidence(Face.of(body, body.face_toward(up)), known) for body in bodies])
    return known


def _find_dice(pictures: Sequence[Array], lens: Lens) -> tuple[DieKind, Lens, list[Array]]:
    """The kind that there are most of, the lens that gives them their shape, and where they are.

    The first search finds their size, and the second all of them.
    """
    found = _thrown("d6", pictures, lens, None, None)
    sure = [body for bodies in found for body in bodies if body.presence > 0.9]
    if not any(body.kinds[1:3].sum() > 0.9 for body in sure):
        raise NoDiceError
    d6s, d12s = (sum(body.kinds[KINDS.index(kind)] for body in sure) for kind in ("d6", "d12"))
    die: DieKind = "d12" if d12s > d6s else "d6"
    span = float(np.median([body.aim.span_px(lens) for body in sure]))
    found = _thrown(die, pictures, lens, MOST_DICE, span)
    if (rough := unsqueezed(lens, [body for bodies in found for body in bodies])) is not lens:
        lens = _true_aspect(BodyNet(die), die, pictures, rough, [_spots(lens, bodies) for bodies in found])
        found = _thrown(die, pictures, lens, MOST_DICE, span)
    return die, lens, [_spots(lens, bodies) for bodies in found]


def _true_aspect(net: BodyNet, die: DieKind, pictures: Sequence[Array], lens: Lens, spots: Sequence[Array]) -> Lens:
    """The net cannot see a slight stretch. So the dice are stretched each way on purpose, until both look as large."""

    def stretch(probe: float) -> float:
        tried = replace(lens, aspect=lens.aspect * math.exp(probe))
        views = zip(pictures, spots, strict=True)
        seen = [body.stretch for picture, each in views for body in _plain_dice(net, die, picture, tried, each)]
        return statistics.median(seen or [probe])

    for _ in range(3):
        lens = replace(lens, aspect=lens.aspect * math.exp(-(stretch(PROBE) + stretch(-PROBE)) / 2))
    return lens


def _thrown(
    die: DieKind, pictures: Sequence[Array], lens: Lens, expect: int | None, span: float | None
) -> list[list[Body]]:
    """Furniture looks the same in most pictures, or in three. It is passed over, unless it is all there is."""
    enough = 3 if len(pictures) > 3 else 2

    def stays(picture: Array, aim: VirtualCamera) -> bool:
        spot = *lens.project(aim.ray), aim.span_px(lens)
        return sum(likeness(other, picture, spot, faint=0) > SAME_FACE for other in pictures) >= enough

    def moved(picture: Array, aims: Sequence[VirtualCamera]) -> list[Body]:
        return [Body(die, aim, aim) for aim in aims if aim.span_px(lens) > LEAST_SPAN and not stays(picture, aim)]

    search = Search(die, BodyNet(die), Stopwatch())
    found = [search.find(picture, lens, expect, span, sift=partial(moved, picture)) for picture in pictures]
    return found if any(found) else [search.find(picture, lens, expect, span) for picture in pictures]


def _spots(lens: Lens, bodies: Sequence[Body]) -> Array:
    return np.array([(*lens.project(body.aim.ray), body.aim.span_px(lens)) for body in bodies]).reshape(-1, 3)


def _plain_dice(net: BodyNet, die: DieKind, picture: Array, lens: Lens, spots: Array) -> list[Body]:
    aims = VirtualCamera.each(lens, spots[:, :2], spots[:, 2])
    bodies = [Body(die, aim, aim) for aim in aims]
    for _ in range(VIEWS):
        net.look(picture, lens, bodies)
    net.settle(bodies)
    return [body for body in bodies if body.right_kind > 0.5 and body.fit > LEAST_FIT and body.covered < 0.5]


def _legible(net: FaceNet, bodies: Sequence[Body]) -> list[Body]:
    """A square of a tiled table can pass for a die's body, but it shows no value."""
    faces = [Face.of(body, body.face_toward(-body.aim.ray)) for body in bodies]
    rows = list(net.logits(faces)) if faces else []
    return [body for body, logits in zip(bodies, rows, strict=True) if softmax(logits)[1:].max() > LEGIBLE]


def _faces(lens: Lens, body: Body) -> list[SeenFace]:
    """The half that look toward the camera. One of the others would pass for its mirror image, and so for a top."""
    near = body.normals[np.argsort(body.normals @ body.aim.ray)[: len(body.normals) // 2]]
    return SeenFace.each(lens, body.aim.ray, body.size, near)
