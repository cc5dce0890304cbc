import html
import re

import pytest

from judge.games import Answer, Game, Lists, Rules, Sizes, by_hand, registry
from judge.outcomes import Move, Outcome, Verdict
from judge.web.views import pictures
from tests.support.playing import play_all, solved, statements

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])

CHATTY = Outcome(Verdict.CRASHED, 20, (Move("nope", -1), Move("nope", -1)), "why", "onetwoend", (3, 6))


class HigherOrLower(Game):
    """It says nothing of how it is drawn."""

    name, title, version, reply_type, baselines = "higher", "Higher or Lower", 1, str, ()
    summary = rules_page = "Find a number."

    def shared_lists(self, rules):
        numbers = tuple(map(str, range(100, 400)))
        return Lists(numbers, numbers)

    def answer(self, case, moves, guess):
        return Answer(
            "higher" if case.secret > guess else "lower" if case.secret < guess else "yes", guess == case.secret
        )


@pytest.fixture
def plug_in(monkeypatch):
    monkeypatch.setitem(registry.BUILT_IN, "higher", HigherOrLower())


def text(response):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())


def finished(cup, hidden):
    number = cup.submit("ada")
    play_all(cup.database, hidden)
    cup.close()
    cup.advance()
    play_all(cup.database, hidden)
    cup.advance()
    assert cup.state() == "final"
    return number


def test_marks_are_as_hidden_as_the_log(cup):
    path = f"//submissions/{finished(cup, [solved(2), CHATTY])}/cases/final/1"
    own, public = cup.get(path, "ada"), cup.get(path, None)
    assert (own["case"]["log_marks"], public["case"]["log_marks"], public["case"]["log"]) == ([3, 6], [], "")
    assert (public["place"], public["previous"], public["next"]) == (1, None, 3)
    assert public["diagnosis"]["title"] == "Crashed after move 2"
    for index in (-1, 8):
        assert cup.send("GET", f"{path[:-1]}{index}", "ada").status_code == 404


def test_of_equally_costly_cases_a_fault_comes_first(cup):
    number = finished(cup, [Outcome(Verdict.GAVE_UP, CHATTY.cost), CHATTY])
    listed = cup.get(f"//submissions/{number}/cases?set=final&order=worst", "ada")["cases"]
    assert [case["index"] for case in listed] == [1, 3, 5, 7, 0, 2, 4, 6]


def test_a_hidden_set_says_when_it_opens(cup):
    home = f"/submissions/{cup.judged('ada')}/cases"
    assert "They open when round 1 ends" in text(cup.web.get(f"{home}?set=provisional"))
    assert cup.web.get(f"{home}/provisional/0").status_code == 403


def test_cases_are_paged_and_take_no_more_queries_for_more_rows_or_batches(cup):
    cup.set(sizes=Sizes(practice=1, provisional=2, final=30, final_batch=3))
    home = f"/submissions/{finished(cup, [solved(2), CHATTY])}/cases"
    counts = []
    for path in ("?set=provisional", "?set=final", "/provisional/0", "/final/1"):
        with statements(cup.database) as seen:
            assert cup.web.get(home + path).status_code == 200
        counts.append(len(seen))
    assert (counts[0], counts[2]) == (counts[1], counts[3])
    pages = [cup.web.get(f"{home}?set=final&offset={offset}").text for offset in (0, 25, 50)]
    listed = [int(index) for page in pages for index in re.findall(r"/final/(\d+)", page)]
    assert listed == [*range(1, 30, 2), *range(0, 30, 2)]


def test_a_plug_in_is_replayed_plainly_and_its_loss_breaks_no_page(cup, plug_in, monkeypatch):
    cup.set(game="higher")
    home = f"/submissions/{finished(cup, [Outcome(Verdict.GAVE_UP, 20, (Move('100', 'higher'),))])}/cases"
    shown = text(cup.web.get(f"{home}/final/0"))
    assert all(part in shown for part in ("Reply: higher", "299 secrets fit", "Passed over a clearly better move"))
    monkeypatch.undo()
    assert "no longer installed" in text(cup.web.get(home))
    assert cup.web.get(f"{home}/final/0").status_code == 409


def test_a_plug_in_is_played_by_hand_without_scripts_and_nothing_is_stored(web, database, plug_in):
    assert "Play Higher or Lower" in text(web.get("/play"))
    with statements(database) as seen:
        page = web.get("/play/higher?help=hint")
        while hint := re.search(r'value="(\d+)">Play it', page.text):
            action, token = re.search(r'action="(/play.*?)">\s*<input[^>]*value="(\w+)"', page.text).groups()
            moved = web.post(html.unescape(action), data={"csrf": token, "guess": hint[1]})
            page = web.get(moved.headers["location"] + "&help=hint")
    assert "You found it" in text(page)
    assert "No contest of Higher or Lower is open" in text(page)
    assert not [each for each in seen if re.match("INSERT|UPDATE|DELETE", each)]


def test_a_broken_address_deals_a_new_case(web):
    broken = web.get("/play/wordle?hand=nonsense")
    assert (broken.status_code, "here is a new one" in text(broken)) == (422, True)
    assert web.get("/play/chess").status_code == 404


def test_a_player_is_not_shown_which_letters_matched(backend):
    game, move = registry.get_game("guess-the-word"), Move("abc", 1)
    assert [cell.mark for cell in pictures.row(game, None, move).cells] == ["plain"] * 3
    assert [cell.mark for cell in pictures.row(game, "xbx", move).cells] == ["miss", "hit", "miss"]
    pegs = pictures.row(registry.get_game("mastermind"), None, Move("1134", "2 1"))
    assert [(cell.colour, cell.mark) for cell in pegs.cells] == [(colour, "plain") for colour in (1, 1, 3, 4)]
    assert [cell.mark for cell in pegs.reply] == ["hit", "hit", "near", "miss"]


class Tossed(HigherOrLower):
    has_chance = True


class Unlisted(HigherOrLower):
    def shared_lists(self, rules):
        return Lists((), ())

    def draw_secret(self, rules, draws):
        return "234"


@pytest.mark.parametrize("game", [Tossed(), Unlisted()], ids=["chance", "no lists"])
def test_the_pages_do_without_counting(cup, game, monkeypatch):
    monkeypatch.setitem(registry.BUILT_IN, "higher", game)
    cup.set(game="higher")
    number = finished(cup, [Outcome(Verdict.GAVE_UP, 20, (Move("099", "higher"),))])
    replay = text(cup.web.get(f"/submissions/{number}/cases/final/0"))
    assert "Reply: higher" in replay
    assert not re.search("fit|counted|luck|good next move", replay)
    assert "Play Higher or Lower" in text(cup.web.get("/play"))
    hand = by_hand.deal(game, 1)
    secret = hand.ending().secret
    playing = text(cup.web.get(f"/play/higher?help=fit&hand={hand.state}"))
    assert not re.search(f"fit|hint|{secret}", playing)
    ended = text(cup.web.get(f"/play/higher?hand={hand.guess(secret).state}"))
    assert (f"You found it: {secret}" in ended, "good bot" in ended) == (True, False)


def test_the_adversary_is_chosen_on_the_page_and_stays_chosen(web):
    assert 'href="/play/wordle?hard=true&amp;master=adversary"' in web.get("/play/wordle?hard=true").text
    page = web.get("/play/wordle?master=adversary")
    assert "Master: the adversary" in text(page)
    assert 'action="/play/wordle?master=adversary&amp;hand=' in page.text
    refused = web.get("/play/battleship?master=adversary")
    assert (refused.status_code, "lists no secrets" in text(refused)) == (422, True)
    assert "Start a case against" not in text(refused)


def test_a_replay_against_the_adversary_names_no_drawn_secret_and_no_luck(cup, plug_in):
    cup.set(game="higher", rules=Rules(options={"master": "adversary"}))
    number = finished(cup, [Outcome(Verdict.GAVE_UP, 20, (Move("100", "higher"),))])
    shown = text(cup.web.get(f"/submissions/{number}/cases/final/0"))
    assert "The adversary drew no secret" in shown
    assert not re.search("(?i)the secret was|luck", shown)
