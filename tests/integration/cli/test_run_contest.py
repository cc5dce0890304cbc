import threading
from dataclasses import replace
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from judge.archive import layout
from judge.cli.local.options import RunOptions
from judge.cli.local.plan import make_plan
from judge.games import PRACTICE_KEY, CaseSet, Sizes, key_from_text, make_cases
from judge.scheduling.enqueue import _spans
from judge.schemas.terms import ContestTerms
from tests.support.bots import GAME, WORDS, solution
from tests.support.in_process import json_of

KEY = bytes(range(32))
RULES = replace(GAME.rules, words=WORDS, limit=2, penalty=7)
TERMS = ContestTerms(
    slug="spring",
    title="Spring",
    game=GAME.name,
    game_version=GAME.version,
    rules=RULES,
    limits=GAME.limits,
    sizes=Sizes(practice=6, provisional=5, final=9, batch=3, final_batch=5),
    isolated=False,
    every_secret=False,
    tie_break="none",
    key_sha256=sha256(KEY).hexdigest(),
    key=KEY.hex(),
)
EVERY_SECRET = {"every_secret": True, "isolated": True, "sizes": Sizes(practice=2, provisional=4, final=4)}
WARM = EVERY_SECRET | {"isolated": False, "scoring": "luck_adjusted"}
# Its log is its place in the batch.
COUNTS = solution("seen.append(1)\nprint(len(seen), end='')\nfor word in words: master.guess(word)", "seen = []")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    Path("bot.py").write_text(COUNTS)


def archive(**changes):
    with ZipFile("spring.zip", "w") as file:
        file.writestr(layout.MANIFEST, f'{{"format": {layout.FORMAT}}}')
        file.writestr(layout.TERMS, TERMS.model_copy(update=changes).model_dump_json())
    return "spring.zip"


def play(*options, **changes):
    result = json_of("run", "bot.py", "--contest", archive(**changes), *options)
    secrets, logs = ([case[name] for case in result["results"]] for name in ("secret", "log"))
    return SimpleNamespace(secrets=secrets, places="".join(logs), notes=" ".join(result["notes"]), json=result)


def secrets_of(key, case_set, count):
    return [case.secret for case in make_cases(GAME, RULES, key, case_set, range(count))]


@pytest.mark.parametrize(
    ("options", "key", "case_set", "places"),
    [
        ((), KEY, CaseSet.FINAL, "123451234"),
        (("--set", "provisional", "--game", GAME.name), KEY, CaseSet.PROVISIONAL, "12312"),
        (("--set", "practice"), PRACTICE_KEY, CaseSet.PRACTICE, "123456"),
        (("--games", 2), KEY, CaseSet.FINAL, "12"),
    ],
)
def test_it_plays_the_contests_cases_in_its_batches_under_its_rules(options, key, case_set, places):
    played = play(*options)
    assert (played.secrets, played.places, played.notes) == (secrets_of(key, case_set, len(places)), places, "")
    costs = {WORDS[0]: 1, WORDS[1]: 2}
    assert [case["cost"] for case in played.json["results"]] == [costs.get(secret, 7) for secret in played.secrets]


@pytest.mark.parametrize("case_set", CaseSet)
def test_the_batches_are_those_of_the_queue(case_set):
    assert make_plan(RunOptions(contest=archive(), case_set=case_set)).batches == _spans(TERMS.sizes, case_set)


def test_before_the_key_is_public_the_cases_come_from_the_seed():
    played = play("--seed", "mine", key=None)
    assert (played.secrets, played.places) == (secrets_of(key_from_text("mine"), CaseSet.PROVISIONAL, 5), "12312")
    assert "not the contest's own cases" in played.notes


def test_every_secret_holds_for_the_hidden_sets_only():
    final = play(**EVERY_SECRET)
    assert (final.secrets, final.places) == (list(WORDS), "1111")
    practice = play("--set", "practice", **EVERY_SECRET)
    assert practice.secrets == secrets_of(PRACTICE_KEY, CaseSet.PRACTICE, 2) != list(WORDS[:2])


@pytest.mark.parametrize("scoring", ["raw", "luck_adjusted"])
def test_it_scores_as_the_contest_does(scoring):
    result = play(scoring=scoring).json
    assert (result["scoring"], result["notes"]) == (scoring, [])
    assert all(case["score"] == case["cost"] for case in result["results"]) == (scoring == "raw")


def test_a_tree_over_every_secret_is_exact_with_no_isolation():
    played = play(**WARM)
    assert (played.places, played.json["summary"]["exact"], played.notes) == ("1234", True, "")


def test_a_part_of_every_secret_is_neither_exact_nor_adjusted():
    played = play("--games", 3, **WARM)
    assert (played.json["summary"]["exact"], played.json["scoring"]) == (False, "raw")
    assert "only the first of the list" in played.notes


def test_moves_that_form_no_tree_are_isolated_as_on_the_site():
    Path("bot.py").write_text(COUNTS.replace("in words", "in random.sample(words, 4)"))
    played = play(**WARM)
    assert (played.places, played.json["summary"]["exact"]) == ("1111", False)
    assert "played again in a new sandbox" in played.notes


def test_until_decided_goes_on_past_the_contests_cases():
    Path("quits.py").write_text(solution("print()"))
    arguments = ("compare", "bot.py", "quits.py", "--until-decided", "--contest")
    result = json_of(*arguments, archive(sizes=Sizes(final=9)))
    assert (result["stopped"], result["scoring"], result["comparisons"][0]["games"]) == ("decided", "raw", 250)
    assert result["notes"] == ["Any cases after the first 9 are not in the contest's final set."]
    assert "plays each secret once" in json_of(*arguments, archive(**WARM), status=2)["error"]["message"]


@pytest.mark.parametrize(
    ("options", "places", "note"),
    [
        (("--secret", "eiowzz"), "1", "not the contest's own cases"),
        (("--games", 10), "1234512345", "Only the first 9 of these cases"),
        (("--games", 2, "--isolated"), "11", "does not isolate"),
    ],
)
def test_a_departure_from_the_contest_is_noted(options, places, note):
    played = play(*options)
    assert played.places == places
    assert note in played.notes


@pytest.mark.parametrize(
    ("options", "changes", "cause"),
    [
        (("--words", "words.txt"), {}, "--words cannot be used with --contest"),
        (("--guesses", "words.txt"), {}, "--guesses cannot"),
        (("--setting", "limit=6"), {}, "--setting cannot"),
        (("--case", "case.txt"), {}, "--case cannot"),
        (("--all",), {}, "--all cannot"),
        (("--game", "wordle"), {}, "the contest plays guess-the-word"),
        (("--seed", "mine"), {}, "--seed cannot"),
        (("--seed", "mine", "--set", "practice"), {"key": None}, "--seed cannot"),
        (("--games", 5), EVERY_SECRET, "4 at most"),
        (("--secret", "zzzzzz"), {}, "not in the contest's list"),
        ((), {"game_version": 99}, "version 99"),
        ((), {"key": "00" * 32}, "SHA-256"),
        ((), {"sizes": Sizes(batch=0)}, "sizes.batch"),
        ((), {"limits": replace(GAME.limits, source_bytes=100)}, "100 bytes"),
    ],
)
def test_what_contradicts_the_contest_is_refused(options, changes, cause):
    assert cause in json_of("run", "bot.py", "--contest", archive(**changes), *options, status=2)["error"]["message"]


def test_a_set_needs_a_contest():
    assert "--set needs --contest" in json_of("run", "bot.py", "--set", "final", status=2)["error"]["message"]


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.path == "/api/v1/contests/spring/terms" else 404)
        self.end_headers()
        self.wfile.write(TERMS.model_dump_json().encode())

    def log_message(self, *_):
        """The command's output is captured from the same stream."""


def test_the_address_of_a_contests_page_does_as_well_as_its_archive():
    with HTTPServer(("127.0.0.1", 0), Site) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        try:
            result = json_of("run", "bot.py", "--contest", f"http://127.0.0.1:{site.server_port}/contests/spring")
        finally:
            site.shutdown()
    assert result == play().json
