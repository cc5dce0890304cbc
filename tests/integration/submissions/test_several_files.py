"""Entries of several files, played in the sandbox."""

import pytest

from judge.errors import BotRejected
from judge.games import get_game
from judge.outcomes import Verdict
from tests.support import bots
from tests.support.entries import PROJECT, play_entry, write_folder, zipped
from tests.support.in_process import json_of

FIRST_FIT = [("acckzz", 2), ("eiowzz", 6)]


def moves(files, **options):
    [outcome] = play_entry(files, **options)
    assert outcome.verdict is Verdict.SOLVED, outcome
    return [tuple(move) for move in outcome.moves]


def changed(files, path, old, new):
    assert old in files[path]
    return files | {path: files[path].replace(old, new)}


def test_run_takes_a_folder_or_its_zip(tmp_path):
    (tmp_path / "bot.zip").write_bytes(zipped(PROJECT))
    folder = write_folder(tmp_path / "bot", PROJECT)
    first, second = (json_of("run", each, "--games=5") for each in (folder, tmp_path / "bot.zip"))
    assert first == second
    assert first["notes"] == []
    assert first["summary"]["solved"] >= 4
    write_folder(folder, {"old.py": "def findSecretWord(words, master):\n    master.guess(words[0])\n"})
    assert json_of("run", folder, status=2)["error"]["message"].endswith("main.py, old.py.")
    assert json_of("run", folder, "--games=5", "--entry=main.py")["results"] == first["results"]


@pytest.mark.parametrize(
    "files",
    [
        PROJECT,
        {f"src/{path}": data for path, data in PROJECT.items()} | {"README.md": "Mine."},
        changed({f"own/{path}": data for path, data in PROJECT.items()}, "own/main.py", "from sc", "from .sc")
        | {"own/__init__.py": ""},
        changed(
            {f"src/own/{path}": data for path, data in PROJECT.items()}, "src/own/main.py", "from sc", "from own.sc"
        )
        | {"src/own/__init__.py": "from .main import findSecretWord"},
        changed(PROJECT, "main.py", 'Path("place.txt")', 'Path(__file__).with_name("place.txt")'),
        changed(PROJECT, "main.py", "from scoring", "from harness") | {"harness.py": PROJECT["scoring.py"]},
        changed(PROJECT, "main.py", "from scoring", "from bot") | {"bot.py": PROJECT["scoring.py"]},
        PROJECT | {"scoring.py": ("# Größe\n" + PROJECT["scoring.py"]).encode("utf-16")},
    ],
)
def test_python_finds_its_modules_and_data(files):
    assert moves(files) == FIRST_FIT


def test_the_most_files_play_under_the_usual_limit_on_open_files(tmp_path):
    write_folder(tmp_path, PROJECT | {f"data/{number}.txt": str(number) for number in range(497)})
    assert bots.run_json(tmp_path, "--games=2", under=("prlimit", "--nofile=1024"))["verdicts"] == {"solved": 2}


def test_data_is_read_only_and_errors_name_their_file():
    [writer] = play_entry(changed(PROJECT, "main.py", "guess = words[PLACE]", 'open("place.txt", "w")'))
    assert writer.verdict is Verdict.CRASHED
    assert "new files in its working folder" in writer.log
    with pytest.raises(BotRejected, match="send the bot's folder"):
        bots.play(PROJECT["main.py"].replace("matches", "match").replace('int(Path("place.txt").read_text())', "0"))
    [broken] = play_entry(changed(PROJECT, "scoring.py", "sum(", "1 / 0 + sum("))
    assert 'entry/scoring.py", line 2' in broken.log
    assert "harness" not in broken.log


CPP = {
    "include/master.h": "#pragma once\n#include <string>\nclass Master { public: int guess(std::string); };\n",
    "include/solution.h": """
        #pragma once
        #include <vector>
        #include "master.h"
        int matches(const std::string &a, const std::string &b);
        class Solution { public: void findSecretWord(std::vector<std::string> &words, Master &master); };
        """,
    "src/solution.cpp": """
        #include <fstream>
        #include "solution.h"
        void Solution::findSecretWord(std::vector<std::string> &words, Master &master) {
            int place = 9;
            std::ifstream("data/place.txt") >> place;
            while (true) {
                auto guess = words.at(place);
                int hits = master.guess(guess);
                std::erase_if(words, [&](auto &word) { return matches(word, guess) != hits; });
                if (hits == 6) return;
            }
        }
        """,
    "src/scoring.cpp": """
        #include "../include/solution.h"
        int matches(const std::string &a, const std::string &b) {
            int count = 0;
            for (int at = 0; at < 6; at++) count += a.at(at) == b.at(at);
            return count;
        }
        """,
    "src/main.cpp": '#include "solution.h"\nint main() { Master m; Solution().findSecretWord(words, m); }\n',
    "tests/test.cpp": "#include <gtest/gtest.h>\nTEST(A, B) { EXPECT_EQ(1, 1); }\n",
    "data/place.txt": "0",
    "old/scoring.cpp": "#include <string>\nint matches(const std::string &, const std::string &) { return 9; }\n",
}


def test_cpp_links_what_it_needs():
    assert moves(CPP) == FIRST_FIT
    [crashed] = play_entry(changed(CPP, "src/scoring.cpp", "at < 6", "at < 7"))
    assert "at entry/src/scoring.cpp:4" in crashed.log
    with pytest.raises(BotRejected, match=r"entry/src/scoring\.cpp:5:\d+: error: .total"):
        play_entry(changed(CPP, "src/scoring.cpp", "return count", "return total"))


JAVA = {
    "pom.xml": "<project/>",
    "src/main/java/org/club/Solution.java": """
        package org.club;
        import org.club.util.*;
        public class Solution {
            public void findSecretWord(String[] words, Master master) throws Exception {
                int place = getClass().getResourceAsStream("/place.txt").read() - '0';
                List<String> left = new ArrayList<>(List.of(words));
                while (true) {
                    String guess = left.get(place);
                    int hits = master.guess(guess);
                    if (hits == 6) return;
                    left.removeIf(word -> Pair.matches(word, guess) != hits);
                }
            }
        }
        """,
    "src/main/java/org/club/Master.java": "package org.club; public interface Master { int guess(String word); }",
    "src/main/java/org/club/util/Pair.java": """
        package org.club.util;
        public class Pair {
            public static int matches(String a, String b) {
                int count = 0;
                for (int at = 0; at < 6; at++) if (a.charAt(at) == b.charAt(at)) count++;
                System.out.print(new java.util.Random().nextInt());
                return count;
            }
        }
        """,
    "src/main/resources/place.txt": "0",
    "src/test/java/org/club/PairTest.java": "import org.junit.Test; class PairTest extends TestCase {}",
}


def test_java_compiles_what_it_reaches():
    pair = "src/main/java/org/club/util/Pair.java"
    first, second = play_entry(JAVA, [bots.case(), bots.case()])
    assert [tuple(move) for move in first.moves] == FIRST_FIT, first.log
    assert first.log == second.log != ""
    [crashed] = play_entry(changed(JAVA, pair, "at < 6", "at < 7"))
    assert "(Pair.java:5)" in crashed.log
    assert "(Solution.java:11)" in crashed.log
    with pytest.raises(BotRejected, match=f"entry/{pair}:7: error"):
        play_entry(changed(JAVA, pair, "return count", "return total"))


def test_powershell_reads_its_other_script_and_data():
    game = get_game("hangman")
    files = {
        "main.ps1": ". $PSScriptRoot/lib/letters.ps1\nNext\n",
        "lib/letters.ps1": "function Next { gc order.txt }\n",
        "order.txt": "q\n",
    }
    [outcome] = play_entry(files, bots.dealt(1, game), under=bots.terms(game))
    assert outcome.moves[0][0] == "q", outcome
