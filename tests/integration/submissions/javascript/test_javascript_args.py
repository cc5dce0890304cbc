"""JavaScript programs that are started for each move of Hangman."""

from dataclasses import replace

import pytest

from judge.errors import BotRejected
from judge.games import Case, get_game
from judge.sandbox import Unconfined
from tests.support import bots
from tests.support.bots import terms

HANGMAN = get_game("hangman")


def play(bot, secret="e", seeds=(1,), launcher=None, **limits):
    under = terms(HANGMAN, **limits)
    under = replace(under, rules=replace(under.rules, words=("e", "ab", "жé")))
    cases = [Case(HANGMAN.shared_lists(under.rules), secret, "_" * len(secret), seed) for seed in seeds]
    return bots.play(bot.encode(), cases, name="bot.js", style="args", under=under, launcher=launcher)


@pytest.mark.parametrize("confined", [True, False])
def test_each_move_is_a_fresh_program(confined):
    bot = """fs = require("fs"); [, ...a] = process.argv
console.error(typeof seen, fs.seen, [].seen, process.env.seen, `${a} ${fs.readFileSync(0)}|`, require.main === module)
seen = fs.seen = Array.prototype.seen = process.env.seen = 1
console.log(`${fs.readFileSync("wordlist.txt")}`.split("\\n")[2][a.length - 3])"""
    [outcome] = play(bot, "жé", launcher=None if confined else Unconfined())
    assert outcome.verdict == "solved"
    assert outcome.log.splitlines() == [f"{'undefined ' * 4}bot.js,2,0{more} | true" for more in ("", ",1Ж")]


@pytest.mark.parametrize(
    "bot",
    [
        "process.stdout.write('E');process.exit(3);console.log('x')",
        "console.log(' '.repeat(1e6),'e')",
        "require('fs').writeSync(1,'e')",
        "require('fs').writeFileSync('/dev/stdout','e')",
        "require('fs').createWriteStream('',{fd:1}).end('e')",
        "require('child_process').execSync('echo e',{stdio:'inherit'})",
        "setTimeout(console.log,5,'e')",
        "process.on('exit',_=>console.log('e'))",
        "process.stdin.on('end',_=>console.log('e')).resume()",
        "for(c of'ea')console.log(c).x",
        "import{EOL}from'os';console.log(await'e'+EOL)",
    ],
)
def test_ways_to_print_and_to_stop(bot):
    assert [outcome.verdict for outcome in play(bot, seeds=(1, 2))] == ["solved"] * 2


@pytest.mark.parametrize(
    ("bot", "verdict", "detail"),
    [
        ("process.exit()", "invalid_move", "printed nothing"),
        ("console.log('ab'.repeat(1e6))", "invalid_move", "abab"),
        ("process.exitCode=7", "crashed", "7"),
        ("Promise.reject(Error('late'))", "crashed", "late"),
        ("for(;;)console.log(1)", "time_limit", ""),
        ("for(a=[];;)a.push(Array(1e5).fill(.5))", "memory_limit", ""),
    ],
)
def test_faults(bot, verdict, detail):
    [outcome] = play(bot, memory_bytes=2**27, case_seconds=0.3 if verdict == "time_limit" else 3)
    assert (outcome.verdict, detail in outcome.detail) == (verdict, True), outcome


def test_an_error_is_logged_with_the_entrants_lines():
    [outcome] = play("a=[]\nconsole.log(a[0][0])")
    assert (outcome.verdict, "TypeError" in outcome.detail) == ("crashed", True)
    assert outcome.log.count(".js") == outcome.log.count("bot.js:2") == 2


def test_a_syntax_error_is_found_before_any_move():
    with pytest.raises(BotRejected, match=r"(?s)bot.js:2.*SyntaxError"):
        play("a=1\na b")


def test_randomness_depends_on_the_case_and_the_move():
    bot = "console.error(Math.random(),_.random(1e9));console.log('ab'[process.argv.length-4])"
    one, two, one_again = (outcome.log.split() for outcome in play(bot, "ab", seeds=(1, 2, 1)))
    assert len({*one, *two}) == 8
    assert one == one_again
