"""Python programs that are started for each move of Hangman."""

from dataclasses import replace

import pytest

from judge.errors import BotRejected
from judge.games import Case, get_game
from judge.sandbox import Unconfined
from tests.support import bots
from tests.support.bots import dealt, source_of, terms

HANGMAN = get_game("hangman")


def play(bot, secret="e", seeds=(1,), launcher=None, **limits):
    under = terms(HANGMAN, **limits)
    under = replace(under, rules=replace(under.rules, words=("e", "ab", "жé")))
    cases = [Case(HANGMAN.shared_lists(under.rules), secret, "_" * len(secret), seed) for seed in seeds]
    return bots.play(bot.encode(), cases, style="args", under=under, launcher=launcher)


def test_each_move_is_a_fresh_program():
    bot = """import builtins, re, sys
print(__name__, "seen" in dir(builtins), hasattr(re, "seen"), sys.argv, repr(input.__name__ + sys.stdin.read()),
      open("wordlist.txt").read().split(), [name for name in dir() if name[0] != "_"], file=sys.stderr)
builtins.seen = re.seen = seen = 1
print("жé"[len(sys.argv) - 3])"""
    [outcome] = play(bot, "жé")
    assert outcome.verdict == "solved"
    rest = "'input' ['e', 'ab', 'жé'] ['builtins', 're', 'sys']"
    assert outcome.log.splitlines() == [
        f"__main__ False False ['bot.py', '2', '0'] {rest}",
        f"__main__ False False ['bot.py', '2', '0', '1Ж'] {rest}",
    ]


@pytest.mark.parametrize(
    "bot",
    [
        "print('E',end='')",
        "print(' '*10**6,'e')",
        "import os;os.write(1,b'e');os._exit(3)",
        "import os;os.system('echo e')",
        "import sys;sys.stdout.buffer.write(b'e')",
        "import sys;sys.stdout=open(1,'w');print('e')",
        "f=open(1,'w');f.write('e');g=lambda:f",
        "open('/dev/stdout','w').write('e')",
        "import atexit;atexit.register(print,'e')",
        "from threading import*;Timer(.02,print,'e').start()",
        "import os;os.system('sleep 99&');print('e')",
        "input('e')",
        "exit(print('e'))",
        "for c in'ea':print(c)+1",
        "print('e')[0]",
        "print('abcde'[int(9/4*2)])",
        "import os;print('e');os.abort()",
    ],
)
def test_ways_to_print_and_to_stop(bot):
    assert source_of(bot, style="args", game=HANGMAN).notes == ()
    assert [outcome.verdict for outcome in play(bot, seeds=(1, 2))] == ["solved"] * 2


@pytest.mark.parametrize(
    ("bot", "verdict", "detail"),
    [
        ("exit()", "invalid_move", "printed nothing"),
        ("print('ab'*10**6)", "invalid_move", "abab"),
        ("exit(7)", "crashed", "7"),
        ("exit('e')", "crashed", "e"),
        ("import os;os.abort()", "crashed", "SIGABRT"),
        ("while 1:print(1)", "time_limit", ""),
        ("[0]*10**12", "memory_limit", ""),
    ],
)
def test_faults(bot, verdict, detail):
    [outcome] = play(bot, case_seconds=0.3)
    assert (outcome.verdict, detail in outcome.detail) == (verdict, True), outcome


@pytest.mark.parametrize("bot", ["x=[]\nprint(max(x))", "x=[]\nprint max(x)", "x=[]\nexec'print max(x)'"])
def test_an_error_is_logged_once_with_the_entrants_lines(bot):
    [outcome] = play(bot)
    assert (outcome.verdict, "ValueError" in outcome.detail) == ("crashed", True)
    assert outcome.log.count(".py") == outcome.log.count('File "bot.py", line 2') == 1


def test_a_syntax_error_is_found_before_any_move():
    with pytest.raises(BotRejected, match=r'(?s)File "bot.py", line 2.*SyntaxError') as caught:
        play("x=1\nprint(x")
    assert caught.value.message.count(".py") == 1


def test_randomness_depends_on_the_case_and_the_move():
    bot = "import numpy,sys;from random import*\n"
    bot += "print(random(),Random().random(),numpy.random.rand(),file=sys.stderr);print('ab'[len(sys.argv)-3])"
    one, two, one_again = (outcome.log.split() for outcome in play(bot, "ab", seeds=(5, 6, 5)))
    assert len({*one, *two}) == 12
    assert one == one_again


def test_a_module_that_prints_as_it_is_imported_does_so_on_every_move():
    assert [outcome.detail.count("The Zen") for outcome in play("import this", seeds=(1, 2))] == [1, 1]


@pytest.mark.parametrize(
    "bot",
    [
        'print"abcde"[9/2]',
        "print`map(str,'e')`[2::5]",
        "print`[`'e'`]`[3]",
        "print``1,'e'``[6]",
        "print`1if 0else'e'`[1],",
        "for c in'e':\n if c<>1:\n\tprint c",
        "exec'print`\"ae\"`[5/2]'",
        "s='if 1:x+=1;';x=0;exec s+'x*=2;'*2+'print\"abcde\"[x],'",
        "exec'x=7/2;print\"abce\"[x]'in{}",
        "exec('x=%d;'%1)*2;print'ae'[x]",
        "print eval('`\"e\"`[3/2]')",
        "[0for c in'ae'];print c",
        "print[c for c in'a','e'if c][1]",
        "print'ae'[None<0<[]<''<()!=1in[1]]",
        "r=range;print'abe'[(r(3)+[0])[2]]",
        "print'aeb'.translate(None,'ab')",
        "print file('wordlist.txt').next()",
        "from string import*;print lowercase[4]",
        "import os;os.write(1,`'e'`[1])",
        "print reduce(lambda(a),b:b,filter(str.isalpha,'ae1'))",
    ],
)
def test_golfed_python_2(bot):
    assert "Python 2" in source_of(bot, style="args", game=HANGMAN).notes[-1]
    [outcome] = play(bot)
    assert (outcome.verdict, outcome.log) == ("solved", "")


@pytest.mark.parametrize(
    "bot", ["print['e'][0]", "print('a','e')[1]", "print('abcde'[9/2])", "print(map(str,'e')[0])", "exec('print\"e\"')"]
)
def test_python_2_that_also_compiles_as_python_3(bot):
    first, second = play(bot, seeds=(1, 2))
    assert first.log.endswith("is run as Python 2 from here on.\n")
    assert (first.verdict, second.verdict, second.log) == ("solved", "solved", "")


def test_a_whole_golfed_python_2_program_plays_as_the_starter_does_even_without_a_sandbox():
    bot = """import sys,re
a=map(str.lower,sys.argv[2:]);u=`a`;p=['[^%s\\n]'%''.join(a)]*int(sys.argv[1])
exec"r=a.pop();p[int(r[:-1])-1]=r[-1];"*~-len(a)
s=`map(set,re.findall('(?m)^%s$'%''.join(p),file('wordlist.txt').read()))`
print max(map(chr,range(97,123)),key=lambda c:s.count(`c`)*(c not in u))"""
    cases, under = dealt(3, HANGMAN), terms(HANGMAN)
    expected = [outcome.moves for outcome in bots.play(HANGMAN.starters / "function.py", cases, under=under)]
    assert [outcome.moves for outcome in bots.play(bot, cases, under=under, launcher=Unconfined())] == expected
