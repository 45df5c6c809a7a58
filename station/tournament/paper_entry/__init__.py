"""Typing in a game that was scored in pencil. A game that allows it has a module here, named after it."""

from station.tournament.paper_entry.form import (
    NUMBERS,
    PaperForm,
    PaperScores,
    form_of,
    needed_form,
    read_number,
    read_numbers,
)
from station.tournament.paper_entry.replay import Replay, typed_games
from station.tournament.paper_entry.transcription import lacking, transcribe

__all__ = [
    "NUMBERS",
    "PaperForm",
    "PaperScores",
    "Replay",
    "form_of",
    "lacking",
    "needed_form",
    "read_number",
    "read_numbers",
    "transcribe",
    "typed_games",
]
