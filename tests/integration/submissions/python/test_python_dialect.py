"""Pasted Python, played in the sandbox."""

from textwrap import dedent, indent

import pytest

from judge.errors import BotRejected
from submissions.errors import NotABot
from tests.support.bots import case, log_of, play, solution, source_of, wins

WINNER = solution("master.guess(words[2])")


METHODS = """
    def findSecretWord(self, words, master):
        master.guess(self.pick(words))

    def pick(self, words):
        return words[self.two()]

    @staticmethod
    def two():
        return len('''
    ''') - 3
"""


@pytest.mark.parametrize(
    ("bot", "note"),
    [
        ("// 843. It's a title (and more\n" + WINNER, "//"),
        ('/*\n * A """ header [\n */\n' + WINNER, "//"),
        ("\n843. Guess the Word (it's hard\n" + WINNER, "ignored: 2."),
        (solution("先选一个, 再缩小\nmaster.guess(words[2])"), "ignored: 4."),
        (indent(WINNER, "    "), "indentation"),
        (METHODS, "indentation"),
        ("import os\n" + METHODS, "indentation"),
        (METHODS.lstrip(), "indentation"),
        ("class Solution:\n" + dedent(METHODS).replace("- 3", "+ 1"), "`pass`"),
        ("class Master:\n    def guess(self, word: str) -> int:\n" + WINNER, "`pass`"),
        (solution("n = 2\nmaster.guess(words[n])").replace("        n", "\tn"), "as 8 columns"),
        (solution("n = 2\nmaster.guess(words[n])").replace("        n", "\t\tn"), "as 4 columns"),
        (solution("master.guess(words[n])", "n = 1").replace("    ", "\t") + "if n:\n\tn = 3\n        n = 2", "Tabs"),
    ],
    ids=[
        "title",
        "header",
        "prose",
        "remark",
        "margin",
        "methods",
        "import",
        "ragged",
        "flush",
        "stub",
        "tab8",
        "tab4",
        "tabs",
    ],
)
def test_the_shape_of_a_paste(bot, note):
    source = source_of(bot.encode())
    assert note in " ".join(source.notes)
    assert source.text.count("\n") == bot.count("\n")
    wins(bot.encode())


def test_a_misspelt_statement_is_not_taken_for_prose():
    with pytest.raises(BotRejected, match="SyntaxError"):
        play(solution("retrun master.guess(words[2])"))


def test_an_error_after_repairs_names_the_entrants_line():
    bot = "/* a\n   header */\n" + indent(solution("print 1\nprint max([(1, 2)], key=lambda (a, b): a / 0)"), "  ")
    [outcome] = play(bot.encode())
    assert 'File "bot.py", line 7, in findSecretWord' in outcome.log
    assert outcome.log.count("File ") == outcome.log.count('File "bot.py", line 7')
    assert "ZeroDivisionError" in outcome.detail


@pytest.mark.parametrize("body", ["", "pass", "...", '"""\n:type words: List[str]\n"""', "# to do"])
def test_the_untouched_template_is_refused(body):
    with pytest.raises(NotABot, match="untouched template"):
        source_of(solution(body))


def test_annotations_may_name_anything():
    bot = """
        from dataclasses import dataclass, fields
        @dataclass
        class Pair:
            left: int
            right: Tree = None
        class Solution:
            def findSecretWord(self, words: list(str), master: Oracle) -> Solution:
                print([field.type for field in fields(Pair)])
                master.guess(words[2])
    """
    assert wins(bot) == "[<class 'int'>, 'Tree']\n"


def test_test_code_uses_the_bots_own_master_and_may_fail():
    bot = """
        import unittest
        class Master:
            def guess(self, word):
                print("own", word, secret)
        class Solution:
            def findSecretWord(self, words, master):
                master.guess(words[INDEX])
        INDEX, secret = 2, "s"
        Solution().findSecretWord("abc", Master())
        secret = input()
        words = input().split()
        Solution().findSecretWord([], Master())
        assert INDEX == 3
        class Test(unittest.TestCase):
            def test(self): self.fail()
        unittest.main()
        exit(1)
        if __name__ == "__main__":
            print("main")
        print("end")
    """
    log = wins(bot)
    assert log.startswith("own c s\nLine 10 failed, but the bot does not need it (EOFError")
    assert log.endswith("\nend\n")
    assert "\nmain\n" not in log


@pytest.mark.parametrize(
    "table",
    [
        "TABLE = [1 / n for n in range(3)]",
        "TABLE = []\nfor n in range(3):\n    TABLE.append(1 / n)",
        "TABLE = {}\ndef fill():\n    TABLE[0] = 1 / 0\nfill()",
        "def fill():\n    global TABLE\n    TABLE = 1 / 0\nfill()",
        "size = 1 / 0\nTABLE = [size]",
        "TABLE = []\nSolution.table = 1 / 0",
    ],
)
def test_an_error_in_a_table_that_the_bot_needs_stops_it(table):
    with pytest.raises(BotRejected, match="ZeroDivisionError") as caught:
        play(solution("master.guess(lookup())") + f"def lookup():\n    return TABLE[0]\n{table}\n")
    assert caught.value.message.count("File ") == caught.value.message.count('File "bot.py"')


def test_the_authors_own_modules_are_done_without():
    bot = """
        import os, my_helpers
        from my_types import List, Node
        from ..common import *
        class Solution(my_helpers.Base):
            def findSecretWord(self, words: List[Node], master):
                master.guess(words[len(os.sep) + 1])
        my_helpers.check(Solution)
    """
    wins(bot)
    assert "`my_helpers`, `my_types`" in source_of(bot).notes[0]


def test_a_missing_module_that_the_bot_needs_is_named():
    with pytest.raises(BotRejected, match="No module named 'my_helpers'"):
        play(solution("master.guess(pick(words))", "from my_helpers import pick"))


LOSER = solution("master.guess(words[0])")


@pytest.mark.parametrize(
    "bot",
    [
        LOSER.replace("Solution", "Solution1") + WINNER + LOSER.replace("Solution", "Solution2"),
        LOSER + WINNER + "    def findSecretWord2(self, words, master):\n        master.guess(words[0])\n",
        WINNER + "class Solution:\n    def twoSum(self, numbers):\n        return []\n",
        WINNER.replace("Solution", "Guesser"),
        WINNER.replace("Solution", "Solution(Master)"),
        WINNER.replace("    def", "    @staticmethod\n    def").replace("self, ", ""),
        WINNER.replace("    def", "    @classmethod\n    def").replace("self", "cls"),
        WINNER.replace("self, ", ""),
        "def findSecretWord(a, b):\n    b.guess(a[2])\n",
    ],
    ids=["numbered", "twice", "other problem", "renamed", "extends", "static", "class", "no self", "bare"],
)
def test_the_entry_point_is_found(bot):
    wins(bot)


def test_each_case_has_its_own_instance_and_words():
    body = """
        self.calls = getattr(self, "calls", 0) + 1
        print(self.calls, len(words), len(sample(set(words), 2)))
        words.clear()
    """
    assert [outcome.log for outcome in play(solution(body), [case()] * 2)] == ["1 4 2\n"] * 2


@pytest.mark.parametrize("line", ["https://example.org/a-b/?c=(d", "Problem: http://example.org/it's"])
def test_a_bare_address_is_ignored(line):
    wins(f"{line}\n{WINNER}")


@pytest.mark.parametrize(
    ("body", "log"),
    [
        ("print(time.time() > 0, time.strftime('%%'))", "True %\n"),
        ("print(time(1, 2))", "01:02:00\n"),
        ("print(time(1, 2), time.perf_counter() > 0)", "01:02:00 True\n"),
    ],
)
def test_time_is_the_module_or_the_class_as_it_is_used(body, log):
    assert log_of(solution(body)) == log


def test_a_solution_inside_another_class():
    wins("class Problem:\n" + indent(WINNER, "    ") + "Problem.Solution().findSecretWord([], None)\n")


def test_a_constructor_that_wants_test_data_is_given_none():
    bot = WINNER + "    def __init__(self, secret, tries=10):\n        print(secret, tries)\n"
    assert wins(bot).endswith("None 10\n")


def test_a_member_of_the_bots_own_master_is_explained():
    [outcome] = play(solution("master.count", "class Master:\n    count = 0"))
    assert "the judge's Master" in outcome.detail
