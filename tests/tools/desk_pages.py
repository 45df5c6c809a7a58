"""Saves a screenshot of each of the desk's pages, in the fourth week of a season, and of the hall screen at four sizes.

PYTHONPATH=tests python tests/tools/desk_pages.py FOLDER [pages|hall]
"""

import random
import sys
import tempfile
from pathlib import Path

from support.browser import HALL, LAPTOP, LONG_EVENT, NAMESAKES, PHONE, clipped, crowd, launched, sign_in
from support.event import hall_in, key, play_on, sync

from station.tournament import disputes

FOLDER = Path(sys.argv[1])
PLAYERS = [*NAMESAKES, "Émile Roy", "Łukasz Wójcik", "Zoe Hart", "Alexandra Whitmore", "Bo Li", "Dev Rao", "Ann Lee"]


def save(page, name, **how):
    page.evaluate("document.fonts.ready")
    page.screenshot(path=FOLDER / f"{name}.png", **how)


def three_weeks(hall):
    chief = hall.referee()
    hall.open(PLAYERS, table_size=5, name="Club night 1")
    chief.submit("/seasons", name="Winter league", points="10 8 6 5", others=1, best=2, events=hall.state.event.id)
    for week in (1, 2, 3):
        hall.play(seed=week)
        hall.draw_next()
        hall.play(seed=week)
        if week == 2:
            hall.mark(hall.state.standings.champion.name, "disqualified", "Turned the die by hand")
        chief.submit("/close")
        chief.submit("/next", after=hall.state.event.id)
        hall.draw_next()
    return chief


def pages(hall, browser):
    chief, chance = three_weeks(hall), random.Random(4)
    north = sync(play_on(hall.station("North"), 40))
    north.write(disputes.call(north.sheet))
    sync(north)
    match = hall.state.sheet(table := hall.state.tables[1].id).match
    rolls = {name: [chance.randint(1, 12) for _ in range(16 if seat else 8)] for seat, name in enumerate(match.seating)}
    chief.submit(f"/tables/{table}/paper", **hall.paper(table, rolls), **{"left-0": "true"})
    chief.submit("/players", name="Ann Lee", club="Westgate", id="late")
    second, (season,) = [*hall.desk.club.events.values()][1], hall.desk.club.seasons
    public = ["", "standings", "standings?stage=1", "seats", "format", "players", "players/M1", "events", "dice"]
    public += [f"seasons/{season}", f"events/{second.id}/standings", f"events/{second.id}/tables/{second.tables[-1]}"]
    public += [f"tables/{table}", f"tables/{north.sheet.id}", "overlay"]
    private = ["", "/players", f"/player?id={key(hall.state, 'Bo Li')}", "/club", "/members/M1", f"/season?id={season}"]
    private += [f"/tables/{table}", f"/tables/{table}/paper?game=1", "/format", "/desk"]
    for size, viewport in (("phone", PHONE), ("laptop", LAPTOP)):
        page = browser.new_page(base_url=hall.url, viewport=viewport)
        sign_in(page)
        for number, path in enumerate([*public, *(f"referee{path}" for path in private)]):
            assert page.goto(f"/{path}").ok, path
            if path.startswith("referee"):
                page.locator("#calls a").wait_for()
            save(page, f"{size}-{number:02}", full_page=True)
        page.get_by_role("button", name="Close the event").click()
        page.locator(".toast").wait_for()
        page.goto("/referee/format")
        page.get_by_role("button", name="Draw again").click()
        page.get_by_role("dialog").wait_for()
        save(page, f"{size}-question")
        hall.now += 60  # for the limit on exports
        sync(north)
    for name, path in (
        ("standings", "standings.pdf"),
        ("stage", "standings.pdf?stage=0"),
        ("sheet", f"sheets/{table}.pdf"),
    ):
        (FOLDER / f"{name}.pdf").write_bytes(chief.get(f"/api/export/{path}").content)
    (FOLDER / "season.pdf").write_bytes(chief.get(f"/api/export/seasons/{season}.pdf").content)


def hall_screen(hall, browser, tables):
    hall.open(crowd(8 * tables), name=LONG_EVENT, final=4 if tables < 4 else 16)
    hall.play(moves=45)
    page = browser.new_page(base_url=hall.url, viewport=HALL)
    page.goto("/hall")
    print(f"{tables} tables; clipped: {clipped(page)}")
    save(page, f"hall-{tables}")
    if tables == 3:
        for _ in range(2):
            hall.play()
            hall.state.event.stage or hall.draw_next()
        page.locator(".champion").wait_for()
        save(page, "hall-champion")
    page.close()


FOLDER.mkdir(parents=True, exist_ok=True)
with tempfile.TemporaryDirectory() as scratch, launched() as chromium:
    if "hall" not in sys.argv[2:]:
        with hall_in(Path(scratch)) as served:
            pages(served, chromium)
    for count in () if "pages" in sys.argv[2:] else (1, 3, 15, 50):
        with hall_in(Path(scratch, str(count))) as served:
            hall_screen(served, chromium, count)
