from dataclasses import replace
from typing import get_args

from station.play import wording
from station.play.observations import GAPS
from vision.follow.events import NoticeKind
from vision.questions import QuestionKind
from vision.reading import FOULS, Reading, SeenDie

PLAIN = SeenDie(4, "ok", 10, 10, 1.0, 24)


def test_every_code_has_words():
    assert set(get_args(QuestionKind)) | set(GAPS) <= wording.QUESTIONS.keys()
    assert set(get_args(NoticeKind)) == wording.NOTICES.keys()
    assert wording.FOULS.keys() > FOULS
    assert wording.notice("turned", 9) == "A die was turned over. It still counts as 9."


def test_a_foul_names_each_cause_once():
    cocked = replace(PLAIN, status="cocked")
    reading = Reading("reroll", (PLAIN, cocked, cocked), 1, note="not shown", absences=("lost",))
    assert wording.foul(reading) == "A die is not lying flat. A die went out of the box"
    assert wording.foul(Reading("reroll", (), 2, absences=("unthrown",))) == "Not all the dice were thrown"


def test_a_doubted_lean_is_not_blamed_on_the_face():
    leaning, blurred = replace(PLAIN, status="unsure"), replace(PLAIN, status="unsure", confidence=0.6)
    assert wording.doubt(Reading("unsure", (PLAIN, leaning))) == "A die may not be lying flat."
    assert wording.doubt(Reading("unsure", (PLAIN, blurred))) == "A face is hard to read."
    assert wording.doubt(Reading("unsure", (replace(leaning, doubt="place"),))) == "A die may be outside the box."


def test_keepers_out_of_sight_are_named():
    dice = (PLAIN, replace(PLAIN, kept=True), replace(PLAIN, value=2, kept=True, size=0))
    assert wording.hidden_keepers(Reading("ok", dice, absences=("hidden",))) == "Kept out of sight: 2."
