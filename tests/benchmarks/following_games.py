"""Whole two-player games on random tables with real physics and every disturbance, through the station's own table.

python tests/benchmarks/following_games.py [GAMES_OF_EACH [FIRST_SEED]] [--true-reader] [--only GAME]

Questions are answered truthfully, a needless re-roll call is overruled, and a throw that the screen offers is
counted. A throw that no frame shows is entered by hand. Nothing else is corrected. A question is needless if it is
not about a hard face, and the throw was an ordinary one: no die was snatched, knocked over, extra, dropped unseen or
kept out of sight. Nor is it needless to ask about dice that were set down, which is tallied apart.
"""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.sitting import Sitting

from hardware.physics import Habits
from hardware.render.arrays import pick
from station.games import Fill, Match, Roll
from station.journal import Filled, Opened, Rolled, Sheet
from station.play.commands import Command
from station.play.observations import ExpectedRoll, ObservedThrow, OpenQuestion
from station.play.session import MatchSession
from vision.follow import Question
from vision.training.tables import random_table

FIRST_UNFITTED_SEED = 100_000
PATIENCE_S = 4  # players wait this long for the station to say something about a throw
SET_DOWN = "dice set down"
SEATS = {"Ann": 270, "Bob": 90}
FOULS = [None] * 60 + ["cocked", "cocked", "stacked", "outside", "lost", "dropped"]
TWISTS = [None] * 50 + ["same", "same", "corner", "corner", "spin", "rock", "knock", "snatch", "extra"]
KEEPING = ["stay"] * 5 + ["aside", "aside", "beside", "beside", "away"]


class SheetWrong(Exception):
    pass


class Evening:
    def __init__(self, game, seed, true_reader, tally):
        self.rng = rng = np.random.default_rng([FIRST_UNFITTED_SEED + seed, game == "yardzee"])
        die = "d6" if game == "yardzee" else "d12"
        (scene, style), habits = random_table(rng, die, unseen=True), Habits.random(rng)
        self.sitting = Sitting(die, 1, scene, FIRST_UNFITTED_SEED + seed, real_reader=not true_reader, habits=habits)
        self.player, self.tally, self.name = self.sitting.player, tally, f"{game} seed {seed}, {habits.fps} fps"
        self.player.styles[die], self.player.camera_on_box = style, rng.random() < 0.25
        sheet = Sheet.open(Opened(game=game, players=tuple(SEATS)))
        self.table = MatchSession(sheet, lambda entry: self.table.sheet.after(entry), self)
        self.truth: Match = sheet.match

    def expect(self, wanted):
        self.wanted = wanted
        if wanted:
            self.sitting.watcher.await_roll(wanted.die, wanted.count, wanted.held)

    def throw_again(self):
        self.sitting.watcher.throw_again()

    def play(self):
        rng = self.rng
        while waiting := self.truth.waiting:
            if self.player.bearing_deg != SEATS[waiting.player]:
                self.player.bearing_deg = SEATS[waiting.player]
                self.disturb(self.player.turn_box, chance=0.3)
            self.disturb(self.player.fidget, chance=0.2)
            self.disturb(pick(rng, [self.player.turn_over, lambda: self.player.dangle(1)]), chance=0.03)
            if waiting.can_roll and (not waiting.choices or rng.random() < 0.85):
                self.roll(waiting.player, ExpectedRoll.by(self.truth))
            else:
                self.fill(waiting)
            self.check()
        assert self.table.match.as_json() == self.truth.as_json()

    def check(self):
        if _moves(self.table.match) != _moves(self.truth):
            raise SheetWrong(f"{self.name}, at {self.player.t:.1f} s: {self.last}")

    def disturb(self, act, chance, what="a disturbance"):
        if self.rng.random() < chance:
            act()
            self.watch(what, None)
            self.check()

    def roll(self, name, wanted):
        rng, player = self.rng, self.player
        if not wanted.held:
            self.disturb(lambda: player.collect(pause_s=0.3), chance=0.08)
            self.disturb(lambda: player.place(wanted.die, rng.integers(1, 7, wanted.count).tolist()), 0.03, SET_DOWN)
        keep = [int(value) for value in rng.permutation(wanted.held)[: rng.integers(5)]] if wanted.held else []
        foul = pick(rng, FOULS)
        how = {"keeping": pick(rng, KEEPING), "twist": None if foul else pick(rng, TWISTS)}
        how |= {"at_once": rng.random() < 0.2, "by_hand": rng.random() < 0.35}
        player.pause_s = pick(rng, [0.2, 0.4, 0.6, 0.8])
        truth = player.roll(wanted.die, wanted.count, keep, None, foul, **how)
        what = f"keep {keep} of {wanted.held}, {foul=}, {how}"
        unknowable = how["twist"] in ("snatch", "extra") or truth.foul == "dropped" or bool(player.knocked)
        unknowable |= len(keep) > 0 and len(player.showing) < len(truth.values)
        self.watch(what, truth, unknowable)
        while truth.foul:
            self.check()
            truth = player.roll_again()
            self.watch(f"again after {what}", truth, bool(player.knocked) or len(player.showing) < wanted.count)
        self.truth = self.truth.after(Roll(name, truth.values))

    def fill(self, waiting):
        if not waiting.can_roll and self.rng.random() < 0.04:
            self.player.roll("d6", 5)
            self.player.wait(1.5)
            self.watch("a fourth roll", None)
        box = max(waiting.choices, key=waiting.choices.get)
        self.table.do(Command("write", entry=Filled(box=box)))
        if self.table.question:  # was the fourth roll the next player's first?
            self.table.do(Command("dismiss"))
        self.truth = self.truth.after(Fill(waiting.player, box))

    def watch(self, what, truth, unknowable=False):
        self.sitting.glimpses = 0
        sightings, table = self.sitting.watch(), self.table
        while truth and self.player.t < truth.t + PATIENCE_S and not self.has_spoken(sightings, truth):
            self.player.wait(0.3)
            sightings += self.sitting.watch()
        self.last = f"{what}: {truth}, seen as {[each.summary for each in sightings + self.sitting.notices]}"
        self.tally["throws" if truth else "disturbances"] += 1
        due = len(table.match.history)
        for each in sightings:
            if self.wanted:
                seen = ObservedThrow(each.reading, self.wanted, each.t)
                table.see(
                    OpenQuestion(each.kind, each.text, seen, each.options) if isinstance(each, Question) else seen
                )
        while query := table.question:
            kind = "doubted face" if query.kind == "unsure" else SET_DOWN if what == SET_DOWN else "needless question"
            self.note("unknowable" if unknowable else kind)
            if not truth or len(table.match.history) > due or table.backlog:
                table.do(Command("dismiss"))
            else:
                table.do(Command("again") if truth.foul else Command("count", truth.values))
        if truth and not truth.foul and len(table.match.history) == due and sightings and table.foul:
            self.note("needless re-roll")
            table.do(Command("overrule", truth.values))
        if truth and not truth.foul and not sightings and self.sitting.notices:
            self.note("offered only")
            table.do(Command("write", entry=Rolled(dice=truth.values)))
        elif truth and not truth.foul and not sightings and not self.sitting.glimpses:
            self.note("never in view")
            table.do(Command("write", entry=Rolled(dice=truth.values)))

    def has_spoken(self, sightings, truth):
        """Since the dice stopped. A die that went out may be called long before."""
        return any(truth.foul or each.t > truth.t - 0.2 for each in sightings + self.sitting.notices)

    def note(self, kind):
        self.tally[kind] += 1
        if kind not in ("unknowable", "doubted face", SET_DOWN):
            print(f"  {kind}: {self.name}, at {self.player.t:.1f} s: {self.last}", flush=True)


def _moves(match):
    return [sorted(move.dice) if isinstance(move, Roll) else move for _, move in match.history]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="?", type=int, default=50)
    parser.add_argument("first", nargs="?", type=int, default=0)
    parser.add_argument(
        "--true-reader", action="store_true", help="test following alone, with a reader that cannot err"
    )
    parser.add_argument("--only", choices=["twelvz-up", "yardzee"])
    options = parser.parse_args()
    cv2.setNumThreads(1)
    tallies = {game: Counter() for game in ([options.only] if options.only else ["twelvz-up", "yardzee"])}
    for seed in range(options.first, options.first + options.games):
        for game, tally in tallies.items():
            try:
                Evening(game, seed, options.true_reader, tally).play()
                tally["sheets right"] += 1
            except SheetWrong as wrong:
                tally["sheets WRONG"] += 1
                print(f"  WRONG: {wrong}")
            print(f"{game} up to seed {seed}: {dict(tally)}; {time.process_time():.0f} s", flush=True)


if __name__ == "__main__":
    main()
