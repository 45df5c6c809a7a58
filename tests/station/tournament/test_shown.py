"""Corrected names and statuses, on sheets and in standings."""

import csv
import io

import pytest
from pypdf import PdfReader
from support.browser import NAMESAKES
from support.event import by_number, draw_next, drawn, key, play, play_stage

from station.records import parse_record
from station.tournament import archive, late, paper, registration, seating
from station.tournament.event import Refused
from station.tournament.paper_entry import PaperScores
from station.tournament.report import Report
from station.tournament.roster import Entrant
from station.tournament.shown import shown


def rename(state, old, name, club=""):
    return state.after(*registration.rename(state, key(state, old), name, club, "Chief"))


def mark(state, name, status, reason=""):
    return state.after(*seating.mark(state, key(state, name), status, reason))


def exported(state, format):
    content = archive.export_sheet(state, state.tables[0].id, format)
    return pdf_text(content) if format == "pdf" else content.decode("utf-8-sig")


def pdf_text(content):
    return " ".join(" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages)


def rows(report):
    return list(csv.DictReader(io.StringIO(archive.standings_csv(report).decode("utf-8-sig"))))


def test_a_name_is_corrected_in_mid_game_and_the_journal_keeps_its_own():
    state = rename(play_stage(drawn(3, final=2), moves=9, dice=by_number), "Player 3", "Winner 3")
    assert shown(state, state.tables[0].id).sheet.match.totals["Winner 3"] == 6
    state = play_stage(mark(mark(state, "Winner 3", "withdrawn"), "Winner 3", "playing"), dice=by_number)
    assert (shown(state, state.tables[0].id).winner, state.sheet(state.tables[0].id).match.winner) == (
        "Winner 3",
        "Player 3",
    )
    assert (state.standings.overall[0].player.name, state.standings.overall[0].total) == ("Winner 3", 60)
    assert all("Player 3" not in exported(state, format) for format in ("csv", "pdf", "record"))
    assert '"Player 3: corrected to Winner 3","Chief"' in archive.rulings_csv(state).decode()
    final = draw_next(state)
    assert "Winner 3" in final.sheet(final.tables[0].id).match.seating


def test_two_players_can_swap_names_and_be_typed_in_by_them():
    state = rename(rename(rename(drawn(["Ann", "Bo"]), "Ann", "x"), "Bo", "Ann"), "x", "Bo")
    scores = {"Ann": PaperScores((2,) * 16), "Bo": PaperScores((1,) * 4, left=True)}
    state = state.after(*paper.type_in(state, state.tables[0].id, scores, "Bo", "Chief"))
    assert [(line.player.id, line.total, line.left) for line in state.standings.overall] == [
        ("P2", 44, False),
        ("P1", 4, True),
    ]


def test_a_correction_makes_namesakes_as_an_entry_does_and_the_old_roster_adds_nobody():
    state = rename(drawn([("Ann", "North"), ("Anne", "South")]), "Anne", "Ann", "South")
    assert [player.name for player in state.event.players.values()] == ["Ann", "Ann (South)"]
    with pytest.raises(Refused, match="on the roster already"):
        registration.enter(state, [Entrant("Ann", club="North"), Entrant("Anne", club="South")])


def test_each_status_has_its_own_word_on_every_sheet():
    state = play_stage(mark(drawn(5), "Player 1", "no-show"), moves=20, dice=by_number)
    state = mark(mark(state, "Player 2", "withdrawn"), "Player 3", "disqualified", "Nudged the box")
    state = mark(play_stage(state, dice=by_number), "Player 5", "disqualified", "A loaded die")
    for format in ("csv", "pdf", "record"):
        text = exported(state, format)
        assert "Player 1 was a no-show." in text and "Player 2 withdrew." in text, format
        assert "Player 3 is disqualified: Nudged the box." in text and "Player 5 is disqualified: A loaded die." in text
        assert "Player 5 wins" not in text and "Player 3 withdrew" not in text
    assert parse_record(exported(state, "record"))[0].totals == state.sheet(state.tables[0].id).match.totals
    rulings = archive.rulings_csv(state).decode()
    assert [rulings.count(reason) for reason in ("Nudged the box", "A loaded die")] == [1, 1]


def test_a_printed_sheet_names_its_table_and_tells_namesakes_apart():
    text = exported(drawn(NAMESAKES, game="yardzee"), "pdf")
    assert "Test Cup, Heats, table 1" in text and "\N{HORIZONTAL ELLIPSIS}" not in text
    assert "Sam Taylor (P2) is Sam Taylor (Northfield Primary School West)." in text


def test_a_waiting_player_who_is_saved_as_playing_stays_on_the_list():
    for stages, status in ((2, "waiting"), (0, "playing")):  # a final for the best, or a second stage for all
        state = drawn(3, final=stages or None)
        state = mark(state.after(*registration.enter(state, [Entrant("Late")])), "Late", "playing")
        assert [(player.name, player.status) for player in late.waiting_list(state)] == [("Late", status)]
        assert "tables of 4" in next(each.label for each in late.openings(state, 1) if each.how == "redraw")
        assert len(state.after(*late.redraw_with_waiting(state)).tables[0].seats) == 4


def test_nobody_is_ranked_or_goes_through_without_a_score():
    state = drawn(6, table_size=3, final=2, rank_by="place")
    assert {(row["Rank"], row["Goes through"], row["Note"]) for row in rows(Report(state))} == {("", "", "yet to play")}
    state = play(state, state.tables[1], dice=by_number)
    listed = [(row["Rank"], row["Place at table"], row["Goes through"]) for row in rows(Report(state, 0))]
    assert listed == [("1", "1", "yes"), ("2", "2", "yes"), ("3", "3", ""), *[("", "", "")] * 3]


def test_a_stages_files_are_that_stages_table_with_its_cut_and_its_key():
    state = play_stage(
        draw_next(play_stage(drawn(3, final=2), dice=by_number)), dice=lambda due: (5 - by_number(due)[0],)
    )
    heats, overall = rows(Report(state, 0)), rows(Report(state))
    assert [(row["Name"], row["Game"], row["Win bonus"], row["Points"], row["Goes through"]) for row in heats] == [
        ("Player 3", "48", "12", "60", "yes"),
        ("Player 2", "32", "0", "32", "yes"),
        ("Player 1", "16", "0", "16", ""),
    ]
    assert list(overall[0])[:7] == ["Rank", "ID", "Name", "Club", "Heats", "Final", "Average game"]
    assert [row["Name"] for row in overall] == ["Player 2", "Player 3", "Player 1"]
    text = pdf_text(archive.standings_pdf(Report(state, 0)))
    assert (
        text.index("Player 2") < text.index("through to Final") < text.index("Player 1") < text.index("win bonus of 12")
    )
