"""The phone says when it is out of reach, keeps its place, and does whatever the buttons do. In real Chromium."""

import pytest
from support.app import CONFIRM, DOWN, MENU, seen
from support.event import Browser
from support.gallery import LONG_NAMES
from support.phones import in_chromium, scan, sharing_app, tap

from station.journal import Filled, Rolled


@pytest.fixture
def user():
    with sharing_app() as user:
        user.link = scan(user)
        yield user


def on_phone(user, play):
    def run(new_page):
        page = new_page(user.link)
        page.set_default_timeout(20_000)
        play(page)

    in_chromium(user, run)


def throw(user, *dice, **how):
    user.app.feed.news.append(seen(user.expected, *dice, **how))


def tap_twice(page, button):
    button.tap(trial=True)
    box = button.bounding_box()
    page.mouse.dblclick(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=30)


def test_a_line_that_dies_silently_is_shown_wherever_the_page_is_scrolled_to_and_caught_up_with(user):
    user.start()

    def play(page):
        tap(page, "Rules")
        page.set_viewport_size({"width": 360, "height": 300})
        page.evaluate("scrollTo(0, 200)")
        page.route("**/api/remote/**", lambda route: None)  # never answered
        page.get_by_text("out of reach").wait_for()
        assert page.locator("#offline").bounding_box()["y"] == 0
        throw(user, 7)
        page.unroute_all()
        page.get_by_label("1 of 2 rolled").wait_for()
        assert page.locator("#offline").is_hidden()

    on_phone(user, play)


def test_a_match_can_be_read(user):
    user.start(games=3, roll_off=True)
    for value in (9, 3, *[5, 5, 1, 1] * 8, 9, 3, *[1, 1, 2, 2] * 8, 9, 3, *[2, 2, 2, 2] * 8, 6, 5, 1, 1):
        user.app.write(Rolled(dice=(value,)))
    assert user.match.winner == "Denise"

    def cells(page, label):
        return page.locator("tr", has_text=label).locator("td").all_inner_texts()

    def play(page):
        page.get_by_role("heading", name="Denise wins the match").wait_for()
        assert "In the match: Denise has 152." in page.locator(".call").inner_text()
        assert page.locator(".of-match").all_inner_texts() == ["Match", "152", "92"]
        page.get_by_text("The highest total of 3 games wins").wait_for()
        tap(page, "Sheet")
        assert (cells(page, "Roll-off"), cells(page, "Tie-breaker")) == (["9", "3"], ["6 · 5", "1 · 1"])
        tap(page, "Game 2")
        page.get_by_role("heading", name="Larry won game 2").wait_for()
        assert cells(page, "Bonus Box") == ["", "12"]
        tap(page, "Match")
        assert cells(page, "Match total") == ["152", "92"]

    on_phone(user, play)


def test_a_double_tap_only_selects_a_box(user):
    user.start("yardzee")
    user.throw(1, 2, 2, 4, 6)

    def play(page):
        page.set_viewport_size({"width": 375, "height": 660})
        box = page.get_by_role("button", name="YARDzee 0")
        box.tap(trial=True)
        page.evaluate("y => scrollBy(0, y - 572)", box.bounding_box()["y"] + 20)  # to where Score will appear
        tap_twice(page, box)
        page.get_by_role("button", name="Score 0 in YARDzee").tap(trial=True)

    on_phone(user, play)
    assert not user.match.game.card("Denise").boxes


def test_a_double_tap_on_cancel_does_not_hold(user):
    user.start("pig")
    user.roll(4)

    def play(page):
        tap(page, "Fix the 4")
        page.evaluate("addEventListener('click', ({ target }) => (window.hits ??= []).push(target.tagName))")
        tap_twice(page, page.get_by_role("button", name="Cancel"))
        assert page.evaluate("hits").count("BUTTON") == 1

    on_phone(user, play)
    assert user.match.waiting.player == "Denise"


def test_the_lobby_follows_the_station_and_takes_names_as_fast_as_they_are_typed(user):
    user.start("pig", ("Red", "Blue"))
    user.roll(4)
    user.app.put_away()
    user.step()
    user.choose("YARDzee")

    def add(page, name):
        page.get_by_label("A new name").press_sequentially(f"{name}\n", delay=40)

    def play(page):
        page.get_by_role("button", name="Start YARDzee").wait_for()
        page.get_by_role("button", name="Pig: Red and Blue").wait_for()
        slow = (
            "const real = fetch; fetch = async (...a) => (await new Promise((go) => setTimeout(go, 200)), real(...a))"
        )
        page.evaluate(f"() => {{ {slow} }}")
        add(page, "Ann")
        add(page, "Denise")
        page.get_by_label("Unseat Denise").wait_for()
        for name, refusal in (("ann", "Ann is seated already"), ("\u200b", "a letter that can be seen")):
            page.get_by_label("A new name").clear()
            add(page, name)
            page.get_by_text(refusal).wait_for()
        for name in ("Commercial game", "Denise starts", "Start YARDzee"):
            tap(page, name)
        page.locator("header", has_text="Turn 1").wait_for()

    on_phone(user, play)
    assert (user.match.seating, user.match.waiting.player) == (("Ann", "Denise"), "Denise")
    assert user.match.setup.rules == {"forced-jokers"}


def test_one_tap_carries_on(user):
    user.start()
    user.roll(4)
    user.app.put_away()

    def play(page):
        page.get_by_role("button", name="Carry on").tap()
        page.locator("header", has_text="Denise").wait_for()

    on_phone(user, play)
    assert user.session.ready


def test_the_station_goes_back_to_the_game_once_a_phone_has_scanned_and_asks_before_a_new_code(user):
    user.start()
    user.press(MENU)
    link = scan(user)
    user.press(MENU, DOWN, CONFIRM)
    assert link.endswith(user.app.remote.code) and "Scan the code" in user.words
    on_phone(user, lambda page: page.locator("header").wait_for())
    user.step()
    assert not user.app.stack.covered


def test_an_old_link_does_not_spoil_the_good_code(user):
    user.start()

    def play(page):
        page.locator("header").wait_for()
        page.goto("about:blank")
        page.goto(user.link.partition("#")[0] + "#an-old-one")
        page.locator("header").wait_for()
        page.reload()
        page.locator("header").wait_for()

    on_phone(user, play)


def test_the_spectators_throw_goes_when_just_roll_ends(user):
    user.app.roll_freely()
    user.throw(3, 4)

    def play(new_page):
        watching, page = new_page(f"{user.url}/roll"), new_page(user.link)
        watching.get_by_text("7", exact=True).wait_for()
        page.get_by_label("7: 1 thrown, 0.2 with fair dice").wait_for()
        tap(page, "Home")
        watching.get_by_text("Waiting for a throw").wait_for()

    in_chromium(user, play)


def test_the_sheet_keeps_its_place_and_back_stays_on_the_site(user):
    user.start(players=LONG_NAMES)
    user.roll(3, 4)

    def play(page):
        tap(page, "Sheet")
        page.locator(".scroll").evaluate(
            "e => new Promise((done) => { e.addEventListener('scroll', done); e.scrollTo(150, 0) })"
        )
        throw(user, 7)
        page.get_by_label("1 of 2 rolled").wait_for()
        assert page.locator(".scroll").evaluate("e => e.scrollLeft") == 150
        page.get_by_label("Round 1: 7").tap()
        page.get_by_role("button", name="Change roll 1").wait_for()
        page.go_back()
        page.locator(".scroll").wait_for()

    on_phone(user, play)


def test_players_come_and_go_and_any_roll_is_put_right(user):
    user.start("yardzee", roll_off=True)
    user.roll(6, 2)
    user.throw(1, 2, 3, 4, 6)
    user.app.write(Filled(box="chance"))
    user.throw(5, 5, 5, 2, 3)

    def play(page):
        for name in ("Fix the 2", "Enter 5"):  # two taps
            tap(page, name)
        page.get_by_role("button", name="Undo changing").wait_for()
        tap(page, "Sheet")
        page.get_by_label("Larry, This turn").tap()
        tap(page, "Other fixes for roll 1")
        page.get_by_role("button", name="Delete it").tap()
        tap(page, "Yes, correct it")
        for name in ("Throws that did not count", "Count it", "Larry", "Take 5 5 5 2 3", "Yes, correct it"):
            tap(page, name)
        page.get_by_label("Larry, Roll-off").tap()
        for name in ("Change roll 1", "Change to 2"):
            tap(page, name)
        page.get_by_text("what the sheet says already").wait_for()
        for name in ("Enter 3", "Change to 3", "Yes, correct it", "Players", "Green"):
            tap(page, name)
        page.get_by_label("Denise").get_by_role("button", name="Leave").tap()
        tap(page, "Yes")
        page.get_by_label("Denise").get_by_text("left").wait_for()

    on_phone(user, play)
    assert (user.match.players, user.match.waiting.card.rolls) == (["Larry", "Green"], ((5, 5, 5, 2, 3),))
    assert user.session.sheet.moves[1].item.move.dice == (3,)


@pytest.mark.parametrize("odds", [False, True])
def test_spectators_see_the_chances_only_if_the_table_does(user, odds):
    user.app.change_settings({"play.odds": odds})
    user.start()
    user.roll(8, 3)
    assert [("<meter" in Browser(user.url).get(page).text) for page in ("/sheet", "/overlay")] == [odds, odds]
