"""JavaScript bots, played in the sandbox."""

from dataclasses import replace

import pytest

from judge.errors import BotRejected
from judge.games import Case, Lists
from judge.sandbox import Unconfined
from submissions.errors import NotABot
from tests.support import bots
from tests.support.bots import GAME, WORDS, case, dealt, source_of, terms

BODY = "(words, master) { master.guess(words[2]); }"
LOSES = "(words, master) { master.guess(words[0]); }"


def play(bot, cases=None, **options):
    return bots.play(bot, cases, name="bot.js", **options)


def solution(body, prelude=""):
    return f"{prelude}\nvar findSecretWord = function (words, master) {{\n{body}\n}};\n"


def wins(bot, **options):
    outcomes = play(bot, [case(), case()], **options)
    assert [outcome.verdict for outcome in outcomes] == ["solved"] * 2, outcomes
    return outcomes[0].log


@pytest.mark.parametrize(
    "bot",
    [
        f"let findSecretWord = function {BODY}",
        "const findSecretWord = (w, m) => m.guess(w[2])",
        f"#!/usr/bin/env node\n'use strict'\nfunction findSecretWord{BODY}",
        f"findSecretWord = function {BODY}",
        f"findSecretWord([], tester)\ndocument.write()\nfunction findSecretWord{BODY}",
        f"class Master {{ guess() {{}} }}\nclass Solution {{ findSecretWord{BODY} }}",
        f"class Guesser {{ static findSecretWord{BODY} }}",
        f"function Solution() {{}}\nSolution.prototype.findSecretWord = function {BODY}",
        f"class Solution {{ findSecretWord = function {BODY} }}\nclass Solution2 {{ findSecretWord{LOSES} }}",
        f"module.exports = {{ findSecretWord{BODY} }}",
        f"module.exports = function findSecretWord{BODY}",
        f"const findSecretWord = function {LOSES}\nconst findSecretWord = function {BODY}",
        f"class Solution {{ findSecretWord{LOSES} }}\nclass Solution {{ findSecretWord{BODY} }}",
        f"function findSecretWord{BODY}\nfunction findSecretWord2{LOSES}",
        "async function findSecretWord(w, m) { await new Promise(r => setTimeout(r, 1)); await m.guess(w[2]) }",
        "function findSecretWord(w, m) { (async () => { await 0; m.guess(w[2]); m.guess(w[2]) })() }",
        solution("process = Buffer = buffer = read = 2; master.guess(words[process])", "let module, _, require"),
    ],
)
def test_the_entry_point_is_found(bot):
    wins(bot)


def test_imports_and_exports():
    bot = """
        import assert from "assert"
        import * as path from 'node:path';
        import {
            EOL as end, type,
        } from "os";
        import { ListNode } from "../shared/list.js"
        import "./setup.js"
        export const index = await Promise.resolve(path.sep.length + end.length)
        export default function findSecretWord(words, master) {
            assert(type(), import.meta.url)
            console.log(new Error().stack.match(/bot.js:(\\d+)/)[1])
            master.guess(words[index])
        }
        export { findSecretWord as solve }
    """
    assert wins(bot).endswith("\n11\n")
    assert "`import`" in source_of(bot, "bot.js").notes[0]


def test_test_code_uses_the_bots_own_master_and_may_fail():
    bot = """
        const { check } = require("./helpers")
        function Master(secret) { this.guess = (word) => console.log("own", word) }
        var findSecretWord = function (words, master) { master.guess(words[index()]) }
        const TABLE = [2]
        const words = require("fs").readFileSync("words.txt")
        describe("it", () => {})
        const index = () => TABLE[0]
        findSecretWord(["a", "b", "c"], new Master())
        if (TABLE)
            findSecretWord(null)
        else console.log("else")
        if (require.main === module) console.log("main");
        (async () => { await 0; check() })()
        require("readline").createInterface({ input: process.stdin }).on("close", () => process.exit(0))
        process.exit(1)
        console.log("end")
    """
    log = wins(bot)
    assert log.startswith("Line 1 failed, but the bot does not need it (Error: Cannot find module './helpers').\n")
    assert {"own c", "end"} <= set(log.splitlines())
    assert not {"main", "else"} & set(log.splitlines())


@pytest.mark.parametrize(
    ("table", "error"),
    [
        ("const TABLE = missing()", "missing is not defined"),
        ("const TABLE = []\nfor (let n = 0; n < 3; n++) TABLE.push(missing(n))", "missing is not defined"),
        ("let TABLE\nfunction fill() { TABLE = missing() }\nfill()", "missing is not defined"),
        ("const TABLE = require('./table.json')", "Cannot find module './table.json'"),
        ("const TABLE = [1,\n2 3]", r"bot.js:7\n2 3\]"),
        ("function open() {", "Unexpected end of input"),
    ],
)
def test_an_error_in_what_the_bot_needs_stops_it(table, error):
    with pytest.raises(BotRejected, match=error) as caught:
        play(solution("master.guess(words[TABLE[0]])", "// A title") + f"\n{table}")
    assert not any(noise in caught.value.message for noise in ("node:", "harness", "loading", "surroundings"))


def test_a_crash_shows_the_log_and_the_bots_own_lines():
    [outcome] = play(solution("console.log('before');\nwords.forEach((word) => word.missing());", "// A title"))
    assert outcome.verdict == "crashed"
    assert "TypeError: word.missing is not a function" in outcome.detail
    assert outcome.log.startswith("before\nbot.js:4\nwords.forEach(")
    assert outcome.log.count("    at ") == outcome.log.count("bot.js:4:") == 2


@pytest.mark.parametrize("body", ["throw 'text'", "return Promise.reject(7)", "(function f() { f() })()"])
def test_anything_thrown_is_a_crash(body):
    assert play(solution(body))[0].verdict == "crashed"


def test_each_case_has_its_own_instance_words_and_log():
    bot = """
        let cases = 0
        class Solution {
            calls = 0
            findSecretWord(words, master) {
                console.log(++cases, ++this.calls, words.splice(0).length, master.allowed().splice(0).length)
                process.stdout.write(`${master.limit()} ${JSON.stringify(master.clue())}`)
            }
        }
    """
    assert [outcome.log for outcome in play(bot, [case()] * 2)] == ['1 1 4 4\n10 ""', '2 1 4 4\n10 ""']


def test_a_flood_of_output_is_neither_lost_nor_held():
    body = "const line = 'x'.repeat(2 ** 20); for (let n = 0; n < 150; n++) console.log(line); console.error('last')"
    assert wins(solution(f"{body}; master.guess(words[2])"), under=terms(memory_bytes=2**27)).endswith("x\nlast\n")


def test_odd_guesses():
    bot = solution(
        "for (const word of ['a\\nready', 'x'.repeat(1e6), '\\ud800', new String('ccbazz'), null]) master.guess(word)"
    )
    for outcome in play(bot, [case()] * 2):
        assert [reply for _, reply in outcome.moves] == [-1, -1, -1, 2]
        assert (outcome.verdict, outcome.detail) == ("invalid_move", "A guess must be a string, not null.")


def test_long_lists_in_any_alphabet_and_string_replies():
    class Wordy(type(GAME)):
        def answer(self, case, moves, guess):
            return super().answer(case, moves, guess)._replace(reply="2 é_")

    words = tuple(f"ж{number:05}" for number in range(100_000))
    bot = solution("console.log(master.clue(), master.allowed(), master.guess(words.at(-1)))")
    under = replace(terms(), game=Wordy())
    under.game.reply_type = str
    [outcome] = play(bot, [Case(Lists(words, words[:1] + words[-1:]), words[-1], "_ é", 1)], under=under)
    assert outcome.log == "_ é [ 'ж00000', 'ж99999' ] 2 é_\n"


def test_guesses_after_the_end_unwind_the_bot_or_end_it():
    assert wins(solution("for (;;) console.log(master.guess(words[2]))")) == "6\n"
    [outcome] = play(solution("for (;;) try { master.guess(words[2]) } catch {}"))
    assert (outcome.verdict, outcome.detail) == ("solved", "")


def test_randomness_depends_on_the_case_alone():
    prelude = "const { random } = Math, atLoad = random(), { randomInt, randomBytes } = require('crypto')"
    sources = "random(), Math.random(), _.random(1e9), randomInt(1e9), randomBytes(8).toString('hex')"
    bot = solution(f"console.log(atLoad, {sources}, crypto.getRandomValues(new Uint32Array(1))[0])", prelude)
    one, two = (outcome.log.split() for outcome in play(bot, [case(seed=1), case(seed=2)]))
    assert len({*one, *two}) == 13
    assert play(bot, [case(seed=2)])[0].log.split() == two


def test_the_first_random_number_of_a_case_is_uniform():
    outcomes = play(solution("console.log(Math.floor(Math.random() * 4))"), [case(seed=seed) for seed in range(400)])
    logs = [outcome.log for outcome in outcomes]
    assert all(70 < logs.count(f"{quarter}\n") < 130 for quarter in range(4))


@pytest.mark.parametrize("body", ["new Array(1e5).fill(0.5)", "new Uint8Array(2 ** 22).fill(1)"])
def test_running_out_of_memory(body):
    bot = solution(f"const hoard = []; for (;;) hoard.push({body})")
    assert play(bot, under=terms(memory_bytes=2**27))[0].verdict == "memory_limit"


@pytest.mark.parametrize(
    "bot",
    [
        """
        const fs = require("fs"), byte = Buffer.alloc(1)
        function main() {
            for (let line = ""; fs.readSync(0, byte); ) {
                line += byte
                if (!line.endsWith("\\n")) continue
                if (/^(tenguess|end)/.test(line)) console.log("ready")
                if (/^case/.test(line)) process.stdout.write("guess eiowzz\\n")
                line = ""
            }
        }
        if (require.main === module) main()
        """,
        """
        import { createInterface } from "node:readline"
        for await (const line of createInterface({ input: process.stdin, output: process.stdout })) {
            if (!line.startsWith("words")) console.log(line.startsWith("case") ? "guess eiowzz" : "ready")
        }
        """,
    ],
    ids=["readSync", "module"],
)
def test_stdio_bots(bot):
    wins(bot)


@pytest.mark.parametrize("name", ["function.js", "stdio.js", "stdio.py"])
def test_starters_play_as_pythons_does_even_without_a_sandbox(name):
    cases = [*dealt(5), case(words=WORDS)]
    assert bots.play(GAME.starters / name, cases, launcher=Unconfined()) == bots.play(bots.STARTER, cases)


@pytest.mark.parametrize(
    "bot", [solution("  // To do"), "const findSecretWord = async (a, b) => {}", "class A { findSecretWord(a, b) {} }"]
)
def test_the_untouched_template_is_refused(bot):
    with pytest.raises(NotABot, match="untouched template"):
        source_of(bot, "bot.js")


def test_a_regular_expression_does_not_hide_the_entry_point():
    for line in ('const pattern = "^" + /[/*]/.source', "function f(s) { if (s) /`/.test(s) }"):
        wins(solution("master.guess(words[2])", line))


def test_a_returned_value_is_ignored():
    assert [outcome.verdict for outcome in play(solution("return words[2]"), [case()] * 2)] == ["gave_up"] * 2
    wins(solution("return { reply: master.guess(words[2]) }"))
