"""`dice-station bench` and `cases`: how well and how fast this machine reads, and the throws that it got wrong."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.progress import track
from rich.table import Column, Table

from station.cli.read import DieChoice, JsonOption, RigOption, TaughtOption
from station.errors import StationError

if TYPE_CHECKING:
    from station.maintenance.bench.trial import Trial


def bench(
    folder: Annotated[Path | None, typer.Argument(help="Labelled pictures; else the simulator is used.")] = None,
    die: Annotated[DieChoice | None, typer.Option(case_sensitive=False, help="Only this kind of die.")] = None,
    throws: Annotated[int, typer.Option(min=1, max=10**6, help="Simulated throws of each kind of die.")] = 200,
    seed: Annotated[int, typer.Option(min=0, help="Picks the simulated rigs and dice.")] = 0,
    rig: RigOption = None,
    taught: TaughtOption = None,
    confusion: Annotated[Path, typer.Option(help="Where to draw the confusion picture.")] = Path("confusion.png"),
    misses: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep a picture of each miss here.")] = None,
    learn: Annotated[
        bool, typer.Option("--learn", help="Learn the dice as in play, answering from the labels.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Measure the reader's accuracy, time and memory, on one thread."""
    import cv2

    from station.maintenance.bench.confusion import draw_confusion
    from station.maintenance.bench.run import Bench, peak_memory_mb
    from station.storage.taught import load_taught

    if rig and not folder:
        raise StationError("--rig is for a folder of pictures; the simulator calibrates its own rigs")
    if not confusion.parent.is_dir():
        raise StationError(f"{confusion}: there is no such folder")
    if misses:
        misses.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    trials, total = _from_folder(folder, die, rig) if folder else _simulated(die, throws, seed, learn)
    runner, progress = Bench(load_taught(taught) if taught else None, misses, learn), Console(stderr=True)
    for trial in track(trials, "Reading", total, console=progress, transient=True, disable=not progress.is_terminal):
        runner.run(trial)
    for score in runner.scores.values():
        result = score.as_json() | {"peak_mb": peak_memory_mb()}
        print(json.dumps(result)) if as_json else _show(result)
    draw_confusion(list(runner.scores.values()), confusion)
    if not as_json:
        print(f"Peak memory: {peak_memory_mb()} MB{'' if folder else ', the renderer included'}")
        print(f"Confusion picture: {confusion}")


def cases(
    folder: Annotated[Path | None, typer.Argument(help="A new folder; without it, one on a USB stick.")] = None,
) -> None:
    """Save the throws that were asked about or corrected, with no names, as a folder that `bench` reads."""
    from station.journal import Journal
    from station.maintenance.bench.cases import cases_to_usb, save_cases

    with Journal(write=False) as journal:
        count, folder = (save_cases(journal, folder), folder) if folder else cases_to_usb(journal)
    print(f"Saved {count} in {folder}.")


def _from_folder(top: Path, die: DieChoice | None, rig_path: Path | None) -> tuple[Iterator["Trial"], int]:
    from calibration import Rig
    from station.maintenance.bench.folders import labelled_folders

    folders, rig = labelled_folders(top, die.kind if die else None), Rig.load(rig_path) if rig_path else None
    return chain.from_iterable(folder.trials(rig) for folder in folders), sum(len(folder.labels) for folder in folders)


def _simulated(die: DieChoice | None, throws: int, seed: int, learn: bool) -> tuple[Iterator["Trial"], int]:
    from station.maintenance.bench.simulated import simulated_trials

    dice = [die] if die else list(DieChoice)
    streams = [simulated_trials(one.kind, seed, learn) for one in dice]
    marked = [_until(stream, throws) for stream in streams]
    return chain.from_iterable(marked), throws * len(dice)


def _until(trials: Iterator["Trial"], marked: int) -> Iterator["Trial"]:
    while marked:
        yield (trial := next(trials))
        marked -= not trial.practice


def _show(result: dict[str, Any]) -> None:
    def table(*headers: str) -> Table:
        return Table(headers[0], *(Column(header, justify="right") for header in headers[1:]), box=None)

    outcomes = table(f"{result['die']}, {result['throws']} throws", "Count", "Of", "Share", "95% interval")
    for name, share in result["outcomes"].items():
        count, total, (low, high) = share["count"], share["of"], share["interval"]
        outcomes.add_row(name, str(count), str(total), f"{count / total:.2%}", f"{low:.2%} to {high:.2%}")
    confidence = table("Confidence up to", "Dice", "Errors foretold", "Errors made")
    for band in result["confidence"]:
        confidence.add_row(*map(str, band.values()))
    times = table("Time", "ms")
    for stage, ms in [*result["stage_ms"].items(), ("whole reading, median", result["median_ms"])]:
        times.add_row(stage, f"{ms:.1f}")
    for part in (outcomes, confidence, times):
        if part.rows:
            Console().print(part, "")
