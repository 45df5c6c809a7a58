"""From evidence to a roll, a question or silence."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vision.follow.evidence import FATES, NOVEL, Evidence, Lying, Origins
from vision.follow.explain import explain
from vision.follow.standing import Known, Standing
from vision.reading import SeenDie

RARE = 1e-4
HELD = (2, 2, 3, 5, 6)  # with the ids 0 to 4


def seen(value, status="ok", x=0, confidence=0.999):
    return SeenDie(value, status, x, 0, confidence, 20)


def standing(values=HELD, count=None, **more):
    dice = tuple(Known(seen(value), value, True, id=id) for id, value in enumerate(values))
    return Standing(count or len(values), dice, in_game=True, **more)


def untouched(*ids):
    return [Lying(id, seen(HELD[id]), Origins({id: 1}, {id: 1}), arrived=False) for id in ids]


def die(id, value, status="ok", confidence=0.999, **chances):
    """Thrown, unless other chances are given; `was_2` is that of being the die with the id 2."""
    given = {int(name[4:]) if name.startswith("was_") else name: chance for name, chance in chances.items()}
    origins = dict.fromkeys(NOVEL, RARE) | (given or {"thrown": 1})
    return Lying(id, seen(value, status, id, confidence), Origins(origins | {"brought": origins["thrown"]}, origins))


def thrown(*values):
    return [die(10 + at, value) for at, value in enumerate(values)]


def evidence(*dice, threw=1 - RARE, handfuls=(), **fates):
    fates = dict.fromkeys(FATES, RARE) | (fates or {"none": 1})
    return Evidence(dice, threw, fates, dict(enumerate(handfuls)))


def values(told):
    return sorted(each.value for each in told.reading.dice)


def options(told):
    return [sorted(roll) for roll in told.options]


def test_an_answer_about_a_knocked_keeper_gives_the_other_dice_the_faces_that_they_show():
    guess = Standing(3, (Known(seen(1), 1, True, id=0), Known(seen(2), 5, True, id=1), Known(seen(4), 4, True, id=2)))
    assert [each.value for each in guess.holding((2, 4, 5)).dice] == [5, 2, 4]


@pytest.mark.parametrize(("landed", "question"), [((1, 2, 3, 4), None), ((1,), "missing")])
def test_several_dice_are_not_called_out_at_once_since_something_may_hide_them(landed, question):
    assert explain(Standing(5, in_game=True), evidence(*thrown(*landed), out=1)).question == question


def test_a_sure_throw_among_keepers_counts():
    told = explain(standing(), evidence(*untouched(0, 1), *thrown(1, 4, 4)))
    assert (told.question, told.reading.verdict, values(told)) == (None, "ok", [1, 2, 2, 4, 4])
    assert [each.value for each in told.standing.dice if each.stands] == [1, 4, 4, 2, 2]


@pytest.mark.parametrize(("threw", "question"), [(0.9999, None), (0.8, "handled"), (0.15, "moved")])
def test_a_doubtful_throw_is_asked_about_with_the_likelier_answer_first(threw, question):
    told = explain(Standing(1, in_game=True), evidence(die(1, 9), threw=threw))
    assert (told.question, values(told)) == (question, [9])


@pytest.mark.parametrize(("threw", "offered"), [(0.04, True), (RARE, False)])
def test_a_die_that_may_have_been_thrown_to_show_the_same_face_is_offered(threw, offered):
    again = Lying(1, seen(9), Origins({0: 1}, {"thrown": 1}))
    told = explain(standing([9]).holding(()), evidence(again, threw=threw))
    assert (told.question, told.changed) == (None, offered)


def test_a_die_that_was_surely_set_down_is_only_offered():
    told = explain(Standing(1, in_game=True), evidence(die(1, 9), threw=RARE))
    assert (told.story, told.question, told.changed, values(told)) == (None, None, True, [9])


def test_a_whole_handful_that_was_not_there_is_never_met_with_silence():
    told = explain(Standing(5, in_game=True), evidence(*thrown(1, 2, 3, 4, 4), threw=RARE))
    assert (told.question, options(told)) == ("moved", [[1, 2, 3, 4, 4]])


def test_stories_that_give_the_same_sheet_are_added_up():
    either = die(10, 3, thrown=0.5, was_2=0.5)
    told = explain(standing(), evidence(*untouched(0, 1), either, die(11, 1), die(12, 1)))
    assert (told.question, values(told)) == (None, [1, 1, 2, 2, 3])


def test_the_same_doubt_is_asked_about_where_only_the_thrown_dice_score():
    either = die(10, 3, thrown=0.5, was_2=0.5)
    assert explain(standing(aside=True), evidence(*untouched(0, 1), either, die(11, 1), die(12, 1))).question


@pytest.mark.parametrize(("knocked", "first"), [(0.9999, [1, 1, 2, 2, 3]), (0.06, [1, 1, 2, 2, 4])])
def test_a_keeper_that_may_have_been_knocked_over_is_asked_about(knocked, first):
    either = die(10, 4, thrown=1 - knocked, was_2=knocked)
    told = explain(standing(), evidence(*untouched(0, 1), either, die(11, 1), die(12, 1)))
    assert (told.question, options(told)[0]) == ("knocked", first)
    assert [1, 1, 2, 2, 3] in options(told) and [1, 1, 2, 2, 4] in options(told)


def test_a_keeper_that_a_hand_turned_is_asked_about_once():
    turned = explain(standing(), evidence(*untouched(0, 1, 3, 4), die(10, 4, was_2=1), threw=RARE))
    lying = Lying(10, seen(4), Origins({10: 1}, {10: 1}), arrived=False)
    second = explain(turned.standing, evidence(*untouched(0, 1), lying, die(11, 1), die(12, 1)))
    third = explain(second.standing, evidence(*untouched(0, 1), lying, die(13, 6), die(14, 6)))
    assert (turned.turned, second.question, options(second)[0]) == (3, "knocked", [1, 1, 2, 2, 3])
    assert (third.question, values(third)) == (None, [2, 2, 3, 6, 6])


def test_keepers_that_left_in_a_handful_of_their_own_are_offered_first():
    told = explain(standing(), evidence(*thrown(1, 1, 4), handfuls=(7, 7, 8, 8, 8)))
    assert (options(told) or [values(told)])[0] == [1, 1, 2, 2, 4]


def test_keepers_that_left_with_the_others_are_asked_about_unless_they_do_not_score():
    one_handful = evidence(*thrown(1, 1, 4), handfuls=(7,) * 5)
    assert explain(standing(), one_handful).question == "keepers"
    assert explain(standing(aside=True), one_handful).question is None


@pytest.mark.parametrize(("aside", "questions"), [(False, ("keepers", "missing")), (True, ("another", "missing"))])
def test_no_keeper_is_assumed_while_a_die_may_have_gone_out(aside, questions):
    doubt = evidence(*thrown(1, 1, 4, 4), handfuls=(7, 8, 8, 8, 8), none=0.5, out=0.5)
    assert explain(standing(aside=aside), doubt).question in questions


@pytest.mark.parametrize(("fate", "question"), [("out", None), ("snatched", "snatched"), ("unseen", "missing")])
def test_a_thrown_die_that_does_not_lie_there(fate, question):
    told = explain(Standing(1, in_game=True), evidence(**{fate: 1}))
    assert (told.question, told.reading.missing) == (question, 1)


@pytest.mark.parametrize(("shows", "sure"), [(1, True), (3, False)])
def test_a_counted_keeper_that_was_hard_to_see_never_takes_another_value_in_silence(shows, sure):
    (keeper,) = standing([1]).holding([1]).dice
    glimpsed = replace(keeper.lying_as(seen(1, confidence=0.6), 0), sure=False)
    uncovered = glimpsed.lying_as(seen(shows), 0)
    assert (uncovered.value, uncovered.sure) == (1, sure)


@pytest.mark.parametrize(("owed", "question"), [(0, None), (1, "knocked")])
def test_where_dice_are_set_aside_a_turned_one_is_asked_about_only_if_it_has_yet_to_score(owed, question):
    before = standing(HELD[:4], 5, aside=True, owed=owed)
    before = replace(before, dice=(*before.dice[:3], before.dice[3].lying_as(seen(1), 3)))
    beneath = Lying(3, seen(1), Origins({3: 1}, {3: 1}), arrived=False)
    assert explain(before, evidence(*untouched(0, 1, 2), beneath, *thrown(4))).question == question


def test_a_keeper_that_may_be_no_die_on_the_table_is_in_doubt():
    perhaps_in_the_cup = die(10, 3, "outside", confidence=0.98, was_2=0.7, nothing=0.3)
    told = explain(standing(), evidence(*untouched(0, 1), perhaps_in_the_cup, threw=RARE))
    assert [each.sure for each in told.standing.dice[:3]] == [True, True, False]


def test_a_die_that_is_lacking_but_was_not_seen_to_go_is_not_called_out():
    told = explain(Standing(2, in_game=True), evidence(*thrown(3), none=0.7, out=0.3))
    assert (told.question, told.reading.verdict) == ("missing", "unsure")


@pytest.mark.parametrize(("fate", "threw", "question"), [("out", 0.3, None), ("snatched", 0.6, "moved")])
def test_an_unlikely_throw_of_which_nothing_landed_matters_only_if_it_was_snatched(fate, threw, question):
    assert explain(Standing(1, in_game=True), evidence(threw=threw, **{fate: 1})).question == question


def test_a_die_in_view_that_is_cocked_is_called_whatever_became_of_another():
    dice = die(10, 1, "cocked"), die(11, 2), die(12, 3), die(13, 4)
    told = explain(Standing(5, in_game=True), evidence(*dice, out=0.5, unseen=0.5))
    assert (told.question, told.reading.verdict, told.reading.absences) == (None, "reroll", ())


def test_a_die_beside_the_box_is_called_only_if_it_was_surely_thrown():
    def told(chance):
        beside = die(10, 3, "outside", thrown=chance, was_2=1 - chance)
        return explain(standing(), evidence(*untouched(0, 1), beside, die(11, 1), die(12, 1)))

    assert [told(chance).reading.verdict for chance in (RARE, 0.6, 1 - RARE)] == ["ok", "unsure", "reroll"]


def test_a_die_in_a_cup_is_no_throw():
    told = explain(standing(), evidence(*untouched(0, 1), die(10, 4, "outside", nothing=1), threw=RARE))
    assert (told.story, told.changed, values(told)) == (None, False, [2, 2])


def test_five_thrown_dice_and_a_keeper_beside_the_box_are_one_too_many():
    told = explain(standing(), evidence(*untouched(2), *thrown(1, 1, 4, 4, 6)))
    assert (told.question, options(told)[0]) == ("extra", [1, 1, 4, 4, 6])


def test_a_die_too_many_that_can_hardly_be_read_is_left_out_of_the_first_answer():
    *heap, gap = thrown(5, 5, 5, 6, 1)
    gap = replace(gap, seen=replace(gap.seen, status="unsure", confidence=0.27))
    told = explain(standing(), evidence(*untouched(2), *heap, gap))
    assert (told.question, options(told)[0]) == ("extra", [3, 5, 5, 5, 6])


def test_a_keeper_that_seems_to_be_another_die_with_its_face_is_still_a_keeper():
    lifted = explain(standing(), evidence(*untouched(0, 1, 3, 4), die(10, 3, brought=1, thrown=1), threw=RARE))
    lying = Lying(10, seen(3), Origins({10: 1}, {10: 1}), arrived=False)
    told = explain(lifted.standing, evidence(*untouched(0, 1, 3), lying, die(11, 1)))
    assert (told.question, told.reading.verdict, values(told)) == (None, "ok", [1, 2, 2, 3, 5])


def test_a_correction_sticks_to_the_die_that_was_misread():
    corrected = standing((3, 3)).holding((4, 3)).holding((3, 4))
    assert [each.value for each in corrected.dice] == [4, 3]


def test_the_dice_of_a_game_that_is_taken_up_are_known_by_their_faces():
    lying = [replace(die(10 + at, value), arrived=False) for at, value in enumerate((6, 5, 3, 2, 2))]
    told = explain(Standing(5).holding(HELD), evidence(*lying, threw=RARE))
    assert (told.question, [(each.value, each.id) for each in told.standing.dice][2:]) == (
        None,
        [(3, 12), (5, 11), (6, 10)],
    )


CHANCE = st.floats(RARE, 1 - RARE)


@st.composite
def rests(draw):
    count = draw(st.sampled_from([1, 2, 5]))
    before = standing(HELD[:count], aside=draw(st.booleans()), spent=draw(st.booleans()))
    before = before if count > 1 and draw(st.booleans()) else before.holding(())
    names = [*NOVEL, *(f"was_{id}" for id in range(count))]
    statuses, faces = st.sampled_from(["ok", "ok", "ok", "unsure", "cocked", "outside"]), st.integers(1, 6)
    dice = [
        die(10 + at, draw(faces), draw(statuses), **{name: draw(CHANCE) ** 4 + RARE for name in names})
        for at in range(draw(st.integers(0, count + 1)))
    ]
    return before, evidence(*dice, threw=draw(CHANCE), **{fate: draw(CHANCE) for fate in FATES})


@settings(max_examples=150, derandomize=True, deadline=None)
@given(rests())
def test_no_question_or_answer_is_impossible(rest):
    before, told = rest[0], explain(*rest)
    assert all(len(roll) == before.count for roll in told.options)
    assert len({tuple(roll) for roll in options(told)}) == len(told.options)
    if not any(each.stands for each in before.dice):
        assert told.question not in ("knocked", "keepers", "another")
    if told.story and told.reading.verdict == "ok":
        assert len(told.reading.dice) == before.count
