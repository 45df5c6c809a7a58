"""What spectators see."""

import csv
import io
import re
import signal

import pytest
from playwright.sync_api import expect
from support.browser import (
    HALL,
    LAPTOP,
    LONG_EVENT,
    NAMESAKES,
    clipped,
    crowd,
    faint,
    sign_in,
    watched_page,
    with_others,
)
from support.event import by_number, desk_process, play_on, sync

from station.journal import Noted, Rolled
from station.tournament import seating

SHOWN = "items => items.filter(item => item.checkVisibility()).map(item => item.innerText)"
RESTYLE = """rule => {
  (window.restyled ??= new CSSStyleSheet()).replaceSync(rule);
  document.adoptedStyleSheets.push(restyled);
}"""


def visible(page, selector):
    return page.locator(selector).evaluate_all(SHOWN)


def test_standings_show_who_goes_through_and_download_as_shown(hall, page):
    hall.open(4, final=2)
    hall.play(dice=by_number)
    for path in ("/", "/hall", "/standings", "/standings?stage=1"):
        page.goto(path)
        expect(page.locator("#lines tr").nth(2)).to_have_text("Above this line: through to Final")
        expect(page.locator("main")).to_contain_text("The best 2 go through to Final")
    hall.draw_next()
    hall.play(dice=lambda due: (5 - by_number(due)[0],))
    page.set_viewport_size(LAPTOP)
    for tab, first in (("Heats", "Player 4"), ("Overall", "Player 3")):
        page.get_by_role("link", name=tab, exact=True).first.click()
        expect(page.locator("#lines .who > a").first).to_have_text(first)
        with page.expect_download() as download:
            page.get_by_role("link", name="CSV").click()
        rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
        headings = ["Rank", *visible(page, "thead th")[2:]]
        assert [row["Name"] for row in rows] == visible(page, "#lines .who > a")
        assert [row[each] or "\N{EN DASH}" for row in rows for each in headings] == visible(page, "#lines .number")


def test_standings_rank_nobody_before_a_roll_and_explain_the_order(hall, page):
    hall.open(4, table_size=2, final=2, rank_by="place")
    page.goto("/standings")
    expect(page.locator("#lines em")).to_have_text(["yet to play"] * 4)
    assert not page.locator(".through").count() and not any(map(str.isdigit, visible(page, "td.rank")))
    first = {hall.state.event.players[table.seats[0]].name for table in hall.state.tables}
    hall.play(dice=lambda due: (5 if due.player in first else 2,))
    expect(page.locator("#lines em")).to_have_text(["tie lost on a draw of lots"] * 2)
    assert {"Place at table", "Win bonus"} <= {*visible(page, "thead th")}
    expect(page.locator(".key")).to_contain_text("winner gets a win bonus of 12")
    page.goto("/hall")
    assert visible(page, "thead th") == ["#", "Player", "Place", "Points"]


@pytest.mark.parametrize(
    ("tables", "game", "size"),
    [*((count, "twelvz-up", HALL) for count in (1, 3, 15, 50)), (3, "yardzee", {"width": 1024, "height": 768})],
)
def test_the_hall_screen_pages_by_whole_cards_and_rows(hall, page, tables, game, size):
    hall.open(crowd(8 * tables), name=LONG_EVENT, game=game)
    hall.play(moves=24 + 3 * (game == "yardzee"))
    page.set_viewport_size(size)
    page.clock.install()
    page.clock.pause_at(4e9)
    page.goto("/hall")
    page.evaluate("document.fonts.ready")
    page.clock.fast_forward(9000)
    labels, cards, rows = set(), set(), set()
    while True:
        said = [*enumerate(visible(page, ".page"))]
        if labels.issuperset(said):
            break
        assert not clipped(page) and visible(page, "h1") == [LONG_EVENT] and "Player" in visible(page, "thead th")
        labels.update(said)
        cards.update(visible(page, ".table h3"))
        rows.update(visible(page, "#lines .who"))
        page.evaluate("import('/static/offline.js').then(({ hear }) => hear())")  # time jumps, and the desk is no later
        page.clock.fast_forward(9000)
    assert cards == {f"Table {number + 1}" for number in range(tables)}
    assert rows == {player.name for player in hall.state.event.players.values()}
    assert tables < 15 or all(re.fullmatch(r"page \d+ of \d+", label) for _, label in labels)


def test_the_check_for_clipping_finds_cut_text_and_half_a_card(hall, page):
    hall.open(crowd(80))
    page.set_viewport_size(HALL)
    page.goto("/hall")
    assert not clipped(page)
    for rule in (
        ".name { display: block !important; overflow: hidden; height: .5em }",
        ".table { display: block !important }",
    ):
        page.evaluate(RESTYLE, rule)
        assert clipped(page)


def test_a_table_on_paper_can_be_read_and_claims_no_score(hall, page):
    hall.open(3)
    table = hall.state.tables[0].id
    hall.referee().submit("/paper")
    hall.mark("Player 3", "withdrawn")
    for path in ("/", "/hall", "/overlay", f"/tables/{table}"):
        page.goto(path)
        expect(page.locator(".scores b")).to_have_text(["\N{EN DASH}"] * 3)
        assert not faint(page), path
    page.evaluate(RESTYLE, ".chip { color: var(--panel) !important }")
    assert faint(page) == ["In play"]
    page.goto("/standings")
    expect(page.locator("#lines em")).to_have_text(["playing on paper", "playing on paper", "withdrawn"])


def test_a_desk_that_hangs_is_noticed_on_every_kind_of_page(chromium, tmp_path):
    with desk_process(tmp_path) as (desk, url, _), watched_page(chromium, url) as page:
        sign_in(page, "/referee/desk")
        pages = with_others(page, "/", "/hall", "/overlay")
        page.wait_for_timeout(12_000)  # a desk with nothing to say is not one that hangs
        assert not any(each.locator("#offline").is_visible() for each in pages)
        desk.send_signal(signal.SIGSTOP)
        for each in pages:
            expect(each.get_by_text("Out of date.")).to_be_in_viewport(timeout=30_000)
        desk.send_signal(signal.SIGCONT)
        for each in pages:
            expect(each.locator("#offline")).to_be_hidden(timeout=30_000)


def test_a_station_that_goes_quiet_is_noticed_wherever_its_scores_are(hall, page):
    hall.open(2)
    north = sync(play_on(hall.station("North"), 6))
    for path in ("/", "/hall", "/overlay", "/standings", f"/tables/{north.sheet.id}"):
        page.goto(path)
        warning = page.locator("main").get_by_text(re.compile("out of date", re.IGNORECASE)).first
        expect(warning).to_be_hidden()
        hall.now += 9
        expect(warning).to_be_visible()
        sync(north)
        expect(warning).to_be_hidden()


def test_history_knows_who_is_who(hall, page):
    for roster in ([("Sam", "North"), ("Sam", "South"), ("Bo", "North")], [("Sam", "North"), ("Bo", "South")]):
        hall.open(roster)
        hall.play()
        hall.desk.set_closed(True)
    page.goto("/players")
    games = dict(zip(visible(page, "#players .who a"), visible(page, "#players td:nth-child(3)"), strict=True))
    assert games == {"Bo (North)": "1", "Bo (South)": "1", "Sam (North)": "2", "Sam (South)": "1"}
    page.goto("/players?name=sam")
    assert visible(page, "#players .who a") == ["Sam (North)", "Sam (South)"]


def test_namesakes_are_shown_whole_on_a_phone(hall, page):
    hall.open(NAMESAKES)
    hall.play(moves=9)
    for path in ("/", "/seats", "/standings", "/players", "/overlay", f"/tables/{hall.state.tables[0].id}"):
        page.goto(path)
        assert not clipped(page), path
        assert all(club in page.locator("main").inner_text() for _, club in NAMESAKES)


def test_the_overlay_shows_no_other_table_than_its_own(hall, page):
    hall.open(4, table_size=2, final=2)
    page.goto("/overlay?table=2")
    expect(page.locator("h3")).to_have_text("Heats, table 2")
    hall.play()
    hall.draw_next()
    expect(page.locator("main")).to_have_text("Final has no table 2")
    page.goto("/overlay?table=abc")
    expect(page.locator("main")).to_contain_text("The table must be a whole number.")


def test_an_open_table_page_leads_on_after_a_draw(hall, page):
    hall.open(3, final=2)
    page.goto(f"/tables/{hall.state.tables[0].id}")
    hall.desk.decide(lambda state: seating.draw_stage(state, 0))
    expect(page.locator("#overtaken")).to_contain_text("drawn again")
    page.locator("#overtaken").get_by_role("link", name="Heats").click()
    page.wait_for_url(f"**/{hall.state.tables[0].id}")
    hall.play(dice=by_number)
    hall.draw_next()
    expect(page.locator("#overtaken")).to_contain_text("Final has been drawn")
    page.locator("#overtaken").get_by_role("link", name="Final").click()
    page.wait_for_url(f"**/{hall.state.tables[0].id}")
    hall.desk.set_closed(True)
    hall.open(2, name="Next Cup")
    expect(page.locator(".earlier")).to_contain_text("To Next Cup")


def test_lists_sort_and_search_as_people_expect_and_a_player_leads_to_their_games_and_seat(hall, page):
    names = ["ann", "Émile", "Łukasz", "Player 2", "Player 10", "Zoe"]
    hall.open(names[::-1], final=6)
    hall.play()
    hall.draw_next()
    hall.referee().submit("/players", name="Zygmunt")
    for path, cell in (("/seats", "#seats .name"), ("/players", "#players .who a")):
        page.goto(path)
        assert visible(page, cell) == [*names, "Zygmunt"]
        for typed, found in (("nobody", []), ("lukasz", ["Łukasz"]), ("ŁUK", ["Łukasz"]), ("emi", ["Émile"])):
            page.get_by_role("searchbox").fill(typed)
            assert visible(page, cell) == found
    hall.referee().submit("/players", name="Emily")
    expect(page.locator("#players tr:visible")).to_have_count(2)  # the search outlasts a change to the page
    page.get_by_role("link", name="Émile").click()
    expect(page.locator("#games tr")).to_contain_text(
        str(hall.state.sheet(hall.state.event.tables_of(0)[0].id).match.game.card("Émile").total)
    )
    page.get_by_role("link", name="Now at Final").click()
    page.wait_for_url(f"**/tables/{hall.state.tables[0].id}")
    page.goto("/seats")
    expect(page.locator("li", has_text="Zygmunt")).to_contain_text("waiting for a seat")
    assert page.goto("/players?name=Nobody").status == 404
    expect(page.locator("main")).to_contain_text("Nobody called 'Nobody' has played here")


def test_the_header_is_live_and_a_sheet_lists_roll_offs_tie_breakers_and_readable_bonuses(hall, page):
    page.goto("/")
    hall.open(2)
    expect(page.locator(".brand")).to_have_text("Test Cup")
    expect(page).to_have_title("Live · Test Cup")
    expect(page.locator("#top").get_by_role("link", name="Standings")).to_be_visible()
    hall.play(dice=lambda due: (12,) if due.phase == "play" else by_number(due))
    page.locator("a.table").click()
    expect(page.locator(".playoff").first).to_contain_text(re.compile("Roll-off:.*Player 2 2"))
    expect(page.locator(".playoff").last).to_contain_text(re.compile(r"Tie-breaker:.*Player 2 4 \(rolled 2, 2\)"))
    assert page.locator(".round i").first.evaluate("cell => parseFloat(getComputedStyle(cell).fontSize)") >= 13
    expect(page.locator(".paper")).to_contain_text("bonuses (shaded)")
    assert not clipped(page)


def test_the_dice_page_adds_up_every_event_and_shows_only_dice_that_were_used(hall, page):
    north, rolls = hall.station("North"), 0
    for _ in range(2):
        hall.open(1)
        sheet = hall.state.sheet(hall.state.tables[0].id)
        early = sheet.after(Rolled(dice=(3,), source="camera")).after(Noted(kind="die", data={"name": "North, die 1"}))
        hall.desk.carry_in({sheet.id: list(early.links)}, "a stick")  # a roll can get in ahead of the station's note
        sync(play_on(sync(north)))
        rolls += len(hall.state.sheet(sheet.id).moves)
        hall.desk.set_closed(True)
    page.goto("/dice")
    expect(page.locator("h3")).to_have_text("North, die 1")
    expect(page.locator(".card p")).to_contain_text(f"{rolls} of the")
    expect(page.locator(".label")).to_have_text(["Face", "Times"])
