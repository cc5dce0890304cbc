"""A round is ended by the organiser, and looked back on by a spectator."""

from playwright.sync_api import expect

from judge.store.models import Role
from tests.support.browsing import inspect
from tests.system.browser.test_board import SMALL, row


def test_a_round_confirms_the_board_and_its_games_open(stage):
    teacher = stage.person("teacher", Role.ORGANISER)
    slug = stage.contest(teacher, **SMALL)
    for name in ("Ada", "Bob"):
        stage.judged(stage.person(name.lower(), display_name=name), slug)
    board = stage.visit(f"/contests/{slug}/leaderboard")
    expect(row(board, "Ada")).to_contain_text("Not confirmed")
    inspect(board)

    desk = stage.visit(f"/contests/{slug}/organise", teacher)
    desk.on("dialog", lambda dialog: dialog.accept())
    desk.get_by_role("button", name="End round 1 now").click()
    expect(desk.get_by_text("Round 2 begins as soon as")).to_be_visible()
    expect(board.locator(".status strong")).to_have_text("Round 2")
    expect(row(board, "Ada")).not_to_contain_text("Not confirmed")

    board.get_by_role("link", name="Past rounds").click()
    inspect(board)
    board.get_by_role("link", name="Round 1", exact=True).click()
    expect(board.get_by_text(f"/contests/{slug}/rounds/1")).to_be_visible()
    inspect(board)
    for name in ("Ada", "Bob"):
        row(board, name).get_by_role("checkbox").check()
    board.get_by_role("button", name="Compare").click()
    expect(board.get_by_text("cases of round 1")).to_be_visible()

    board.goto(f"/contests/{slug}/rounds/1")
    row(board, "Ada").get_by_role("link").click()
    board.locator(".case-list a").first.click()
    board.get_by_role("link", name="Next case").click()
    expect(board.get_by_text("The secret was")).to_be_visible()
    board.get_by_role("link", name="Provisional cases").click()
    expect(board.locator(".case-list a").first).to_be_visible()
