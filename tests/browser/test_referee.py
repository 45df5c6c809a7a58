"""A referee's bad day."""

import re

import pytest
from playwright.sync_api import expect
from support.browser import sign_in
from support.event import PASSWORD, by_number, eventually, key, play_on, sync

from station.tournament import disputes

FOUR_ROUNDS = "4 11 6 7 9 2 8 8"  # 91 points
LISTEN = """const { start } = OscillatorNode.prototype;
OscillatorNode.prototype.start = function (at) {
  window.rang = this.context.state === "running";
  start.call(this, at);
}"""
# Marks a page from a form's posting until it is refused, or the next page comes.
MARK_POSTS = """const { fetch } = window;
window.fetch = async (url, options) => {
  const mark = (on) => options?.method === "POST" && document.body.toggleAttribute("data-posting", on);
  mark(true);
  const response = await fetch(url, options).catch((error) => (mark(false), Promise.reject(error)));
  mark(response.ok);
  return response;
}"""


@pytest.fixture(autouse=True)
def mark_posts(page):
    page.context.add_init_script(MARK_POSTS)


def click(page, button):
    """The live stream can show a form's result before the page is left for it, which would cut the next step short."""
    button.click()
    expect(page.locator("[data-posting], dialog:not([open])")).to_have_count(0)


def press(page, name):
    click(page, page.locator("main").get_by_role("button", name=name, exact=True))


def answer(page, label, *says):
    for words in says:
        expect(page.get_by_role("dialog")).to_contain_text(words)
    click(page, page.get_by_role("dialog").get_by_role("button", name=label))


def field(page, player, label="Rolls"):
    return page.get_by_role("group", name=player).get_by_label(label, exact=True)


def type_rolls(page, **rolls):
    page.get_by_label("Who started?").select_option(index=1)
    for player, typed in rolls.items():
        field(page, player).fill(typed)


def score(page, player):
    return page.locator(".scores li", has_text=player)


def set_status(page, hall, name, status, reason=""):
    page.goto(f"/referee/player?id={key(hall.state, name)}")
    page.get_by_role("radio", name=status).check()
    page.get_by_role("textbox", name="Reason").fill(reason)
    press(page, "Save")


def in_the_final(hall):
    hall.open(4, final=2)
    hall.play(dice=by_number)
    hall.draw_next()
    return hall.state.tables[0]


@pytest.mark.parametrize("marked_first", [True, False])
def test_a_player_who_leaves_a_paper_table_is_withdrawn_with_91(hall, page, marked_first):
    hall.open(["Ann", "Bo", "Cy"])
    sign_in(page)
    press(page, "Start on paper")
    answer(page, "Start on paper")
    expect(page.locator("a.table")).to_contain_text("In play")
    if marked_first:
        hall.mark("Cy", "withdrawn")
    page.locator("a.table").click()
    page.get_by_role("link", name="Type in from paper").click()
    type_rolls(page, Ann="2 " * 16, Bo="1 " * 16, Cy=FOUR_ROUNDS)
    if not marked_first:
        press(page, "Check and record")
        expect(page.locator(".toast")).to_contain_text("Cy has no first roll in round 5")
        field(page, "Cy", "Left early").check()
    press(page, "Check and record")
    expect(score(page, "Cy")).to_have_text(re.compile(r"Cy withdrawn\s*91"))
    expect(score(page, "Ann")).to_contain_text("Winner")


def test_a_finalists_seat_is_not_given_away_unasked(hall, page):
    final = in_the_final(hall)
    sign_in(page)
    set_status(page, hall, "Player 4", "Withdrawn")
    answer(page, "Cancel", "Give Player 4's seat to Player 2?")
    assert hall.state.event.players["P4"].status == "playing"
    press(page, "Save")
    answer(page, "It has started on paper")
    page.wait_for_url("**/players")
    assert hall.state.tables == [final] and hall.state.event.players["P4"].status == "withdrawn"
    page.goto(f"/referee/tables/{final.id}")
    press(page, "Take off paper")
    answer(page, "Take off paper")
    expect(page.get_by_role("button", name="Start on paper")).to_be_visible()
    set_status(page, hall, "Player 3", "No-show")
    answer(page, "Seat Player 2")
    eventually(lambda: page.wait_for_timeout(20) or "P2" in hall.state.tables[0].seats)


def test_a_new_draw_says_what_it_discards(hall, page):
    hall.open(4, table_size=2)
    hall.referee().submit("/players", name="Late")
    tables = hall.state.tables
    sign_in(page, "/referee/player?id=P5")
    page.locator("li", has_text="Draw again").get_by_role("button").click()
    answer(page, "Cancel", "Draw again, with Late?", "playing on paper")
    page.goto("/referee/format")
    press(page, "Draw again")
    expect(page.get_by_role("dialog")).not_to_contain_text("Play has started")
    hall.referee().submit(f"/tables/{tables[1].id}/station")  # while the question is open
    answer(page, "Draw with them")
    expect(page.get_by_role("dialog")).to_contain_text("Play has started at table 2")
    assert hall.state.tables == tables
    answer(page, "Draw with them")
    page.wait_for_url("**/referee")
    assert hall.state.event.seat_of("P5", 0)


def test_an_earlier_event_opens_while_another_runs(hall, page):
    old = in_the_final(hall)
    hall.play(dice=by_number)
    hall.desk.set_closed(True)
    first = hall.state
    sign_in(page)
    page.get_by_label("Name").fill("Second Cup")
    press(page, "Start the next event")
    expect(page.locator("#roster tr")).to_have_count(4)
    page.goto("/referee/club")
    press(page, "Correct it")
    answer(page, "Cancel", "the hall screen and the stations will show it in place of Second Cup")
    hall.draw_next()
    page.get_by_role("link", name="Test Cup").click()
    expect(page.locator(".champion")).to_contain_text("Player 4")
    with page.expect_download() as download:
        page.get_by_role("link", name="Every log").click()
    assert first.fingerprint in download.value.path().read_text()
    page.goto(f"/tables/{old.id}")
    expect(score(page, "Player 4")).to_contain_text("Winner")
    assert page.request.get(page.get_by_role("link", name="PDF").get_attribute("href")).ok
    page.get_by_role("link", name="To Second Cup").click()
    expect(page.locator("a.table")).to_contain_text("Not started")


def test_an_earlier_event_is_corrected_and_the_latest_comes_back(hall, page):
    for name in ("Week 1", "Week 2"):
        hall.open(2, name=name, stages=[{"name": "Final"}])
        hall.play(dice=by_number)
        hall.desk.set_closed(True)
    sign_in(page, "/referee/club")
    press(page, "Correct it")
    answer(page, "Make it the present event")
    expect(page.locator("#recalled")).to_contain_text("in place of Week 2")
    expect(page.locator("#next")).to_have_count(0)
    press(page, "Open it again")
    answer(page, "Open it again")
    expect(page.locator("#recalled")).to_contain_text("Close it when you have finished")
    hall.mark("Player 2", "disqualified", "A loaded die")
    press(page, "Close the event")
    press(page, "Back to Week 2")
    expect(page.locator("#next").get_by_label("Name")).to_have_value("Week 3")
    page.goto("/events")
    expect(page.locator("#events td:nth-child(3)")).to_have_text(["Player 2", "Player 1"])
    page.get_by_role("link", name="Week 1").click()
    expect(page.locator(".key")).to_contain_text("A disqualified winner's bonus passes to nobody")


def test_a_status_is_the_same_on_every_page(hall, page):
    hall.open(4, stages=[{"name": "Final"}])
    hall.mark("Player 1", "no-show")
    hall.play(moves=15, dice=by_number)
    hall.mark("Player 2", "disqualified", "Nudged the box")
    hall.play(dice=by_number)
    sign_in(page)
    set_status(page, hall, "Player 4", "Disqualified", "A loaded die")
    page.wait_for_url("**/players")
    table = hall.state.tables[0].id
    for path in ("/", "/hall", "/overlay", f"/referee/tables/{table}", f"/tables/{table}"):
        page.goto(path)
        expect(page.locator(".scores em")).to_have_text(["First", "disqualified", "disqualified", "no-show"])
    for path in (f"/tables/{table}", "/referee/player?id=P4", "/standings", "/players/M4"):
        page.goto(path)
        expect(page.locator("main")).to_contain_text("A loaded die")
    assert [(each["name"], each["wins"]) for each in page.request.get("/api/players").json()] == [("Player 3", 0)]
    assert page.request.get(f"/api/tables/{table}").json()["winner"] is None
    assert "A loaded die" in page.request.get("/api/export/rulings.csv").text()


def test_a_waiting_player_who_is_saved_as_playing_is_not_forgotten(hall, page):
    hall.open(3)
    hall.referee().submit("/players", name="Late")
    sign_in(page)
    set_status(page, hall, "Late", "Playing")
    expect(page.locator(".done")).to_contain_text("has no seat yet")
    hall.play(dice=by_number)
    page.goto("/referee")
    expect(page.get_by_role("link", name="Late is on the waiting list")).to_be_visible()
    press(page, "Draw the tables")
    answer(page, "Cancel", "left out of this draw: Late")


def test_closing_and_reopening_say_what_they_do_and_downloads_differ(hall, page):
    def zip_name():
        page.goto("/referee/desk")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download everything").click()
        return download.value.suggested_filename

    hall.open(4, table_size=2)
    heats, chief = hall.state.tables, hall.referee()
    names = hall.state.sheet(heats[0].id).match.seating
    chief.submit(f"/tables/{heats[0].id}/paper", **hall.paper(heats[0].id, {names[0]: [1] * 16, names[1]: [2] * 16}))
    sign_in(page, "/referee/desk")
    press(page, "Close the event")
    answer(page, "Close it anyway", "Not played: Final", "Not finished: Heats, table 2", "Not attested: Heats, table 1")
    page.wait_for_url("**/referee")
    expect(page.locator("a.table .chip")).to_have_text(["Finished", "Not finished"])
    first, fingerprint = zip_name(), hall.state.fingerprint
    press(page, "Open it again")
    answer(page, "Cancel", f"{fingerprint}, will change")
    assert hall.state.fingerprint == fingerprint
    hall.open(2)
    assert zip_name() != first


def test_a_call_shows_and_sounds_on_every_page_of_the_referees(hall, page):
    hall.open(2)
    north = sync(play_on(hall.station("North"), 4))
    page.add_init_script(LISTEN)
    sign_in(page, "/referee/players")
    page.get_by_label("Name", exact=True).click()
    assert not page.evaluate("window.rang")
    north.write(disputes.call(north.sheet))
    sync(north)
    page.wait_for_function("() => window.rang")
    for path in ("", "/standings", "/format", "/club", "/desk", "/player?id=P1", "/members/M1", "/season"):
        page.goto(f"/referee{path}")
        expect(page.get_by_role("link", name="Heats is calling you")).to_be_in_viewport()
        expect(page).to_have_title(re.compile(r"^\(1\) Referee!"))
    hall.referee().submit(f"/tables/{north.sheet.id}/ruling", decision="uphold", reason="Fair", seen=north.sheet.seq)
    expect(page.locator("#calls a")).to_have_count(0)
    expect(page).to_have_title(re.compile("^Season"))


def test_an_answer_about_calls_that_breaks_off_does_no_harm(hall, page):
    page.route("**/calls", lambda route: route.fulfill(body='{"calls": ['), times=1)
    hall.open(2)
    north = sync(play_on(hall.station("North"), 4))
    north.write(disputes.call(north.sheet))
    sync(north)
    sign_in(page, "/referee/players")
    expect(page.get_by_role("link", name="Heats is calling you")).to_be_visible()


def test_a_typed_sheet_is_edited_as_a_whole(hall, page):
    hall.open(["Ann", "Bo"])
    table = hall.state.tables[0].id
    hall.referee().submit(f"/tables/{table}/paper", **hall.paper(table, {"Ann": [1] * 16, "Bo": [2] * 16}))
    sign_in(page, f"/referee/tables/{table}")
    page.get_by_role("link", name="Edit the typed sheet").click()
    ann, bo = (field(page, name).input_value() for name in ("Ann", "Bo"))
    type_rolls(page, Ann=bo, Bo=ann)
    page.get_by_label("Reason").fill("Rows swapped")
    press(page, "Check and replace")
    answer(page, "Replace it", "Ann's total goes from 16 to 44")
    expect(score(page, "Ann")).to_contain_text("Winner")
    page.get_by_role("link", name="Version 1").click()
    expect(page.locator("#overtaken")).to_contain_text("earlier version")
    expect(score(page, "Bo")).to_contain_text("44")


def test_a_yardzee_box_is_changed_and_a_blank_one_is_named(hall, page):
    hall.open(["Ann"], game="yardzee")
    sign_in(page, f"/referee/tables/{hall.state.tables[0].id}/paper")
    for box in page.locator(".boxes input[inputmode]").all()[:12]:
        box.fill("0")
    press(page, "Check and record")
    answer(page, "Cancel", "Ann has nothing in Chance")
    field(page, "Ann", "Chance").fill("21")
    press(page, "Check and record")
    page.get_by_role("link", name="Edit the typed sheet").click()
    expect(field(page, "Ann", "Chance")).to_have_value("21")
    field(page, "Ann", "Chance").fill("23")
    page.get_by_label("Reason").fill("Misread")
    press(page, "Check and replace")
    answer(page, "Replace it", "from 21 to 23")
    expect(score(page, "Ann")).to_contain_text("23")


def test_typed_work_outlasts_back_and_a_new_sign_in(hall, page):
    hall.open(["Ann", "Bo"])
    sign_in(page, f"/referee/tables/{hall.state.tables[0].id}/paper")
    type_rolls(page, Ann="2 " * 16, Bo="1 1")
    page.get_by_role("link", name="Roster").click()
    page.wait_for_url("**/players")
    page.go_back()
    expect(field(page, "Bo")).to_have_value("1 1")
    field(page, "Bo").fill("1 " * 16)
    hall.desk.access.set_password(PASSWORD)  # which signs everybody out
    expect(page.locator("#calls")).to_contain_text("You are signed out")
    press(page, "Check and record")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.locator(".done")).to_contain_text("what you had typed")
    press(page, "Check and record")
    expect(score(page, "Ann")).to_contain_text("44")
    assert page.evaluate("localStorage.length") == 0


def test_a_name_is_corrected_after_the_draw(hall, page):
    hall.open(["Anne", "Bo"])
    north = sync(play_on(hall.station("North"), 6))
    sign_in(page, "/referee/player?id=P1")
    page.get_by_label("Name", exact=True).fill("Ann Lee")
    press(page, "Correct it")
    expect(page.locator(".done")).to_contain_text("corrected")
    table = north.sheet.id
    sync(play_on(north))
    for path in ("/hall", "/seats", "/standings", "/players", "/overlay", f"/referee/tables/{table}"):
        page.goto(path)
        expect(page.locator("main")).to_contain_text("Ann Lee")
        expect(page.locator("main")).not_to_contain_text("Anne")


def test_the_next_stage_names_its_players_and_leads_to_the_standings(hall, page):
    hall.open(4, final=2)
    hall.play(dice=by_number)
    sign_in(page)
    expect(page.locator(".step")).to_contain_text("Player 4 · Player 3")
    page.get_by_role("link", name="See the standings").click()
    expect(page.locator("tr.through")).to_have_count(2)


def test_refusals_and_confirmations_are_in_plain_words(hall, page):
    sign_in(page, "/referee/format")
    names = page.get_by_role("textbox", name="Name")
    for number, typed, says in (
        (0, "  ", "The name is empty."),
        (0, "Cup", ""),
        (1, "", ""),
        (2, "", "Give at least one stage a name."),
    ):
        names.nth(number).fill(typed)
        if says:
            press(page, "Open the event")
            expect(page.locator(".toast")).to_have_text(says)
    hall.open(2)
    page.goto("/referee/players")
    page.get_by_label("Name", exact=True).fill("  ")
    press(page, "Add this player")
    expect(page.locator(".toast")).to_have_text("Type the player's name.")
    page.goto("/referee/desk")
    page.get_by_label("The present one").fill(PASSWORD)
    page.get_by_label("A new one").fill("another horse")
    press(page, "Change it")
    expect(page.locator(".done")).to_contain_text("password has been changed")


def test_a_season_is_made_and_records_are_merged_and_split(hall, page):
    for names in (["Jon 2", "Ann 1"], ["John 2", "Ann 1"]):
        hall.open(names)
        hall.play(dice=by_number)
        hall.desk.set_closed(True)
    sign_in(page, "/referee/club")
    page.get_by_role("link", name="A new season").click()
    page.get_by_role("checkbox").last.check()
    press(page, "Save the season")
    page.get_by_role("link", name="John 2").click()
    page.get_by_label("Another record").select_option(label="Jon 2")
    press(page, "Merge")
    answer(page, "Merge them", "John 2 gets the 1 event of Jon 2")
    expect(page.locator(".done")).to_contain_text("now one")
    season = page.context.new_page()
    season.goto("/events")
    season.get_by_role("link", name="League").click()
    expect(season.locator("#lines b")).to_have_text(["20", "16"])
    page.get_by_role("checkbox").first.check()
    page.get_by_label("That person's name").fill("Jo")
    press(page, "Split")
    expect(season.locator("#lines b")).to_have_text(["16", "10", "10"])
