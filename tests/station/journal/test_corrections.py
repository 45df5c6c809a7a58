import random
from contextlib import suppress

import pytest
from support.games import (
    SAMPLE_ROLLS,
    after,
    entries,
    random_interruption,
    random_play,
    sample_sheet,
    sheet_of,
    twelvz_up,
)

from station.games import RuleError
from station.journal import (
    Attended,
    Attested,
    Changed,
    Deleted,
    Disputed,
    Inserted,
    Joined,
    Link,
    Reassigned,
    Redone,
    Rejected,
    Rolled,
    Ruled,
    Sheet,
    Undone,
    Voided,
)
from station.records import parse_record, write_record

HAND = (1, 2, 3, 4, 5)


def rolls(sheet):
    return [player["rolls"] for player in sheet.match.game.as_json()["players"]]


def test_undo_says_what_it_takes_back_and_redo_puts_it_back():
    sheet = sheet_of(4, 11)
    assert (sheet.would_undo, sheet.would_redo) == ("Denise's 11", None)
    undone = after(sheet, Undone(), Undone())
    assert (rolls(undone), undone.would_undo, undone.would_redo) == ([[], []], None, "Denise's 4")
    assert after(undone, Redone(), Redone()).match == sheet.match
    with pytest.raises(RuleError, match="nothing to undo"):
        undone.after(Undone())
    with pytest.raises(RuleError, match="nothing to redo"):
        after(undone, *entries(7), Redone())


def test_a_change_moves_totals_bonuses_and_the_winner_and_keeps_the_original():
    sheet = sheet_of(*SAMPLE_ROLLS).after(Changed(target=3, dice=(1,), by="Larry", reason="misread"))
    assert (sheet.match.game.card("Denise").total, sheet.match.bonuses) == (187, {"Denise": 0, "Larry": 12})
    assert sheet.notices == ("The game is now won by Larry.",)
    assert sheet.entry(3).dice == (11,)
    assert sheet.corrections(1) == ["Corrected in round 1: changing Denise's 11 to 1 (Larry: misread)."]
    undone = sheet.after(Undone())
    assert (undone.match.winner, undone.corrections(1)) == ("Denise", [])


def test_a_change_that_ties_an_earlier_game_holds_the_later_ones_until_its_tie_breaker():
    sheet = sample_sheet(games=3).after(Changed(target=6, dice=(12,)))  # Larry's 10 becomes 12: 218
    sheet = sheet.after(Changed(target=7, dice=(1,))).after(Changed(target=10, dice=(10,)))  # and then 209
    assert (sheet.match.waiting.game, sheet.match.waiting.phase) == (1, "tie-break")
    assert "Game 1 is now tied, and needs a tie-breaker." in sheet.notices
    settled = after(sheet, *entries(1, 1, 2, 2)).match
    assert (settled.winner, settled.totals) == ("Larry", {"Denise": 533, "Larry": 560})


def test_a_change_that_ends_a_tie_sets_the_tie_breaker_aside():
    sheet = sheet_of(*[1] * 32, 1, 1, 5, 5).after(Changed(target=2, dice=(2,)))
    assert (sheet.match.winner, len(sheet.timeline.surplus)) == ("Denise", 4)


def test_a_changed_roll_off_reorders_only_a_game_that_has_not_begun():
    change = Changed(target=2, dice=(1,))
    assert sheet_of(9, 5, roll_off=True).after(change).match.game.order == ("Larry", "Denise")
    begun = sheet_of(9, 5, 4, 11, 10, roll_off=True).after(change)
    assert (begun.match.game.order, rolls(begun)) == (("Denise", "Larry"), [[4, 11], [10]])


def test_a_missed_throw_is_inserted_and_the_later_ones_fall_into_place():
    missed = sheet_of(*SAMPLE_ROLLS[:3], *SAMPLE_ROLLS[4:])
    assert missed.after(Inserted(target=5, dice=(9,), shift=True)).match == twelvz_up(*SAMPLE_ROLLS)


def test_a_phantom_throw_is_deleted_and_the_later_ones_fall_into_place():
    phantom = sheet_of(4, 4, *SAMPLE_ROLLS[1:20])
    assert phantom.after(Deleted(target=3, shift=True)).match == twelvz_up(*SAMPLE_ROLLS[:20])


def test_without_a_shift_only_that_players_rolls_move():
    assert rolls(sheet_of(1, 2, 3, 4).after(Inserted(target=2, dice=(9,)))) == [[9, 1, 2], [3, 4]]
    deleted = sheet_of(1, 2, 3, 4).after(Deleted(target=2))
    assert rolls(after(deleted, *entries(9))) == [[2, 9], [3, 4]]


def test_when_the_wrong_player_rolled_their_turn_waits_for_them():
    sheet = sheet_of(10, 9).after(Reassigned(target=3, player="Larry"))
    assert (rolls(sheet), sheet.match.waiting.player) == ([[], []], "Denise")
    assert rolls(after(sheet, *entries(4, 11))) == [[4, 11], [10, 9]]


def test_a_voided_roll_is_thrown_again_in_its_own_place():
    assert rolls(after(sheet_of(1, 2, 3, 4), Voided(target=2), *entries(9))) == [[9, 2], [3, 4]]


def test_a_player_who_will_not_throw_a_voided_roll_again_can_withdraw():
    sheet = after(sheet_of(1, 2, 3, 4), Voided(target=2), Attended(player="Denise", status="withdrawn"))
    assert (rolls(sheet), sheet.match.waiting.player) == ([[], [3, 4]], "Larry")
    back = after(sheet, Attended(player="Denise", status="playing"), *entries(9))
    assert rolls(back) == [[9, 2], [3, 4]]


def test_who_came_and_went_in_a_later_game_has_no_part_in_a_reopened_one():
    sheet = sheet_of(2, *[1] * 31, games=3)
    sheet = after(sheet, Joined(player="Mia"), Attended(player="Denise", status="withdrawn"), *entries(3, 3, 4, 4))
    match = after(sheet, Changed(target=2, dice=(1,)), *entries(5, 5, 1, 1)).match  # a tie, which Denise wins
    assert (match.games[0].order, match.games[0].winner) == (("Denise", "Larry"), "Denise")
    assert match.game == sheet.match.game


def test_a_yardzee_roll_or_box_can_be_put_right():
    sheet = sheet_of(HAND, "chance", HAND, "ones", HAND, "twos", game="yardzee")
    assert sheet.after(Changed(target=2, dice=(6, 6, 6, 6, 5))).match.game.card("Denise").boxes["chance"] == 29
    assert sheet.after(Changed(target=3, box="large_straight")).match.totals == {"Denise": 42, "Larry": 1}
    with pytest.raises(RuleError, match="already filled Chance"):
        sheet.after(Changed(target=7, box="chance"))
    clash = sheet.after(Changed(target=3, box="twos"))  # so her second turn needs another box
    assert after(clash, *entries("fives")).match.game.card("Denise").boxes == {"twos": 2, "fives": 5}


def test_an_overruled_call_counts_and_stays_in_the_journal():
    sheet = after(sheet_of(), Rejected(reason="not flat"), Rolled(dice=(7,), source="corrected", overrules=2))
    assert (rolls(sheet), [link.seq for link in sheet.rejected]) == ([[7], []], [2])


def test_a_correction_cancels_the_attestation_of_its_own_game_only():
    with pytest.raises(RuleError, match="finished game"):
        sheet_of(4).after(Attested(by="Larry"))
    attested = sample_sheet(games=3).after(Attested(by="Larry"))
    assert (attested.attested_by, attested.revised) == ("Larry", False)
    changed = attested.after(Changed(target=4, dice=(5,)))
    assert (changed.attested_by, set(changed.attested), changed.revised) == (None, {2, 3}, True)
    assert changed.after(Attested(by="Denise")).attested_by


@pytest.mark.parametrize(
    ("ruling", "then"),
    [
        (Ruled(decision="uphold"), [[4, 11], [10, 2]]),
        (Ruled(decision="change", dice=(12,)), [[4, 12], [10, 2]]),
        (Ruled(decision="reroll"), [[4, 2], [10]]),
    ],
)
def test_a_dispute_stops_play_until_a_ruling_that_cannot_be_undone(ruling, then):
    disputed = sheet_of(4, 11, 10).after(Disputed(target=3))
    with pytest.raises(RuleError, match="stopped"):
        after(disputed, *entries(2))
    assert disputed.after(ruling).would_undo is None
    assert rolls(after(disputed, ruling, *entries(2))) == then


def test_a_ruling_can_admit_a_rejected_throw_in_place_of_its_re_roll():
    sheet = after(sheet_of(), Rejected(reason="not flat"), *entries(3, 4), Disputed(target=2))
    assert rolls(sheet.after(Ruled(decision="change", dice=(12,)))) == [[12, 4], []]


def test_corrections_and_undo_have_limits():
    sheet = after(sheet_of(4), *[Changed(target=2, dice=(5,))] * 500)
    with pytest.raises(RuleError, match="at most 500 corrections"):
        sheet.after(Changed(target=2, dice=(6,)))
    undone = after(sheet, *[Undone()] * 500)
    assert (rolls(undone), undone.would_undo) == ([[4], []], None)


def wander(seed):
    """Play with every kind of interruption, checking at each step what must always hold."""
    rng = random.Random(seed)
    game, games = rng.choice([("twelvz-up", 1), ("twelvz-up", 3), ("yardzee", 1)])
    sheet = sheet_of(game=game, games=games, players=tuple("ABC"[: rng.randint(1, 3)]), roll_off=seed % 3 > 0)
    top = rng.choice([2, None])
    for step in range(3000):
        if sheet.dispute:
            sheet = sheet.after(Ruled(decision="uphold"))
        if step < 150 and rng.random() < 0.25:
            before = sheet
            with suppress(RuleError):
                sheet = sheet.after(entry := random_interruption(sheet, rng))
                if sheet.would_undo and sheet.timeline is not before.timeline and not isinstance(entry, Undone):
                    assert sheet.after(Undone()).match == before.match
            assert sheet.timeline.with_items(sheet.timeline.items).match == sheet.match
            if step % 5 == 0:
                assert parse_record(write_record(sheet.match))[0].as_json() == sheet.match.as_json()
        elif sheet.match.waiting:
            counted = len(sheet.moves)
            sheet = sheet.after(random_play(sheet, rng, top))
            assert len(sheet.moves) > counted, "a roll that was asked for must count"
        elif step >= 150:
            break
    assert sheet.match.finished
    assert parse_record(write_record(sheet.match))[0].as_json() == sheet.match.as_json()
    assert Sheet.fold(Link.from_json(link) for link in sheet.as_json()["journal"]) == sheet


@pytest.mark.parametrize("seed", range(12))
def test_any_run_of_corrections_can_be_undone_played_out_exported_and_folded_again(seed):
    wander(seed)
