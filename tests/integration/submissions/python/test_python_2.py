"""Bots in Python 2, played in the sandbox."""

import pytest

from tests.support.bots import case, log_of, play, solution, source_of, wins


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
