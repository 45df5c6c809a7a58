"""The remote in real Chromium, at the size of a phone. tests/soak/phone_game.py plays a whole game on it."""

import pytest
from support.app import seen
from support.phones import in_chromium, scan, sharing_app, tap


@pytest.fixture
def user():
    with sharing_app() as user:
        yield user


def test_a_phone_corrects_a_cell_and_undoes_and_is_told_when_it_is_shut_out(user):
    url = scan(user)
    user.photographs = True
    user.start()
    user.roll(8, 2, 10)

    def play(new_page):
        stranger, page = new_page(url.partition("#")[0]), new_page(url)
        stranger.get_by_role("heading", name="Scan the code").wait_for()
        tap(page, "Sheet")
        page.get_by_label("Denise, Round 1").tap()
        tap(page, "Change roll 2")
        page.locator("canvas").wait_for()
        tap(page, "Enter 12")
        user.app.feed.news.append(seen(user.expected, 1))  # play goes on meanwhile
        page.locator("header", has_text="Round 2").wait_for()
        tap(page, "Change to 12")
        page.get_by_text("Denise: 10 to 44").wait_for()
        tap(page, "Yes, correct it")
        page.get_by_label("8 · 12, corrected").wait_for()
        tap(page, "Play")
        page.get_by_role("button", name="Undo changing").dblclick()
        page.get_by_text("Took back changing").first.wait_for()
        user.app.remote.shut_out()
        page.get_by_role("heading", name="Scan the code").wait_for()

    in_chromium(user, play)
    assert [link.data["type"] for link in user.session.sheet.links[5:]] == ["changed", "undone"]


def test_a_question_shows_on_the_sheet_and_outlasts_a_correction(user):
    url = scan(user)
    user.start()
    user.roll(8, 2)
    user.throw(9, status="unsure")
    user.roll(3)

    def play(new_page):
        page = new_page(url)
        tap(page, "Sheet")
        page.get_by_label("Denise, Round 1").tap()
        for name in ("Change roll 2", "Enter 12", "Change to 12", "Yes, correct it"):
            tap(page, name)
        page.get_by_label("8 · 12, corrected").wait_for()
        page.get_by_role("button", name="1 throw is kept").tap()
        tap(page, "Count 9")
        page.locator("header", has_text="Round 2").wait_for()

    in_chromium(user, play)
    assert [card.as_json()["rolls"] for card in user.match.game.cards] == [[8, 12], [9, 3]]
