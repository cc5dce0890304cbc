import json
import re
from pathlib import Path

import pytest
from typer.main import get_command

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
    assert [option.opts for option in compare] == [option.opts for option in run]
    assert {"--games", "--contest", "--set", "--json"} <= {option.opts[0] for option in compare}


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
    assert clear["difference"] == pytest.approx(result["bots"][0]["summary"]["cost"] - alone["summary"]["cost"])
    assert (close["second"], close["verdict"], close["ties"]) == ("backward.py", "too_close", 0)
    assert len(clear["most_different"]) == 3
    for case in clear["most_different"]:
        assert case["secret"] == alone["results"][case["case"]]["secret"] == "ccbazz"
        assert case["first"]["moves"] == [["acckzz", 3], ["ccbazz", 6]]
        assert case["second"]["moves"] == [["acckzz", 3]]


def test_the_report_for_people():
    output = re.sub(" +", " ", output_of("compare", "quits.py", "forward.py", "backward.py", *LIST, "--all"))
    assert "\nforward.py 2.500 0.00 to 11.14 100.0% 1 1 to 3\nbackward.py 2.500" in output
    assert "quits.py and forward.py are too close to tell. forward.py leads by 12.750 a case" in output
    assert "Difference +12.750 (95% interval -20.000 to +20.000)" in output
    assert "quits.py wins 0, ties 1 and loses 3" in output
    assert (
        "Secret ccbazz\n quits.py forward.py \n 1 acckzz 3 acckzz 3 \n 2 ccbazz 6 \n gave up, cost 20 solved" in output
    )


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
