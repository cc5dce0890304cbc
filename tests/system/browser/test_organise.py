"""A teacher makes a contest and runs it."""

import csv
import json
import re
import zipfile

from playwright.sync_api import expect

from judge.store.models import Role
from tests.support.browsing import MARKUP, inspect, unique
from tests.support.rows import FIRST_FIT


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go(page, place):
    page.get_by_role("navigation", name="Organise this contest").get_by_role("link", name=place).click()


def saved(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return download.value.path()


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_a_teacher_makes_a_contest_and_enters_a_class(stage):
    teacher, slug = stage.person("teacher", Role.ORGANISER), unique("cup")
    page = stage.visit("/organise", teacher, timezone_id="Europe/Berlin")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    page.get_by_role("link", name="New contest").click()
    page.fill("[name=title]", "Émile's Cup, 2")
    expect(page.locator("[name=slug]")).to_have_attribute("placeholder", "emiles-cup-2")
    page.fill("[name=title]", MARKUP)
    page.fill("[name=slug]", slug)
    page.check("[name=game][value=hangman]")
    page.get_by_label("Only people I invite").check()
    page.get_by_label("Deadline in Europe/Berlin time").fill("2036-10-26T02:30")
    page.evaluate("document.querySelectorAll('details').forEach((section) => (section.open = true))")
    page.fill("[name=statement]", f"**Bold** {MARKUP}")
    expect(page.locator("#statement strong")).to_have_text("Bold")
    for name, value in {"team_size": 2, "practice_games": 2, "provisional_games": 2}.items():
        page.fill(f"[name={name}]", str(value))
    words = {
        "name": "<img src=x id=injected>.csv",
        "mimeType": "text/csv",
        "buffer": b"Unit,Word\r\n1,Cat\r\n2,Dog\r\n",
    }
    page.set_input_files("[name=words]", words)
    press(page, "Preview")
    expect(page.get_by_role("alert")).to_contain_text("comes twice in Europe/Berlin")
    inspect(page)
    page.get_by_label("The second, after").check()
    press(page, "Preview")
    expect(page.locator(".terms")).to_contain_text(re.compile("2 words: cat, dog.*The final, at worst", re.DOTALL))
    inspect(page)
    press(page, "Create the contest")
    expect(page.get_by_text("Nobody has entered yet")).to_be_visible()
    spec = stage.api(teacher, "GET", f"/contests/{slug}/spec")
    assert (spec["ends_at"], spec["words"]) == ("2036-10-26T01:30:00Z", ["cat", "dog"])

    press(page, "Make a new code")
    expect(page.get_by_text("There is a new code")).to_be_visible()
    code = stage.api(teacher, "GET", f"/contests/{slug}/invitation")["code"]
    expect(page.get_by_text(f"{stage.url}/contests/{slug}/join/{code}")).to_be_visible()
    inspect(page)

    # The deadline is in an hour that comes twice, and saving must not ask which.
    go(page, "Settings")
    expect(page.locator("[name=ends_at]")).to_have_value("2036-10-26T02:30")
    press(page, "Preview")
    press(page, "Save")
    expect(page.get_by_text("Nothing had changed")).to_be_visible()
    assert stage.api(teacher, "GET", f"/contests/{slug}/spec") == spec

    def upload(text):
        page.set_input_files("[name=file]", {"name": "class.csv", "mimeType": "text/csv", "buffer": text.encode()})
        press(page, "Preview the import")

    go(page, "Class list")
    upload("Name;Id\nAda;1\nBob;1\n")
    expect(page.get_by_role("alert")).to_contain_text("Row 3")
    inspect(page)
    ada = unique("ada")
    page.get_by_role("link", name="Choose another file").first.click()
    upload(f"Name\tUsername\tTeam\n{MARKUP}\t{ada}\t{MARKUP}\nBob\t{unique('bob')}\t\n")
    inspect(page)
    press(page, "Import")
    password = rows(saved(page, "Download as CSV"))[0]["password"]
    expect(page.locator(".slips li").first).to_contain_text(password)
    inspect(page)
    page.emulate_media(media="print")
    expect(page.locator(".masthead")).to_be_hidden()
    expect(page.locator(".slips")).to_be_visible()
    page.emulate_media(media="screen")

    go(page, "Entrants")
    page.get_by_label("Username").fill(stage.person().name)
    press(page, "Add")
    expect(page.get_by_role("heading", name="3 entrants")).to_be_visible()
    page.get_by_role("searchbox").fill(ada)
    press(page, "Search")
    expect(page.locator("tbody tr")).to_have_count(1)
    inspect(page)
    page.locator("tbody a").click()
    press(page, f"Reset password of {ada}")
    expect(page.get_by_role("status")).to_contain_text("is shown only on this page")
    page.get_by_label("Their deadline in Europe/Berlin time").fill("2037-01-01T12:00")
    press(page, "Extend")
    expect(page.get_by_text("Their deadline is extended")).to_be_visible()
    page.get_by_label("Reason").fill(MARKUP)
    press(page, "Disqualify")
    expect(page.get_by_role("heading", name="Disqualified", exact=True)).to_be_visible()
    inspect(page)
    press(page, "Restore")
    expect(page.get_by_text("They are back")).to_be_visible()
    page.get_by_label(f"Team for {ada}").fill("Larks")
    press(page, f"Move {ada}")
    expect(page.get_by_text("is now in the team Larks")).to_be_visible()
    entrant = stage.api(teacher, "GET", f"/contests/{slug}/entrants")["entrants"][0]
    assert (entrant["name"], entrant["ends_at"], entrant["disqualified"]) == ("Larks", "2037-01-01T11:00:00Z", None)
    go(page, "Log")
    expect(page.locator("tbody")).to_contain_text(MARKUP)
    inspect(page)
    page.goto("/organise")
    inspect(page)
    assert [question.split()[0] for question in asked] == ["Make", "Give", "Disqualify", "Move"]
    stage.expected_refusals = 2


def test_a_teacher_answers_compares_rejudges_and_exports(stage):
    teacher, ada, bob = stage.person("teacher", Role.ORGANISER), stage.person(display_name=MARKUP), stage.person("bob")
    slug = stage.contest(teacher, practice_games=1, provisional_games=2)
    for person in (ada, bob):
        stage.judged(person, slug, FIRST_FIT + f"COPIED = 1  # {MARKUP}\n".encode(), "<img src=x id=injected>.py")
    stage.api(ada, "POST", f"/contests/{slug}/questions", json={"text": MARKUP})
    page = stage.visit(f"/contests/{slug}/organise", teacher, viewport={"width": 390, "height": 800})
    page.on("dialog", lambda dialog: dialog.accept())

    page.get_by_role("link", name="Answer", exact=True).click()
    page.get_by_label("Your answer").fill(MARKUP)
    press(page, "Answer to all")
    expect(page.get_by_text("Answered to all")).to_be_visible()
    page.get_by_label("Tell everyone").fill(MARKUP)
    press(page, "Announce")
    expect(page.get_by_text("Your announcement is out")).to_be_visible()
    inspect(page)
    assert stage.api(bob, "GET", f"/contests/{slug}/questions")["questions"][0]["answer"] == MARKUP

    go(page, "Flags")
    inspect(page)
    page.get_by_role("link", name="Compare with").first.click()
    expect(page.locator("pre mark", has_text=MARKUP)).to_have_count(2)
    inspect(page)
    go(page, "Submissions")
    inspect(page)

    go(page, "Settings")
    page.get_by_text("Scoring and the freeze").click()
    page.fill("[name=provisional_games]", "3")
    press(page, "Preview")
    page.get_by_label("Reason").fill(MARKUP)
    inspect(page)
    press(page, "Start the rejudge")
    expect(page.get_by_role("heading", name="The leaderboard, now and after")).to_be_visible()
    inspect(page)
    press(page, "Apply")
    expect(page.get_by_text("The rejudge is applied")).to_be_visible()
    inspect(page)
    page.get_by_label("Reason").fill("Once more.")
    press(page, "Start the rejudge")
    press(page, "Drop")
    expect(page.get_by_text("The rejudge is dropped")).to_be_visible()

    go(page, "Exports")
    inspect(page)
    assert [row["games"] for row in rows(saved(page, "Results for a spreadsheet"))] == ["3", "3"]
    assert len(json.loads(saved(page, "Results for a program").read_text())["people"]) == 2
    with zipfile.ZipFile(saved(page, "All sources")) as sources:
        assert "index.csv" in sources.namelist()
