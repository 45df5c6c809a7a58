"""Times every command, screen and page, on usual inputs and on ten times as much. Linux only.

    PYTHONPATH=tests python tests/benchmarks/timings [commands] [screens] [pages] [--all] [--quick]

`--all` lists each screen and page. `--quick` goes through everything once, on tiny inputs.
It fails if there is a command, a class of screen or a route that it does not know.
"""

import logging
import os
import statistics
import sys
import tempfile
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"

from benchmarks.timings.commands import commands
from benchmarks.timings.inputs import TEN_TIMES, TINY, USUAL, Inputs
from benchmarks.timings.pages import pages
from benchmarks.timings.screens import screens


def cells(timings, every_row):
    """One column, by row. A group has rows for its median and its slowest, unless every row is wanted."""
    column, groups = {}, {}
    for each in timings:
        if not each.group:
            column[each.name] = f"{each.seconds:.2f} s, {each.peak_mb:.0f} MB"
        elif every_row:
            column[f"{each.group}: {each.name}"] = f"{1000 * each.seconds:.0f} ms"
        else:
            groups.setdefault(each.group, []).append(each)
    for group, members in groups.items():
        median, slowest = statistics.median(each.seconds for each in members), max(members, key=lambda one: one.seconds)
        column[f"{len(members)} {group}: median"] = f"{1000 * median:.0f} ms"
        column[f"{len(members)} {group}: slowest"] = f"{1000 * slowest.seconds:.0f} ms, {slowest.name}"
    return column


def main(arguments):
    every = commands, screens, pages
    if set(arguments) - {"--all", "--quick", *(part.__name__ for part in every)}:
        sys.exit(__doc__)
    parts, columns = [part for part in every if part.__name__ in arguments] or every, {}
    for size in [TINY] if "--quick" in arguments else [USUAL, TEN_TIMES]:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["DICE_STATION_HOME"] = str(Path(folder, "unused"))
            inputs = Inputs(Path(folder), size)
            columns[size.name] = cells([each for part in parts for each in part(inputs)], "--all" in arguments)
    print(f"| CPU time and peak memory | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for row in dict.fromkeys(row for column in columns.values() for row in column):
        print(f"| {row} | {' | '.join(column.get(row, '-') for column in columns.values())} |")


logging.disable(logging.WARNING)  # of the faults that the walks bring about
main(sys.argv[1:])
