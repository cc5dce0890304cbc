"""Open pages follow changes, and say so when they cannot."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from judge.store.models import Contest, Role, utc_now
from tests.support.browsing import Stage, inspect
from tests.support.servers import Site
from tests.support.wire import stopped
from tests.system.browser.test_submit import STARTER, paste, written

LATER = "2100-01-01T00:00:00Z"


@pytest.fixture
def teacher(stage):
    return stage.person("teacher", Role.ORGANISER)


def close(stage, slug, **span):
    with stage.database.write() as session:
        session.execute(update(Contest).where(Contest.slug == slug).values(ends_at=utc_now() + timedelta(**span)))


def test_a_board_says_that_it_is_disconnected_and_retries_a_search(stage, teacher, chromium, tmp_path):
    slug = stage.contest(teacher)
    for name in "Ada", "Bob":
        stage.judged(stage.person(display_name=f"{name} {slug}"), slug)
    with Site(stage.site.settings, tmp_path, "serve") as site, Stage(chromium, site, stage.database) as own:
        board, wall = (own.visit(f"/contests/{slug}/leaderboard{view}") for view in ("", "/projector"))
        with own.outage():
            site.stop()
            for page in board, wall:
                expect(page.get_by_text("Live", exact=True)).to_be_hidden()
                expect(page.get_by_role("alert")).to_contain_text("Disconnected since")
            inspect(wall)
            with board.expect_event("requestfailed", lambda request: "search=bob" in request.url):
                board.get_by_label("Find a name").fill("bob")
            stage.judged(stage.person(display_name=f"Cy {slug}"), slug)
            with Site(stage.site.settings, tmp_path, "serve", site.url.rpartition(":")[2]):
                expect(board.locator(".board tbody th bdi")).to_have_text([f"Bob {slug}"])
                expect(wall.locator(".board tbody tr")).to_have_count(3)
                for page in board, wall:
                    expect(page.get_by_text("Live", exact=True)).to_be_visible()
                    expect(page.get_by_role("alert")).to_have_count(0)
                    page.close()


def test_a_board_notices_a_site_that_hangs(stage, teacher, chromium, tmp_path):
    slug = stage.contest(teacher)
    with Site(stage.site.settings, tmp_path, "serve") as site, Stage(chromium, site, stage.database) as own:
        wall = own.visit("/")
        wall.clock.install()
        with wall.expect_response("**/events"):
            wall.goto(f"/contests/{slug}/leaderboard/projector")
        with stopped(*site.children("site")):
            wall.clock.run_for(60_000)
            expect(wall.get_by_role("alert")).to_contain_text("Disconnected since")
        expect(wall.get_by_role("alert")).to_have_count(0)


def test_a_submission_and_the_editor_follow_the_deadline(stage, teacher):
    slug, ada = stage.contest(teacher, ends_at=LATER), stage.person()
    page = stage.visit(f"/submissions/{stage.judged(ada, slug)['id']}", ada)
    editor = stage.visit(f"/contests/{slug}", ada)
    paste(editor, STARTER + "# unsent")
    stage.api(teacher, "POST", f"/contests/{slug}/announcements", json={"text": "Five minutes left."})
    expect(editor.get_by_text("Five minutes left.")).to_be_visible()
    close(stage, slug)
    expect(page.get_by_role("heading", name="Final result")).to_be_visible()
    expect(page.locator("#contest-facts")).to_contain_text("Closed on")
    expect(editor.get_by_role("button", name="Submit")).to_have_count(0)
    expect(written(editor)).to_have_value(STARTER + "# unsent")
    editor.get_by_role("button", name="Try it").click()
    expect(editor.locator("#trial")).to_contain_text("Solved")


def test_a_page_without_a_stream_is_fetched_again_at_the_deadline(stage, teacher):
    slug = stage.contest(teacher, ends_at=LATER)
    close(stage, slug, hours=1)
    page = stage.visit("/reference")
    page.clock.install()
    page.goto(f"/contests/{slug}/compare")
    close(stage, slug)
    page.clock.fast_forward("01:01:00")
    expect(page.locator("#contest-facts")).to_contain_text("Closed on")


def test_news_brings_an_answer_and_keeps_what_is_being_typed(stage, teacher):
    slug, ada = stage.contest(teacher), stage.person()
    asked = stage.api(ada, "POST", f"/contests/{slug}/questions", json={"text": "Why?"})["id"]
    page = stage.visit(f"/contests/{slug}/news", ada)
    page.get_by_label("Ask the organiser").fill("And how")
    stage.api(teacher, "PUT", f"/contests/{slug}/questions/{asked}/answer", json={"text": "Because."})
    expect(page.locator(".answer")).to_have_text("Because.")
    expect(page.get_by_label("Ask the organiser")).to_have_value("And how")
    expect(page.get_by_text("was not sent")).to_have_count(0)


def test_my_submissions_shows_a_teammates_upload(stage, teacher):
    slug, ada, bob = stage.contest(teacher, team_size=2), stage.person(), stage.person("bob")
    code = stage.api(ada, "PUT", f"/contests/{slug}/entry/team", json={"name": "Owls"})["team_code"]
    stage.api(bob, "POST", f"/contests/{slug}/entry/team/join", json={"code": code})
    page = stage.visit(f"/contests/{slug}/submissions", ada)
    stage.judged(bob, slug)
    expect(page.locator("tr.counted")).to_contain_text(f"Sent by {bob.name}")
