"""Timed frames in; throws, questions and notices out.

frame -> motion (has it settled?) -> look (read the dice) -> episode, toss (were they thrown?)
      -> ledger, roll (which were kept?) -> Throw or Question
"""

from vision.follow.events import Notice, Question, Sighting, Throw
from vision.follow.watcher import Watcher

__all__ = ["Notice", "Question", "Sighting", "Throw", "Watcher"]
