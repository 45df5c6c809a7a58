"""Who threw: four players on four sides, with real physics, through the station as it ships.

python tests/benchmarks/following_sides.py [GAMES [FIRST_SEED]]

They play Twelvz Up and Pig in turn. After the first round, some throws are out of turn: in Pig, by the next player
when the last has not held; in Twelvz Up, by any other player. Those are not counted, whether asked about or not.
"""

import argparse
import logging
from collections import Counter

import cv2
from following_games import Evening, SheetWrong

from hardware.simulator.render.arrays import pick
from station.journal import Filled, Rolled, Undone
from station.play import offers

SEATS = {"Ann": 270, "Bob": 180, "Cy": 90, "Di": 0}
THROWS = 40


class FourSides(Evening):
    def play_out(self):
        self.player.camera_on_box = False
        self.disturb(lambda: self.player.wait(1), 1, "the start")
        for _ in range(THROWS):
            if waiting := self.session.match.waiting:
                self.take_turn(waiting)

    def take_turn(self, waiting):
        rng, order, thrower = self.rng, self.session.match.game.order, waiting.player
        holds = bool(waiting.choices) and rng.random() < 0.4
        known = waiting.phase == "play" and waiting.round > 1
        if holds and not (known and rng.random() < 0.5):
            self.user.app.write(Filled(box=next(iter(waiting.choices))))
            return
        if holds:
            thrower = order[(order.index(thrower) + 1) % len(order)]
        elif known and not waiting.card.CHOICES and rng.random() < 1 / 8:
            thrower = pick(rng, [name for name in order if name != thrower])
        self.player.bearing_deg = SEATS[thrower]
        self.disturb(pick(rng, [self.player.hover, self.player.point, self.player.reach_in]), 0.1, "fidgeting")
        self.customs.prepare(rng, self.player)
        before, truth = (
            self.session.sheet.seq,
            self.player.roll(self.die, 1, at_once=rng.random() < 0.3, by_hand=rng.random() < 0.6),
        )
        self.player.wait(1.5 if truth.foul else 0)
        self.watch()
        self.answer(truth, thrower != waiting.player, before)

    def hear(self, news):
        pass

    def answer_questions(self):
        while self.session.question:
            self.user.app.answer(offers.Answer("", "dismiss"))

    def answer(self, truth, out_of_turn, before):
        session, app = self.session, self.user.app
        if session.question and session.question.kind != "thrower":
            app.answer(offers.Answer("", "again") if truth.foul else offers.Answer("", "count", truth.values))
        asked = bool(session.question) and session.question.kind == "thrower"
        if not truth.foul:
            self.tally["out of turn" if out_of_turn else "in turn"] += 1
            self.tally["out of turn, asked" if out_of_turn else "in turn, asked"] += asked
        if asked:
            app.answer(offers.Answer("", "dismiss") if out_of_turn else offers.Answer("", "count", truth.values))
        elif out_of_turn and isinstance(session.sheet.links[-1].entry, Rolled) and session.sheet.seq > before:
            app.write(Undone())
        self.answer_questions()
        if offers.may_drop(session):
            session.drop_latest()
        if session.handover:
            app.do("next")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="?", type=int, default=40)
    parser.add_argument("first", nargs="?", type=int, default=0)
    options, tally = parser.parse_args(), Counter()
    cv2.setNumThreads(1)
    logging.disable(logging.WARNING)
    for seed in range(options.first, options.first + options.games):
        try:
            FourSides(("twelvz-up", "pig")[seed % 2], seed, tally, seats=SEATS).play()
        except SheetWrong as wrong:
            print(f"  stopped: {wrong}")
        print(f"up to seed {seed}: {dict(tally)}", flush=True)


if __name__ == "__main__":
    main()
