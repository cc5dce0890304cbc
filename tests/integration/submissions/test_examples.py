"""Every example gets the verdict that it is filed under, with and without a cgroup, as root and as an ordinary user."""

import multiprocessing
import os
import re
import socket
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import psutil
import pytest

from judge.outcomes import Verdict
from judge.referee import build, play_batch
from judge.sandbox import Sandbox, Unconfined
from submissions import EXAMPLES
from tests.support import bots
from tests.support.bots import STARTER, WORDS, case, play, sandbox, source_of, terms

FOLDER = EXAMPLES / "guess-the-word"
BOTS = sorted(path for verdict in Verdict for path in (FOLDER / verdict).glob("*.*"))
ORDINARY_UID = 54321


def name_of(path):
    return f"{path.parent.name}/{path.name}"


def limits_for(path, isolated=False):
    """Short where the example has to run out the clock, and roomy where it must not."""
    seconds = 0.2 if path.parent.name == Verdict.TIME_LIMIT else 5
    return terms(isolated=isolated, case_seconds=seconds, average_seconds=seconds, memory_bytes=256 * 2**20)


@pytest.fixture
def outside():
    """A file and a listener that anybody on the host may use, and a way to tell a bot where they are."""
    with tempfile.NamedTemporaryFile("w") as file, socket.create_server(("127.0.0.1", 0)) as listener:
        file.write("not for bots")
        file.flush()
        Path(file.name).chmod(0o644)
        listener.setblocking(False)

        def aim(path):
            text = re.sub("(?m)^OUTSIDE = .*", f"OUTSIDE = {file.name!r}", path.read_text())
            return re.sub("(?m)^PORT = .*", f"PORT = {listener.getsockname()[1]}", text)

        aim.listener = listener
        yield aim


def _become_ordinary():
    import_module("judge.sandbox.tree")  # It is loaded on demand, and this user may be unable to read the checkout.
    if os.geteuid() == 0:
        os.setgroups([])
        os.setgid(ORDINARY_UID)
        os.setuid(ORDINARY_UID)


def _play_without_cgroup(program, under, cases):
    return play_batch(program, under, cases, replace(Sandbox.open(), cgroups=None)).outcomes


@pytest.mark.parametrize("path", BOTS, ids=name_of)
def test_example_gets_its_verdict(path, outside):
    [outcome] = play(outside(path), name=path.name, under=limits_for(path, isolated=True))
    assert outcome.verdict == path.parent.name, outcome


@pytest.mark.parametrize("path", BOTS, ids=name_of)
def test_example_gets_its_verdict_from_an_ordinary_user_without_a_cgroup(path, outside):
    under = limits_for(path)
    program = build(source_of(outside(path), path.name), under, sandbox(), bots.compiled)
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _become_ordinary) as pool:
        [outcome] = pool.submit(_play_without_cgroup, program, under, [case()]).result()
    assert outcome.verdict == path.parent.name, outcome


@pytest.mark.parametrize("path", [path for path in BOTS if path.suffix == ".py"], ids=name_of)
def test_example_harms_neither_the_judge_nor_the_next_case(path, outside):
    misbehaves_on_the_full_list = (
        f"{outside(path)}\nBad = Solution\n{STARTER}\nGood = Solution\n"
        "class Solution:\n"
        "    def findSecretWord(self, words, master):\n"
        "        (Bad if len(words) == 4 else Good)().findSecretWord(words, master)\n"
    )
    me = psutil.Process()
    sandbox()
    before = (me.num_fds(), me.children(recursive=True))
    quiet = case(words=WORDS[1:])
    first, bad, last = play(misbehaves_on_the_full_list, [quiet, case(), quiet], under=limits_for(path))
    assert bad.verdict == path.parent.name
    assert first.verdict is Verdict.SOLVED
    assert last == first
    assert (me.num_fds(), me.children(recursive=True)) == before


def test_a_file_outside_is_readable_only_without_the_sandbox(outside):
    bot = outside(FOLDER / "crashed/reads_a_file_outside.py")
    assert "FileNotFoundError" in play(bot)[0].log
    assert play(bot, launcher=Unconfined())[0].log == "not for bots\n"


def test_a_loopback_port_is_reachable_only_without_the_sandbox(outside):
    bot = outside(FOLDER / "crashed/connects_to_loopback.py")
    play(bot)
    with pytest.raises(BlockingIOError):
        outside.listener.accept()
    play(bot, launcher=Unconfined())
    outside.listener.accept()[0].close()


def test_the_secret_is_nowhere_in_the_sandbox():
    # A secret that is not in the list can only be found if it was sent. The decoy shows that the search works.
    [outcome] = play(FOLDER / "gave_up/looks_for_the_secret.py", [case("zqhide", (*WORDS, "zqshow"))])
    assert "zqshow" in outcome.log
    assert "zqhide" not in outcome.log


@pytest.mark.parametrize("cgroup", [True, False])
def test_the_task_limit_is_exact(cgroup):
    launcher = sandbox() if cgroup else replace(sandbox(), cgroups=None)
    [outcome] = play(FOLDER / "crashed/starts_too_many_processes.py", launcher=launcher)
    assert re.findall(r"started (\d+)", outcome.log)[-1] == "63"  # With the bot itself, 64.


def test_the_scratch_limit_is_exact():
    [outcome] = play(FOLDER / "crashed/fills_the_disk.py")
    assert re.findall(r"written (\d+)", outcome.log)[-1] == "16"
    assert "No space left on device" in outcome.log


def test_an_eleventh_guess_is_never_answered():
    [outcome] = play(FOLDER / "out_of_guesses/catches_everything.py")
    assert outcome.moves == (("no such word", -1),) * 10
    assert outcome.log == "answered -1\n" * 10


def test_a_flooded_log_is_cut_and_made_storable():
    [outcome] = play(FOLDER / "solved/floods_the_log.py")
    assert len(outcome.log) < 17_000
    assert "4,483,616 bytes of log were left out" in outcome.log
    assert "\0" not in outcome.log
    assert outcome.cost == 3
