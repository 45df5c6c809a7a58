"""The examples in the docs and in docstrings run, and what the docs point to exists."""

import doctest
import importlib
import re
from pathlib import Path
from unittest import mock

import cv2
import pytest
from support.games import sample_sheet

from calibration import calibrate
from hardware.camera import Frame
from hardware.footage import Recorder
from hardware.simulator import Scene
from station.games import GAMES
from station.journal import Journal

PROJECT = Path(__file__).parents[1]
PACKAGES = ("calibration", "hardware", "station", "vision")
PAGES = {path: path.read_text("utf-8") for path in (PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md")))}
EXAMPLES = [
    pytest.param(code, id=f"{page.stem}-{number}")
    for page, text in PAGES.items()
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", text, re.DOTALL), 1)
]
WITH_DOCTESTS = [
    ".".join(path.relative_to(PROJECT).with_suffix("").parts)
    for package in PACKAGES
    for path in sorted((PROJECT / package).rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A folder with the files that the examples name."""
    folder, scene = tmp_path_factory.mktemp("examples"), Scene.overhead(size=(640, 480))
    empty = scene.picture()
    for name in ("empty.jpg", "photo.jpg"):
        cv2.imwrite(str(folder / name), empty)
    calibrate(empty, fov_deg=scene.fov_deg).save(folder / "rig.json")
    recorder = Recorder(folder / "game.mp4", {})
    for t in (0.0, 0.1):
        recorder.add_frame(Frame(empty, t))
    recorder.close()
    return folder


@pytest.mark.parametrize("code", EXAMPLES)
def test_an_example_in_the_docs_runs(code, files, monkeypatch):
    monkeypatch.chdir(files)
    with Journal() as journal:
        journal.adopt(sample_sheet().links)
    names = {"__name__": "builtins"}  # a dataclass looks its module up
    with mock.patch.dict(GAMES):
        exec(code, names)
    assert names.keys() - {"__name__", "__builtins__"}


@pytest.mark.parametrize("module", WITH_DOCTESTS)
def test_the_examples_in_docstrings_are_true(module):
    failed, tried = doctest.testmod(importlib.import_module(module))
    assert (failed, tried > 0) == (0, True)


def anchors(text):
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", text)}


def test_every_link_and_source_path_in_the_docs_leads_somewhere():
    broken = []
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(PAGES[target])):
                broken.append(f"{page.name}: {file}#{anchor}")
        paths = re.findall(rf"`((?:{'|'.join(PACKAGES)}|tests)/[\w./]+)`", text)
        broken += [f"{page.name}: {path}" for path in paths if not (PROJECT / path).exists()]
    assert not broken


def numbers(text):
    return set(re.findall(r"\b\d+(?:,\d{3})*\b", text))


def test_each_figure_of_how_well_it_reads_stands_on_one_line_of_the_measurements():
    section = PAGES[PROJECT / "README.md"].partition("## How well it reads")[2].partition("\n## ")[0]
    figures = re.findall(r"\d[\d,]*(?: of \d[\d,]*| in \d[\d,]*|%| ms)", section)
    lines = list(map(numbers, PAGES[PROJECT / "docs" / "measurements.md"].splitlines()))
    assert figures and [each for each in figures if not any(numbers(each) <= line for line in lines)] == []
