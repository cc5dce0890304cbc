"""Forms in careless hands: double clicks on a slow link, reloads, Back, and old tabs."""

import re

import pytest
from playwright.sync_api import expect

from judge.store.models import Role
from tests.support.browsing import inspect, unique

PASSWORD = "correct horse"


@pytest.fixture
def teacher(stage):
    return stage.person("teacher", Role.ORGANISER)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def double_click(stage, page, name):
    """The second click comes when the site has had the first, and before the browser has its response."""
    target = button(page, name)
    target.wait_for()
    page.wait_for_load_state()  # Or this page's own load would pass for the response's.
    stage.slow_down(page, 1000)
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    with page.expect_event("load"):
        target.evaluate("(button) => { button.click(); setTimeout(() => button.click(), 700) }")
    assert len(sent) == 2


def says(page, text):
    expect(page.get_by_role("status").filter(has_text=text)).to_be_visible()


def test_an_account_is_made_changed_and_deleted_by_double_clicks(stage):
    page = stage.visit("/signup?next=/account")
    page.get_by_label("Name").fill(unique("ada"))
    page.get_by_label("Password").fill(PASSWORD)
    double_click(stage, page, "Create account")
    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").fill("battery staple")
    double_click(stage, page, "Change password")
    says(page, "Your password is changed")
    page.goto("/account/delete")
    page.get_by_label("password").fill("battery staple")
    page.on("dialog", lambda dialog: dialog.accept())
    double_click(stage, page, "Delete my account for good")
    says(page, "Your account is deleted")


def test_a_contest_is_made_and_a_question_is_asked_once_by_double_clicks(stage, teacher):
    page, slug = stage.visit("/organise/new", teacher), unique("cup")
    page.fill("[name=title]", slug)
    page.evaluate("document.querySelectorAll('details').forEach((section) => (section.open = true))")
    for name in ("practice_games", "provisional_games"):
        page.fill(f"[name={name}]", "1")
    button(page, "Preview").click()
    double_click(stage, page, "Create the contest")
    says(page, "Your contest is ready")
    page.goto(f"/contests/{slug}/news")
    page.get_by_label("Ask the organiser").fill("Why?")
    double_click(stage, page, "Send question")
    assert len(stage.api(teacher, "GET", f"/contests/{slug}/questions")["questions"]) == 1
    expect(page.get_by_label("Ask the organiser")).to_have_value("")


def test_a_reload_shows_the_same_token_and_the_same_new_password(stage):
    admin, pupil = stage.person("admin", Role.ADMIN), stage.person()
    page = stage.visit("/account", admin)
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Make token").click()
    token = page.locator("#new-token code").inner_text()
    page.reload()
    expect(page.locator("#new-token code")).to_have_text(token)
    inspect(page)
    assert len(stage.api(admin, "GET", "/account/tokens")["tokens"]) == 2

    page.goto(f"/organise/users?search={pupil.name}")
    page.get_by_role("button", name="Reset password").click()
    password = page.locator("#new-password code").inner_text()
    page.reload()
    expect(page.locator("#new-password code")).to_have_text(password)


def test_an_answer_is_kept_while_another_is_sent_and_reads_as_it_was_typed(stage, teacher):
    home, pupil = f"/contests/{stage.contest(teacher)}", stage.person()
    for text in ("First?", "Second?"):
        stage.api(pupil, "POST", f"{home}/questions", json={"text": text})
    page = stage.visit(f"{home}/organise/questions", teacher)
    first, second = (page.locator("article", has_text=text) for text in ("First?", "Second?"))
    second.get_by_label("Your answer").fill("Not yet sent")
    first.get_by_label("Your answer").fill("a*b and c*d, __init__ **only**")
    button(first, "Answer privately").click()
    says(page, "Answered privately")
    expect(second.get_by_label("Your answer")).to_have_value("Not yet sent")
    expect(second.locator(".preview")).to_contain_text("Not yet sent")
    inspect(page)
    expect(stage.visit(f"{home}/news", pupil).locator(".answer")).to_have_text("a*b and c*d, __init__ only")
    button(page, "Discard it").click()
    page.reload()
    expect(second.get_by_label("Your answer")).to_have_value("")


def test_back_from_a_new_contests_preview_keeps_the_form(stage, teacher):
    page = stage.visit("/organise/new", teacher, timezone_id="Asia/Tokyo")
    page.fill("[name=title]", "Spring Cup")
    page.check("[name=game][value=hangman]")
    page.get_by_label("Deadline in").fill("2036-06-01T18:00")
    page.get_by_text("Teams and languages").click()
    page.fill("[name=team_size]", "3")
    button(page, "Preview").click()
    expect(button(page, "Create the contest")).to_be_visible()
    page.go_back()
    expect(page.locator("[name=title]")).to_have_value("Spring Cup")
    button(page, "Preview").click()
    expect(page.locator("main")).to_contain_text(re.compile("Hangman.*1 Jun 2036, 18:00.*teams of up to 3", re.DOTALL))


def test_typed_text_outlives_a_session_that_ends_but_not_a_sign_out(stage, teacher):
    news, pupil = f"/contests/{stage.contest(teacher)}/news", stage.person(password=PASSWORD)
    page = stage.visit(news, pupil)
    page.get_by_label("Ask the organiser").fill("Something private")
    page.context.clear_cookies()
    stage.expected_refusals = 1
    button(page, "Send question").click()
    page.get_by_role("main").get_by_role("link", name="Sign in").click()
    page.get_by_label("Name").fill(pupil.name)
    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Sign in").click()
    expect(page.get_by_label("Ask the organiser")).to_have_value("Something private")
    button(page, "Sign out").click()
    expect(page.get_by_role("link", name="Sign up")).to_be_visible()
    page.wait_for_load_state()
    assert "private" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_password_can_be_shown_and_is_never_kept(stage):
    page = stage.visit("/account", stage.person())
    field = page.get_by_label("New password")
    button(page, "Show password").click()
    field.fill(PASSWORD)
    expect(field).to_have_attribute("type", "text")
    assert PASSWORD not in page.evaluate("JSON.stringify(sessionStorage)")
    button(page, "Hide password").click()
    expect(field).to_have_attribute("type", "password")


def test_old_settings_keep_a_new_deadline(stage, teacher):
    home = f"/contests/{stage.contest(teacher)}"
    page = stage.visit(f"{home}/organise/edit", teacher, timezone_id="Asia/Tokyo")
    stage.api(teacher, "PUT", f"{home}/deadline", json={"ends_at": "2036-06-01T09:00:00Z"})
    page.fill("[name=title]", "Renamed")
    button(page, "Preview").click()
    button(page, "Save").click()
    says(page, "Your changes are saved")
    assert stage.api(teacher, "GET", home)["ends_at"] == "2036-06-01T09:00:00Z"


def test_text_that_is_back_after_a_reload_overwrites_no_newer_change(stage, teacher):
    home = f"/contests/{stage.contest(teacher)}"
    page = stage.visit(f"{home}/organise/edit", teacher)
    page.get_by_label("Only people I invite").check()
    page.get_by_label("Anyone with an account").check()
    page.fill("[name=title]", "Mine")
    stage.api(
        teacher, "PUT", home, json=stage.api(teacher, "GET", f"{home}/spec") | {"access": "invitation", "title": "Exam"}
    )
    page.reload()
    expect(page.locator("[name=title]")).to_have_value("Mine")
    expect(page.get_by_label("Only people I invite")).to_be_checked()
    stage.expected_refusals = 1
    button(page, "Preview").click()
    expect(page.get_by_role("alert")).to_contain_text("Someone else also changed Title")


def test_a_moved_deadline_is_announced_in_the_readers_zone(stage, teacher):
    home = f"/contests/{stage.contest(teacher)}"
    stage.api(teacher, "PUT", f"{home}/deadline", json={"ends_at": "2036-06-01T09:00:00Z"})
    page = stage.visit(home, timezone_id="Asia/Tokyo")
    expect(page.locator("main")).to_contain_text("The deadline is now 1 Jun 2036, 18:00")
    page.goto(f"{home}/news")
    expect(page.locator(".post")).to_contain_text("The deadline is now 1 Jun 2036, 18:00")
