"""Going through a submission's cases, and playing by hand."""

import re

from playwright.sync_api import expect

from judge.store.models import Role
from tests.support.bots import solution
from tests.support.browsing import MARKUP, inspect

PHONE = {"viewport": {"width": 390, "height": 800}}
CLUMSY = f"""
    for turn, guess in enumerate([{MARKUP!r}, min(words), min(words)], 1):
        print("thought", turn, {MARKUP!r})
        master.guess(guess)
    if next(CASES) == 1:
        raise ValueError({MARKUP!r})
    """
BOT = solution(CLUMSY, "CASES = iter(range(1000))").encode()


def test_an_entrant_sees_why_a_case_was_lost(stage):
    slug, ada = stage.contest(stage.person("org", Role.ORGANISER), title=MARKUP), stage.person(display_name=MARKUP)
    page = stage.visit(f"/submissions/{stage.judged(ada, slug, BOT)['id']}/cases", ada)
    expect(page.locator(".case-list li")).to_have_count(4)
    inspect(page)
    page.get_by_role("link", name="Provisional").click()
    expect(page.get_by_text("These cases are hidden for now")).to_be_visible()
    page.get_by_role("link", name="See the practice cases").click()
    page.get_by_role("link", name="Case 2").click()

    step = page.locator(".step:visible")
    expect(step).to_have_count(1)
    expect(page.locator(".diagnosis")).to_contain_text("Crashed after move 3")
    expect(step).to_contain_text("Traceback")
    page.keyboard.press("ArrowLeft")
    expect(step).to_contain_text("Repeated itself")
    expect(step.locator("pre")).to_have_text(f"thought 3 {MARKUP}")
    page.get_by_role("button", name="Back").click()
    expect(step).to_contain_text("down from 100")
    inspect(page)
    page.get_by_role("slider").fill("0")
    expect(step).to_contain_text("100 secrets fit")
    page.locator(".diagnosis").get_by_role("link", name="move 1").click()
    page.reload()
    expect(step).to_contain_text("not in the list")
    expect(step).to_contain_text("The judge would play")

    plain = stage.visit(page.url, ada, java_script_enabled=False)
    expect(plain.locator(".step:visible")).to_have_count(5)
    page.get_by_role("link", name="Next case").click()  # Of equally bad cases, the crashes come first.
    expect(page.get_by_role("heading", level=1)).to_have_text("Case 4")
    page.get_by_role("link", name="Next case").click()
    expect(page.locator(".diagnosis")).to_contain_text("Stopped after move 3")
    page.get_by_role("link", name="Previous case").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Case 4")


def test_a_visitor_plays_hangman_on_a_phone_and_is_led_to_a_contest(stage):
    page = stage.visit("/play", **PHONE)
    inspect(page)
    page.get_by_role("link", name="Play Hangman").click()
    made = page.locator(".board .move")
    page.get_by_role("button", name="q", exact=True).click()
    expect(made).to_have_count(1)
    cost = page.locator("[data-cost]").inner_text()
    page.get_by_label("Your guess").fill("Q")
    page.keyboard.press("Enter")
    stage.expected_refusals = 1
    expect(page.get_by_role("alert")).to_have_text("You have already tried 'q'. That cost you nothing.")
    expect(page.locator("[data-cost]")).to_have_text(cost)
    page.reload()
    page.get_by_role("link", name="Give me a hint").click()
    expect(page.get_by_role("button", name="Play it")).to_be_visible()
    inspect(page)
    page.get_by_role("button", name="Play it").click()
    expect(made).to_have_count(2)
    while not page.locator(".ending").count():
        count = made.count()
        page.locator(".keys button:has(.plain)").last.click()
        expect(made).to_have_count(count + 1)
    inspect(page)
    page.get_by_role("link", name="Write a bot for Hangman").click()
    expect(page).to_have_url(re.compile("/contests/hangman$"))


def test_a_word_is_tapped_pegs_are_set_and_letters_are_typed(stage):
    page = stage.visit("/play/guess-the-word")
    made = page.locator(".board .move[role=img]")
    page.get_by_role("link", name="What still fits?").click()
    expect(page.locator(".turn")).to_contain_text("100 secrets fit")
    inspect(page)
    word = page.locator(".choices button").first.inner_text()
    page.get_by_role("button", name=word).click()
    expect(made).to_have_attribute("aria-label", re.compile(f"{word}: .* in the right place"))

    page.goto("/play/mastermind")
    for name in ("1", "5", "Delete", "1", "2", "3", "4"):
        page.get_by_role("button", name=name, exact=True).click()
    expect(page.locator(".draft .colour-1")).to_have_count(2)
    page.get_by_role("button", name="Guess").click()
    expect(made).to_have_attribute("aria-label", re.compile(r"1123: \d exact, \d misplaced"))

    page.goto("/play/wordle")
    page.keyboard.type(MARKUP + "\n")
    stage.expected_refusals = 1
    expect(page.get_by_role("alert")).to_contain_text("is not one of the legal guesses")
    expect(page.get_by_label("Your guess")).to_have_value(MARKUP)
    inspect(page)
    page.get_by_label("Your guess").fill("crane")
    page.keyboard.press("Enter")
    expect(made).to_have_text("crane")
