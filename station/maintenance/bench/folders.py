"""Labelled folders: pictures with a labels.jsonl, and a setup.json or empty.jpg where they came from a rig."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator

from calibration import Rig, RigError, calibrate
from station.errors import StationError
from station.maintenance.bench.trial import LabelledDie, Trial
from station.storage.text import decode
from vision.pictures import load_picture
from vision.reading import FACES, DieKind
from vision.table.survey import survey

MAX_BYTES = 50_000_000
_Model = TypeVar("_Model", bound=BaseModel)
_Lower = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)


class Label(BaseModel):
    image: str
    die: Annotated[DieKind, _Lower]
    values: tuple[int, ...] | None = None
    verdict: Annotated[Literal["ok", "reroll", "unsure"], _Lower] = "ok"
    expect: Annotated[int, Field(ge=1, le=50)] | None = None
    dice: tuple[LabelledDie, ...] = ()

    @model_validator(mode="after")
    def _is_whole(self) -> "Label":
        if not (self.values if self.verdict == "ok" else self.expect or self.values):
            raise StationError('a fair throw needs "values", and a foul "expect"')
        values = [*(self.values or ()), *(die.value for die in self.dice)]
        if self.verdict == "ok" and not all(1 <= value <= FACES[self.die] for value in values):
            raise StationError(f"a {self.die} has values from 1 to {FACES[self.die]}")
        return self


class FolderSetup(BaseModel):
    """The rig is made from the pictures that are named in "from", or else from empty.jpg and the box's size."""

    sources: list[str] = Field(default=[], validation_alias="from")
    shape: str = "rectangle"
    box_mm: Annotated[tuple[float, ...], Field(min_length=1, max_length=2)] = (305, 229)
    fov_deg: float | None = None
    die_mm: float = 16


@dataclass(frozen=True)
class LabelledFolder:
    path: Path
    labels: list[Label]

    def trials(self, rig: Rig | None = None) -> Iterator[Trial]:
        rig = rig or self._own_rig()
        for label in self.labels:
            path, values = self.path / label.image, label.values if label.verdict == "ok" else None
            expect = label.expect or len(label.values or ())
            yield Trial(str(path), load_picture(path), label.die, expect, values, label.dice, rig, str(self.path))

    def _own_rig(self) -> Rig | None:
        empty, facts = self.path / "empty.jpg", self.path / "setup.json"
        setup = _parse(FolderSetup, _text(facts), str(facts)) if facts.exists() else FolderSetup()
        try:
            if setup.sources:
                pictures = [load_picture(self.path / name) for name in setup.sources]
                return survey(pictures, setup.die_mm, tray=setup.shape != "none")
            return calibrate(load_picture(empty), setup.box_mm, setup.fov_deg, setup.die_mm) if empty.exists() else None
        except RigError as error:
            raise StationError(f"{facts if setup.sources else empty}: {error}") from None


def labelled_folders(top: Path, die: DieKind | None) -> list[LabelledFolder]:
    """Every labelled folder at or below `top` that has pictures of this die, or of any."""
    folders = []
    for path in sorted(top.rglob("labels.jsonl")):
        lines = [(number, line) for number, line in enumerate(_text(path).splitlines(), 1) if line.strip()]
        labels = [_parse(Label, line, f"{path}: line {number}") for number, line in lines]
        if wanted := [label for label in labels if die in (None, label.die)]:
            folders.append(LabelledFolder(path.parent, wanted))
    if not folders:
        raise StationError(
            f"{top}: there is no labels.jsonl here or below that lists {f'a {die}' if die else 'a picture'}"
        )
    return folders


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise StationError(f"the file is over {MAX_BYTES // 10**6} MB")
        return decode(path.read_bytes())
    except StationError as error:
        raise StationError(f"{path}: {error}") from None


def _parse(model: type[_Model], text: str, where: str) -> _Model:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        raise StationError(f"{where}: {key}{': ' if key else ''}{first['msg'].removeprefix('Value error, ')}") from None
