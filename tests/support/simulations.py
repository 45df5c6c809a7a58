"""Many throws of simulated dice, to hold the odds and the fair-die check against."""

import numpy as np

from station.insights.fairness import DieCheck


def simulated_chances(match, games, rng):
    """Each player's share of wins when a Twelvz Up game is played out so many times, tie-breakers and all."""

    def round_(shape, first=None):
        a, b = rng.integers(1, 13, (2, *shape))
        a = np.full(shape, first) if first else a
        return a + b + 12 * (a == 12) + 12 * (b == 12) + 12 * (a + b >= 12)

    totals = np.zeros((games, len(match.game.cards)), int)
    for seat, card in enumerate(match.game.cards):
        firsts = ([dice[0] for dice in card.rolls] + [None] * 8)[: 8 - card.turns_played]
        totals[:, seat] = card.total + sum(round_((games,), first) for first in firsts)
    level = totals == totals.max(axis=1, keepdims=True)
    while (tied := level.sum(axis=1) > 1).any():
        points = round_(level[tied].shape) * level[tied]
        level[tied] = points == points.max(axis=1, keepdims=True)
    return level.mean(axis=0)


def first_accused(rng, faces, top_chance, rolls, every=1):
    """The roll at which a die whose top face has this chance is first called suspect; None if it never is."""
    thrown = rng.choice(faces, rolls, p=[(1 - top_chance) / (faces - 1)] * (faces - 1) + [top_chance])
    counts = np.eye(faces, dtype=int)[thrown].cumsum(axis=0)[every - 1 :: every].tolist()
    return next((sum(seen) for seen in counts if DieCheck("die", False, tuple(seen)).verdict == "suspect"), None)
