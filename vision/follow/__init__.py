"""Timed frames in; throws, questions and notices out.

frame -> motion, detector (what is where?) -> tracker (which dice are at rest?) -> rest (what do they show?)
      -> features, judge, matching (how did each get there?) -> account, proposal, ledger (what counts?)
      -> Throw or Question
"""

from vision.follow.events import Notice, Question, Sighting, Throw
from vision.follow.watcher import Watcher

__all__ = ["Notice", "Question", "Sighting", "Throw", "Watcher"]
