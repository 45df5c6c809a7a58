import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.event import by_number, draw_next, drawn, key, play, play_stage

from station.games import BOXES, Roll, YardzeeCard
from station.journal import Attended, ChainError, Changed, Joined, Noted, Rejected, Rolled, Ruled, Undone
from station.tournament import acts, dice, disputes, orders, paper_entry, rulings, seating
from station.tournament.event import Refused
from station.tournament.paper_entry import PaperScores
from station.tournament.rulings import Ruling


def first_sheet(state):
    return state.sheets[state.event.tables_of(0)[0].id]


def rolls_of(state, name):
    return [
        move.item.seq for move in first_sheet(state).moves if move.item.player == name and move.place.phase == "play"
    ]


def ruled(state, *ruling):
    return rulings.rule(state, first_sheet(state).id, Ruling(*ruling, reason="Seen"))


def called(state):
    return state.with_sheet(first_sheet(state).after(disputes.call(first_sheet(state))))


@pytest.mark.parametrize(
    ("decision", "value", "rolls", "due"),
    [
        ("uphold", (), [2, 2], "Player 1"),
        ("change", (9,), [2, 9], "Player 1"),
        ("reroll", (), [2], "Player 2"),
        ("strike", (), [2], "Player 2"),
        ("insert", (7,), [2, 7, 2], "Player 1"),
    ],
)
def test_a_ruling_ends_the_dispute_and_leaves_the_original(decision, value, rolls, due):
    state = called(play_stage(drawn(2), moves=4, dice=by_number))
    sheet = first_sheet(state.after(ruled(state, decision, disputes.disputed_throw(first_sheet(state)), value)))
    assert [move.item.move.dice[0] for move in sheet.moves[2:]] == rolls
    assert (sheet.dispute, sheet.match.waiting.player, sheet.entry(5).dice) == (None, due, (2,))


def test_a_rejected_throw_can_be_counted_after_all():
    state = play_stage(drawn(2), moves=2, dice=by_number)
    state = called(state.with_sheet(first_sheet(state).after(Rejected(reason="Not flat"))))
    assert first_sheet(state.after(ruled(state, "change", 4, (11,)))).moves[-1].item.move == Roll("Player 2", (11,))


def test_the_preview_shows_bonuses_and_qualifiers_and_a_started_table_is_left_alone():
    state = play_stage(draw_next(play_stage(drawn(3, final=2), dice=by_number)), moves=4, dice=by_number)
    order = ruled(state, "change", rolls_of(state, "Player 1")[0], (12,))
    effect = rulings.preview(state, order)
    assert effect.totals == {"Player 1": (16, 51 + 12), "Player 3": (48 + 12, 48)}
    assert {
        "The game is now won by Player 1.",
        "Player 3's win bonuses go from 12 to 0.",
        "Player 1 would now go through.",
        "Player 2 would no longer go through, but has a seat in the next stage: you will be asked.",
    } <= set(effect.consequences)
    after = state.after(order)
    assert (first_sheet(after).attested_by, first_sheet(after).revised) == (None, True)
    assert after.tables == state.tables
    assert [[player.name for player in ask(after)] for ask in (seating.unqualified, seating.unseated)] == [
        ["Player 2"],
        ["Player 1"],
    ]
    after = after.after(*seating.seat(after, key(after, "Player 1"), after.tables[0].id, key(after, "Player 2")))
    assert not seating.unqualified(after) and not seating.unseated(after)
    assert play_stage(after, dice=by_number).standings.champion.name == "Player 3"


def test_a_ruling_that_makes_a_tie_reopens_the_table():
    state = play_stage(
        drawn(2), dice=lambda due: (2 if (due.player, due.round, due.roll) == ("Player 2", 1, 1) else 1,)
    )
    order = ruled(state, "change", rolls_of(state, "Player 2")[0], (1,))
    assert "The game is now tied, and needs a tie-breaker." in rulings.preview(state, order).consequences
    assert seating.unplaced(state.after(order)) == state.tables


def test_an_order_that_the_table_has_overtaken_is_refused_and_changes_nothing():
    state = called(play_stage(drawn(2), moves=4, dice=by_number))
    order = ruled(state, "change", 5, (9,)).order
    dropped = first_sheet(state).after(Ruled(decision="uphold", reason=disputes.MISTAKE))
    after = orders.with_entries(dropped, orders.carry_out(dropped, order))
    assert after.match == dropped.match and "not the one that the referee saw" in orders.receipts(after)[order.id]


def test_a_protest_stands_until_the_referee_rules_on_that_throw():
    state = called(play_stage(drawn(2), moves=4))
    state = state.with_sheet(
        orders.with_entries(first_sheet(state), [disputes.mark(4), Ruled(decision="uphold", reason=disputes.PROTEST)])
    )
    assert (
        disputes.protests(first_sheet(state))
        == disputes.protests(first_sheet(state.after(ruled(state, "uphold", 5))))
        == [4]
    )
    assert disputes.protests(first_sheet(state.after(ruled(state, "uphold", 4)))) == []


@pytest.mark.parametrize(
    "entries",
    [
        [Changed(target=4, dice=(12,))],
        [Undone()],
        [Joined(player="Friend")],
        [Attended(player="Player 1", status="withdrawn")],
        [Ruled(decision="change", target=4, dice=(12,))],
        [Ruled(decision="uphold", by="Referee")],
        [Noted(kind="order", data={"id": "made up"}), Changed(target=4, dice=(12,))],
    ],
)
def test_players_cannot_edit_scores(entries):
    sheet = first_sheet(play_stage(drawn(2), moves=5, dice=by_number))
    with pytest.raises(ChainError, match=r"entry 7 .*referee"):
        orders.audited(sheet, orders.with_entries(sheet, entries).links[sheet.seq :], ())


def test_an_order_covers_only_what_it_says_and_only_once():
    state = play_stage(drawn(2), moves=5, dice=by_number)
    sheet, order = first_sheet(state), ruled(state, "change", 4, (3,)).order
    receipt, change = orders.carry_out(sheet, order)

    def audit(*entries):
        return orders.audited(sheet, orders.with_entries(sheet, entries).links[sheet.seq :], [order])

    assert audit(receipt, change).match.totals["Player 2"] == 5
    for forged in (
        [receipt, change.model_copy(update={"dice": (12,)})],
        [receipt, change, change],
        [receipt, change] * 2,
    ):
        with pytest.raises(ChainError):
            audit(*forged)


def test_faces_are_counted_for_each_die_apart():
    sheet = first_sheet(drawn(1))
    for name, values in (("North, die 1", (3, 3)), ("North, die 2", (12,))):
        sheet = orders.with_entries(
            sheet, [Noted(kind="die", data={"name": name}), *(Rolled(dice=(v,), source="camera") for v in values)]
        )
    assert [(tally.die, tally.counts[2], tally.counts[11]) for tally in dice.tallies_by_die(sheet)] == [
        ("North, die 1", 2, 0),
        ("North, die 2", 0, 1),
    ]


DENISE, LARRY = (
    (4, 11, 6, 7, 9, 2, 8, 12, 2, 4, 8, 3, 4, 9, 12, 12),
    (10, 9, 11, 11, 7, 8, 6, 6, 5, 9, 12, 5, 7, 3, 1, 10),
)


def typed(sheet, lines, starter=""):
    return orders.with_entries(sheet, paper_entry.transcribe(sheet, lines, starter))


def test_a_game_begun_on_paper_can_be_typed_in_in_parts():
    half = typed(
        first_sheet(drawn(["Denise", "Larry"])),
        {"Denise": PaperScores(DENISE[:5]), "Larry": PaperScores(LARRY[:4])},
        "Denise",
    )
    whole = typed(half, {"Denise": PaperScores(DENISE[5:], total=209), "Larry": PaperScores(LARRY[4:], total=204)})
    assert whole.match.totals == {"Denise": 221, "Larry": 204}
    assert {move.item.source for move in whole.moves} == {"paper"}


@pytest.mark.parametrize(
    ("denise", "cause"),
    [
        (PaperScores(DENISE, total=219), r"gives Denise 219, but it adds up to 209 \(running totals 27, 52"),
        (PaperScores((*DENISE, 5)), "Denise has 1 more typed than the game has room for"),
        (PaperScores(DENISE[:4]), "Denise has no first roll in round 3, but others have played on"),
        (PaperScores((13, *DENISE[1:])), "Denise: a d12 has no 13"),
    ],
)
def test_a_slip_on_paper_is_named(denise, cause):
    with pytest.raises(Refused, match=cause):
        typed(first_sheet(drawn(["Denise", "Larry"])), {"Denise": denise, "Larry": PaperScores(LARRY)}, "Denise")


FACE = st.integers(1, 6)
HAND = st.one_of(FACE.map(lambda face: (face,) * 5), st.tuples(*[FACE] * 5))


@settings(max_examples=15)
@given(
    st.sampled_from([(), *((rule,) for rule in YardzeeCard.HOUSE_RULES)]),
    st.lists(st.tuples(HAND, st.integers(0, 12)), min_size=13, max_size=13),
)
def test_any_true_yardzee_card_can_be_typed_in_from_its_boxes(rules, turns):
    card = YardzeeCard("Player 1", frozenset(rules))
    for hand, choice in turns:
        card = card.roll(hand)
        open_boxes = list(card.choices)
        card = card.fill("yardzee" if card.choices.get("yardzee") else open_boxes[choice % len(open_boxes)])
    line = PaperScores(
        fields={box: card.boxes[box] for box in BOXES} | {"hundreds": card.yardzee_bonus // 100}, total=card.total
    )
    sheet = typed(first_sheet(drawn(1, game="yardzee", rules=rules)), {"Player 1": line})
    assert sheet.match.game.cards[0].as_json() == card.as_json()
    assert not any(sum(tally.counts) for tally in dice.tallies_by_die(sheet))


def test_a_yardzee_turn_that_the_station_began_is_finished_from_paper():
    state = drawn(1, game="yardzee")
    sheet = first_sheet(play(state, state.tables[0], moves=1, dice=lambda _: (2, 2, 3, 3, 3)))
    assert typed(sheet, {"Player 1": PaperScores(fields={"ones": 2, "full_house": 25}, total=27)}).seq == sheet.seq + 3
    with pytest.raises(Refused, match="Twos cannot score 7"):
        typed(sheet, {"Player 1": PaperScores(fields={"twos": 7})})


def test_an_order_waits_for_the_station_that_holds_the_table():
    state = play_stage(drawn(2), moves=4, dice=by_number)
    held = state.after(acts.HandedOver(table=first_sheet(state).id, station="north"))
    held = held.after(ruled(held, "change", 4, (9,)))
    assert first_sheet(held) is first_sheet(state)
    assert first_sheet(held.after(*seating.hand_over(held, first_sheet(state).id, None))).match.totals["Player 2"] == 11
