"""What is timed on: simulated pictures and video, stored games, typed records and a club's events."""

import json
import random
import shutil
import tempfile
from contextlib import closing
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import cv2
from support.app import seen
from support.event import hall_in
from support.gallery import LONG_NAMES
from support.games import opened, random_play

from hardware.camera import Frame
from hardware.footage import Recorder
from hardware.simulator import Scene, SimulatedCamera
from station.journal import Journal, Rolled, Sheet
from station.journal.database import Database
from station.journal.storage import BACKUP, MAIN
from station.play.observations import ExpectedRoll
from station.play.pictures import encode
from station.records import write_record
from vision.training.tables import true_rig

SCENE, FPS, CLIP_S = Scene.overhead(300, (960, 720)), 15, 12
EVENTS = 3  # of a season, the last of them under way


class Size(NamedTuple):
    name: str
    games: int
    pictures: int
    video_s: int
    entrants: int
    records: int  # games in a typed record


TINY = Size("Tiny", games=4, pictures=1, video_s=1, entrants=16, records=1)
USUAL = Size("Usual", games=100, pictures=4, video_s=12, entrants=24, records=1)
TEN_TIMES = Size("Ten times", *(10 * count for count in USUAL[1:]))


class Timing(NamedTuple):
    name: str
    seconds: float
    peak_mb: float = 0
    group: str = ""


def require(what, wanted, timed):
    if missing := set(wanted) - set(timed):
        raise SystemExit(f"These {what} are not timed: {', '.join(sorted(missing))}")


def played(sheet, chance):
    while sheet.match.waiting:
        sheet = sheet.after(random_play(sheet, chance))
    return sheet


def at_rest(camera):
    camera.skip(max(0, camera.player.t - camera.read().t) + 0.5)
    return camera.read().image


class Inputs:
    """Each is made when it is first wanted."""

    def __init__(self, folder, size):
        self.folder, self.size = folder, size

    def copy_of(self, home):
        return shutil.copytree(home, Path(tempfile.mkdtemp(dir=self.folder), "home"))

    @cached_property
    def rig(self):
        true_rig(SCENE).save(path := self.folder / "rig.json")
        return path

    @cached_property
    def throws(self):
        """A labelled folder of pictures of five d6."""
        (folder := self.folder / "throws").mkdir()
        camera, labels = SimulatedCamera(SCENE, seed=1), []
        for number in range(self.size.pictures):
            values = camera.player.roll("d6", 5).values
            cv2.imwrite(str(folder / f"{number}.jpg"), at_rest(camera))
            labels.append(json.dumps({"image": f"{number}.jpg", "die": "d6", "values": values}))
        (folder / "labels.jsonl").write_text("\n".join(labels))
        return folder

    @cached_property
    def faces(self):
        """A d6's six faces, each once for every four pictures of the size."""
        (folder := self.folder / "faces").mkdir()
        camera = SimulatedCamera(SCENE, seed=1)
        for value in range(1, 7):
            camera.player.place("d6", [value])
            picture = at_rest(camera)
            for number in range(max(1, self.size.pictures // 4)):
                cv2.imwrite(str(folder / f"{value}-{number}.jpg"), picture)
        return folder

    @cached_property
    def video(self):
        """Throws of a d12: one clip, over and over."""
        camera = SimulatedCamera(SCENE, seed=1, fps=FPS)
        for _ in range(3):
            camera.player.roll("d12", 1)
        camera.player.collect()
        clip = cycle(camera.read().image for _ in range(CLIP_S * FPS))
        with closing(Recorder(path := self.folder / "throws.mkv", {})) as recorder:
            for number, image in enumerate(islice(clip, self.size.video_s * FPS)):
                recorder.add_frame(Frame(image, number / FPS))
        return path

    @cached_property
    def record(self):
        chance, path = random.Random(1), self.folder / "record.txt"
        games = (
            played(Sheet.open(opened("yardzee", LONG_NAMES[:4]), "typed"), chance) for _ in range(self.size.records)
        )
        path.write_text("".join(write_record(sheet.match) for sheet in games), "utf-8")
        return path

    @cached_property
    def home(self):
        """Twelvz Up and YARDzee by turns, for two of eight people. Each game has one doubted throw and its picture."""
        chance, home, sheets = random.Random(1), self.folder / "games", []
        with Journal(home) as journal:
            for name in LONG_NAMES:
                journal.save_player(name)
            for game in islice(cycle(("twelvz-up", "yardzee")), self.size.games):
                sheet = Sheet.open(opened(game, tuple(chance.sample(LONG_NAMES, 2))), f"{chance.getrandbits(48):012x}")
                sheets.append(played(sheet.after(pictured(journal, sheet, random_play(sheet, chance))), chance))
        with closing(Database(home / MAIN, write=True)) as database, database.transaction():  # one commit is quicker
            for sheet in sheets:
                database.save(sheet)
        shutil.copy(home / MAIN, home / BACKUP)
        return home

    @cached_property
    def club(self):
        """A desk's folder: a season of events with heats and a final. The last has just been drawn."""
        with hall_in(self.folder / "club") as hall:
            chief = hall.referee()
            hall.open(self.size.entrants, final=8)
            chief.submit("/seasons", name="League", points="10 8 6 5", others=1, best=2, events=hall.state.event.id)
            for week in range(EVENTS - 1):
                hall.play(seed=week)
                hall.draw_next()
                hall.play(seed=week)
                chief.submit("/close")
                (self.folder / "event.zip").write_bytes(chief.get("/referee/event.zip").raise_for_status().content)
                chief.submit("/next", after=hall.state.event.id)
                hall.draw_next()
        return hall.folder

    @property
    def event_zip(self):
        return self.club.with_name("event.zip")


def pictured(journal, sheet, roll):
    """The roll as one that the camera was unsure of."""
    throw = seen(ExpectedRoll.by(sheet.match), *roll.dice, status="unsure")
    picture = journal.evidence.add(sheet, encode(throw.image))
    return Rolled(dice=roll.dice, source="camera", **throw.evidence() | {"picture": picture})
