"""Playing by hand loses nothing that was typed or tapped, even on a slow link."""

import re

from playwright.sync_api import expect


def made(page):
    return page.locator(".board .move[role=img]")


def test_letters_typed_and_tapped_quickly_are_all_played(stage):
    page = stage.visit("/play/hangman")
    stage.slow_down(page)
    page.keyboard.type("q\nz\nx\n")
    page.get_by_role("button", name="j", exact=True).dblclick()
    page.get_by_role("link", name="What still fits?").click()
    page.keyboard.type("k")
    expect(page.get_by_role("link", name="Hide what fits")).to_be_visible()
    assert made(page).all_inner_texts() == list("qzxj")
    expect(page.get_by_label("Your guess")).to_have_value("k")
    page.reload()
    expect(made(page)).to_have_count(4)


def test_help_keeps_a_half_typed_guess(stage):
    page = stage.visit("/play/wordle")
    page.keyboard.type("cra")
    page.get_by_role("link", name="What still fits?").click()
    expect(page.locator(".turn")).to_contain_text("secrets fit")
    assert page.get_by_label("Your guess").input_value() == "cra"
    page.get_by_role("link", name="Give me a hint").click()
    expect(page.get_by_role("button", name="Play it")).to_be_visible()
    page.keyboard.type("ne\n")
    expect(made(page)).to_have_text("crane")


def test_a_move_that_did_not_arrive_is_handed_back(stage):
    page = stage.visit("/play/wordle")
    with stage.outage():
        page.context.set_offline(True)
        page.keyboard.type("crane\n")
        expect(page.get_by_role("alert")).to_contain_text("Not played: crane")
        page.context.set_offline(False)
    page.keyboard.press("Enter")
    expect(made(page)).to_have_text("crane")


def test_enter_sends_after_the_keys_on_the_screen(stage):
    page = stage.visit("/play/mastermind")
    page.get_by_role("button", name="5", exact=True).focus()
    page.keyboard.press("Enter")
    for name in "123":
        page.get_by_role("button", name=name, exact=True).click()
    page.keyboard.press("Enter")
    expect(made(page)).to_have_attribute("aria-label", re.compile("^5123: "))
