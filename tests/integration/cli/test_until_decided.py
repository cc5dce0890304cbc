import os
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.support.bots import WORDS, solution
from tests.support.in_process import json_of, output_of
from tests.support.servers import TENGUESS, is_alive
from tests.support.waiting import wait_for

OPTIONS = ("--words", "words.txt", "--until-decided")
EQUALS = ("compare", "forward.py", "backward.py", *OPTIONS)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("words.txt").write_text("\n".join(WORDS))
    Path("forward.py").write_text(solution("for word in words: master.guess(word)"))
    Path("backward.py").write_text(solution("for word in reversed(words): master.guess(word)"))


def test_it_stops_when_one_is_better_and_its_intervals_pay_for_the_looks():
    bots = ("compare", "baseline:minimax", "baseline:random")
    result = json_of(*bots, "--until-decided")
    (pair,) = result["comparisons"]
    assert (result["stopped"], pair["verdict"], pair["games"]) == ("decided", "better", 250)
    once = json_of(*bots, "--games", 250)
    assert (once["stopped"], once["comparisons"][0]["difference"]) == (None, pair["difference"])
    assert pair["interval"][1] > once["comparisons"][0]["interval"][1]
    assert result["bots"][0]["summary"]["score_interval"][1] > once["bots"][0]["summary"]["score_interval"][1]


def test_it_stops_when_they_are_within_the_margin():
    result = json_of(*EQUALS, "--within", 0.3)
    (pair,) = result["comparisons"]
    assert (result["stopped"], pair["verdict"], pair["cases_needed"]) == ("within", "too_close", None)
    assert pair["games"] > 250
    assert -0.3 <= pair["interval"][0] < 0 < pair["interval"][1] <= 0.3
    assert pair["sentence"] == "forward.py and backward.py are within 0.3 of each other."


def test_games_is_the_most_that_it_plays():
    output = output_of(*EQUALS, "--games", 600)
    assert "2 bots on the same 600 cases" in output
    assert "Stopped undecided at the limit of 600 cases." in output
    assert "too close to tell" in output


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_gives_the_last_look_and_leaves_nothing_running(jobs):
    command = ["env", "--default-signal=INT", TENGUESS, *EQUALS, "--within", "1e-9", "--jobs", jobs]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as run:
        lines = [run.stderr.readline() for _ in range(4)]
        members = wait_for(lambda: psutil.Process(run.pid).children(recursive=True))
        os.killpg(run.pid, signal.SIGINT)
        output, errors = run.communicate()
    assert lines[3].startswith("Undecided after 2,000 of at most 1,000,000 cases: -")
    assert (run.returncode, "Traceback" in errors) == (130, False)
    assert "Interrupted before a decision." in output
    assert "too close to tell" in output
    wait_for(lambda: not any(map(is_alive, members)))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--within 0.1", "--within needs --until-decided"),
        *((f"--until-decided --within {bad}", f"above 0, as in 0.005, not {bad}.") for bad in (0, -1, "nan", "inf")),
        ("--until-decided forward.py", "2 bots, not 3"),
        ("--until-decided --all", "with --all"),
        ("--until-decided --secret acckzz", "with --secret"),
        ("--until-decided --case words.txt", "with --case"),
    ],
)
def test_bad_usage_is_refused(arguments, cause):
    assert cause in json_of("compare", "forward.py", "backward.py", *arguments.split(), status=2)["error"]["message"]
