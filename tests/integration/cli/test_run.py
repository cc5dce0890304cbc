import json
import os
import re
import signal
import subprocess
from functools import partial
from pathlib import Path
from statistics import fmean, variance

import psutil
import pytest

from judge.cli.local import doctor
from judge.games import get_game
from judge.referee import self_test_languages
from tests.support import bots, commands
from tests.support.bots import STARTER, WORDS, run_json, solution
from tests.support.in_process import json_of, output_of
from tests.support.servers import TENGUESS, is_alive, tenguess
from tests.support.waiting import wait_for

RANDOM_BOT = solution(
    """
    played.append(1)
    for _ in range(1 + len(played) % 3):
        master.guess(random.choice(words))
    """,
    "played = []",
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text(STARTER)
    Path("words.txt").write_text("\n".join(WORDS))


def test_the_json_of_the_contract():
    Path("bot.py").write_text(solution("master.guess('abcczz')\nmaster.guess('acckzz')"))
    result = run_json("bot.py", "--words", "words.txt", "--secret", "acckzz")
    assert (result["game"], result["language"], result["scoring"]) == ("guess-the-word", "python", "raw")
    assert result["notes"] == ["Scores are plain costs: luck cannot be taken out when the secret is chosen."]
    scores = {"score": 2.0, "score_interval": [0, 20], "exact": False}
    assert (result["summary"], result["interval"]) == ({"games": 1, "solved": 1, "cost": 2.0, **scores}, [0, 20])
    moves = [["abcczz", 4], ["acckzz", 6]]
    expected = {"secret": "acckzz", "verdict": "solved", "cost": 2, "moves": moves, "log": "", "detail": ""}
    assert result["results"] == [expected | {"score": 2.0}]


def test_a_random_bot_with_memory_plays_the_same_on_any_number_of_jobs():
    Path("bot.py").write_text(RANDOM_BOT)
    one = run_json("bot.py", "--jobs", 1)
    assert (one["summary"]["games"], one["notes"]) == (1_000, [])
    assert run_json("bot.py", "--jobs", 3) == one
    assert json_of("run", "bot.py", "--seed", "another", "--games", 5)["results"] != one["results"][:5]


def test_isolated_changes_nothing_for_a_bot_without_memory():
    assert json_of("run", "bot.py", "--games", 5, "--isolated") == json_of("run", "bot.py", "--games", 5)


def test_all_plays_each_secret_once():
    assert [
        result["secret"] for result in json_of("run", "bot.py", "--words", "words.txt", "--all")["results"]
    ] == list(WORDS)


def test_a_secret_without_a_list_is_put_in_a_dealt_one():
    Path("bot.py").write_text(solution("print(len(set(words)))\nmaster.guess('acckzz')"))
    [result] = json_of("run", "bot.py", "--secret", "ACCKZZ")["results"]
    assert (result["verdict"], result["log"]) == ("solved", "100\n")


def test_the_summary_for_people():
    output = output_of("run", "bot.py", "--games", 100)
    summary = json_of("run", "bot.py", "--games", 100)["summary"]
    assert f"Score      {summary['score']:.3f}  (95% interval {summary['score_interval'][0]:.2f} to" in output
    assert f"Mean cost  {summary['cost']:.3f}" in output
    assert f"Solved     {summary['solved']} of 100" in output
    assert "out of guesses" in output
    assert "\n  10  " in output.partition("Worst case")[2]


def test_scores_have_less_noise_than_costs_and_the_same_mean():
    result = json_of("run", "baseline:minimax", "--games", 300)
    summary, (costs, scores) = result["summary"], ([case[x] for case in result["results"]] for x in ("cost", "score"))
    assert (result["scoring"], result["notes"], summary["exact"]) == ("luck_adjusted", [], False)
    assert (summary["cost"], summary["score"]) == pytest.approx((fmean(costs), fmean(scores)))
    assert variance(scores) < variance(costs) / 10
    assert result["interval"][0] < summary["score_interval"][0] < summary["score_interval"][1] < result["interval"][1]


def test_the_scores_of_a_huge_list_are_its_costs():
    Path("bot.py").write_text(solution("master.guess(words[0])"))
    options = (
        "--game",
        "mastermind",
        "--setting",
        "pegs=5",
        "--setting",
        "colours=9",
        "--setting",
        "limit=1",
        "--games",
        2,
    )
    result = json_of("run", "bot.py", *options)
    assert (result["scoring"], result["summary"]["score"]) == ("raw", result["summary"]["cost"])
    assert "59,049" in result["notes"][-1]
    assert "\nScore " not in output_of("run", "bot.py", *options)


@pytest.mark.parametrize("name", ["baseline:fewest zeros", "baseline:fewest-zeros", "Baseline:Fewest_Zeros"])
def test_a_baseline_plays_as_its_file_does_whatever_the_options_say_of_files(name):
    own = json_of("run", bots.GAME.baselines[1].bot, "--games", 3)
    assert json_of("run", name, "--games", 3, "--language", "java", "--style", "stdio") == own


def test_a_file_can_have_the_name_of_a_baseline():
    Path("baseline:random").write_text(solution("print()"))
    assert json_of("run", "./baseline:random", "--language", "python", "--games", 1)["verdicts"] == {"gave_up": 1}


@pytest.mark.parametrize(("worst", "costs"), [(0, ""), (3, "432"), (100, "4321")])
def test_the_worst_cases_are_shown_in_order_with_their_logs(worst, costs):
    Path("bot.py").write_text(solution("print('thinking')\nfor word in words: master.guess(word)"))
    output = output_of("run", "bot.py", "--words", "words.txt", "--all", "--worst", worst)
    assert "".join(re.findall(r"Worst case \d: secret \w+, solved, cost (\d)", output)) == costs
    assert output.count("Log:\nthinking\n") == len(costs)


def test_what_a_bot_prints_cannot_drive_the_terminal():
    Path("bot.py").write_text(solution("print('\\x1b[2J[/bold]')\nmaster.guess('\\x1b[31m[red]')"))
    output = tenguess("run", "bot.py", "--games", 1).stdout
    assert "\x1b" not in output
    assert "[/bold]" in output
    assert "[red]" in output


def test_the_worst_case_keeps_its_log_when_the_others_are_dropped():
    Path("bot.py").write_text(solution("print('tried', words[0])\nfor word in words[:3]: master.guess(word)"))
    assert tenguess("run", "bot.py", "--words", "words.txt", "--all").stdout.endswith("Log:\ntried acckzz\n")


def test_a_result_that_cannot_be_written_is_explained():
    with Path("/dev/full").open("w") as full:
        command = [TENGUESS, "run", "bot.py", "--games", "1", "--json"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (3, "Error: The result could not be written: No space left on device.\n")


def test_a_word_that_the_terminal_cannot_show_is_escaped():
    Path("words.txt").write_text("éclair", encoding="utf-8")
    done = tenguess("run", "bot.py", "--words", "words.txt", "--all", env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, "secret \\xe9clair" in done.stdout) == (0, True)


def test_a_bot_that_always_crashes_was_still_judged():
    Path("bot.py").write_text(solution("1 / 0"))
    summary = json_of("run", "bot.py", "--games", 2)["summary"]
    assert (summary["games"], summary["solved"], summary["cost"], summary["score"]) == (2, 0, 20, 20)


@pytest.mark.parametrize(
    ("content", "status", "code", "cause"),
    [
        (b"def findSecretWord(words, master)\n  return 1", 1, "load_failed", "SyntaxError"),
        (b"x = 1", 1, "load_failed", "findSecretWord"),
        (b"class Solution:\n  def play(self, w, master): master.guess(w[0])", 1, "no_entry_point", "findSecretWord"),
        (b"", 2, "empty_file", "empty"),
        (bytes(range(256)), 2, "not_text", "binary"),
        (b"#" * (256 * 1024 + 1), 2, "too_large", "262,144 bytes"),
    ],
    ids=["syntax", "no bot", "no entry point", "empty", "binary", "oversized"],
)
def test_a_bad_file_is_explained(content, status, code, cause):
    Path("bot.py").write_bytes(content)
    error = json_of("run", "bot.py", status=status)["error"]
    assert error["code"] == code
    assert cause in error["message"]


def test_a_file_of_exactly_the_limit_runs():
    Path("bot.py").write_text(STARTER.ljust(256 * 1024, "#"))
    assert json_of("run", "bot.py", "--games", 1)["summary"]["games"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.py", "No such file"),
        ("bot.py --game chess", "guess-the-word"),
        ("bot.py --all", "needs --words"),
        ("bot.py --words words.txt --all --secret acckzz", "--secret and --all"),
        ("bot.py --words words.txt --secret aaaaaa", "'aaaaaa' is not in words.txt"),
        ("bot.py --secret abc", "wrong length"),
        ("baseline:knuth", "no baseline 'knuth'. It has baseline:random, baseline:fewest-zeros, "),
        ("baseline: --game mastermind", "baseline:knuth"),
        ("bot.py --language cobol", "python"),
        ("bot.py --style haiku", "function"),
    ],
)
def test_bad_usage_exits_2(arguments, cause):
    assert cause in json_of("run", *arguments.split(), status=2)["error"]["message"]


@pytest.mark.parametrize("options", [("--games", 0), ("--worst", 101), ("--colour",)])
def test_a_mistake_in_the_options_is_json_too(options):
    assert options[0] in run_json("bot.py", *options, status=2)["error"]["message"]


def test_an_error_for_people_has_no_traceback():
    done = tenguess("run", "missing.py")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "Error: missing.py cannot be read: No such file or directory.\n"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_nothing_running(ending):
    Path("bot.py").write_text(solution("while True: pass"))
    # A test run that a shell has put in the background would hand on an ignored SIGINT.
    command = ["env", "--default-signal=INT", TENGUESS, "run", "bot.py", "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as run:
        family = psutil.Process(run.pid)
        members = wait_for(lambda: len(found := family.children(recursive=True)) >= 8 and found)
        os.killpg(run.pid, ending) if ending == signal.SIGINT else run.kill()
        assert b"Traceback" not in run.communicate()[1]
    wait_for(lambda: not any(map(is_alive, members)))


def test_doctor_reports_what_is_in_force(monkeypatch):
    monkeypatch.setattr(doctor, "self_test_languages", partial(self_test_languages, cache=bots.compiled))
    done = commands.run("doctor", "--json")
    findings = json.loads(done.stdout)
    assert (done.exit_code, findings["sandbox"][0]["status"]) == (0, "ok")
    assert {check["status"] for check in findings["languages"].values()} == {"ok"}
    assert findings["limits"]["guess-the-word"]["tasks"] == 64


def test_a_refusal_that_nobody_reads_keeps_its_exit_code():
    with Path("/dev/full").open("wb") as full:
        command = [TENGUESS, "run", bots.__file__, "--game=x", "--json"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"")


def test_numpy_starts_no_thread_in_a_run_that_forks():
    Path("bot.py").write_text(solution("import time; time.sleep(1)"))
    command = [TENGUESS, "run", "bot.py", "--jobs", "1"]
    with subprocess.Popen(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "2"}) as run:
        try:
            judge = psutil.Process(run.pid)
            wait_for(lambda: judge.children() and any("numpy" in part.path for part in judge.memory_maps()))
            assert judge.num_threads() == 1
        finally:
            run.kill()


def test_a_short_run_loads_no_library_that_it_can_do_without():
    bot = get_game("guess-the-word").starters / "function.py"
    done = tenguess("run", bot, "--secret", "acckzz", env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "1 case" in done.stdout
    assert "judge.referee" in loaded
    assert not loaded & {"numpy", "multiprocessing", "sqlalchemy", "httpx"}
