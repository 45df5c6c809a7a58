"""Games with late boxes, presses and answers, pauses, undos and restarts: each sheet equals prompt play's.

PYTHONPATH=tests python tests/soak/late_play.py [GAMES_OF_EACH]
"""

import os
import random
import sys

os.environ["SDL_VIDEODRIVER"] = "dummy"

from support.late_play import check_late_play

from station.games import GAMES

for seed in range(int(sys.argv[1]) if sys.argv[1:] else 40):
    chance = random.Random(seed)
    for game in GAMES:
        check_late_play(game, seed, chance.randint(2, 4), chance.random() < 0.5, chance.uniform(0.05, 0.9))
    print(f"seed {seed}: all {len(GAMES)} sheets are right", flush=True)
