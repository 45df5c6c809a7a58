"""`python -m vision.training`: render the examples, train the nets and write their weights."""

from pathlib import Path
from typing import Annotated

import cv2
import torch
import typer

from vision.training.fit import fit
from vision.training.recipes import RECIPES


def train(
    work: Annotated[Path, typer.Option(help="Where the rendered examples are kept: about 24 GB.")],
    out: Annotated[Path | None, typer.Option(help="Where the weights go; else they replace the shipped ones.")] = None,
    net: Annotated[list[str] | None, typer.Option(help=f"Train only these: {', '.join(RECIPES)}.")] = None,
    seed: int = 1,
    effort: Annotated[float, typer.Option(min=0, help="Scales the examples and steps; 0.1 makes a quick trial.")] = 1,
    tune: Annotated[bool, typer.Option(help="Go on from the shipped weights, instead of starting afresh.")] = False,
) -> None:
    """Train the nets on renders. Each net takes one core, so several can be trained side by side."""
    if unknown := set(net or ()) - set(RECIPES):
        raise typer.BadParameter(f"there is no net called {unknown.pop()}")
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    for folder in filter(None, (work, out)):
        folder.mkdir(parents=True, exist_ok=True)
    for name in RECIPES:
        if not net or name in net:
            fit(name, seed, effort, work, out, tune)


if __name__ == "__main__":
    typer.run(train)
