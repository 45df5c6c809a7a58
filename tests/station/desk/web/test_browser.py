"""The pages in real Chromium. tests/browser has the rest, which CI runs apart."""

import io

import pytest
from PIL import Image
from support.browser import HALL, launched, watched_page
from support.event import PASSWORD, eventually, play_on, sync

from station.journal import Rolled
from station.tournament import disputes

LONG = "<b>Éléonore</b> of the Very Long Name & Co"


@pytest.fixture(scope="module")
def chromium():
    with launched() as browser:
        yield browser


@pytest.fixture
def page(chromium, hall):
    with watched_page(chromium, hall.url) as opened:
        yield opened


def photographed(journal, sheet, roll):
    Image.new("RGB", (320, 240), (30, 120, sheet.seq)).save(jpeg := io.BytesIO(), "JPEG")
    name = journal.evidence.add(sheet, jpeg.getvalue())
    reading = {"dice": [{"value": roll.dice[0], "status": "ok", "x": 100, "y": 90, "size": 20, "confidence": 0.987}]}
    return roll.model_copy(update={"picture": name, "moments": (name,), "reading": reading})


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_referee_on_a_phone_opens_an_event_and_settles_a_dispute_from_its_picture(hall, page):
    page.goto("/referee")
    page.get_by_label("Your name").fill("Chief")
    page.get_by_label("Password").fill("a guess")
    page.get_by_role("button", name="Sign in").click()
    assert "not the referee's password" in page.get_by_role("alert").inner_text()
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="Open an event").click()
    page.get_by_role("button", name="Open the event").click()
    roster = {
        "name": "roster.csv",
        "mimeType": "text/csv",
        "buffer": f"Name;Club\n{LONG};North\nRed;South".encode("cp1252"),
    }
    page.get_by_label("CSV or xlsx").set_input_files(roster)
    page.get_by_role("button", name="Add these players").click()
    page.get_by_role("button", name="They are right").click()
    page.get_by_role("link", name="On to the draw").click()
    page.get_by_label("Seed").fill("spring")
    north = hall.station("North", photographed)
    page.get_by_text("✓ Ready").wait_for()  # the page has changed, and kept what was typed
    page.get_by_role("button", name="Draw the tables").click()
    assert eventually(lambda: hall.state.event.seeds) == ("spring",)

    sync(north)
    for value in (9, 2, 5, 6):
        sheet = north.write(photographed(north.journal, north.sheet, Rolled(dice=(value,), source="camera")))
    north.write(disputes.call(sheet))
    sync(north)
    page.get_by_role("link", name="Heats is calling you").click()
    page.get_by_text("98.7% sure").wait_for()
    page.wait_for_load_state()
    assert page.get_by_alt_text("Moment 1").evaluate("image => image.naturalWidth") == 320 and fits(page)
    page.get_by_label("Change it").check()
    page.get_by_label("What the dice showed").fill("12")
    page.get_by_label("Reason").fill("The picture shows 12")
    page.get_by_role("button", name="Preview the effect").click()
    previewed = int(page.locator("#effect li b").inner_text())
    assert hall.state.expected(sheet.id).dispute
    page.get_by_role("button", name="Make this ruling").click()
    page.get_by_text("on its way to the table").wait_for()
    assert sync(north).sheet.match.totals[sheet.moves[-1].item.player] == previewed == 5 + 12 + 24
    page.get_by_text("now 12").wait_for()
    assert fits(page) and not north.sheet.dispute


def test_spectators_pages_follow_play_through_a_restart_on_a_phone_and_in_the_hall(hall, page):
    def shown():
        rows = page.locator(".scores li").evaluate_all(
            "rows => rows.map(row => [...row.querySelectorAll('.name, b')].map(cell => cell.textContent))"
        )
        return {name: int(total) for name, total in rows}

    def follows(moves):
        totals = sync(play_on(north, moves)).journal.sheet(table).match.totals
        return eventually(lambda: shown() == totals) and fits(page)

    hall.open([LONG, "Red", "Blue"], final=2)
    north = hall.station("North")
    table = north.sheet.id
    page.goto("/")
    assert follows(9)
    page.get_by_role("link", name="Table 1").click()
    page.locator(".paper").wait_for()
    assert follows(6)
    hall.stop()
    page.locator("#offline").wait_for()
    hall.start()
    assert follows(6) and page.locator("#offline").is_hidden()
    assert page.locator(".round strong:not(:empty)").count() == sum(
        card.turns_played for card in north.sheet.match.game.cards
    )

    page.set_viewport_size(HALL)
    page.goto("/overlay")
    assert follows(2)
    assert Image.open(io.BytesIO(page.screenshot(omit_background=True))).getpixel((1500, 200))[3] == 0
    page.goto("/hall")
    assert follows(100) and page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert page.locator("tr.through").count() == 2
