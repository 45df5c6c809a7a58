"""What the detector is trained on: three frames at a time from simulated play, with the truth of each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from hardware.simulator import Roller, Scene, SimulatedCamera
from hardware.simulator.physics import Customs, Habits, PhysicsCamera
from hardware.simulator.physics.script import Held
from hardware.simulator.player import Foul, Twist
from hardware.simulator.render import Tabletop, View, random_light, random_sensor, random_style
from hardware.simulator.render.arrays import Rng, heading, log_uniform, pick
from hardware.simulator.render.box import regular
from hardware.simulator.render.clutter import draw_clutter
from hardware.simulator.render.lookalikes import game_board
from hardware.simulator.render.tabletop import random_box
from hardware.simulator.render.textures import any_surface, pattern
from vision.nets import DETECTOR_MAPS
from vision.nets.crops import DETECTOR_DIE, DETECTOR_STRIDE, detector_input, finder_input
from vision.reading import Array
from vision.training.batches import Batch
from vision.training.snapshots import Snapshot, TableCamera, in_view, snapshot

SIDE, CROP = 176, 112
MOST_DICE = 6
LOW_MM, HIGH_MM = 12, 30  # a hand's height
FOULS: tuple[Foul | None, ...] = (None,) * 8 + ("lost", "cocked", "outside")
TWISTS: tuple[Twist | None, ...] = (None,) * 12 + ("spin", "rock")
FRAME = np.dtype(
    [
        ("image", np.uint8, (SIDE, SIDE, 3)),
        ("cover", np.uint8, (SIDE // 2, SIDE // 2, 2)),  # by a hand or cup, and by the cup
        ("dice", np.float32, (MOST_DICE, 7)),  # x, y, size, the share in view, rolling, held, thrown
        ("grip", np.float32, 2),  # x and y of the player's hand
        ("height", np.float32),  # of the hand, in millimetres; NaN if it is not known
    ]
)


def clips(rng: Rng) -> Iterator[Array]:
    """Endlessly. One table in eight is the drawn simulator's, whose flat hands keep the net from expecting ours."""
    while True:
        die, scene, seed = pick(rng, ["d6", "d6", "d12"]), _random_scene(rng), int(rng.integers(2**31))
        habits = replace(Habits.random(rng), sway=log_uniform(rng, 1e-4, 3e-3), unevenness=0.3)
        camera: TableCamera = PhysicsCamera(scene, seed, habits, small_width=SIDE, walls=rng.random() < 0.8)
        if rng.random() < 0.125:
            camera = SimulatedCamera(scene, seed, habits.fps)
        camera.player.styles[die], camera.player.die_mm = random_style(rng, die), rng.uniform(14, 19)
        camera.player.pause_s, count, t = 0.3, int(rng.integers(2, 6)) if die == "d6" else 1, 0.0
        customs = Customs.adopt(rng, camera.player) if isinstance(camera, PhysicsCamera) else None
        for act in range(3):
            if customs and isinstance(camera, PhysicsCamera):
                customs.prepare(rng, camera.player)
            starts, rest = _act(rng, camera.player, customs, die, count, first=not act)
            for start in starts:
                camera.skip(max(0, start - t))
                frames = [_labelled(camera, rest) for _ in range(3)]
                t = frames[-1][0]
                yield np.array([frame for _, frame in frames], FRAME)


def _random_scene(rng: Rng) -> Scene:
    die_px = DETECTOR_DIE * np.exp(rng.normal(0.03, 0.14)) if rng.random() < 0.8 else log_uniform(rng, 5, 40)
    distance, near = rng.uniform(320, 620), min(1, 10 / die_px)
    target = np.array([*rng.normal(0, 55 * near, 2), 0])
    eye = target + heading(rng.uniform(0, 360), pick(rng, [10, 20, 38]) * rng.random()) * distance
    fov_deg = np.degrees(2 * np.arctan(SIDE / 2 * 16 / die_px / distance))
    box = random_box(rng)
    size_mm = rng.uniform(220, 330) * near**0.6, rng.uniform(170, 250) * near**0.6
    felt = game_board(rng) if rng.random() < 0.13 else any_surface(rng) if rng.random() < 0.35 else box.felt
    box = replace(box, felt=felt, size_mm=size_mm)
    if rng.random() < 0.3:  # a round tray is not a cup
        box = replace(box, shape=regular(pick(rng, [6, 8, 20, 20])), size_mm=(size_mm[1],) * 2)
    tabletop = Tabletop(any_surface(rng), box, log_uniform(rng, 0.6, 5))
    for _ in range(pick(rng, [0, 0, 2, 5])):
        draw_clutter(rng, tabletop.table, rng.uniform(0, 256, 2), log_uniform(rng, 5, 50) / tabletop.grain_mm)
    sensor = replace(random_sensor(rng), blur_px=rng.uniform(0.2, 0.65), noise=log_uniform(rng, 0.3, 2.5))
    view = View.looking_at(target, eye, (SIDE, SIDE), fov_deg, rng.uniform(0, 360))
    return Scene(view, tabletop, random_light(rng), sensor)


def _act(
    rng: Rng, player: Roller, customs: Customs | None, die: str, count: int, first: bool
) -> tuple[list[float], float]:
    """Queue one act. Returns the times that are worth filming, and when any throw comes to rest."""
    start, player.bearing_deg = player.t, rng.uniform(0, 360)
    if first or rng.random() < 0.45:
        foul = pick(rng, FOULS)
        twist = None if foul else pick(rng, TWISTS)
        rest = player.roll(
            die, count, foul=foul, twist=twist, at_once=rng.random() < 0.5, by_hand=rng.random() < 0.55
        ).t
        thrown = min(player.thrown.values())
        fetching = rng.uniform(start + 0.25, max(start + 0.8, thrown - 0.6), 1 if first else 2)
        return sorted([*fetching, *rng.uniform(thrown - 0.3, max(thrown, rest - 0.15), 3)]), rest
    acts = [player.fidget] * 2 + [
        player.slide,
        lambda: player.dangle(0.2),
        *[lambda: player.place(die, rng.integers(1, 7, count).tolist(), pick(rng, ["open", "touching"]))] * 3,
    ]
    pick(rng, [*acts, *(customs.mishaps if customs else ())])()
    return sorted(rng.uniform(start + 0.2, max(start + 0.2, player.t - 0.8), 4)), 0


def _labelled(camera: TableCamera, rest: float) -> tuple[float, tuple[Array, Array, Array, Array, float]]:
    frame, shot = camera.read(), snapshot(camera)
    view, dice = shot.scene.view, np.zeros((MOST_DICE, 7))
    for row, piece in zip(dice, camera.player.pieces, strict=False):
        if die := piece.at(frame.t):
            held = isinstance(die, Held) or (shot.grip is not None and cv2.norm(shot.grip - die.position) < 1)
            row[:2] = view.project((piece.at(frame.t - shot.shutter_s / 2) or die).position) + shot.shift
            row[2] = die.size_mm * view.pixels_per_mm(die.position)
            rolling = piece.moving(frame.t) and not (held or shot.scene_moving)
            thrown = rolling and camera.player.thrown.get(piece, rest) <= frame.t < rest
            row[3:] = in_view(die, shot), rolling, held, thrown
    grip = np.zeros(2) if shot.grip is None else view.project(shot.grip)
    return frame.t, (frame.image if frame.small is None else frame.small, _cover(shot), dice, grip, shot.height_mm)


def _cover(shot: Snapshot) -> Array:
    """Fingers that lie over the cup count as cup."""
    cover = cv2.resize(np.zeros((1, 1), np.uint8) if shot.cover is None else shot.cover, (SIDE // 2, SIDE // 2))
    cup = np.zeros_like(cover)
    for corners in shot.cups:
        outline = np.clip(shot.scene.view.project(corners) / 2, -4000, 4000).round().astype(np.int32)
        cv2.fillConvexPoly(cup, cv2.convexHull(outline), (255,))
    return cv2.merge([cover, cv2.bitwise_and(cover, cup)])


def detector_batch(rng: Rng, examples: Sequence[Array]) -> Batch:
    """Inputs, and the target and weight of each map."""
    inputs, targets, weights = zip(*(_sample(rng, example) for example in examples), strict=True)
    return np.array(inputs), np.array(targets), np.array(weights)


def _sample(rng: Rng, clip: Array) -> tuple[Array, Array, Array]:
    first, last = pick(rng, [(0, 1), (1, 2), (0, 1), (1, 2), (0, 2), (2, 2), (1, 1)])
    before, now = clip[first], clip[last]
    linear = rng.permutation(np.diag(rng.choice([-1, 1], 2) * np.exp(rng.normal(0, 0.07, 2))))
    action = [*(row[:2] for row in now["dice"] if row[3] > 0.1), *[now["grip"]] * 3]
    middle = np.clip(pick(rng, action) + rng.normal(0, 18, 2), CROP / 2, SIDE - CROP / 2)
    shift = (CROP - 1) / 2 - linear @ middle
    placing, size = np.column_stack([linear, shift]), (CROP, CROP)
    cover = cv2.warpAffine(now["cover"], placing * (2, 2, 1), size, borderMode=cv2.BORDER_REPLICATE)
    pair = [cv2.warpAffine(frame["image"], placing, size, borderMode=cv2.BORDER_REPLICATE) for frame in (now, before)]
    if rng.random() < 0.4:  # real hands are creased and mottled
        creases = (
            pattern("cloud", int(rng.integers(40)))[: 2 * CROP : 2, : 2 * CROP : 2]
            * cover[..., 0]
            * np.float32(rng.uniform(0.03, 0.2) / 255)
        )
        gains = cv2.cvtColor(cv2.convertScaleAbs(creases, alpha=128, beta=128), cv2.COLOR_GRAY2BGR)
        pair = [cv2.multiply(image, gains, scale=1 / 128) for image in pair]
    image, earlier = np.split(_tinted(rng, np.vstack(pair)), 2)
    dice = now["dice"].copy()
    dice[:, :2], dice[:, 2] = dice[:, :2] @ linear.T + shift, dice[:, 2] * abs(linear).sum() / 2
    dice[:, 4] = np.maximum(dice[:, 4], before["dice"][:, 4]) * (1 - dice[:, 5])
    dice[:, 6] = np.maximum(dice[:, 6], before["dice"][:, 6]) * (first < last)
    return detector_input(finder_input(image), finder_input(earlier)), *_maps(dice, cover, now["height"], first < last)


def _tinted(rng: Rng, image: Array) -> Array:
    saturation = rng.uniform(0.5, 1.3)
    mixing = (np.eye(3) * saturation + (1 - saturation) / 3) * rng.normal(1, 0.08, (3, 1))
    black, white = (rng.uniform(0, 35), rng.uniform(80, 220)) if rng.random() < 0.25 else (0, 255)  # a dim webcam
    curve = (black + np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.2)) * (white - black)).astype(np.uint8)
    return cv2.LUT(cv2.transform(image, rng.permutation(mixing) if rng.random() < 0.25 else mixing), curve)


def _maps(dice: Array, cover: Array, height_mm: float, moved: bool) -> tuple[Array, Array]:
    cells = CROP // DETECTOR_STRIDE
    middles = (np.arange(cells, dtype=np.float32) + 0.5) * DETECTOR_STRIDE - 0.5
    targets, weights = np.zeros((2, len(DETECTOR_MAPS), cells, cells), np.float32)
    nearest = np.full((cells, cells), np.inf, np.float32)
    for x, y, size, shown, rolling, held in dice[dice[:, 3] > 0.1, :6].tolist():
        across, down = (x - middles) / size, (y - middles[:, None]) / size
        away = across**2 + down**2
        heat = np.exp(np.maximum(5 * (min(away.min(), 0.2) - away), -30)) * (shown > 0.3)  # each has a cell at 1
        mine, nearest = away < nearest, np.minimum(away, nearest)
        for plane, value in zip(
            targets, (heat, 2 * across, 2 * down, 2 * np.log(size / DETECTOR_DIE), rolling, held), strict=False
        ):
            np.copyto(plane, value, where=mine)
    weights[0] = (nearest > 0.5) | (targets[0] > 0.1)  # a die that is mostly hidden is neither wanted nor wrong
    weights[1:6] = targets[0] * (targets[0] > 0.2)
    weights[4] *= moved | (targets[4] == 0)
    hand, cup = cv2.split(cv2.resize(cover, (cells, cells), interpolation=cv2.INTER_AREA))
    targets[6], weights[6] = hand / 255, 1
    targets[7], weights[7] = cup / np.maximum(hand, 1), hand / 255
    for x, y, size in dice[dice[:, 6] > 0, :3].tolist():
        targets[8] = np.maximum(targets[8], np.hypot(x - middles, y - middles[:, None]) < 1.3 * size)
    weights[8] = moved
    if not np.isnan(height_mm):
        targets[9], weights[9] = np.interp(height_mm, (LOW_MM, HIGH_MM), (1, 0)), (hand - cup.astype(float)) / 255
    return targets, weights
