"""`python -m vision.training.memory`: fit how much a face's likeness to earlier ones says about its value.

Fit it again after training the reader's nets, with an empty work folder.
"""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import cv2
import numpy as np
import torch
import typer

from hardware.simulator import render
from hardware.simulator.render.arrays import Rng, log_uniform, pick
from hardware.simulator.render.fonts import fonts
from hardware.simulator.render.odd_styles import odd_style
from hardware.simulator.render.poses import resting
from hardware.simulator.render.sensor import compress
from hardware.simulator.render.tabletop import random_box
from vision.reader import Reader
from vision.reading import FACES, Array, DieKind
from vision.training.perceptron import fit_perceptron
from vision.value.memory import Memory
from vision.verdict import LEAST_CONFIDENCE

SIGHTS: dict[DieKind, int] = {"d6": 50, "d12": 110}
TRIAL = 12  # sights, after which most tables that have given the nets no trouble are dropped
WRONG_ANSWERS = 0.03
_SIDE = 112


class Sight(NamedTuple):
    """`value` is 0 for a die of another kind."""

    picture: Array
    odds: Array
    value: int


def table(seed: int, die: DieKind, unseen: bool = False) -> list[Sight]:
    """Close-ups of one kind of die under one lamp, as the nets read them. Now and then other dice are brought in."""
    rng, reader, sights = np.random.default_rng([seed, unseen]), Reader(die), list[Sight]()
    light, sensor, felt = render.random_light(rng), render.random_sensor(rng), random_box(rng).felt
    eye = np.array([*rng.normal(0, 30, 2), rng.uniform(420, 650)])
    die_px = log_uniform(rng, 22 if die == "d6" else 32, 68)
    styles, change_at = _styles(rng, die, unseen), rng.integers(20, 4 * SIGHTS[die])
    for number in range(SIGHTS[die]):
        if number == TRIAL and all(sight.odds.max() > 0.995 for sight in sights if sight.value) and rng.random() < 0.85:
            break
        styles = [_twin(rng, die, styles[0], unseen)] if number == change_at else styles
        style = pick(rng, styles)
        if rng.random() < 0.03:
            style = _twin(rng, pick(rng, ["d8", "d10", "d20"]), style, unseen)
        thrown = resting(style, pick(rng, style.values), rng.uniform(-1, 1, 2) * (140, 100), rng.uniform(0, 360))
        fov_deg = np.degrees(_SIDE / die_px * 16 / np.linalg.norm(eye - thrown.position))
        view = render.View.looking_at(thrown.position, eye, (_SIDE, _SIDE), fov_deg, 0)
        image = render.draw_tabletop(view, render.Tabletop(felt), light)
        render.draw_dice(image, view, [thrown], light, None)
        shaded = (image * pick(rng, [1, 1, rng.uniform(0.6, 1)])).astype(np.uint8)
        image, (x, y) = compress(sensor.expose(shaded, rng), 90), rng.normal(_SIDE / 2, 1.5, 2)
        for seen in reader.read_at(image, [(x, y, die_px)], 1, None):
            assert seen.face is not None
            sights.append(Sight(seen.face, np.array(seen.odds), thrown.value * (style.kind == die)))
    return sights


def _styles(rng: Rng, die: DieKind, unseen: bool) -> list[render.DieStyle]:
    def style() -> render.DieStyle:
        if rng.random() < 0.3:
            return odd_style(rng, die, fonts(unseen))
        fine, logo = die == "d12" and rng.random() < 0.2, rng.random() < 0.1
        return render.random_style(rng, die, fonts=fonts(unseen), unseen=unseen, logo=logo, fine=fine)

    return [style() for _ in range(3 if die == "d6" and rng.random() < 0.15 else 1)]


def _twin(rng: Rng, kind: str, like: render.DieStyle, unseen: bool) -> render.DieStyle:
    """Another die of the same plastic and ink."""
    style = render.random_style(rng, kind, fonts=fonts(unseen))
    plastic = {name: getattr(like, name) for name in ("body", "finish", "second", "grain", "grain_scale", "gloss")}
    return replace(style, inks=like.inks[[1] * len(style.values)], **plastic)


def played(rng: Rng, die: DieKind, sights: Sequence[Sight]) -> Iterator[tuple[Array, Sight]]:
    """The evidence about each sight. Sure readings are learned even if wrong, and a few answers are wrong too."""
    memory = Memory(die)
    for number, sight in enumerate(sights):
        if (evidence := memory.evidence(sight.picture, sight.odds)) is not None:
            yield evidence, sight
        answer = sight.value if rng.random() > WRONG_ANSWERS else int(rng.integers(FACES[die])) + 1
        guess = int(sight.odds.argmax()) + 1
        if value := guess if sight.odds.max() >= LEAST_CONFIDENCE else answer:
            memory = memory.with_faces(str(number), [(sight.picture, guess, value)])


def _stored_table(work: Path, seed: int, die: DieKind) -> list[Sight]:
    path = work / f"sights-{seed}.pickle"
    if not path.exists():
        path.with_suffix(".part").write_bytes(pickle.dumps([tuple(sight) for sight in table(seed, die)]))
        path.with_suffix(".part").replace(path)
    return [Sight(*sight) for sight in pickle.loads(path.read_bytes())]


def main(
    work: Annotated[Path, typer.Option(help="Where the close-ups are kept: about 100 MB.")],
    out: Annotated[Path, typer.Option(help="Where the weights go.")] = Path(__file__).parents[1] / "weights",
    tables: Annotated[int, typer.Option(min=1, help="How many tables to render.")] = 600,
) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    cv2.setNumThreads(1)
    work.mkdir(parents=True, exist_ok=True)
    rng, rows, labels = np.random.default_rng(0), [], []
    for seed in range(tables):
        die: DieKind = "d6" if seed % 3 == 0 else "d12"
        for evidence, sight in played(rng, die, _stored_table(work, seed, die)):
            rows.append(evidence)
            labels.append(np.arange(FACES[die]) + 1 == sight.value)
    print(f"{len(rows)} faces")
    weights: dict[str, Any] = fit_perceptron("face", np.vstack(rows), np.concatenate(labels)[:, None])
    np.savez(out / "memory.npz", **weights)


if __name__ == "__main__":
    typer.run(main)
