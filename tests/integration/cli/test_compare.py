import json
import re
from pathlib import Path

import pytest
from typer.main import get_command

from judge.cli.local import comparison
from judge.cli.local.commands import app
from tests.support.bots import WORDS, solution
from tests.support.in_process import json_of, output_of
from tests.support.servers import tenguess

LIST = ("--words", "words.txt")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # The command sets it, and this puts it back afterwards.
    Path("words.txt").write_text("\n".join(WORDS))
    Path("forward.py").write_text(solution("for word in words: master.guess(word)"))
    Path("backward.py").write_text(solution("for word in reversed(words): master.guess(word)"))
    Path("quits.py").write_text(solution("master.guess(words[0])"))


def test_it_has_the_options_of_run():
    run, compare = (get_command(app).commands[name].params[1:] for name in ("run", "compare"))
    run, compare = ({option.opts[0] for option in options} for options in (run, compare))
    assert run - compare == {"--worst", "--debug", "--index", "--wait"}
    assert compare - run == {"--until-decided", "--within"}
    assert {"--games", "--contest", "--set", "--json"} <= compare


def test_the_bots_play_the_cases_that_run_plays():
    options = (*LIST, "--games", 300, "--seed", "mine")
    done = tenguess("compare", "forward.py", "quits.py", "backward.py", *options, "--jobs", 2, "--json")
    assert (done.returncode, done.stderr) == (0, "")
    result, alone = json.loads(done.stdout), json_of("run", "quits.py", *options)
    assert [(bot["name"], bot["rank_range"]) for bot in result["bots"]] == [
        ("forward.py", [1, 2]),
        ("quits.py", [3, 3]),
        ("backward.py", [1, 2]),
    ]
    assert (result["bots"][1]["summary"], result["bots"][1]["interval"]) == (alone["summary"], alone["interval"])
    clear, close = result["comparisons"]
    solved = alone["summary"]["solved"]
    assert (clear["verdict"], clear["wins"], clear["ties"], clear["losses"]) == ("better", 300 - solved, solved, 0)
    assert clear["difference"] == pytest.approx(result["bots"][0]["summary"]["score"] - alone["summary"]["score"])
    assert (close["second"], close["verdict"], close["ties"]) == ("backward.py", "too_close", 0)
    assert len(clear["most_different"]) == 3
    for case in clear["most_different"]:
        assert case["secret"] == alone["results"][case["case"]]["secret"] == "ccbazz"
        assert case["first"]["moves"] == [["acckzz", 3], ["ccbazz", 6]]
        assert case["second"]["moves"] == [["acckzz", 3]]


def test_the_report_for_people():
    output = re.sub(" +", " ", output_of("compare", "quits.py", "forward.py", "backward.py", *LIST, "--all"))
    assert "Bot Score Exact total Mean cost Solved Rank Rank range" in output
    assert "\nforward.py 2.500 10 2.500 100.0% 1 1 to 2\nbackward.py 2.500" in output
    assert "quits.py is worse than forward.py, by exactly 51 over all secrets, or 12.750 a case." in output
    assert "Difference +12.750 (exact)" in output
    assert "quits.py wins 0, ties 1 and loses 3" in output
    assert (
        "Secret ccbazz\n quits.py forward.py \n 1 acckzz 3 acckzz 3 \n 2 ccbazz 6 \n gave up, cost 20 solved" in output
    )


def test_a_sample_of_a_short_list_points_to_the_exact_way():
    output = re.sub(" +", " ", output_of("compare", "quits.py", "forward.py", *LIST, "--games", 3))
    assert "Bot Score 95% interval Mean cost Solved" in output
    assert "(95% interval -20.000 to +20.000)" in output
    assert "The list has only 4 secrets. For bots that use no randomness, --all is exact." in output


def test_playing_some_cases_at_a_time_changes_nothing(monkeypatch):
    arguments = ("compare", "forward.py", "backward.py", *LIST, "--games", 600, "--setting", "limit=3")
    whole = json_of(*arguments)
    monkeypatch.setattr(comparison, "_CASES_AT_ONCE", 1)
    assert json_of(*arguments) == whole


def test_files_of_one_name_are_told_apart_and_names_stay_text():
    paths = ["[bold]old\x1b/bot.py", "new/bot.py", "new/bot.py"]
    for path in map(Path, paths):
        path.parent.mkdir(exist_ok=True)
        path.write_text(Path("forward.py").read_text())
    output = output_of("compare", *paths, *LIST, "--games", 1)
    for other in ("new/bot.py #2", "new/bot.py #3"):
        assert f"[bold]old\ufffd/bot.py and {other} are too close to tell: they cost the same" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("content", "status"), [(solution("pass", "raise ValueError"), 1), (solution("(("), 1), ("", 2), (None, 2)]
)
def test_the_bot_that_cannot_be_judged_is_named(content, status):
    if content is not None:
        Path("broken.py").write_text(content)
    error = json_of("compare", "forward.py", "broken.py", *LIST, "--games", 1, status=status)["error"]
    assert error["message"].startswith("broken.py")


@pytest.mark.parametrize(("count", "cause"), [(1, "2 to 16 bots, not 1"), (16, "cannot be read"), (17, "not 17")])
def test_the_number_of_bots_is_limited(count, cause):
    assert cause in json_of("compare", *["missing.py"] * count, status=2)["error"]["message"]
