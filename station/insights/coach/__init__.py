"""Perfect play of YARDzee for a lone player's expected score."""

from station.insights.coach.advice import Advice, advise, best_box
from station.insights.coach.hindsight import Choice, Review, review

__all__ = ["Advice", "Choice", "Review", "advise", "best_box", "review"]
