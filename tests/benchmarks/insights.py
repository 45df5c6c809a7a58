"""The coach, the odds and the fair-die check against simulation.

PYTHONPATH=tests python tests/benchmarks/insights.py [hints] [coach] [odds] [fairness]
"""

import random
import statistics
import sys
import time

import numpy as np
from support.games import twelvz_up
from support.simulations import first_accused, simulated_chances

from station.games import YardzeeCard
from station.insights.coach import advice, advise, position, table
from station.insights.fairness import ROLLS_A_FACE
from station.insights.odds import chances


def coached_totals(rng, rules, games, hint=advise):
    """The games go on side by side, like positions together, so that the coach seldom works out a turn twice."""

    def after_a_turn(card):
        while not (said := hint(card)).box:
            card = card.roll(said.keep + tuple(rng.choices(range(1, 7), k=5 - len(said.keep))))
        return card.fill(said.box)

    cards = [YardzeeCard("Red", rules)] * games
    for _ in range(YardzeeCard.TURNS):
        cards = [after_a_turn(card) for card in sorted(cards, key=lambda card: hash(position.Position.of(card)))]
    return [card.total for card in cards]


def hints():
    rng, times = random.Random(1), []

    def cold_hint(card):
        for cached in (advice._turn, table._steps, table._archive, position.open_needs, position._scores):
            cached.cache_clear()
        return timed_hint(card)

    def timed_hint(card):
        began = time.process_time()
        said = advise(card)
        times.append(1000 * (time.process_time() - began))
        return said

    for label, hint in (("the first hint, with nothing loaded", cold_hint), ("a later hint", timed_hint)):
        times.clear()
        for rules in table.RULE_SETS:
            coached_totals(rng, rules, 1, hint)
        print(f"{label}: mean {statistics.mean(times):.1f} ms of CPU, slowest of {len(times)} {max(times):.1f} ms")


def coach(games=20_000):
    for rules in table.RULE_SETS:
        print(f"{advise(YardzeeCard('Red', rules)).expected_total:.4f} expected with {sorted(rules)}")
    totals = coached_totals(random.Random(1), frozenset(), games)
    error = statistics.stdev(totals) / games**0.5
    print(f"{games} coached games average {statistics.mean(totals):.2f}, standard error {error:.2f}")


def odds(games=200_000, positions=20):
    rng = np.random.default_rng(1)
    for players in (2, 8):
        gaps, scores = [], []
        for rolls in rng.integers(0, 16 * players, positions):
            match = twelvz_up(*rng.integers(1, 13, rolls).tolist(), players="ABCDEFGH"[:players])
            exact = np.array(list(chances(match).values()))
            gaps += list(gap := simulated_chances(match, games, rng) - exact)
            scores += list((gap / np.sqrt(exact * (1 - exact) / games + 1e-30))[(exact > 0.001) & (exact < 0.999)])
        print(
            f"{players} players, {positions} positions, {games} games each: largest gap {np.abs(gaps).max():.2%},"
            f" root mean square {np.sqrt(np.mean(np.square(scores))):.2f} standard errors"
        )


def fairness(evenings=1000, rolls=1152):
    rng = np.random.default_rng(1)
    accused = sum(bool(first_accused(rng, 12, 1 / 12, rolls)) for _ in range(evenings))
    print(f"a fair d12, checked after each of {rolls} rolls: accused in {accused} of {evenings} evenings")
    for faces, chance, label, limit in (
        (12, 2 / 12, "1 in 6", 800),
        (12, 2 / 13, "2 in 13", 800),
        (6, 2 / 6, "1 in 3", 360),
    ):
        found = list(filter(None, (first_accused(rng, faces, chance, limit) for _ in range(evenings))))
        early = sum(roll <= ROLLS_A_FACE * faces for roll in found)
        print(
            f"a d{faces} that rolls {faces} {label}: found within {limit} rolls in {len(found)} of {evenings}"
            f" ({early} within {ROLLS_A_FACE * faces}), median {statistics.median(found):.0f}"
        )


if __name__ == "__main__":
    for name in sys.argv[1:] or ["hints", "coach", "odds", "fairness"]:
        {"hints": hints, "coach": coach, "odds": odds, "fairness": fairness}[name]()
