"""The front page, the leaderboard and the head to head, as spectators, an entrant and an organiser meet them."""

import zipfile

from playwright.sync_api import expect
from sqlalchemy import update

from judge.store.models import Contest, Role, utc_now
from tests.support.browsing import MARKUP, inspect
from tests.support.rows import FIRST_FIT

PHONE = {"width": 390, "height": 800}
GIVES_UP = FIRST_FIT.replace(b"while words:", b"while False:")
SMALL = {"game": "guess-the-word", "settings": {"list_size": 8}}


def row(page, name):
    return page.locator(".board tbody tr", has_text=name)


def set_now(stage, slug, column):
    with stage.database.write() as session:
        session.execute(update(Contest).where(Contest.slug == slug).values({column: utc_now()}))


def test_a_contest_is_watched_from_its_first_bot_to_its_final(stage):
    teacher = stage.person("teacher", Role.ORGANISER)
    ada, bob = stage.person("ada", display_name=f"Ada {MARKUP}"), stage.person("bob", display_name="Bob")
    slug = stage.contest(teacher, baselines=True, title=f"Cup {MARKUP}", ends_at="2100-01-01T00:00:00Z", **SMALL)
    board = f"/contests/{slug}/leaderboard"

    spectator = stage.visit("/")
    card = spectator.locator(".contests .card", has=spectator.locator(f'a[href="{board}"]'))
    expect(card).to_contain_text("First place is free")
    card.get_by_role("link", name="Leaderboard").click()
    expect(spectator.get_by_text("No entrant is on the board yet")).to_be_visible()
    stage.judged(ada, slug, filename=f"{MARKUP}.py")
    stage.judged(bob, slug, GIVES_UP)
    expect(row(spectator, "Bob")).to_contain_text("20.000")
    expect(row(spectator, "Ada").get_by_role("link")).to_have_count(0)

    # A tick and a search both outlast the next result.
    row(spectator, "Ada").get_by_role("checkbox").check()
    spectator.get_by_label("Find a name").fill("BOB")
    expect(spectator.locator(".board tbody tr")).to_have_count(1)
    stage.judged(bob, slug)
    expect(row(spectator, "Bob")).to_contain_text("100%")
    expect(spectator.locator(".board tbody tr")).to_have_count(1)
    row(spectator, "Bob").get_by_role("checkbox").check()
    expect(spectator.locator(".picked")).to_contain_text(f"Ada {MARKUP} against Bob")
    spectator.get_by_role("button", name="Compare").click()
    expect(spectator.locator(".verdict")).to_contain_text("they cost the same in every case")
    expect(spectator.get_by_text("stay hidden")).to_be_visible()

    spectator.goto("/")
    expect(card).to_contain_text(f"Ada {MARKUP}")
    inspect(spectator)

    # The wall's network lets no events through, so it polls.
    spectator.route("**/events", lambda route: route.fulfill(status=204))
    spectator.goto(f"{board}/projector")
    expect(spectator.get_by_role("navigation")).to_have_count(0)
    set_now(stage, slug, "freeze_at")
    stage.judged(ada, slug, GIVES_UP)
    organiser = stage.visit(board, teacher, viewport=PHONE, color_scheme="dark")
    expect(row(organiser, "Ada")).not_to_contain_text("20.000")
    organiser.get_by_role("link", name="Look behind the freeze").click()
    expect(organiser.locator(".status")).to_contain_text("Behind the freeze")
    expect(row(organiser, "Ada")).to_contain_text("20.000")
    inspect(organiser)
    expect(spectator.locator(".status")).to_contain_text("Frozen")
    expect(row(spectator, "Ada")).to_contain_text("100%")
    inspect(spectator)

    entrant = stage.visit(f"{board}?search=bob", ada)
    expect(entrant.locator("tr.own")).to_contain_text("You")
    entrant.get_by_role("link", name="Go there").click()
    set_now(stage, slug, "ends_at")
    stage.api(teacher, "POST", f"/contests/{slug}/unfreeze")
    expect(entrant.locator(".status")).to_contain_text("Decided on 20 cases")
    expect(entrant.locator("#contest-facts")).to_contain_text("Final")
    expect(entrant.locator(".proof")).to_contain_text(stage.api(ada, "GET", f"/contests/{slug}")["key"])
    expect(entrant.locator(".timeline")).to_contain_text(f"2. Ada {MARKUP}")
    inspect(entrant)
    with entrant.expect_download() as download:
        entrant.get_by_role("link", name="Download the archive").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.namelist()

    entrant.get_by_role("link", name="Head to head").click()
    entrant.get_by_label("First bot").select_option(label="1. Bob")
    entrant.get_by_label("Second bot").select_option(label=f"2. Ada {MARKUP}")
    entrant.get_by_role("button", name="Compare").click()
    expect(entrant.locator(".verdict h3")).to_contain_text(f"Bob is better than Ada {MARKUP}")
    expect(entrant.locator(".case")).to_have_count(5)
    entrant.set_viewport_size(PHONE)
    inspect(entrant)
    secret = entrant.locator(".case code").first.inner_text()
    entrant.get_by_role("link", name="Replay Bob").first.click()
    expect(entrant.get_by_role("main")).to_contain_text(secret)

    plain = stage.visit(board, java_script_enabled=False)
    plain.get_by_label("Find a name").fill("a")
    plain.get_by_role("button", name="Find").click()
    expect(row(plain, "Bob")).to_have_count(0)
    row(plain, "Ada").get_by_role("checkbox").check()
    row(plain, "minimax").get_by_role("checkbox").check()
    plain.get_by_role("button", name="Compare").click()
    expect(plain.locator(".verdict h3")).to_contain_text("minimax is better than Ada")
