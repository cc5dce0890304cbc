"""A teacher imports two classes that use the same ids."""

from playwright.sync_api import expect

from judge.store.models import Role
from tests.support import INPUTS
from tests.support.browsing import MARKUP, inspect, unique


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def upload(page, slug, text):
    page.goto(f"/contests/{slug}/organise/roster")
    page.set_input_files("[name=file]", {"name": "class.csv", "mimeType": "text/csv", "buffer": text.encode()})
    page.locator("form:has([name=file]) button").click()


def people(stage, teacher, slug):
    entrants = stage.api(teacher, "GET", f"/contests/{slug}/entrants")["entrants"]
    return [(member["roster_id"], member["roster_name"]) for each in entrants for member in each["members"]]


def test_the_teacher_says_who_each_row_is(stage):
    teacher, ada = stage.person("teacher", Role.ORGANISER), unique("Ada Lovelase")
    slug = stage.contest(teacher)
    page = stage.visit("/", teacher)
    page.on("dialog", lambda dialog: dialog.accept())
    upload(page, slug, f"ID,Name\n1,{ada}\n2,Morning Two\n,Visitor\n")
    assert people(stage, teacher, slug) == []
    page.get_by_label("Skip row 4").check()
    press(page, "Import")
    expect(page.locator("#counts")).to_contain_text("2 new, 0 matched, 0 renamed, 1 skipped")
    page.get_by_role("button", name="Import").dblclick()
    expect(page.locator(".slips li").last).to_contain_text("Morning Two · id 2")

    marked_up = MARKUP.replace('"', "")
    upload(page, slug, f"ID,Name\n1,Ada Lovelace\n2,{marked_up}\n3,Evening Three\n")
    expect(page.locator("#counts")).to_contain_text("1 new, 0 matched, 0 renamed, 0 skipped, and 2 for you to decide")
    expect(page.get_by_role("button", name="Import")).to_have_count(0)
    inspect(page)
    page.get_by_label("Who is row 2").select_option(index=1)
    press(page, "The rest are different people")
    expect(page.locator("#counts")).to_contain_text("2 new, 0 matched, 1 renamed")
    page.set_viewport_size({"width": 360, "height": 700})
    inspect(page)
    press(page, "Import")
    expect(page.locator(".slips li")).to_have_count(2)
    expected = [("1", "Ada Lovelace"), ("2", "Morning Two"), ("2", marked_up), ("3", "Evening Three")]
    assert people(stage, teacher, slug) == expected

    page.goto(f"/contests/{slug}/organise/entrants?search=Morning")
    page.locator("tbody a").click()
    inspect(page)
    press(page, "Remove")
    expect(page.get_by_role("heading", name="3 entrants")).to_be_visible()

    page.goto(f"/contests/{slug}/organise/roster")
    press(page, "Reset the class's passwords")
    expect(page.get_by_role("heading", name="3 passwords are reset")).to_be_visible()
    inspect(page)
    slips = page.locator(".slips").inner_text()
    page.reload()
    assert page.locator(".slips").inner_text() == slips


def test_the_teacher_says_which_column_is_which(stage):
    teacher = stage.person("teacher", Role.ORGANISER)
    slug = stage.contest(teacher)
    page = stage.visit("/", teacher)
    marked_up = MARKUP.replace('"', "").replace(";", "")
    upload(page, slug, f"Sukunimi;Etunimi;{marked_up}\nLi;Bo;7b\nWu;Mei;7c\n")
    expect(page.get_by_role("heading", name="Which column is which?")).to_be_visible()
    inspect(page)
    for label, number in (("The headings are in", 1), ("Last name", 1), ("First name", 2), ("Section", 3)):
        page.get_by_role("combobox", name=label).select_option(str(number))
    press(page, "Use these columns")
    expect(page.locator("tbody th").first).to_have_text("Bo Li 7b")
    page.get_by_text("Change which column is which").click()
    page.set_viewport_size({"width": 360, "height": 700})
    inspect(page)
    press(page, "Import")
    expect(page.locator(".slips li")).to_have_count(2)
    page.goto(f"/contests/{slug}/organise/entrants?search=Mei+Wu")
    expect(page.locator("tbody")).to_contain_text("· 7c")

    page.goto(f"/contests/{slug}/organise/roster")
    page.set_input_files("[name=file]", INPUTS / "sheets/roster.xlsx")
    press(page, "Preview the import")
    expect(page.locator("tbody th").first).to_have_text("Zoë Ash id 7 · 1")
    press(page, "Import")
    expect(page.locator(".slips li")).to_have_count(3)
