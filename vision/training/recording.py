"""Simulated play, kept as small frames with the truth beside each. It replays far faster than it renders."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import cv2
import numpy as np

from calibration import BoxPose, Rig
from hardware.simulator import Roller, Scene, SimulatedCamera, TrueRoll
from hardware.simulator.gestures import Piece
from hardware.simulator.physics import Customs, Habits, PhysicsCamera, PhysicsPlayer
from hardware.simulator.physics.customs import FAVOURITES
from hardware.simulator.physics.player import Gathering
from hardware.simulator.physics.releases import Style
from hardware.simulator.physics.script import Held
from hardware.simulator.player import Foul, Keeping, Twist
from hardware.simulator.render.arrays import Rng, pick
from hardware.simulator.render.box import regular
from vision.follow.detector import Detector
from vision.follow.observation import Observation
from vision.reading import Array, SeenDie
from vision.training.snapshots import TableCamera, snapshot, true_dice
from vision.training.tables import random_table, true_pose, true_rig

ACTS = 14  # at each table
FIRST_DRILL = 1020  # later tables drill what is hardest: a throw that the hand hides, against a die that it only moves
FIRST_QUICK = 1500  # and later ones quick hands that stay in view, or in a close-up, throws from beyond the picture
FIRST_HEAPED = 1800  # and the last, dice that come to light in a heap: from a tower, or from under a cup
TABLES = 2200
DRILLED = Counter(set_down=5, push=2, swipe=3, slide=1, nudge=1, turn_over=1, put_back=1)
GAMES = [("d6", 5)] * 5 + [("d12", 1)] * 5 + [("d6", 1), ("d6", 2), ("d6", 6)]
FOULS: tuple[Foul | None, ...] = (None,) * 50 + ("lost",) * 4 + ("cocked", "stacked", "outside") * 2 + ("dropped",)
TWISTS: tuple[Twist | None, ...] = (None,) * 30 + ("knock", "same", "snatch") * 3 + ("spin", "rock", "extra", "corner")
KEEPING: tuple[Keeping, ...] = ("stay",) * 7 + ("aside", "beside", "away") * 2 + ("wall", "rim", "row")
Life = tuple[int, int]  # which die, and how often it has been thrown or set down


class Drill(NamedTuple):
    lingering: float
    at_once: float
    styles: Sequence[Style | None]  # None is the table's own,
    gatherings: Sequence[Gathering]
    favourites: Sequence[Style | None] = FAVOURITES  # which is one of these


HIDDEN = Drill(0.7, 0.45, ["drop", "drop", "toss", None, None], ["pick", "pick", "sweep", "swipe", "swipe"])
QUICK = Drill(0.5, 0.7, ["drop", "toss", "toss", "cup", None, None], [*("pick",) * 6, "sweep", "swipe"])
FROM_AFAR = Drill(0.1, 0.2, ["lob", "lob", "dribble", "toss", "drop"], ["pick"])
HEAPED = Drill(0.25, 0.3, [None], ["pick", "pick", "sweep"], ["tower", "slam"])


@dataclass(frozen=True)
class TrueDie(SeenDie):
    life: Life = (0, 0)
    held: bool = False  # in a hand or cup


class Truth(NamedTuple):
    """The dice that a reader could read in a frame."""

    dice: tuple[TrueDie, ...]
    pose: BoxPose


@dataclass
class Act:
    name: str
    held: tuple[int, ...] | None  # what the game says stands before it; None if it has nothing new to say
    outcome: TrueRoll | None = None
    thrown: dict[Life, float] = field(default_factory=dict)  # and when
    out: set[Life] = field(default_factory=set)  # those of them that leave the box
    frames: list[tuple[float, Array, Truth]] = field(default_factory=list)  # with the picture as a JPEG
    observations: list[Observation] = field(default_factory=list)


@dataclass
class Recording:
    seed: int
    rig: Rig
    walls: bool  # whether they show
    count: int
    acts: list[Act]


def record(seed: int) -> Recording:
    """What is rare in play and hard to judge comes up often here. One table in seven is the drawn simulator's."""
    rng = np.random.default_rng([seed, 11])
    quick = seed >= FIRST_QUICK
    (die, count), habits = pick(rng, GAMES + [("d6", 5)] * 4 * quick), Habits.random(rng)
    drawn = seed % 7 == 0 and not quick
    scene, style = random_table(rng, die, board=rng.random() < 0.06)
    walls = drawn or rng.random() < 0.85
    scene = _tray(rng, scene) if walls else _close_up(rng, scene)
    if drawn:
        scene = replace(scene, view=scene.view.scaled(0.25), sensor=replace(scene.sensor, blur_px=0.3, noise=1))
    camera = SimulatedCamera(scene, seed, habits.fps) if drawn else PhysicsCamera(scene, seed, habits, walls=walls)
    player = camera.player
    player.styles[die], player.die_mm, player.camera_on_box = style, rng.uniform(14, 19), rng.random() < 0.25
    lives, acts = Lives(player), list[Act]()
    for act in _play(rng, player, die, count, lives, _drill(seed, walls)):
        acts.append(act)
        while camera.busy:
            frame = camera.read()
            jpeg = cv2.imencode(".jpg", frame.image if frame.small is None else frame.small)[1]
            act.frames.append((frame.t, jpeg, _truth(camera, lives, frame.t)))
    return Recording(seed, replace(true_rig(scene), die_mm=player.die_mm), walls, count, acts)


def _drill(seed: int, walls: bool) -> Drill | None:
    if seed < FIRST_QUICK:
        return HIDDEN if seed >= FIRST_DRILL else None
    return HEAPED if seed >= FIRST_HEAPED else QUICK if walls else FROM_AFAR


def _tray(rng: Rng, scene: Scene) -> Scene:
    """Some fill the picture, and some are small and round."""
    if rng.random() < 0.2:
        scene = scene.with_box(shape=regular(pick(rng, [6, 8, 16])), size_mm=(rng.uniform(200, 260),) * 2)
    return _zoomed(scene, rng.uniform(1, 1.5)) if rng.random() < 0.5 else scene


def _close_up(rng: Rng, scene: Scene) -> Scene:
    zoom = rng.uniform(1.2, 3.2)
    return _zoomed(scene, zoom).with_box(size_mm=(440 / zoom, 330 / zoom))


def _zoomed(scene: Scene, zoom: float) -> Scene:
    return replace(scene, view=replace(scene.view, focal=scene.view.focal * zoom))


def observe(recording: Recording) -> Recording:
    """Puts what the detector sees in each frame in place of its picture. With no walls, it may not know the scale."""
    detector, rig = Detector(), recording.rig
    detector.start(rig.lens.size, rig.die_pixels(rig.pose) if recording.walls or recording.seed % 2 else None)
    for act in recording.acts:
        seen = (detector.observe(np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), t) for t, jpeg, _ in act.frames)
        act.observations = [replace(observation, small=np.empty(0)) for observation in seen]
        act.frames = [(t, np.empty(0), truth) for t, _, truth in act.frames]
    return recording


class Lives:
    """When each die was thrown or set down."""

    def __init__(self, player: Roller) -> None:
        self._player = player
        self._starts: list[list[float]] = [[] for _ in player.pieces]

    def begin(self, piece: Piece, t: float) -> Life:
        index = self._player.pieces.index(piece)
        self._starts[index].append(t)
        return index, len(self._starts[index])

    def at(self, index: int, t: float) -> Life:
        return index, sum(start <= t for start in self._starts[index])


def _play(rng: Rng, player: Roller, die: str, count: int, lives: Lives, drill: Drill | None) -> Iterator[Act]:
    """Queues one act at a time."""

    def thrown(name: str, held: tuple[int, ...] | None, outcome: TrueRoll) -> Act:
        odd = outcome.foul or player.turned or len(player.showing) != count
        player.wait(1.3 if odd else 0)
        pieces = {lives.begin(piece, t): piece for piece, t in player.thrown.items()}
        out = {life for life, piece in pieces.items() if player.foul_of(piece.last) in ("lost", "outside")}
        times = {life: player.thrown[piece] for life, piece in pieces.items()}
        return Act(name, held, outcome, times, out if outcome.foul else set())

    favourites = drill.favourites if drill else FAVOURITES
    customs = Customs.adopt(rng, player, favourites=favourites) if isinstance(player, PhysicsPlayer) else None
    held, rolls = tuple[int, ...](), 0
    player.wait(0.3)
    yield Act("start", ())
    for _ in range(ACTS):
        player.pause_s = pick(rng, [0.2, 0.4, 0.6, 1.0])
        if not held:
            player.bearing_deg = pick(rng, [0, 90, 180, 270]) + rng.normal(0, 10)
        if not held and rng.random() < (0.14 if count == 1 else 0.08):
            player.collect()
            for piece in player.pieces[:count]:
                lives.begin(piece, player.t)
            player.place(die, rng.integers(1, 7, count).tolist())
            yield Act("place", held)
        elif player.showing and rng.random() < 0.33:
            name = pick(
                rng, list((DRILLED if drill is HIDDEN and customs else _handling(player, bool(held))).elements())
            )
            _handle(player, name)
            yield Act(name, held)
        else:
            if customs and isinstance(player, PhysicsPlayer):
                customs.prepare(rng, player)
                if drill:
                    player.lingering, player.style = drill.lingering, pick(rng, drill.styles) or player.style
                    player.gathering = pick(rng, drill.gatherings)
            keep = [int(value) for value in rng.permutation(held)[: rng.integers(count)]] if held else []
            foul = pick(rng, FOULS)
            twist = None if foul else pick(rng, TWISTS)
            keeping = pick(rng, KEEPING) if keep else "stay"
            at_once, by_hand = rng.random() < (drill.at_once if drill else 0.45), rng.random() < 0.6
            outcome = player.roll(
                die, count, keep, None, foul, keeping=keeping, twist=twist, at_once=at_once, by_hand=by_hand
            )
            how = f"{getattr(player, 'style', '')} {getattr(player, 'gathering', '')}"
            yield thrown(f"roll {keeping} {twist} {how}", held, outcome)
            while outcome.foul:
                alone = len(outcome.values) == count - 1 and len(player.showing) == count
                topples = outcome.foul == "cocked" and alone and rng.random() < 0.4
                outcome = player.topple() if topples else player.roll_again()
                yield thrown("topple" if topples else "again", None, outcome)
            rolls = (rolls + 1) % 3
            held = outcome.values if rolls and count > 1 else ()


def _handling(player: Roller, mid_turn: bool) -> Counter[str]:
    """How often each of the player's acts comes."""
    acts = Counter(fidget=7, slide=2, nudge=1, turn_over=1, set_down=3, turn_box=4, dangle=1, remove_box=1)
    acts += Counter(put_back=1) if mid_turn else Counter(collect=1)
    return acts + Counter(push=4, bump_table=3, reach_in=3) if isinstance(player, PhysicsPlayer) else acts


def _handle(player: Roller, name: str) -> None:
    if name == "swipe" and isinstance(player, PhysicsPlayer):
        player.push(flat=True)
    elif name == "dangle":
        player.dangle(0.7)
    else:
        getattr(player, name)()
    if name == "remove_box":
        player.shift_box()


def _truth(camera: TableCamera, lives: Lives, t: float) -> Truth:
    shot, pieces, dice = snapshot(camera), camera.player.pieces, []
    for index, seen in true_dice(pieces, t, shot).items():
        die = pieces[index].at(t)
        assert die
        dangling = die.position[2] > 3 * die.size_mm and shot.scene.box.holds(die.position)
        dice.append(TrueDie(**vars(seen), life=lives.at(index, t), held=isinstance(die, Held) or bool(dangling)))
    return Truth(tuple(dice), true_pose(shot.scene))
