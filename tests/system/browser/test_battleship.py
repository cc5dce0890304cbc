"""Battleship on a real site: a contest, its grids, and play by hand."""

from playwright.sync_api import expect

from judge.games import by_hand, get_game
from judge.store.models import Role
from tests.support.browsing import inspect
from tests.support.commands import Person, run

GAME = get_game("battleship")
PHONE = {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark"}


def test_it_is_entered_ranked_replayed_and_verified(stage, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    organiser, ada = stage.person("org", Role.ORGANISER), stage.person()
    slug = stage.contest(organiser, baselines=True, game="battleship", practice_games=1, provisional_games=6)
    number = stage.judged(ada, slug, GAME.baselines[1].read())["id"]

    def costs():
        rows = stage.api(ada, "GET", f"/contests/{slug}/leaderboard")["rows"]
        return len(rows) == 3 and {row["name"]: (row["cost"], row["solved"]) for row in rows}

    board = stage.site.wait_for(costs)
    assert (board[ada.name], board["hunt and target"][1]) == (board["placement counting"], 6)
    assert "R\N{NO-BREAK SPACE}cruiser" in Person(stage.url, ada.token)("cases", number)

    page = stage.visit(f"/submissions/{number}/cases", ada, **PHONE)
    expect(page.locator(".small-grid .hit")).to_have_count(17)
    page.get_by_role("link", name="Case 1").click()
    squares = page.locator(".square:visible")
    expect(squares).to_have_count(100)
    expect(page.locator(".square.current:visible small")).to_have_text("move 1")
    page.get_by_role("button", name="Back").click()
    expect(page.locator(".square.plain:visible")).to_have_count(100)
    expect(squares.get_by_role("img", name="carrier")).to_have_count(5)
    page.get_by_role("link", name="End").click()
    expect(page.locator(".square.hit:visible")).to_have_count(17)
    inspect(page)
    plain = stage.visit(page.url, ada, java_script_enabled=False)
    expect(plain.locator(".square.hit:visible small")).to_have_count(17)

    stage.api(organiser, "POST", f"/contests/{slug}/rounds")
    stage.site.wait_for(lambda: stage.api(ada, "GET", f"/contests/{slug}")["round"] == 2)
    verified = run("verify", f"{stage.url}/contests/{slug}/rounds/1")
    assert verified.exit_code == 0, verified.output


def test_quick_taps_on_a_slow_link_all_count_and_sink_the_fleet(stage):
    hand = by_hand.deal(GAME, 1)
    squares = [square for row in GAME.grid(hand.ending().secret, ()).squares for square in row]
    *early, first, second, held, last = [square.guess for square in squares if square.text]
    for cell in early:
        hand = hand.guess(cell)
    page = stage.visit(f"/play/battleship?hand={hand.state}", **PHONE)
    inspect(page)
    expect(page.get_by_role("link", name="hint")).to_have_count(0)
    stage.slow_down(page, 200)
    page.get_by_role("button", name=first, exact=True).dblclick()
    page.get_by_role("button", name=second, exact=True).click()
    page.get_by_role("button", name=held, exact=True).click(delay=600)  # A reply arrives during the press.
    expect(page.locator("[data-cost]")).to_have_text("16")
    page.keyboard.type(f"{last.lower()}\n")
    expect(page.get_by_role("heading", name="You won")).to_be_visible()
    page.reload()
    expect(page.locator(".ending .figure")).to_have_text("17")
