"""A class signs in without slips, through a real provider and a real mail server."""

from playwright.sync_api import expect

from judge.store.models import Role
from tests.support.browsing import MARKUP, inspect
from tests.support.commands import Person

PHONE = {"viewport": {"width": 390, "height": 800}}
CLASS = "name,email\nAda Lovelace,ada@school.example\nBob Babbage,bob@school.example\nCy Shannon,\n"


def press(page, name):
    page.get_by_role("button", name=name).click()


def says(page, text):
    expect(page.get_by_role("status").filter(has_text=text)).to_be_visible()


def test_one_pupil_uses_the_provider_and_another_an_invitation_and_a_reset(campus):
    teacher = campus.person("teacher", Role.ORGANISER)
    slug = campus.contest(teacher, title=MARKUP, access="invitation")
    campus.api(teacher, "POST", f"/contests/{slug}/roster", files={"file": ("class.csv", CLASS)})

    ada = campus.sign_in("ada@school.example", f"/contests/{slug}")
    says(ada, "From now on, sign in with Campus")
    assert ada.url == f"{campus.url}/contests/{slug}"

    desk = campus.visit(f"/contests/{slug}/organise/roster", teacher)
    press(desk, "Mail the invitations")
    says(desk, "Invitations sent: 1. Signed in already: 1. Without a usable address: 1.")
    inspect(desk)
    printed = Person(campus.url, teacher.token)("contest", "mail-invitations", slug, "--everyone")
    assert "Invitations sent: 1. Invited in the last hour: 1." in printed

    bob = campus.visit(campus.mailbox.link("bob@school.example"), **PHONE)
    inspect(bob)
    bob.get_by_label("New password").fill("correct horse")
    press(bob, "Set password and sign in")
    says(bob, "You sign in as bob.babbage")

    bob.context.clear_cookies()
    bob.goto("/login")
    inspect(bob)
    bob.get_by_role("link", name="Forgot your password?").click()
    bob.get_by_label("Name or e-mail address").fill("bob.babbage")
    press(bob, "Mail me a link")
    says(bob, "a link is on its way")
    bob.goto(campus.mailbox.link("bob@school.example", 2))
    bob.get_by_label("New password").fill("battery staple")
    press(bob, "Set password and sign in")
    says(bob, "Your password is set")

    bob.goto("/account")
    bob.get_by_label("Your password to link").fill("battery staple")
    press(bob, "Link Campus")
    campus.authorize(bob, campus.provider.person("charles@home.example"))
    says(bob, "You can now sign in with Campus")
    inspect(bob)
