"""Simulated play, kept as small frames with the truth beside each. It replays far faster than it renders."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import cv2
import numpy as np

from calibration import BoxPose, Rig
from hardware.simulator import Roller, SimulatedCamera, TrueRoll
from hardware.simulator.gestures import Piece
from hardware.simulator.physics import Habits, PhysicsCamera
from hardware.simulator.player import Foul, Keeping, Twist
from hardware.simulator.render.arrays import Rng, pick
from vision.follow.detector import Detector
from vision.follow.observation import Observation
from vision.reading import Array, SeenDie
from vision.training.snapshots import TableCamera, snapshot, true_dice
from vision.training.tables import random_table, true_pose, true_rig

ACTS = 14  # at each table
FOULS: tuple[Foul | None, ...] = (None,) * 22 + ("lost",) * 3 + ("cocked", "stacked", "outside")
TWISTS: tuple[Twist | None, ...] = (None,) * 12 + ("knock",) * 4 + ("same", "snatch") * 2 + ("spin", "rock")
KEEPING: tuple[Keeping, ...] = ("stay",) * 6 + ("aside",) * 3 + ("beside", "away")
Life = tuple[int, int]  # which die, and how often it has been thrown or set down


@dataclass(frozen=True)
class TrueDie(SeenDie):
    life: Life = (0, 0)
    thrown: bool = False  # or else set down


class Truth(NamedTuple):
    """The dice that a reader could read in a frame."""

    dice: tuple[TrueDie, ...]
    pose: BoxPose


@dataclass
class Gesture:
    name: str
    held: tuple[int, ...] | None  # what the game says stands before it; None if it has nothing new to say
    outcome: TrueRoll | None = None
    thrown: dict[Life, float] = field(default_factory=dict)  # and when
    frames: list[tuple[float, Array, Truth]] = field(default_factory=list)  # with the picture as a JPEG
    observations: list[Observation] = field(default_factory=list)


@dataclass
class Recording:
    seed: int
    rig: Rig
    count: int
    acts: list[Gesture]


def record(seed: int) -> Recording:
    """What is rare in play and hard to judge comes up often here. One table in six is the drawn simulator's."""
    rng = np.random.default_rng([seed, 11])
    die, count = pick(rng, [("d6", 5)] * 5 + [("d12", 1)] * 4 + [("d6", 1), ("d6", 2)])
    (scene, style), habits = random_table(rng, die), Habits.random(rng)
    small = replace(scene, view=scene.view.scaled(0.25), sensor=replace(scene.sensor, blur_px=0.3, noise=1))
    camera = SimulatedCamera(small, seed, habits.fps) if seed % 6 == 0 else PhysicsCamera(scene, seed, habits)
    scene = small if seed % 6 == 0 else scene
    player, rig = camera.player, true_rig(scene)
    player.styles[die], player.die_mm, player.camera_on_box = style, rng.uniform(15, 18), rng.random() < 0.25
    lives, acts = Lives(player), list[Gesture]()
    for act in _play(rng, player, die, count, lives):
        acts.append(act)
        while camera.busy:
            frame = camera.read()
            jpeg = cv2.imencode(".jpg", frame.image if frame.small is None else frame.small)[1]
            act.frames.append((frame.t, jpeg, _truth(camera, lives, frame.t)))
    return Recording(seed, rig, count, acts)


def observe(recording: Recording) -> Recording:
    """Puts what the detector sees in each frame in place of its picture."""
    detector, rig = Detector(), recording.rig
    detector.start(rig.lens.size, rig.die_pixels(rig.pose))
    for act in recording.acts:
        seen = (detector.observe(np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), t) for t, jpeg, _ in act.frames)
        act.observations = [replace(observation, small=np.empty(0)) for observation in seen]
        act.frames = [(t, np.empty(0), truth) for t, _, truth in act.frames]
    return recording


class Lives:
    """When each die was thrown or set down."""

    def __init__(self, player: Roller) -> None:
        self._player = player
        self._starts: list[list[tuple[float, bool]]] = [[] for _ in player.pieces]

    def begin(self, starts: dict[Piece, float], thrown: bool) -> dict[Life, float]:
        begun = {}
        for piece, t in starts.items():
            index = self._player.pieces.index(piece)
            self._starts[index].append((t, thrown))
            begun[index, len(self._starts[index])] = t
        return begun

    def at(self, index: int, t: float) -> tuple[Life, bool]:
        past = [thrown for start, thrown in self._starts[index] if start <= t]
        return (index, len(past)), bool(past and past[-1])


def _play(rng: Rng, player: Roller, die: str, count: int, lives: Lives) -> Iterator[Gesture]:
    """Queues one act at a time."""

    def thrown(name: str, held: tuple[int, ...] | None, outcome: TrueRoll) -> Gesture:
        player.wait(1.2 * bool(outcome.foul or "away" in name or "snatch" in name or "knock" in name))
        return Gesture(name, held, outcome, lives.begin(player.thrown, thrown=True))

    held, rolls = tuple[int, ...](), 0
    player.wait(0.3)
    yield Gesture("start", ())
    for _ in range(ACTS):
        player.pause_s = pick(rng, [0.3, 0.6, 0.6, 1.0])
        if not held:
            player.bearing_deg = pick(rng, [0, 90, 180, 270]) + rng.normal(0, 10)
        if not held and rng.random() < (0.3 if count == 1 else 0.15):
            player.collect() if rng.random() < 0.8 else player.wait(0)
            start = player.t
            player.place(die, rng.integers(1, 7, count).tolist())
            lives.begin(dict.fromkeys(player.pieces[:count], start), thrown=False)
            yield Gesture("place", held)
        elif player.showing and rng.random() < 0.33:
            name, act = pick(rng, _handling(player))
            act()
            yield Gesture(name, held)
        else:
            keep = [int(value) for value in rng.permutation(held)[: rng.integers(count)]] if held else []
            foul = pick(rng, FOULS)
            twist = None if foul else pick(rng, TWISTS)
            keeping = pick(rng, KEEPING) if keep else "stay"
            at_once, by_hand = rng.random() < 0.4, rng.random() < 0.6
            outcome = player.roll(
                die, count, keep, None, foul, keeping=keeping, twist=twist, at_once=at_once, by_hand=by_hand
            )
            yield thrown(f"roll {keeping} {twist}", held, outcome)
            while outcome.foul:
                alone = len(outcome.values) == count - 1 and len(player.showing) == count
                topples = outcome.foul == "cocked" and alone and rng.random() < 0.5
                outcome = player.topple() if topples else player.roll_again()
                yield thrown("topple" if topples else "again", None, outcome)
            rolls = (rolls + 1) % 3
            held = outcome.values if rolls and count > 1 else ()


def _handling(player: Roller) -> list[tuple[str, Callable[[], object]]]:
    often = Counter(fidget=6, slide=2, nudge=1, turn_over=2, turn_box=5)
    return [(name, getattr(player, name)) for name in often.elements()] + [("dangle", lambda: player.dangle(0.7))]


def _truth(camera: TableCamera, lives: Lives, t: float) -> Truth:
    shot = snapshot(camera)
    dice = []
    for index, die in true_dice(camera.player.pieces, t, shot).items():
        life, thrown = lives.at(index, t)
        dice.append(TrueDie(**vars(die), life=life, thrown=thrown))
    return Truth(tuple(dice), true_pose(shot.scene))
