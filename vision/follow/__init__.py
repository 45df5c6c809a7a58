"""Timed frames in; throws, questions and notices out."""

from vision.follow.events import Notice, Question, Sighting, Throw

__all__ = ["Notice", "Question", "Sighting", "Throw"]
