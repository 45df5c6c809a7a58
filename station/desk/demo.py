"""`desk --demo`: an event whose tables play by themselves, over the same link that real stations use."""

import random
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import cycle, product
from pathlib import Path

from station.desk.desk import Desk
from station.errors import StationError
from station.games import RuleError
from station.journal import Attested, Entry, Filled, Journal, Rolled, Sheet
from station.link import client
from station.link.uplink import Uplink
from station.tournament import disputes, registration, rulings, seating
from station.tournament.plan import Plan, Stage
from station.tournament.roster import Entrant

PLAN = Plan(
    name="Demo Cup", stages=(Stage(name="Heats"), Stage(name="Semi-finals", places=16), Stage(name="Final", places=6))
)
PLAYERS = [
    Entrant(f"{colour} {animal}", club=f"The {animal} Club")
    for colour, animal in product(
        ("Amber", "Coral", "Indigo", "Jade", "Ruby", "Silver"), ("Fox", "Heron", "Otter", "Lynx")
    )
]
STATIONS = ("North", "Middle", "South")
ROLL_S, INTERVAL_S, PATIENCE_S = 1.2, 15, 60  # between rolls; between stages; until a call is upheld for you
DISPUTED_ENTRY = 24


class SimulatedTable:
    """A station with no screen. `picture` gives a roll its evidence."""

    def __init__(self, uplink: Uplink, seed: int, picture: Callable[[Journal, Sheet, Rolled], Rolled] | None = None):
        self.uplink, self.journal, self._chance, self._picture = uplink, uplink.journal, random.Random(seed), picture

    @property
    def sheet(self) -> Sheet | None:
        return self.journal.sheet(seat) if (seat := self.uplink.seat) else None

    def write(self, entry: Entry) -> Sheet:
        assert self.uplink.seat
        sheet = self.journal.append(self.uplink.seat, entry)
        self.uplink.nudge()
        return sheet

    def play(self) -> Sheet | None:
        """Makes the next move, if there is one to make."""
        self.uplink.apply()
        if not (sheet := self.sheet) or sheet.dispute:
            return None
        if not (due := sheet.match.waiting):
            return None if sheet.attested_by else self.write(Attested(by=sheet.match.seating[-1]))
        if due.choices and (due.card.would_stop or not due.can_roll):
            return self.write(Filled(box=due.card.likeliest_choice))
        faces = sheet.match.setup.card.FACES
        roll = Rolled(dice=tuple(self._chance.randint(1, faces) for _ in range(due.dice)), source="camera")
        return self.write(self._picture(self.journal, sheet, roll) if self._picture else roll)


class RenderedCamera:
    """Renders each roll in the simulator's box, and has the real reader read it."""

    def __init__(self) -> None:
        import numpy as np

        from calibration import calibrate
        from hardware.simulator import Scene
        from hardware.simulator.render import draw_tabletop
        from vision.reader import Reader

        self._scene, self._rng = Scene(), np.random.default_rng()
        self._empty = draw_tabletop(self._scene.view, self._scene.tabletop, self._scene.light)
        self._rig = calibrate(self._scene.picture(), self._scene.box.size_mm, self._scene.fov_deg)
        self._reader = Reader("d12", self._rig)

    def __call__(self, journal: Journal, sheet: Sheet, roll: Rolled) -> Rolled:
        from hardware.simulator.render import draw_dice, land, plain_style
        from station.play.observations import ExpectedRoll, ObservedThrow
        from station.play.pictures import Crop, cropped, encode
        from station.play.throw_detector import MOMENT_PX

        scene, area, drawing = self._scene, Crop.of_play(self._rig), self._empty.copy()
        die = land(self._rng, plain_style("d12"), scene.box, value=roll.dice[0])
        draw_dice(drawing, scene.view, [die], scene.light, scene.box)
        photo = scene.expose(drawing, self._rng)
        image, reading = cropped(photo, self._reader.read(photo, 1, self._rig.pose), area)
        picture, before = (
            journal.evidence.add(sheet, encode(each)) for each in (image, area.cut(self._empty, MOMENT_PX))
        )
        seen = ObservedThrow(reading, ExpectedRoll("d12", 1), 0, image, picture, (before,))
        trusted = reading.verdict == "ok" and seen.complete  # if not, the players say what they rolled
        return Rolled(
            dice=seen.values if trusted else roll.dice, source="camera" if trusted else "corrected", **seen.evidence()
        )


class Demo:
    """Stands in for the players, and for a referee who does not come."""

    def __init__(self, desk: Desk, url: str, folder: Path) -> None:
        self._desk, self._stopping = desk, threading.Event()
        self._waited: dict[str, float] = {}
        desk.open(PLAN)
        desk.decide(lambda state: registration.enter(state, PLAYERS))
        desk.decide(lambda state: seating.draw_stage(state, 0))
        self._thread = threading.Thread(target=self._run, args=(url, folder), name="demo")
        self._thread.start()

    def close(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self, url: str, folder: Path) -> None:
        uplinks = [
            Uplink(Journal(folder / name), client.join(folder / name, self._desk.access.code, name, url))
            for name in STATIONS
        ]
        for uplink in uplinks:
            uplink.start()
        camera = RenderedCamera()
        tables = [SimulatedTable(uplink, random.randrange(1 << 30), camera) for uplink in uplinks]
        for table in cycle(tables):
            if self._stopping.wait(ROLL_S / len(tables)):
                break
            with suppress(StationError, RuleError):  # the person at the desk may have done anything meanwhile
                if (sheet := table.play()) and table is tables[1] and sheet.seq == DISPUTED_ENTRY:
                    table.write(disputes.call(sheet))
                self._referee()
        for uplink in uplinks:
            uplink.close()
            uplink.journal.close()

    def _referee(self) -> None:
        state = self._desk.present
        for table in state.tables:
            sheet = state.expected(table.id)
            if sheet.dispute and self._has_waited(f"{table.id} {disputes.open_dispute(sheet)}", PATIENCE_S):
                ruling = rulings.Ruling("uphold", disputes.disputed_throw(sheet), by="Demo", reason="Nobody came")
                self._desk.decide(partial(rulings.rule, table_id=table.id, ruling=ruling))
        stage = state.event.stage + 1
        over = state.all_done and stage < len(state.event.plan.stages)
        if over and self._has_waited(f"{state.event.id} {stage}", INTERVAL_S):
            self._desk.decide(partial(seating.draw_stage, stage=stage))

    def _has_waited(self, what: str, seconds: float) -> bool:
        return time.monotonic() - self._waited.setdefault(what, time.monotonic()) > seconds
