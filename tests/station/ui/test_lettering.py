"""Names in any script."""

import pygame
import pytest
from support.programs import need_font

from station.fonts.fallback import runs
from station.ui.toolkit import lettering, theme


def pixels(text):
    return pygame.image.tostring(lettering.render(text, 30, True, theme.TEXT)[0], "RGBA")


@pytest.mark.parametrize(("one", "other"), [("李明", "王芳"), ("علي", "عمر"), ("दीप", "मीत"), ("민준", "서연")])
def test_names_that_our_typeface_lacks_are_told_apart(one, other):
    need_font(one[0])
    assert pixels(one) != pixels(other) and "?" not in runs(one)[0].text


def test_the_words_of_a_name_written_from_the_right_stay_together():
    need_font("ד")
    assert [run.text for run in runs("דוד כהן has 12")] == ["דוד כהן", " has 12"]


def test_a_letter_that_no_font_has_is_marked():
    assert runs("Žofia \U0010fffd") == (("Žofia ?", None),)
