"""Wordle's hard mode on a real site: from the organiser's form to play by hand."""

from playwright.sync_api import expect

from judge.games import by_hand, get_game
from judge.outcomes import Move
from judge.store.models import Role
from tests.support.browsing import inspect, unique


def test_an_organiser_turns_it_on_and_the_rules_lead_to_a_hard_case(stage):
    slug = unique("hard")
    page = stage.visit("/organise/new", stage.person("teacher", Role.ORGANISER))
    page.fill("[name=title]", slug)
    page.check("[name=game][value=wordle]")
    page.evaluate("document.querySelectorAll('details').forEach((section) => (section.open = true))")
    page.get_by_label("Hard mode").check()
    page.fill("[name=provisional_games]", "30")
    page.get_by_role("button", name="Preview", exact=True).click()
    expect(page.locator("main")).to_contain_text("Hard mode: on")
    page.get_by_role("button", name="Create the contest").click()
    page.wait_for_url(f"**/{slug}**")

    page = stage.visit(f"/contests/{slug}")
    page.get_by_role("link", name="Play it by hand").click()
    expect(page.locator("main")).to_contain_text("Hard mode: on")


def test_by_hand_a_guess_against_the_rule_is_handed_back(stage):
    page = stage.visit("/play/wordle")
    page.get_by_role("link", name="Start a case with it on").click()
    expect(page.locator("main")).to_contain_text("Hard mode: on")
    opened = by_hand.deal(get_game("wordle"))._after(Move("crane", "--y-g"), hit=False)
    page.goto(f"{page.url}&hand={opened.state}")
    stage.expected_refusals += 1
    page.keyboard.type("moist\n")
    expect(page.get_by_role("alert")).to_contain_text("letter 5 must stay 'e', which was green. That cost you nothing.")
    inspect(page)
    page.get_by_role("link", name="Give me a hint").click()
    page.get_by_role("button", name="Play it").click()
    expect(page.locator(".board .move[role=img]")).to_have_count(2)
    assert "hard=true" in page.url
