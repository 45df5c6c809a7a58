"""The words in which players are told what the camera saw."""

from station.games.moves import spell
from vision import questions
from vision.reading import Reading, SeenDie
from vision.verdict import LEAST_CONFIDENCE

QUESTIONS: dict[str, str] = {
    **{str(kind): text for kind, text in questions.QUESTIONS.items()},
    "paused": "The dice changed during the pause. Do they count?",
    "unseen": "The dice changed while I could not see. Was that a throw?",
    "blind": "I could not see for a while. Did I miss a throw?",
    "late-extra": questions.QUESTIONS["extra"],
    "number": "The rules do not let {player} throw that many dice now.",
    "aside": "I have lost track of the dice that were set aside. Which were thrown?",
    "started": "That was all the dice. Has somebody started, with no roll-off?",
    "unsure": "A face is hard to read.",
    "stray": "Was this {player}'s roll?",
    "thrower": "Was that {player}'s roll?",
    "stopped": "That is one roll too many. Did {player} stop earlier?",
    "changed": "The dice last lay otherwise than they were counted. Which score?",
}
NOTICES = {
    "box-lost": "I cannot see the whole box. Put it back, or set up another in Settings.",
    "box-found": "The box is back in view.",
    "camera-moved": "The camera has moved. I have allowed for it.",
    "placed": "I did not see a throw.",
    "turned": "A die was turned over. It still counts as {value}.",
}
FOULS = {  # by a die's status, or by why it is absent
    "cocked": "A die is not lying flat",
    "stacked": "A die is on top of another",
    "outside": "A die is outside the box",
    "lost": "A die went out of the box",
    "unthrown": "Not all the dice were thrown",
}


def notice(kind: str, value: int = 0) -> str:
    return NOTICES[kind].format(value=value)


def foul(reading: Reading) -> str:
    """Why dice must be thrown again."""
    codes = dict.fromkeys([*(die.status for die in reading.dice), *reading.absences])
    return ". ".join(FOULS[code] for code in codes if code in FOULS) or FOULS["lost"]


def doubt(reading: Reading) -> str:
    """Why a throw is asked about."""
    causes = dict.fromkeys(_doubt_about(die) for die in reading.dice if die.status == "unsure")
    return " ".join([*causes, hidden_keepers(reading)]).strip() or "Is this right?"


def _doubt_about(die: SeenDie) -> str:
    if die.confidence < LEAST_CONFIDENCE:
        return "A face is hard to read."
    if die.doubt == "place":
        return "A die may be outside the box."
    return "A kept die may have changed." if die.kept else "A die may not be lying flat."


def hidden_keepers(reading: Reading) -> str:
    values = tuple(die.value for die in reading.dice if die.kept and not die.size)
    return f"Kept out of sight: {spell(values)}." if "hidden" in reading.absences else ""
