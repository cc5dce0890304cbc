"""An honest archive verifies, and each kind of alteration is found and placed."""

import itertools

import pytest

from judge.archive import layout, replay
from judge.archive.findings import MOST_FAILURES, Where
from judge.archive.reader import open_archive
from judge.archive.verification import verify
from judge.errors import BadInput
from tests.support import ROOT
from tests.unit.archive.contest import ENTRIES, KEY_SHA256, altered, finished, members, written, zipped

ADA = "submissions/2/final.jsonl"
FINAL, PROVISIONAL = "leaderboard-final.json", "leaderboard-provisional.json"


@pytest.fixture
def check(tmp_path):
    def findings(data):
        (tmp_path / "archive.zip").write_bytes(data)
        with open_archive(tmp_path / "archive.zip") as archive:
            return verify(archive).findings

    return findings


def found(findings):
    return [(failure.where.submission, failure.field) for failure in findings.failures]


@pytest.mark.parametrize(
    "kind",
    [
        *(("guess-the-word", False, "bytes"), ("guess-the-word", False, "none", "raw")),
        *(("hangman",), ("wordle",), ("mastermind",), ("wordle", True)),
    ],
    ids=str,
)
def test_what_the_referee_played_verifies(check, kind):
    terms, boards, entries = finished(*kind)
    outcomes = [outcome for entry in entries for outcome in itertools.chain(*entry.outcomes.values())]
    assert {outcome.verdict for outcome in outcomes} == {"solved", "out_of_guesses", "crashed"}
    findings = check(written(terms, boards, entries))
    assert findings.failures == []
    assert (findings.outcomes, findings.moves) == (len(outcomes), sum(len(outcome.moves) for outcome in outcomes))


def test_an_archive_of_format_1_verifies_for_ever():
    """If this fails, a change to the schemas, the cases or the ranking needs a new format. Keep the file as it is."""
    with open_archive(ROOT / "tests/populated/format-1.zip") as archive:
        findings = verify(archive, KEY_SHA256).findings
    assert (findings.failures, findings.moves) == ([], 350)


def test_each_case_is_made_once(check, monkeypatch):
    made, make_cases = [], replay.make_cases

    def counted(*arguments, **options):
        for case in make_cases(*arguments, **options):
            made.append(case)
            yield case

    monkeypatch.setattr(replay, "make_cases", counted)
    assert check(written(*finished())).cases == len(made) == 20 + 8


def test_an_altered_reply_is_placed(check):
    def change(lines):
        lines[2]["moves"][0][1] = 4

    [failure] = check(altered(ADA, change)).failures
    assert (failure.where, failure.stored, failure.expected) == (Where("Ada", 2, "final", 2, 1), 4, 1)
    assert failure.message == 'entrant "Ada", submission 2, set "final", case 2, move 1: reply is 4, expected 1.'


@pytest.mark.parametrize(
    ("name", "change", "field", "case"),
    [
        (ADA, lambda lines: lines[0].update(cost=1), "cost", 0),
        (ADA, lambda lines: lines[3].update(score=lines[3]["score"] - 0.01), "score", 3),
        (ADA, lambda lines: lines[3].pop("score"), "score", 3),
        (ADA, lambda lines: lines[0].update(verdict="crashed"), "verdict", 0),
        (ADA, lambda lines: lines[0]["moves"].append(["warobd", 0]), "move", 0),
        (ADA, lambda lines: lines[0]["moves"].pop(), "verdict", 0),
        (ADA, lambda lines: lines[1].update(moves=[["zdkzca", "6"]]), "reply", 1),
        (ADA, lambda lines: lines.pop(), "cases", None),
        (ADA, lambda lines: lines.pop(3), "case", 3),
        (ADA, lambda lines: lines.append(lines[0]), "cases", None),
        ("submissions/2/provisional.jsonl", lambda lines: lines[7].update(cost=0), "cost", 7),
        ("submissions/4/final.jsonl", lambda lines: lines[0].update(cost=1), "cost", 0),
        ("submissions/4/final.jsonl", lambda lines: lines[0].update(verdict="out_of_guesses"), "verdict", 0),
        ("submissions/1/final.jsonl", lambda lines: lines[0]["moves"].append(["rduxsq", 6]), "move", 0),
    ],
)
def test_an_altered_outcome_is_found(check, name, change, field, case):
    first = check(altered(name, change)).failures[0]
    assert (first.where.submission, first.field, first.where.case) == (int(name.split("/")[1]), field, case)


def test_a_guess_that_the_game_refuses_has_no_reply(check):
    data = altered(ADA, lambda lines: lines[0]["moves"].insert(0, ["zzzzz", "-----"]), written(*finished("wordle")))
    first = check(data).failures[0]
    assert (first.field, first.where.move, first.stored) == ("guess", 1, "zzzzz")


@pytest.mark.parametrize("board", [FINAL, PROVISIONAL])
@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("rank", 2),
        ("games", 19),
        ("solved", 1),
        ("solved_share", 0.5),
        ("cost", 4.4500001),
        ("cost", None),
        ("score", 4.4500001),
        ("score_interval", [1.0, 2.0]),
        ("exact", True),
        ("interval", [1.0, 2.0]),
        ("worst", 1),
        ("rank_range", [1, 1]),
        ("beats", ["Bob"]),
        ("provisional_rank", 2),
        ("language", "java"),
    ],
)
def test_an_altered_field_of_a_row_is_found(check, board, field, value):
    assert found(check(altered(board, lambda board: board["rows"][0].update({field: value})))) == [(2, field)]


def test_only_a_decision_tree_may_be_called_exact(check):
    terms, boards, entries = finished("wordle", True)
    assert {row.name: row.exact for row in boards[0].rows} == {
        name: name not in ("Bob", "Eve") for name, *_ in ENTRIES.values()
    }

    def change(board):
        next(row for row in board["rows"] if row["name"] == "Bob")["exact"] = True

    assert found(check(altered(FINAL, change, written(terms, boards, entries)))) == [(4, "exact")]


def test_an_archive_of_format_1_is_held_to_its_own_intervals(check):
    released = (ROOT / "tests/populated/format-1.zip").read_bytes()
    data = altered(FINAL, lambda board: board["rows"][0]["interval"].__setitem__(1, 19.0), released)
    assert found(check(data)) == [(2, "interval")]


def test_of_equals_the_earlier_is_listed_first(check):
    data = altered(FINAL, lambda board: board["rows"].insert(0, board["rows"].pop(1)))
    assert found(check(data)) == [(2, "position"), (3, "position")]


def test_an_entry_with_no_score_cannot_be_given_one(check):
    assert found(check(altered(FINAL, lambda board: board["rows"][-1].update(cost=1.0)))) == [(5, "cost")]


def test_rows_and_members_must_match(check):
    def without(name):
        return zipped(pair for pair in members().items() if pair[0] != name)

    assert found(check(without(ADA))) == [(2, "outcomes")]
    assert found(check(without("submissions/2/source.py"))) == [(2, "member")]
    assert found(check(without("submissions/2/entry.json"))) == [(2, "member"), (None, "member")]
    assert found(check(zipped({**members(), "submissions/2/source.py": b"x"}.items()))) == [(2, "bytes")]
    assert found(check(zipped({**members(), "submissions/9/final.jsonl": b""}.items()))) == [(None, "member")]
    assert found(check(zipped({**members(), f"./{ADA}": members()[ADA]}.items()))) == [(None, "member")]
    assert found(check(altered(FINAL, lambda board: board["rows"].append(board["rows"][0])))) == [(2, "row")]
    assert found(check(altered(FINAL, lambda board: board["rows"].pop(0))))[:2] == [(2, "row"), (None, "member")]
    assert found(check(altered(FINAL, lambda board: board.update(contest="other")))) == [(None, "leaderboard.contest")]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        (lambda terms: terms.update(key="ff" + terms["key"][2:]), "key"),
        (lambda terms: terms.update(key="no key"), "key"),
        (lambda terms: terms.update(key_sha256="0" * 64), "key"),
        (lambda terms: terms.update(key_sha256=""), "key_sha256"),
        (lambda terms: terms.update(every_secret=True), "every_secret"),
        (lambda terms: terms["rules"].update(penalty=4), "rules"),
        (lambda terms: terms["rules"].update(words=["abc", "abc"]), "rules"),
        (lambda terms: terms["rules"].update(options={"list_size": 10**8}), "rules"),
        (lambda terms: terms["rules"].update(options={"limit": 5}), "rules.options"),
        (lambda terms: terms["limits"].update(tasks=65), "limits.tasks"),
        (lambda terms: terms["limits"].update(case_seconds=float("nan")), "limits.case_seconds"),
        (lambda terms: terms["sizes"].update(batch=0), "sizes.batch"),
        (lambda terms: terms["sizes"].update(final=1_000_001), "sizes.final"),
    ],
)
def test_impossible_terms_are_the_one_failure(check, change, field):
    findings = check(altered("terms.json", change))
    assert (found(findings), findings.moves) == ([(None, field)], 0)


def test_failures_beyond_the_limit_are_counted(check):
    findings = check(altered("terms.json", lambda terms: terms["rules"]["options"].update(word_length=7)))
    assert findings.failed > len(findings.failures) == MOST_FAILURES


@pytest.mark.parametrize(
    ("change", "code"),
    [({"game_version": 99}, "other_game_version"), ({"game": "chess"}, "unknown_game"), ({"key": None}, "not_final")],
)
def test_what_cannot_be_checked_is_not_called_false(check, change, code):
    with pytest.raises(BadInput) as error:
        check(altered("terms.json", lambda terms: terms.update(change)))
    assert error.value.code == code


@pytest.mark.parametrize(("name", "size"), [("MOST_ROWS", 5), ("MOST_OUTCOMES", 5 * 28)])
def test_counts_are_limited(check, monkeypatch, name, size):
    monkeypatch.setattr(layout, name, size)
    assert check(written(*finished())).failed == 0
    monkeypatch.setattr(layout, name, size - 1)
    with pytest.raises(BadInput, match=f"the limit is {size - 1}"):
        check(written(*finished()))
