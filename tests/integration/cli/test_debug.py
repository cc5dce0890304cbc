"""`run --debug`, on a real terminal and with real debuggers."""

import os
import pty
import re
import select
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from submissions import EXAMPLES
from tests.support.bots import STARTER, run_json, solution
from tests.support.in_process import json_of, output_of
from tests.support.waiting import PATIENCE

# Makes the terminal the controlling one of a new session, as a shell's is, and then becomes the command.
# A test run in the background inherits an ignored SIGINT, which a command at a terminal does not.
IN_SESSION = (
    "import os, signal; os.login_tty(0); signal.signal(signal.SIGINT, signal.default_int_handler);"
    "from judge.cli.main import main; main()"
)
PROMPT = r"\(Pdb\) "


class Terminal:
    def __init__(self, descriptor, child):
        self._descriptor, self._child, self._unread = descriptor, child, ""

    def expect(self, pattern):
        """What was shown since the last call, up to the end of the match."""
        while not (found := re.search(pattern, self._unread)):
            assert select.select([self._descriptor], [], [], PATIENCE)[0], self._unread
            try:
                text = os.read(self._descriptor, 4096).decode(errors="replace")
            except OSError:
                pytest.fail(f"The command ended without {pattern!r}:\n{self._unread}")
            self._unread = re.sub(r"\x1b\[[0-9;?]*[a-z]|\r", "", self._unread + text)
        shown, self._unread = self._unread[: found.end()], self._unread[found.end() :]
        return shown

    def type(self, text, until=PROMPT):
        os.write(self._descriptor, text.encode())
        return self.expect(until)

    def exit_code(self):
        return self._child.wait(PATIENCE)


@contextmanager
def debugging(*arguments):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-c", IN_SESSION, "run", *map(str, arguments), "--debug"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as child:
        os.close(theirs)
        try:
            yield Terminal(ours, child)
        finally:
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGKILL)
            os.close(ours)


def test_a_breakpoint_stops_in_the_authors_file_and_no_clock_runs(tmp_path):
    bot = tmp_path / "my bot.py"
    body = "reply = master.guess(words[0])\nprint('so far', reply)\nbreakpoint()\nmaster.guess('zzzzzz')"
    bot.write_text(solution(body))
    with debugging(bot, "--secret", "zzzzzz", "--limit", "case_seconds=0.1", "--limit", "load_seconds=1") as terminal:
        shown = terminal.expect(PROMPT)
        assert re.search(r"(?s)No sandbox and no time limit.*is process \d+.*Move 1 .*so far \d", shown)
        assert f"> {bot}(" in shown
        assert "\n100\n" in terminal.type("p len(words)\n")
        terminal.type("!import time; time.sleep(2.5)\n")
        terminal.type("c\n", "secret zzzzzz, solved, cost 2")
        assert terminal.exit_code() == 0


def test_pdb_never_stops_in_the_harness_or_in_its_guards(tmp_path):
    (tmp_path / "bot.py").write_text("breakpoint()\ndef findSecretWord(words, master):\n    master.guess(words[0])\n")
    with debugging(tmp_path / "bot.py") as terminal:
        assert "bot.py(" in terminal.expect(PROMPT)
        terminal.type("b 3\n")
        assert "bot.py(3)findSecretWord()" in terminal.type("c\n")
        assert "harness" not in terminal.type("s\n")


@pytest.mark.parametrize("packed", [False, True], ids=["folder", "zip"])
def test_a_project_is_debugged_by_its_own_paths(tmp_path, packed):
    folder = tmp_path / "solver"
    (folder / "src").mkdir(parents=True)
    (folder / "src/main.py").write_text(solution("breakpoint()\nmaster.guess(pick(words))", "from picking import pick"))
    (folder / "src/picking.py").write_text("def pick(words):\n    place = int(open('place.txt').read())\n    1 / 0\n")
    (folder / "src/place.txt").write_text("7")
    bot = shutil.make_archive(str(folder), "zip", tmp_path, "solver") if packed else folder
    home = "/solver.zip/src" if packed else f"{folder}/src"
    with debugging(bot) as terminal:
        assert f"{home}/main.py(" in terminal.expect(PROMPT)
        terminal.type("b picking.py:3\n")
        assert f"{home}/picking.py(3)pick()\n-> 1 / 0" in terminal.type("c\n")
        assert "\n7\n" in terminal.type("p place\n")
        shown = terminal.type("c\n", "crashed, cost 20")
        assert f'{home}/picking.py", line 3' in shown
        assert "harness" not in shown


@pytest.mark.parametrize(
    ("game", "source", "name", "value"),
    [
        (
            "guess-the-word",
            "input(); print('ready'); kind = input()[:5]\nimport pdb; pdb.set_trace()\n0",
            "kind",
            "words",
        ),
        ("hangman", "import sys\nmissed = sys.argv[2]\nbreakpoint()\nprint('e')", "missed", "0"),
    ],
    ids=["stdio", "args"],
)
def test_pdb_has_the_terminal_where_standard_input_carries_moves(tmp_path, game, source, name, value):
    (tmp_path / "bot.py").write_text(source)
    with debugging(tmp_path / "bot.py", "--game", game) as terminal:
        terminal.expect(PROMPT)
        assert repr(value) in terminal.type(f"p {name}\n")
        assert "Traceback" not in terminal.type("q\ny\n", ", cost 20")
        assert terminal.exit_code() == 0


def test_ctrl_c_shows_where_a_bot_spins_and_leaves_nothing_running(tmp_path):
    (tmp_path / "bot.py").write_text(solution("print('spinning')\nwhile True: pass"))
    with debugging(tmp_path / "bot.py") as terminal:
        pid = int(re.search(r"process (\d+)", terminal.expect("spinning\n"))[1])
        assert re.search(r'(?s)bot.py", line \d.*KeyboardInterrupt', terminal.type("\x03", "crashed"))
        terminal.exit_code()
        assert not psutil.pid_exists(pid)


def test_it_waits_for_a_debugger_and_names_the_process():
    with debugging(EXAMPLES / "guess-the-word/starters/function.cpp", "--wait") as terminal:
        pid = int(re.search(r"process (\d+)", terminal.expect("press Enter"))[1])
        assert psutil.Process(pid).cmdline() == ["./program"]
        assert "Move 1" in terminal.type("\n", "Case: secret")
        assert terminal.exit_code() == 0


def test_the_report_says_how_to_debug_its_worst_case(tmp_path):
    (bot := tmp_path / "bot.py").write_text(STARTER.replace("words[0]", "random.choice(words)"))
    options = ("--games", 30, "--seed", "other")
    report = output_of("run", bot, *options)
    index = re.search(r"To debug it, add: --debug --index (\d+)", report)[1]
    worst = run_json(bot, *options)["results"][int(index)]
    with debugging(bot, *options, "--index", index) as terminal:
        shown = terminal.expect(re.escape(re.search(r"Worst case(: secret .*)", report)[1]))
    assert re.findall(r"Move \d+  (\w+)", shown) == [guess for guess, _ in worst["moves"]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--index", "3"], "--index needs --debug"),
        (["--wait"], "--wait needs --debug"),
        (["--debug"], "--debug and --json cannot be used together"),
    ],
)
def test_options_that_do_not_go_together_are_named(options, cause):
    assert cause in json_of("run", "baseline:minimax", *options, status=2)["error"]["message"]
