"""The running score of one kind of die."""

import math
import statistics
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from station.maintenance.bench.trial import FAIR_OUTCOMES, FOUL_OUTCOMES, Mark, Trial, guesses, mark, pairs
from vision.reading import DieKind, Reading

_CONFIDENCE_BANDS = (0.5, 0.9, 0.99, 0.999, 1.0)


def wilson(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share."""
    z = 1.96
    middle, half = count + z * z / 2, z * math.sqrt(count * (total - count) / total + z * z / 4)
    return max(0.0, (middle - half) / (total + z * z)), min(1.0, (middle + half) / (total + z * z))


@dataclass
class Marks:
    die: DieKind
    outcomes: Counter[Mark] = field(default_factory=Counter)
    confusion: Counter[tuple[int, int]] = field(default_factory=Counter)
    guesses: list[tuple[float, bool]] = field(default_factory=list)  # each die's confidence, and whether it was right
    ms: list[float] = field(default_factory=list)
    stage_ms: dict[str, float] = field(default_factory=dict)

    def add(self, trial: Trial, reading: Reading, ms: float, stage_seconds: dict[str, float]) -> Mark:
        outcome = mark(trial, reading)
        self.outcomes[outcome] += 1
        self.confusion.update(pairs(trial, reading))
        self.guesses += guesses(trial, reading)
        self.ms.append(ms)
        for stage, seconds in stage_seconds.items():
            self.stage_ms[stage] = self.stage_ms.get(stage, 0) + seconds * 1000
        return outcome

    def as_json(self) -> dict[str, Any]:
        """Fair outcomes are shares of the fair throws, and foul ones of the fouls."""
        shares = {}
        for group in (FAIR_OUTCOMES, FOUL_OUTCOMES):
            if total := sum(self.outcomes[outcome] for outcome in group):
                for outcome in group:
                    count = self.outcomes[outcome]
                    shares[outcome] = {"count": count, "of": total, "interval": wilson(count, total)}
        return {
            "die": self.die,
            "throws": len(self.ms),
            "outcomes": shares,
            "confidence": self._calibration(),
            "median_ms": round(statistics.median(self.ms), 1),
            "stage_ms": {stage: round(total / len(self.ms), 1) for stage, total in self.stage_ms.items()},
        }

    def _calibration(self) -> list[dict[str, float]]:
        """For each band of confidence, how many dice were misread and how many the confidences foretold."""
        bands = []
        for low, high in zip((-1, *_CONFIDENCE_BANDS), _CONFIDENCE_BANDS, strict=False):
            if band := [(confidence, right) for confidence, right in self.guesses if low < confidence <= high]:
                foretold, wrong = sum(1 - confidence for confidence, _ in band), sum(not right for _, right in band)
                bands.append({"up_to": high, "dice": len(band), "foretold": round(foretold, 1), "wrong": wrong})
        return bands
