"""`python -m vision.training`: render the examples, train the nets and write their weights."""

from pathlib import Path
from typing import Annotated

import cv2
import torch
import typer

from vision.training import close_ups, scenes
from vision.training.learner import Options

NETS = [*scenes.RECIPES, *close_ups.RECIPES]


def train(
    work: Annotated[Path, typer.Option(help="Where the checkpoints and the rendered scenes are kept.")],
    out: Annotated[Path | None, typer.Option(help="Where the weights go; else they replace the shipped ones.")] = None,
    net: Annotated[list[str] | None, typer.Option(help=f"Train only these: {', '.join(NETS)}.")] = None,
    seed: int = 1,
    effort: Annotated[float, typer.Option(min=0, help="Scales the examples and steps; 0.1 makes a quick trial.")] = 1,
    batch: Annotated[int, typer.Option(min=2, help="Close-ups in each step of a net that looks at one die.")] = 128,
    tune: Annotated[bool, typer.Option(help="Go on from the shipped weights, instead of starting afresh.")] = False,
    bfloat16: Annotated[bool, typer.Option(help="About twice as fast, on a CPU or GPU that has bfloat16.")] = False,
) -> None:
    """Train the nets on renders. The same command goes on from where it was stopped.

    Each net takes about one core, so several can be trained side by side.
    """
    if unknown := set(net or ()) - set(NETS):
        raise typer.BadParameter(f"there is no net called {unknown.pop()}")
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    for folder in filter(None, (work, out)):
        folder.mkdir(parents=True, exist_ok=True)
    run = Options(work, out, seed, effort, batch, tune, bfloat16, "cuda" if torch.cuda.is_available() else "cpu")
    for name in NETS:
        if not net or name in net:
            (scenes.train if name in scenes.RECIPES else close_ups.train)(name, run)


if __name__ == "__main__":
    typer.run(train)
