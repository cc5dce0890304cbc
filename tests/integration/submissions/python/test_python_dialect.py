"""Pasted Python, played in the sandbox."""

from textwrap import dedent, indent

import pytest

from judge.errors import BotRejected
from submissions.errors import NotABot
from tests.support.bots import case, play, solution, source_of

WINNER = solution("master.guess(words[2])")


def log_of(bot):
    [outcome] = play(bot)
    assert outcome.verdict in ("solved", "gave_up"), outcome
    return outcome.log


def wins(bot):
    [outcome] = play(bot)
    assert outcome.verdict == "solved", outcome
    return outcome.log


def test_print_statements():
    body = r"""
        print "a", 1  # a comment
        print
        print "b",
        print ("c%d") % 2
        if words: print [1,
                         2]; print -1
        print >>sys.stderr, "d", "e",
        print >>sys.stderr
        print \
            "f"
        print("g")
        print {1: 2}, `3`
    """
    assert log_of(solution(body)) == "a 1\n\nb c2\n[1, 2]\n-1\nd e \nf\ng\n{1: 2} 3\n"


def test_the_rest_of_python_2s_syntax():
    body = r"""
        def spread(a, (b, (c, d)), (e, f)=(5, 6)):
            return a + b + c + d + e + f
        try:
            raise KeyError, "k"
        except (KeyError, OSError), error:
            print error.args[0]
        exec "print(7)"
        print spread(1, (2, (3, 4))), max([(1, 9), (2, 3)], key=lambda (x, y): y), 1 <> 2, 10L, 017, 1.05, 1e-05, ur"\d"
    """
    assert log_of(solution(body)) == "k\n7\n21 (1, 9) True 10 15 1.05 1e-05 \\d\n"


def test_python_2s_names_and_meanings():
    prelude = """
        from itertools import izip
        import Queue
        class Ranked:
            def __init__(self, n): self.n = n
            def __cmp__(self, other): return cmp(other.n, self.n)
    """
    body = """
        d, best, n = {1: 2}, None, 7
        n /= 2
        numbers = range(3)
        numbers.sort(cmp=lambda a, b: cmp(b, a))
        print(list(xrange(2)), list(izip("a", "b")), list(itertools.imap(abs, [-1])), sys.maxint > 2**31)
        print(d.has_key(1), d.iteritems().next(), d.keys()[0], string.lowercase[:2], Queue.Queue().empty())
        print(filter(None, [0, 1]), map(abs, [-1]), zip("a", "b"), filter(str.isalpha, "a1"), numbers)
        print(7 / 2, -7 / 2, 7 / 2.0, n, round(2.5), 0 > best, sorted([1, 2], lambda a, b: b - a))
        print(sorted([Ranked(1), Ranked(2)])[0].n)
        for key in d.keys():
            del d[key]
    """
    assert log_of(solution(body, prelude)).splitlines() == [
        "[0, 1] [('a', 'b')] [1] True",
        "True (1, 2) 1 ab True",
        "[1] [1] [('a', 'b')] a [2, 1, 0]",
        "3 -4 3.5 3 3.0 True [2, 1]",
        "2",
    ]


@pytest.mark.parametrize(
    "bot",
    [
        solution("print 7 / 2", "from __future__ import division").lstrip(),
        solution("print(xrange(8)[7] / 2)").replace("master)", "master) -> None"),
        solution("print(7 / 2)").replace("Solution", "Solution(object)"),
        solution("print(7 / 2)", "def unused():\n    return xrange(3)"),
        solution("xrange(1)") + solution("print(7 / 2)"),
        solution("print(xrange(8)[7] / 2)", "try:\n    xrange\nexcept NameError:\n    xrange = range"),
    ],
    ids=["future", "annotated", "object", "unused", "replaced", "portable"],
)
def test_division_is_true_unless_the_file_is_plainly_python_2(bot):
    assert log_of(bot) == "3.5\n"


def test_python_2_that_shows_only_in_how_values_are_used():
    bot = """
        class Solution(object):
            def narrow(self, words):
                return filter(lambda word: word != words[0], words)

            def findSecretWord(self, words, master):
                order = range(3)
                order.pop()
                left = self.narrow(words)
                middle = len(left) / 2
                words = filter(None, words)
                lazy = map(abs, count())
                print(len(zip(left, left)), {1: 2}.keys()[0], order, max(words), min(words), next(lazy), 7 / 2)
                master.guess(left[middle])
    """
    assert wins(bot) == "3 1 [0, 1] eiowzz abcczz 0 3.5\n"
    assert any("Python 2" in note for note in source_of(bot).notes)


def test_a_stdio_bot_in_python_2():
    bot = """
        raw_input()
        print "ready"
        words = raw_input().split()[1:]
        raw_input()
        print "guess",
        print words[5 / 2]
    """
    wins(bot)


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


def either_python(body, prelude=""):
    return solution(body, prelude).replace("Solution", "Solution(object)")


@pytest.mark.parametrize(
    ("prelude", "body"),
    [
        ("", "low, high = 1, 4\nn = (low + high) / 2"),
        ("", "n = None\nif 2 > n: n = 2"),
        ("", "seen = dict.fromkeys(words)\nfor word in seen.keys(): del seen[word]\nn = 2"),
        ("SIZE = 5\nTABLE = [0] * (SIZE / 2)", "n = len(TABLE)"),
    ],
    ids=["division", "none", "keys", "loading"],
)
def test_the_python_2_template_is_python_2_once_it_fails_as_python_3(prelude, body):
    bot = either_python(f"print(master.guess(words[0]), random.random())\n{body}\nmaster.guess(words[n])", prelude)
    first, second = play(bot, [case()] * 2)
    assert list(first.moves) == list(second.moves) == [("acckzz", 2), ("eiowzz", 6)]
    assert first.log.endswith(f"starts again as Python 2.\n{second.log}")


def test_an_error_in_both_pythons_is_a_crash_and_the_next_case_is_python_3():
    bot = either_python("print(7 / 2)\nwords[3]")
    failed, following = play(bot, [case(words=("eiowzz",)), case()])
    assert (failed.verdict, following.log) == ("crashed", "3.5\n")
    assert "IndexError" in failed.detail


def test_a_file_with_python_3s_syntax_gets_no_second_try():
    [outcome] = play(either_python("master.guess(f'{words[5 / 2]}')"))
    assert (outcome.verdict, "Python 2" in outcome.log) == ("crashed", False)


def test_with_the_template_an_iterator_becomes_a_list_only_if_it_is_read_when_spent():
    body = """
        twice = filter(None, words)
        print(sum(1 for word in twice), len([word for word in twice]))
        looped = map(len, words)
        for _ in range(2):
            print(sum(looped))
        resumed = map(abs, count())
        print(any(n > 1 for n in resumed), any(n == 0 or n > 5 and print(n) is None for n in resumed))
        chunks = zip("abc")
        while list(islice(chunks, 2)):
            print("chunk")
    """
    assert log_of(either_python(body)) == "4 4\n24\n24\n6\nTrue True\nchunk\nchunk\n"


def test_a_print_statement_that_never_runs_still_shows_which_python_the_author_had():
    assert log_of(solution("print(7 / 2)") + "if __name__ == '__main__':\n    print 'done'\n") == "3\n"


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
