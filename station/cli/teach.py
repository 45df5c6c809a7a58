"""`dice-station teach`: show the station each face of a die that it reads badly."""

import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from station.cli.read import DieOption, RigOption
from station.errors import StationError

if TYPE_CHECKING:
    from vision.teach import Lesson

_PICTURES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".ppm", ".heic", ".heif", ".avif"}


def teach(
    name: Annotated[str, typer.Argument(help="What to call the die.")],
    die: DieOption,
    source: Annotated[
        Path | None, typer.Option("--from", metavar="DIR", help="Pictures named like 7-a.jpg or 7/a.jpg.")
    ] = None,
    camera: Annotated[str | None, typer.Option(help="auto, pi, usb:N or a URL; else as in the settings.")] = None,
    rig: RigOption = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a die taught under this name.")] = False,
) -> None:
    """Teach a die's faces, from the camera or from pictures."""
    from calibration import Rig
    from station.storage.taught import save_taught, taught_path
    from vision.teach import Lesson

    if taught_path(name).exists() and not replace:
        raise StationError(f"a die has been taught as {name!r} already; choose another name, or give --replace")
    lesson = Lesson(die.kind, Rig.load(rig) if rig else None)
    if source:
        _from_pictures(lesson, source)
    else:
        _from_camera(lesson, camera)
    save_taught(name, lesson.profile())
    print(f"Taught {name!r} from {sum(lesson.counts.values())} pictures.")
    print(f'Use it with `read --taught`, or in play with taught_{die.kind} = "{name}" in the settings.')


def _from_pictures(lesson: "Lesson", folder: Path) -> None:
    from calibration import RigError
    from vision.pictures import load_picture
    from vision.teach import LessonError

    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in _PICTURES and path.name[0] != ".")
    if not paths:
        raise StationError(f"{folder}: there are no pictures here")
    for path in paths:
        if not (value := re.match(r"\d+", path.relative_to(folder).parts[0])):
            raise StationError(f"{path}: its name, or its folder's, must start with the value on top, like 7-a.jpg")
        image = load_picture(path)
        try:
            lesson.show(image, int(value[0]))
        except (LessonError, RigError) as error:
            raise StationError(f"{path}: {error}") from None


def _from_camera(lesson: "Lesson", source: str | None) -> None:
    from hardware.camera import CameraFault, open_camera
    from station.play.devices import camera_options
    from station.storage.settings import load_settings
    from vision.teach import LessonError

    settings = load_settings()
    print("Use one die, and put it in a new place each time. Type a value to teach that face again.")
    with closing(open_camera(source or settings.camera.source, camera_options(settings))) as camera:
        camera.read()  # a camera that is missing is better found out before the first face
        while value := lesson.wanted:
            prompt = f"Turn the {value} up ({lesson.counts[value] + 1} of {lesson.shots}), then press Enter"
            if again := typer.prompt(prompt, 0, show_default=False):
                lesson.forget(again)
                continue
            try:
                if not (frame := camera.read()):
                    raise StationError("the video ended before every face was taught")
                lesson.show(frame.image)
            except (LessonError, CameraFault) as error:
                print(error)
