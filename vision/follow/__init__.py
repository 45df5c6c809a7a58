"""Timed frames in; throws, questions and notices out.

Evidence:   frame -> motion, detector -> tracker (which dice are at rest?) -> readings (what do they show?)
                  -> film, clues, judge (how did each get there?) -> follower
Decision:   evidence, standing -> stories -> explain -> caller -> Throw, Question or Notice
"""

from vision.follow.events import Notice, Question, Sighting, Throw
from vision.follow.watcher import Watcher

__all__ = ["Notice", "Question", "Sighting", "Throw", "Watcher"]
