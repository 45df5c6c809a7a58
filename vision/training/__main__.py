"""`python -m vision.training`: render the examples, train the nets and write their weights."""

from pathlib import Path
from typing import Annotated

import cv2
import torch
import typer

from vision.training import shipped
from vision.training.fit import Options, fit
from vision.training.recipes import RECIPES


def train(
    work: Annotated[Path, typer.Option(help="Where the rendered examples are kept: about 24 GB.")],
    out: Annotated[Path | None, typer.Option(help="Where the weights go; else they replace the shipped ones.")] = None,
    net: Annotated[list[str] | None, typer.Option(help=f"Train only these: {', '.join(RECIPES)}.")] = None,
    seed: int = 1,
    effort: Annotated[float, typer.Option(min=0, help="Scales the examples and steps; 0.1 makes a quick trial.")] = 1,
    tune: Annotated[bool, typer.Option(help="Go on from the shipped weights, instead of starting afresh.")] = False,
    bfloat16: Annotated[bool, typer.Option(help="About twice as fast, on a CPU that has bfloat16.")] = False,
) -> None:
    """Train the nets on renders. The same command goes on from where it was stopped.

    Each net takes one core, so several can be trained side by side.
    """
    if unknown := set(net or ()) - set(RECIPES):
        raise typer.BadParameter(f"there is no net called {unknown.pop()}")
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    for folder in filter(None, (work, out)):
        folder.mkdir(parents=True, exist_ok=True)
    for name in RECIPES:
        if not net or name in net:
            fit(name, Options(work, seed, effort, tune, bfloat16), out / f"{name}.onnx" if out else shipped.path(name))


if __name__ == "__main__":
    typer.run(train)
