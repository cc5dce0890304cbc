import os
import signal
import subprocess
import sys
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
    assert (run.returncode, "Traceback" in errors) == (130, False), errors
    assert "Interrupted before a decision." in output
    assert "too close to tell" in output
    wait_for(lambda: not any(map(is_alive, members)))


def test_ctrl_c_that_reaches_a_child_as_it_is_forked_is_ignored_there():
    script = (
        "import os, signal; from judge.cli.local.parallel import in_processes;"
        "os.register_at_fork(after_in_child=lambda: signal.raise_signal(signal.SIGINT));"
        "print(in_processes(lambda batch, _: len(batch), [range(2), range(3)], 2, int))"
    )
    run = subprocess.run(["env", "--default-signal=INT", sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("[2, 3]\n", "")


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
