"""`python -m station.insights.coach [FILE]` works out the coach's table afresh."""

import argparse
from pathlib import Path

from rich.progress import track

from station.insights.coach.table import BACKWARDS, RULE_SETS, SHIPPED, save, solve

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Work out the coach's table, which takes about two minutes.")
    parser.add_argument("file", nargs="?", type=Path, default=SHIPPED, help="where to write it (default: in place)")
    path = parser.parse_args().file
    tables = {}
    for rules in RULE_SETS:
        name = ", ".join(sorted(rules)) or "no house rules"
        tables[rules] = solve(rules, track(BACKWARDS, name, transient=True))
        print(f"{tables[rules][0, 0, -1]:.6f}  {name}")
    save(tables, path)
    print(f"Wrote {path}.")
