"""Each command in a process of its own."""

import compileall
import os
import re
import subprocess
import sys
from pathlib import Path

from benchmarks.timings.inputs import TINY, USUAL, Timing, require
from support.event import Browser, desk_process
from support.gallery import LONG_NAMES

import station
from station.cli import COMMANDS

# A child's peak memory starts at its parent's, so a small parent goes between.
METER = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(os.waitstatus_to_exitcode(status), used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""
TO_THE_FIRST_PICTURE = """
import os
from station.cli import main
from station.ui.toolkit.window import Window
show = Window.show
Window.show = lambda *arguments: (show(*arguments), os._exit(0))
main()
"""


def commands(inputs):
    for package in ("calibration", "hardware", "station", "vision"):  # as an installed copy is
        compileall.compile_dir(Path(station.__file__).parents[1] / package, quiet=1)
    home, out, timings = inputs.copy_of(inputs.home), inputs.folder, {}

    def run(name, *arguments, note="", program=("-m", "station"), statuses=("0",)):
        line = [sys.executable, "-S", "-c", METER, sys.executable, *program, name, *map(str, arguments)]
        environment = os.environ | {"DICE_STATION_HOME": str(home)}
        done = subprocess.run(line, env=environment, capture_output=True, text=True, check=True)
        status, seconds, peak_mb = done.stdout.split()
        assert status in statuses, f"{name}: {done.stderr}"
        timings[f"`{name}`{note}"] = float(seconds), float(peak_mb)

    throws, rig = sorted(inputs.throws.glob("*.jpg")), ("--rig", inputs.rig)
    run("--help")
    run("play", "--camera", "none", note=", to the first picture", program=("-c", TO_THE_FIRST_PICTURE))
    if inputs.size is USUAL:
        run("demo", "--headless", "--players", "Red", "--seed", 1, note=", 16 throws")
    elif inputs.size is TINY:
        run("demo", "--help", note=", only its help")
    run("replay", inputs.video, "--game", "twelvz-up", "--players", ",".join(LONG_NAMES), *rig)
    run("score", inputs.record)
    run("coach", inputs.record)
    run("games")
    run("export", "last")
    run("export", "last", "--out", out / "sheet.pdf", note=" as PDF")
    run("stats")
    run("calibrate", *(word for throw in throws for word in ("--from", throw)), "--out", out / "made.json")
    run("read", *throws, "--die", "d6", *rig)
    run("watch", inputs.video, "--die", "d12", "--expect", 1, *rig)
    run("teach", "ivory", "--die", "d6", "--from", inputs.faces, *rig)
    run("bench", inputs.throws, "--confusion", out / "confusion.png", *rig)
    run("cases", out / "cases")
    with desk_process(inputs.copy_of(inputs.club)) as (desk, url, code), Browser(url) as browser:
        browser.get("/").raise_for_status()
        timings["`desk`, to the first page"] = used_so_far(desk.pid)
        run("join", code, "--desk", url)
    run("verify", inputs.event_zip)
    run("doctor", "--camera", "none", statuses=("0", "1"))  # 1 if it finds fault with this machine
    run("settings")
    run("wiring")
    run("backup", out / "backup.zip")
    run("restore", out / "backup.zip")
    constant = [] if inputs.size in (TINY, USUAL) else ["demo"]  # it has no input to enlarge
    require("commands", COMMANDS, [*constant, *(row.split("`")[1] for row in timings)])
    return [Timing(row, *figures) for row, figures in timings.items()]


def used_so_far(pid):
    """The CPU time and the peak memory of a running process."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    peak_kb = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(peak_kb) / 1024
