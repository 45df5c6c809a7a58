"""Checks of the computer itself: storage, power and temperature."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing

from hardware import system
from hardware.fault import DeviceFault
from hardware.pins import pi_model
from station.maintenance.doctor.finding import last_line
from station.storage.databases import connect_to_read
from station.storage.home import home

MIN_FREE_MB = 200


def check_storage() -> str:
    folder = home()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(bytes(4096))
            os.fsync(trial.fileno())
    except OSError as error:
        raise DeviceFault(
            f"{folder} cannot be written: {error.strerror}.",
            "Free some space, or check who owns the folder. A card that has turned read-only is worn out.",
        ) from error
    if (free_mb := shutil.disk_usage(folder).free / 1e6) < MIN_FREE_MB:
        raise DeviceFault(f"Only {free_mb:.0f} MB are free.", "Lower play.evidence_mb, or delete old recordings.")
    for path in sorted(folder.glob("*.sqlite")):
        try:
            with closing(connect_to_read(path)) as database:
                (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
        except sqlite3.DatabaseError as error:
            verdict = str(error)
        if verdict != "ok":
            raise DeviceFault(
                f"{path} is damaged: {last_line(verdict)}",
                "Start the station, which repairs its journal from the automatic copy, or run `dice-station restore`.",
            )
    return f"{folder} is sound, with {free_mb:,.0f} MB free."


def check_power() -> str:
    weak = system.under_voltage()
    if weak:
        raise system.weak_power()
    if system.has_had_under_voltage():
        raise DeviceFault("The power has sagged since the Pi was switched on.", system.weak_power().fix)
    return "This computer has no voltage sensor." if weak is None else "The supply is steady."


def check_temperature() -> str:
    celsius = system.temperature()
    if celsius is None:
        return "This computer has no temperature sensor."
    if pi_model() and celsius >= system.HOT_CELSIUS:
        raise system.too_hot(celsius)
    return f"{celsius:.0f} degrees Celsius."
