"""A statement with pictures and formulas, and a contest's way from one term to the next."""

from pathlib import Path

from playwright.sync_api import expect

from judge.store.models import Role
from tests.support.browsing import MARKUP, inspect, unique
from tests.support.commands import Person

PICTURE = b"""<svg xmlns="http://www.w3.org/2000/svg" width="900" height="120">
<rect width="900" height="120" style="fill: teal"/><script>document.title = "ran"</script></svg>"""
STATEMENT = r"""Prizes of $5 and $10. ![The board](board.svg) The mean of $n$ costs $c_i \le 10$ is

$$\bar c = \frac{1}{n} \sum_{i=1}^{n} c_i$$"""


def is_drawn(picture):
    expect(picture).to_have_js_property("naturalWidth", 900)


def test_on_the_site(stage):
    olga = stage.person("olga", Role.ORGANISER)
    slug, clone = stage.contest(olga, title=MARKUP), unique("clone")
    page = stage.visit(f"/contests/{slug}/organise/attachments", olga, viewport={"width": 390, "height": 800})
    page.get_by_label("Files").set_input_files({"name": "board.svg", "mimeType": "image/svg+xml", "buffer": PICTURE})
    page.get_by_role("button", name="Attach").click()
    with page.expect_download():
        page.get_by_role("link", name="board.svg").click()
    inspect(page)

    page.get_by_role("link", name="Settings").click()
    page.get_by_text("Your own words to the entrants").click()
    page.locator("[name=statement]").fill(STATEMENT)
    is_drawn(page.locator("#statement img"))
    page.locator("button[value=preview]").click()
    page.get_by_role("button", name="Save").click()

    page.get_by_role("link", name="Next term").click()
    page.get_by_role("button", name="Archive the contest").click()
    expect(page.locator("#contest-facts")).to_contain_text("Archived")
    inspect(page)
    page.get_by_label("Address").fill(clone)
    page.get_by_label("Start").fill("2100-09-01T08:00")
    page.get_by_role("button", name="Clone the contest").click()
    page.get_by_role("link", name="Rules and submit").click()
    assert page.url.endswith(clone)
    is_drawn(page.get_by_alt_text("The board"))
    expect(page.locator("math")).to_have_count(3)
    inspect(page)

    page.goto(f"/contests/{slug}/organise/next-term")
    page.get_by_label("to confirm").fill(slug)
    page.get_by_role("button", name="Delete it for good").click()
    expect(page.get_by_text(f"The contest {slug} is deleted.")).to_be_visible()


def test_by_command(stage, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    admin, ada = Person(stage.url, stage.person("root", Role.ADMIN).token), stage.person()
    slug, clone = stage.contest(None), unique("clone")
    Path("cup.toml").write_text(f'attachments = ["a b.svg"]\n{admin("contest", "show", slug, "--toml")}')
    assert "a b.svg" in admin.refusal("contest", "save", "cup.toml")["message"]
    Path("a b.svg").write_bytes(PICTURE)
    assert [admin.json("contest", "save", "cup.toml")["changed"] for _ in range(2)] == [["attachments"], []]
    assert "cup.toml" in admin("contest", "attach", slug, "cup.toml")
    assert "cup.toml" not in admin("contest", "detach", slug, "cup.toml")
    admin("contest", "archive", slug)
    assert slug in admin("contest", "list", "--archived", "--json")
    assert not admin.json("contest", "unarchive", slug)["archived"]
    assert admin.refusal("contest", "delete", slug, "--confirm", "yes")["code"] == "not_confirmed"
    admin("contest", "download", slug, "a b.svg", "-o", "copy.svg")
    assert Path("copy.svg").read_bytes() == PICTURE
    assert "upcoming" in admin("contest", "clone", slug, clone, "--start", "2100-09-01T08:00:00Z")
    assert "a b.svg" in admin("contest", "attachments", clone)
    assert admin.json("contest", "delete", clone, "--confirm", clone) == {"deleted": clone}
    assert "is deleted" in admin("user", "delete", ada.name, "--confirm", ada.name)
