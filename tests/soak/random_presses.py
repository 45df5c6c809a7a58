"""Random presses, phones and throws: no crash, no dead end, and the sheet always equals the journal's fold.

Drawing takes most of the time, so only one run in ten has a screen, and with it taps.

PYTHONPATH=tests python tests/soak/random_presses.py [ACTIONS [FIRST_SEED]]
"""

import contextlib
import io
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

from support.app import running_app
from support.random_play import random_play

RUN = 5000
actions, first_seed = map(int, (*sys.argv[1:], *("100000", "0")[len(sys.argv) - 1 :]))
screens, matches, by_phone = Counter(), 0, 0
for seed in range(first_seed, first_seed + actions // RUN):
    with tempfile.TemporaryDirectory() as folder, running_app(Path(folder), None if seed % 10 else (800, 480)) as user:
        with contextlib.redirect_stderr(io.StringIO()):
            visits, ended = random_play(user, RUN, seed)
        by_phone += visits.pop("by phone", 0)
        screens, matches = screens + visits, matches + ended
    print(
        f"seed {seed}: {screens.total():,} actions, {by_phone:,} carried out for phones, {matches} matches ended",
        flush=True,
    )
print(dict(screens.most_common()))
