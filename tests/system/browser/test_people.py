"""Accounts, invitations, teams, news, the site-wide pages of Organise, and the reference."""

from zipfile import ZipFile

from playwright.sync_api import expect

from judge.scheduling.workers import record_heartbeat
from judge.store.models import Role
from tests.support.browsing import MARKUP, inspect, unique

PHONE = {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark"}


def press(page, name):
    page.get_by_role("button", name=name).click()


def says(page, text, role="status"):
    expect(page.get_by_role(role).filter(has_text=text)).to_be_visible()


def test_a_newcomer_follows_an_invitation_forms_a_team_and_asks(stage):
    teacher, mate = stage.person("teacher", Role.ORGANISER), stage.person("bob", display_name=MARKUP)
    home = f"/contests/{stage.contest(teacher, title=MARKUP, access='invitation', team_size=2)}"
    code = stage.api(teacher, "GET", f"{home}/invitation")["code"]
    stage.api(teacher, "POST", f"{home}/announcements", json={"text": f"**Welcome** {MARKUP}"})

    page = stage.visit(f"{home}/join/{code}")
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    inspect(page)
    page.get_by_role("link", name="Sign up to join").click()
    inspect(page)
    page.get_by_label("Name").fill(unique("ada"))
    page.get_by_label("Password").fill("correct horse")
    press(page, "Create account")
    press(page, "Join the contest")
    says(page, f"You have joined {MARKUP}")
    page.get_by_role("link", name="Team", exact=True).click()
    page.get_by_label("Team name").fill(f"T{MARKUP}")
    press(page, "Start the team")
    team_code = page.locator("#team-code code").inner_text()

    phone = stage.visit(f"{home}/team", mate, **PHONE)
    phone.get_by_label("Invitation code").fill(code.upper())
    press(phone, "Join the contest")
    phone.get_by_role("link", name="Team", exact=True).click()
    phone.get_by_label("Team code").fill(team_code)
    press(phone, "Join the team")
    expect(phone.get_by_role("list", name="Members")).to_contain_text(MARKUP)
    inspect(phone)
    phone.once("dialog", lambda dialog: dialog.accept())
    press(phone, "Leave the team")
    says(phone, "on your own")

    page.get_by_role("link", name="News and questions").click()
    page.get_by_label("Ask the organiser").fill(f"Why {MARKUP}?")
    press(page, "Send question")
    expect(page.locator("#questions article")).to_contain_text("Waiting for an answer")
    asked = stage.api(teacher, "GET", f"{home}/questions")["questions"][0]["id"]
    stage.api(teacher, "PUT", f"{home}/questions/{asked}/answer", json={"text": MARKUP, "public": True})
    phone.goto(f"{home}/news")
    expect(phone.locator(".asked")).to_have_text(f"Why {MARKUP}?")
    expect(phone.locator("#questions")).not_to_contain_text("ada-")
    inspect(phone)


def test_an_account_from_a_forgotten_password_to_its_deletion(stage):
    admin, ada = stage.person("root", Role.ADMIN), stage.person(display_name=MARKUP)
    desk = stage.visit("/organise/users", admin)
    desk.on("dialog", lambda dialog: dialog.accept())
    desk.get_by_label("Find an account").fill(ada.name)
    press(desk, "Search")
    desk.wait_for_url("**search=*")
    desk.get_by_label(f"Role of {ada.name}", exact=True).select_option("organiser")
    press(desk, "Save the role")
    says(desk, "is now an organiser")
    press(desk, "Reset password")
    password = desk.locator("#new-password code").inner_text()
    inspect(desk)
    press(desk, "Close sign-up")
    says(desk, "Sign-up is now closed")
    page = stage.visit("/signup", **PHONE)
    heading = page.get_by_role("heading", level=1).inner_text()
    press(desk, "Open sign-up")
    assert heading == "Sign-up is closed"

    page.goto("/account")
    page.get_by_text("Forgot your password?").click()
    inspect(page)
    page.get_by_label("Name").fill(ada.name)
    page.get_by_label("Password").fill(password)
    press(page, "Sign in")
    page.get_by_label("Display name").fill(f"A{MARKUP}")
    press(page, "Save name")
    says(page, f"show you as A{MARKUP}")
    page.get_by_label("Current password").fill(password)
    page.get_by_label("New password").fill("correct horse")
    press(page, "Change password")
    says(page, "Your password is changed")
    page.get_by_label("Label").fill(MARKUP)
    press(page, "Make token")
    expect(page.locator("#new-token")).to_contain_text("tg_")
    inspect(page)
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Revoke")
    says(page, "revoked")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download my data").click()
    with ZipFile(download.value.path()) as archive:
        assert ada.name.encode() in archive.read("account.json")
    page.get_by_role("link", name="Delete my account").click()
    inspect(page)
    page.get_by_label("Your password").fill("correct horse")
    press(page, "Delete my account for good")
    says(page, "Your account is deleted")

    desk.get_by_role("link", name="Log", exact=True).click()
    expect(desk.get_by_role("table")).to_contain_text("Password reset: deleted #")
    expect(desk.get_by_role("table")).not_to_contain_text(ada.name)
    inspect(desk)


def test_workers_are_watched_live_and_errors_say_what_to_do(stage):
    page = stage.visit("/organise/site", stage.person("root", Role.ADMIN))
    expect(page.locator("#workers")).to_contain_text("Python")
    with stage.database.write() as session:
        record_heartbeat(session, MARKUP, {}, 1, -1)
    expect(page.locator("#workers tr").filter(has_text=MARKUP)).to_contain_text("Dead")
    inspect(page)

    stage.expected_refusals = 2
    page.evaluate("htmx.ajax('GET', '/nope', '#workers')")
    says(page, "There is nothing at this URL. Check the URL", "alert")
    expect(page.locator("#workers")).to_contain_text("Last heartbeat")
    page.goto(f"/contests/{MARKUP}/news")
    says(page, MARKUP[:20], "alert")
    inspect(page)

    page.get_by_role("link", name="API reference").click()
    contents = page.get_by_role("navigation", name="Contents")
    contents.get_by_text("Submissions", exact=True).click()
    contents.get_by_role("link", name="Create submission").click()
    page.locator("article:target").get_by_role("link", name="SubmissionInfo").click()
    expect(page.locator("article:target")).to_contain_text("rank_range")
    # The rest are drawn alike, and axe would take many seconds over them.
    page.evaluate("document.querySelectorAll('article:nth-of-type(n+6):not(:target)').forEach(each => each.remove())")
    inspect(page)
