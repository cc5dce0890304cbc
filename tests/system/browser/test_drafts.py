"""No draft is lost, and none stays in a shared browser."""

import json

import pytest
from playwright.sync_api import expect

from judge.store.models import Role
from tests.support.browsing import MARKUP, inspect
from tests.support.rows import FIRST_FIT
from tests.system.browser.test_submit import STARTER, paste, press, written

PASSWORD = "correct horse"


@pytest.fixture
def slug(stage):
    return stage.contest(stage.person("boss", Role.ORGANISER))


def append(page, text):
    page.locator(".ace_content").click()
    page.keyboard.press("Control+End")
    page.keyboard.type(text)


def sign_in(page, person, slug):
    page.goto(f"/login?next=/contests/{slug}")
    page.locator("[name=name]").fill(person.name)
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/contests/{slug}")


def restore(page, text):
    """After a reload, so that the way back is a lasting one."""
    page.reload()
    assert page.get_by_text("Earlier drafts", exact=True).count() == 1, "The replaced draft is gone."
    page.get_by_text("Earlier drafts", exact=True).click()
    page.locator("#earlier-list li", has_text=text).get_by_role("button", name="Restore").click()
    expect(page.locator("#draft-status")).to_contain_text("restored")
    return written(page).input_value()


def in_storage(page):
    return page.evaluate("JSON.stringify([{ ...localStorage }, { ...sessionStorage }])")


@pytest.mark.parametrize(("link", "source"), [("Edit this again", FIRST_FIT), ("Mend it", b"def findSecretWord(")])
def test_opening_a_submission_keeps_the_draft(stage, slug, link, source):
    ada = stage.person()
    sent = stage.judged(ada, slug, source)["id"]
    page = stage.visit(f"/contests/{slug}", ada)
    append(page, "# unsent")
    page.goto(f"/submissions/{sent}")
    page.get_by_role("link", name=link).click()
    expect(written(page)).to_have_value(source.decode())
    append(page, "# more")
    assert restore(page, "# unsent") == STARTER + "# unsent"
    assert restore(page, "# more") == source.decode() + "# more"


@pytest.mark.parametrize("signed_in", [True, False])
def test_two_tabs_keep_both_drafts(stage, slug, signed_in):
    first = stage.visit(f"/contests/{slug}", stage.person() if signed_in else None)
    append(first, "# shared")
    expect(first.locator("#draft-status")).to_contain_text("is saved")
    second = first.context.new_page()
    second.goto(f"/contests/{slug}")
    append(first, " first")
    append(second, " second")
    second.close()
    assert restore(first, "# shared first") == STARTER + "# shared first"
    expect(first.locator("#earlier-list pre")).to_have_text([STARTER + "# shared second"])


def test_signing_in_keeps_the_guests_draft_and_the_users(stage, slug):
    ada = stage.person(password=PASSWORD)
    page = stage.visit(f"/contests/{slug}", ada)
    append(page, "# as ada")
    press(page, "Sign out")
    page.wait_for_url(f"{stage.url}/")
    page.goto(f"/contests/{slug}")
    append(page, "# as a guest")
    sign_in(page, ada, slug)
    expect(written(page)).to_have_value(STARTER + "# as a guest")
    assert restore(page, "# as ada") == STARTER + "# as ada"


def test_pasting_over_a_draft_and_starting_over_keep_it(stage, slug):
    page = stage.visit(f"/contests/{slug}", stage.person())
    paste(page, STARTER + f"# {MARKUP}")
    paste(page, STARTER + "# pasted")
    press(page, "Start over")
    assert restore(page, "# pasted") == STARTER + "# pasted"
    expect(page.locator("#earlier-list pre")).to_have_text([STARTER + f"# {MARKUP}"])
    inspect(page)


def test_what_is_typed_or_chosen_before_the_editor_has_loaded_is_kept(stage, slug):
    page, held = stage.visit("/", stage.person()), []
    page.route("**/editor.js", lambda route: held.append(route))
    with page.expect_request("**/editor.js"):
        page.goto(f"/contests/{slug}", wait_until="commit")
    written(page).fill("# early")
    page.get_by_label("Open a file").set_input_files({"name": "bot.py", "mimeType": "", "buffer": FIRST_FIT})
    held.pop().continue_()
    expect(written(page)).to_have_value(FIRST_FIT.decode())
    page.unroute("**/editor.js")
    assert restore(page, "# early") == "# early"


def test_signing_out_leaves_no_source_in_any_tab_and_loses_none(stage, slug):
    ada = stage.person(password=PASSWORD)
    page = stage.visit(f"/contests/{slug}", ada)
    other = page.context.new_page()
    other.goto("/")
    page.get_by_text("Try a case of your own").click()
    page.get_by_label("Secret", exact=True).fill("private")
    append(page, "# private")
    press(other, "Sign out")
    expect(other.get_by_role("link", name="Sign in")).to_be_visible()
    assert "private" not in in_storage(other)
    expect(written(page)).to_have_value(STARTER)

    elsewhere = stage.visit("/")
    sign_in(elsewhere, ada, slug)
    expect(written(elsewhere)).to_have_value(STARTER + "# private")


def test_deleting_the_account_leaves_no_source(stage, slug):
    page = stage.visit(f"/contests/{slug}", stage.person(password=PASSWORD))
    append(page, "# private")
    page.goto("/account/delete")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Your account is deleted")).to_be_visible()
    assert "private" not in in_storage(page)


def test_a_draft_that_cannot_be_saved_says_so_and_is_sent_later(stage, slug):
    ada = stage.person()
    page = stage.visit(f"/contests/{slug}", ada)
    with stage.outage():
        page.context.set_offline(True)
        append(page, "# offline")
        expect(page.locator("#draft-status")).to_contain_text("not saved to your account yet")
        with page.expect_event("dialog") as asked:
            page.once("dialog", lambda dialog: dialog.dismiss())
            press(page, "Sign out")
        assert "Go on, and lose it?" in asked.value.message
        page.context.set_offline(False)
    expect(page.locator("#draft-status")).to_have_text("Your draft is saved to your account.")
    assert "offline" not in in_storage(page)
    expect(written(stage.visit(f"/contests/{slug}", ada))).to_have_value(STARTER + "# offline")


def test_a_draft_from_the_first_release_moves_to_the_account(stage, slug):
    ada = stage.person()
    page = stage.visit("/", ada)
    name = f"draft:{slug}:{page.locator('[data-reader]').get_attribute('data-reader')}"
    old = json.dumps({"language": "python", "secret": "acckzz", "drafts": {"python": {"text": "# from before"}}})
    page.evaluate("([name, old]) => localStorage.setItem(name, old)", [name, old])
    page.goto(f"/contests/{slug}")
    expect(page.locator("#draft-status")).to_have_text("Your draft is saved to your account.")
    expect(page.get_by_label("Secret", exact=True)).to_have_value("acckzz")
    assert "from before" not in in_storage(page)
    expect(written(stage.visit(f"/contests/{slug}", ada))).to_have_value("# from before")
