"""Writing, trying, submitting and watching, in a real browser, with real workers."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect
from sqlalchemy import event

from judge.games import get_game
from judge.games.starters import starter
from judge.scheduling.enqueue import Priority
from judge.scheduling.workers import record_heartbeat
from judge.store.models import Batch, Role, Submission, Worker
from submissions.languages import get_language
from tests.support.browsing import MARKUP, inspect, unique
from tests.support.rows import FIRST_FIT, add_submission

GAME = get_game("guess-the-word")
STARTER = starter(GAME, get_language("python")).read_text()


def written(page):
    return page.locator("textarea[name=source]")


def paste(page, text):
    page.locator(".ace_content").click()
    page.keyboard.press("Control+a")
    page.evaluate(
        """(text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
        text,
    )
    expect(written(page)).to_have_value(text)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_newcomer_goes_from_the_front_page_to_a_rank(stage):
    page = stage.visit("/")
    page.locator("a[href='/contests/hangman']").first.click()
    expect(page.locator(".ace_content")).to_contain_text("findSecretWord")
    slug = stage.contest(stage.person("boss", Role.ORGANISER), baselines=True, title=MARKUP, statement=MARKUP)
    page.goto(f"/contests/{slug}")
    page.locator(".ace_content").click()
    page.keyboard.press("Control+End")
    page.keyboard.type("# mine")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Sign up to submit")).to_be_focused()
    page.keyboard.press("Enter")
    page.locator("[name=name]").fill(name := unique("ada"))
    page.locator("[name=password]").fill("correct horse")
    page.keyboard.press("Enter")
    expect(page.get_by_text("100 submissions left today")).to_be_visible()
    expect(written(page)).to_have_value(STARTER + "# mine")
    page.get_by_role("button", name="Submit").dblclick()

    expect(page.locator("#rank")).to_have_text("1 of 1")
    expect(page.get_by_text("of 20 hidden cases")).to_be_visible()
    expect(page.locator("ul.key li")).to_have_count(1 + sum(not each.for_adversary for each in GAME.baselines))
    expect(page.get_by_role("link", name=re.compile("^Replay [a-z]{6}$"))).to_have_count(3)
    expect(page.locator("#L11")).to_have_text("# mine")
    cost = page.locator("#cost").inner_text()
    page.get_by_role("link", name="See the leaderboard").click()
    expect(page.get_by_role("row").filter(has_text=name)).to_contain_text(cost[:3])
    page.get_by_role("link", name="My submissions").click()
    expect(page.locator("table.own tbody tr")).to_have_count(1)


def test_an_entrant_edits_tries_and_submits(stage):
    slug = stage.contest(stage.person("boss", Role.ORGANISER), baselines=True, title=MARKUP, statement=MARKUP)
    ada = stage.person(display_name=unique(MARKUP))
    page = stage.visit(f"/contests/{slug}", ada)
    broken = STARTER.replace("matches = master", f"print({MARKUP!r}); matches = 1 / 0 + master")
    paste(page, broken)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#trial")).to_contain_text("ZeroDivisionError")
    expect(page.locator("#trial .log").first).to_contain_text(MARKUP)
    inspect(page)
    page.locator("#trial").get_by_role("link", name="line 6").first.click()
    expect(page.locator(".ace_gutter-active-line")).to_have_text("6")

    page.get_by_text("Try a case of your own").click()
    page.get_by_label("Secret", exact=True).fill(MARKUP)
    press(page, "Try it")
    stage.expected_refusals += 1
    expect(page.get_by_role("alert")).to_contain_text("The secret '<img")
    page.reload()
    expect(written(page)).to_have_value(broken)
    press(page, "Start over")
    expect(written(page)).to_have_value(STARTER)
    page.get_by_label("Secret", exact=True).fill("acckzz")
    page.get_by_label("List of words").fill('["ccbazz","eiowzz","acckzz","abcczz"]')
    press(page, "Try it")
    expect(page.locator("#trial")).to_contain_text("Solved 1 of 1, at a cost of 2")
    press(page, "Undo")
    expect(written(page)).to_have_value(broken)

    press(page, "Submit")
    expect(page.locator("#status")).to_have_text("Rejected")
    page.locator("#result").get_by_role("link", name="line 6").click()
    expect(page.locator(".line:target")).to_contain_text(MARKUP[:20])
    page.get_by_role("link", name="Rules and submit").click()

    # A file goes up as it was saved, even after a reload.
    saved = b"\xff\xfe" + FIRST_FIT.decode().replace("\n", "\r\n").encode("utf-16-le")
    page.get_by_label("Open a file").set_input_files({"name": f"{MARKUP}.py", "mimeType": "", "buffer": saved})
    expect(written(page)).to_have_value(FIRST_FIT.decode())
    page.reload()
    press(page, "Submit")
    expect(page.locator("#status")).to_contain_text("Counts")
    expect(page.locator(".notes")).to_contain_text("UTF-16")
    first = int(page.url.rpartition("/")[2])
    with stage.database.read() as session:
        assert session.get_one(Submission, first).source == saved

    page.get_by_role("link", name="Edit this again").click()
    expect(page).to_have_url(f"{stage.url}/contests/{slug}")
    dropped = page.evaluate_handle(
        "(text) => { const list = new DataTransfer(); list.items.add(new File([text], 'new.py')); return list; }",
        STARTER,
    )
    page.locator(".ace_content").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.locator("#draft-status")).to_contain_text("new.py")
    paste(page, STARTER.replace("words[0]", "words[-1]"))
    press(page, "Submit")
    expect(page.locator("#history .plot .point")).to_have_count(2)
    expect(page.locator("#L5")).to_contain_text("words[-1]")
    inspect(page)


def test_an_entrant_pins_and_cancels_and_a_spectator_sees_only_totals(stage):
    slug = stage.contest(stage.person("boss", Role.ORGANISER), title=MARKUP)
    ada = stage.person(display_name=unique(MARKUP))
    first, _ = (stage.judged(ada, slug, filename=f"{MARKUP}.py")["id"] for _ in range(2))
    page = stage.visit(f"/contests/{slug}/submissions", ada)
    press(page, f"Pin {first}")
    expect(page.locator("tr.counted")).to_contain_text(re.compile(rf"#{first} .*Pinned", re.DOTALL))
    inspect(page)

    # No worker here runs Go, so this one waits.
    entrant = stage.api(ada, "GET", f"/contests/{slug}/entry")["entrant"]
    with held_back():
        page.goto(f"/submissions/{add_submission(stage.database, entrant, language='go')}")
    expect(page.locator("#result")).to_contain_text("No worker that runs Go")
    press(page, "Cancel")
    expect(page.locator("#status")).to_have_text("Cancelled")

    spectator = stage.visit(f"/submissions/{first}", viewport={"width": 390, "height": 800})
    expect(spectator.locator("#rank")).to_have_text("1 of 1")
    expect(spectator.locator(".source")).to_have_count(0)


@contextmanager
def held_back():
    """What is queued in here has a baseline's place, where the sweep leaves it waiting for a worker."""

    def demote(mapper, connection, batch):
        batch.priority = int(Priority.BASELINE)

    event.listen(Batch, "before_insert", demote)
    try:
        yield
    finally:
        event.remove(Batch, "before_insert", demote)


def test_each_language_has_its_draft(stage):
    slug = stage.contest(stage.person("boss", Role.ORGANISER))
    with stage.database.write() as session:
        record_heartbeat(session, "elsewhere", {"cpp": "12"}, 0, 0)
    try:
        page = stage.visit(f"/contests/{slug}")
    finally:
        with stage.database.write() as session:
            session.delete(session.get_one(Worker, "elsewhere"))
    language, cpp = page.get_by_label("Language"), starter(GAME, get_language("cpp")).read_text()
    paste(page, STARTER + "# mine")
    language.select_option("cpp")
    expect(written(page)).to_have_value(cpp)
    language.select_option("python")
    expect(written(page)).to_have_value(STARTER + "# mine")
    paste(page, cpp + "// pasted")
    expect(language).to_have_value("cpp")
    expect(page.locator(".ace_comment").first).to_contain_text("//")
    page.get_by_label("Open a file").set_input_files({"name": "bot.py", "mimeType": "", "buffer": FIRST_FIT})
    expect(language).to_have_value("python")
    press(page, "Undo")
    expect(written(page)).to_have_value(STARTER + "# mine")
    page.get_by_label("Open a file").set_input_files({"name": "bot.pdf", "mimeType": "", "buffer": b"%PDF-1.4"})
    expect(page.get_by_role("alert")).to_contain_text("not plain text")
    language.select_option("cpp")
    expect(written(page)).to_have_value(cpp + "// pasted")
