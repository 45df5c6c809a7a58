"""`python -m vision.training.weighing`: fit how much each piece of evidence about a die counts.

Each model is a choice among a few outcomes, whose logits are weighted sums. Fit them again after training the
reader's nets, and before fitting its memory.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import cv2
import numpy as np
import typer

from calibration import BoxPose, Lens
from hardware.simulator import render
from hardware.simulator.render.arrays import pick
from vision.find.bodies import Body, BodyNet
from vision.find.rectify import VirtualCamera
from vision.find.search import Search
from vision.lie.fouls import Placement
from vision.lie.upright import lights
from vision.nets import KINDS, softmax
from vision.nets.crops import RECTIFIED, RECTIFIED_CENTRE
from vision.nets.weighing import Evidence
from vision.reader import Reader
from vision.reading import FACES, Array, SeenDie
from vision.stopwatch import Stopwatch
from vision.training.examples import Studio
from vision.training.tables import random_table, true_pose, true_rig
from vision.value.faces import Face, FaceNet
from vision.value.odds import clues
from vision.value.values import Value

SEED = 900  # of examples that no net was trained on
STRANGER = 0.2  # the weight of what is not the game's die: examples have far more of those than a table has
FOUL = 0.15  # the same for a foul
FOULS: list[render.Landing | None] = ["cocked on wall", "cocked on die", "stacked", None]
THROWS = 15  # at each table
CLOSE_CALL = 0.8  # a value that is less likely is asked about in any case, and so is left out of the fit
MISLABELLED = 3e-4  # the chance that an example's label belongs to another face or die than the one that was read
SHRINKAGE = 1.0  # keeps a weight finite where its evidence never misleads in a render


class Case(NamedTuple):
    """`rows` has each name's evidence for every outcome."""

    model: str
    rows: Evidence
    outcome: int
    weight: float = 1.0


def yes_or_no(model: str, evidence: Evidence, yes: bool, weight: float = 1.0) -> Case:
    return Case(model, {name: np.array([0, value]) for name, value in evidence.items()}, int(yes), weight)


def face_cases(count: int) -> Iterator[Case]:
    """Close-ups of dice, of other dice and of no die, as the nets see them."""
    studio, lens = Studio(np.random.default_rng(SEED)), Lens((RECTIFIED, RECTIFIED), 4.0 * RECTIFIED)
    nets = {die: (net := BodyNet(die), Search(die, net, Stopwatch()), FaceNet(die)) for die in FACES}
    for number in range(count):
        example = studio.decoy() if number % 10 == 0 else studio.portrait()
        kind, value = KINDS[example["kind"]], int(example["values"][0])
        aim = VirtualCamera.each(lens, RECTIFIED_CENTRE[None], example["span"])[0]
        for die, (body_net, search, face_net) in nets.items():
            if example["covered"] or (kind in FACES and kind != die and number % 5):
                continue
            for body in search.check(example["image"], lens, [aim], 0, None):
                if body.aim.spans_from(aim) > 0.3:  # it has slid to a neighbour
                    continue
                body_net.settle([body])
                top = body.face_toward(example["frames"][0, :, 2] if example["faces"] else -aim.ray)
                (logits,) = face_net.logits([Face.of(body, top)])
                found = clues(body, logits)
                yield yes_or_no(f"{die} kind", found.kind, kind == die, 1 if kind == die else STRANGER)
                if kind == die:
                    yield yes_or_no(f"{die} face", found.face, value > 0, 1 if value else STRANGER)
                if kind == die and value and softmax(logits[1:]).max() > CLOSE_CALL:
                    yield Case(f"{die} value", found.value, value - 1)
                    yield from _top_cases(body, top)


def _top_cases(body: Body, top: Array) -> Iterator[Case]:
    """The top face against each side face that is turned to the camera about as much."""
    light, facing, true = lights(body), body.normals @ body.aim.ray, (body.normals @ top).argmax()
    for side in np.flatnonzero(abs(facing - facing[true]) < 0.25):
        if side != true:
            yield Case("top", {"light": light[[true, side]]}, 0)


class Witness(Reader):
    """Notes how each die that it reads was placed. It takes none for easy."""

    placements: dict[tuple[float, float], Placement]

    def _sift(self, image: Array, expect: int | None, pose: BoxPose | None) -> None:
        return None

    def _seen(self, lens: Lens, body: Body, placement: Placement, value: Value) -> SeenDie:
        seen = super()._seen(lens, body, placement, value)
        self.placements[seen.x, seen.y] = placement
        return seen


def foul_cases(tables: int) -> Iterator[Case]:
    """Throws of five d6, most of them with one die cocked or stacked."""
    for number in range(tables):
        rng = np.random.default_rng([SEED, number])
        scene, _ = random_table(rng, "d6")
        reader, bare = Witness("d6", true_rig(scene)), render.draw_tabletop(scene.view, scene.tabletop, scene.light)
        for _ in range(THROWS):
            style, dice, foul = render.random_style(rng, "d6"), list[render.Die](), pick(rng, FOULS)
            for landing in [None] * 4 + [foul]:
                dice.append(render.land(rng, style, scene.box, dice, landing, tilt_deg=rng.uniform(10, 35)))
            render.draw_dice(image := bare.copy(), scene.view, dice, scene.light, scene.box)
            reader.placements, tops = {}, scene.view.project([die.top_centre for die in dice])
            for seen in reader.read(scene.expose(image, rng), 5, true_pose(scene)).dice:
                last_first = (at for at in range(4, -1, -1) if math.dist(tops[at], (seen.x, seen.y)) < 0.4 * seen.size)
                if (at := next(last_first, None)) is not None:
                    how = foul if at == 4 and foul else "flat"
                    for model, evidence in reader.placements[seen.x, seen.y].evidence.items():
                        yield yes_or_no(model, evidence, model in how, 1 if how == "flat" else FOUL)


def fit(cases: list[Case]) -> dict[str, float]:
    """Multinomial logistic regression, by Newton's method in short steps."""
    names = list(cases[0].rows)
    rows = np.array([np.column_stack([case.rows[name] for name in names]) for case in cases], float)
    true = np.arange(len(cases)), np.array([case.outcome for case in cases])
    stated, weights = np.array([case.weight for case in cases]), np.zeros(len(names))
    shrinkage = SHRINKAGE * np.array([0.01 if name == "bias" else 1 for name in names])
    for _ in range(100):
        chances = softmax(rows @ weights)
        counts = stated * chances[true] / (chances[true] + MISLABELLED)
        spread = rows - np.einsum("no,noi->ni", chances, rows)[:, None]
        curvature = np.einsum("no,noi,noj->ij", chances * counts[:, None], spread, spread) + np.diag(shrinkage)
        weights += 0.3 * np.linalg.solve(curvature, counts @ spread[true] - shrinkage * weights)
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def main(
    out: Annotated[Path, typer.Option(help="Where the weights go.")] = Path(__file__).parents[1] / "weights",
    close_ups: Annotated[int, typer.Option(min=1, help="How many single dice to render.")] = 24_000,
    tables: Annotated[int, typer.Option(min=1, help="How many tables to render fouls on.")] = 150,
) -> None:
    cv2.setNumThreads(1)
    cases = defaultdict(list)
    for case in (*face_cases(close_ups), *foul_cases(tables)):
        cases[case.model].append(case)
    weights = {model: fit(cases[model]) for model in sorted(cases)}
    (out / "weighing.json").write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    typer.run(main)
