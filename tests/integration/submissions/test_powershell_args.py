"""PowerShell's harness. Compiling it takes seconds, so one script holds many, and the secret's length picks one."""

from dataclasses import replace
from functools import cache

import pytest

from judge.errors import BotRejected
from judge.games import Case, Lists, get_game
from judge.games.starters import starter
from judge.referee import Terms, build, play_batch
from judge.sandbox import Unconfined
from submissions.languages import get_language
from tests.support.bots import GAME, built, case, sandbox, source_of, terms

HANGMAN = get_game("hangman")
LETTERS = tuple("abcdefghijklmnopqrstuvwxyzé")
TWO_MISSES = Terms(HANGMAN, replace(HANGMAN.rules, words=("apple", "quiz", "éclat"), limit=2), HANGMAN.limits)

PRINTS_Q = [
    "'q'",
    "[char]81",
    "echo q",
    "write q",
    "Write-Host q -NoNewline -ForegroundColor Red",
    "'q'|oh",
    "[Console]::Write('q')",
    "[Console]::OutputEncoding=[Text.Encoding]::UTF8;[Console]::Out.WriteLine('q')",
    "$host.UI.Write('q')",
    "' '*5000;'q'",
    "'q'|sls q",
    "cls;Write-Warning w;Write-Progress p;[Console]::Error.Write('e');'q'",
    "'q';exit;'x'",
    "'q';exit 3",
    "'q';break;'x'",
    "'q';throw",
    "try{'q';[Environment]::Exit(0)}catch{'x'}finally{Write-Host x};'x'",
    "'q';[System.Environment]::exit(2);'x'",
    "if(!@($input)-and!(Read-Host)-and![Console]::ReadLine()){'q'}",
    "(cat .\\wordlist.txt)[1][0]",
    "(gc *t)[1][0]",
    '(gc "$PSScriptRoot\\wordlist.txt")[1][0]',
    "[IO.File]::ReadAllLines('.\\wordlist.txt')[1][0]",
    '[IO.File]::ReadAllLines("$pwd\\wordlist.txt")[1][0]',
    "(gc (ls *.txt))[1][0]",
    "sleep -m 1;('Z','q'|sort|tee -v kept)[0]",
    "(compare a,q a).InputObject",
    "if((date)-is[datetime]){'q'}",
    "('q','z','q'|group|sort count)[-1].Name",
]
OTHERS = {
    "arguments": '[Console]::Error.WriteLine("$args $($args|%{$_.GetType().Name}|gu)");'
    "@{2='d';4='l';5='e';6='x'}[$args.Count]",
    "fresh": "[Console]::Error.WriteLine("
    '"$((++$global:n)) $($env:n+=1;$env:n) $(Test-Path function:f) $($Error.Count) $(Test-Path *t)");'
    "function global:f{};1/0;cd /;[Environment]::CurrentDirectory='/';'q';[Console]::SetOut([IO.TextWriter]::Null)",
    "random": '[Console]::Error.WriteLine("$(Get-Random) $(random) $([Random]::new().Next()) '
    "$((New-Object System.Random).Next()) $([Random]::Shared.Next())\");'q'",
    "own seed": "[Console]::Error.WriteLine([Random]::new(42).Next());'q'",
    "table": "$h=@{};'a'..'z'|%{$h[\"$_\"]=1};[Console]::Error.WriteLine(-join$h.Keys);'q'",
    "goes on": "1/0;gc nothing.txt;nonsense;'q'",
    "throws": "throw 'no idea'",
    "exits": "exit 7",
    "ends the process": "[Environment]::Exit(9)",
    "silent": "",
    "objects": "'q'|group",
    "floods": "'q'*5e6",
    "accent": "(gc wordlist.txt)[2][0]",
    "hoards": "$all=for(){'q'*1e7}",
}
SCRIPTS = [*OTHERS.values(), *PRINTS_Q]
SHORTEST = 10


def length_for(name):
    return SHORTEST + SCRIPTS.index(OTHERS.get(name, name))


@cache
def program():
    lines = (f"if($args[0]-eq{SHORTEST + number}){{{script}}}" for number, script in enumerate(SCRIPTS))
    return built("\n".join(lines), "bot.ps1", under=TWO_MISSES)


def play(script, cases, host, under):
    """Only the harness is compiled, and a script is read as it loads. So it can take its place in any built program."""
    source = source_of(script, "bot.ps1", game=under.game)
    assert (source.style, list(source.files)) == (host.style, ["bot.ps1"])
    command = replace(host.command, files={**host.command.files, "bot.ps1": source.text.encode()})
    return play_batch(replace(host, command=command), under, cases, sandbox()).outcomes


def case_for(name, seed=1, start=""):
    secret = start.ljust(length_for(name), "z")
    return Case(Lists((secret,), LETTERS), secret, HANGMAN.clue(secret), seed)


def run(*cases, launcher=None):
    cases = [case_for(one) if isinstance(one, str) else one for one in cases]
    return play_batch(program(), TWO_MISSES, cases, launcher or sandbox()).outcomes


@pytest.mark.parametrize("where", ["sandbox", "no cgroup", "no sandbox"])
def test_every_usual_way_to_print_to_end_and_to_read_the_list(where):
    launcher = {"sandbox": sandbox(), "no cgroup": replace(sandbox(), cgroups=None), "no sandbox": Unconfined()}[where]
    outcomes = dict(zip(PRINTS_Q, run(*PRINTS_Q, launcher=launcher), strict=True))
    assert {script: one for script, one in outcomes.items() if [move.guess for move in one.moves] != ["q", "q"]} == {}


def test_arguments_that_look_like_numbers_stay_strings():
    [outcome] = run(case_for("arguments", start="dlezzzzzzd"))
    assert outcome.log.splitlines()[-2:] == ["10 0 1D 2L 3E 10D String", "10 X 1D 2L 3E 10D String"]


def test_nothing_survives_a_move():
    [outcome] = run("fresh")
    assert outcome.log.count("1 1 False 0 True\n") == len(outcome.moves) == 2


def test_a_class_is_new_for_each_move_and_the_old_ones_are_let_go():
    # The constant is 50 MB, so 10 kept copies of the compiled script would not fit.
    script = "class K{static[int]$n};if(!$args){'q'*25e6};'qx'[[K]::n++]"
    outcomes = play(script, [case_for("silent")] * 5, program(), TWO_MISSES)
    assert [move.guess for outcome in outcomes for move in outcome.moves] == ["q"] * 10


def test_randomness_follows_the_seed_and_tables_keep_their_order():
    first, other, own, table = run("random", case_for("random", seed=2), "own seed", "table")
    assert run("table", "random") == [table, first]
    assert len(set((first.log + other.log).split())) == 20
    assert own.log == "1434747710\n" * 2


def test_errors_and_exits_get_their_verdicts():
    names = ("goes on", "throws", "exits", "ends the process", "silent", "floods", "hoards", "accent", "objects")
    goes_on, throws, exits, ends, silent, floods, hoards, accent, objects = run(*names)
    assert [move.guess for move in goes_on.moves] == ["q", "q"]
    assert all(text in goes_on.log for text in ("divide by zero", "nothing.txt", "'nonsense' is not recognized"))
    assert (throws.verdict, throws.detail) == ("crashed", "The bot ended with RuntimeException: no idea")
    line = length_for("throws") - SHORTEST + 1
    assert throws.log == f"RuntimeException: no idea\n    at bot.ps1:{line}:19  throw 'no idea'}}\n"
    assert (exits.detail, ends.detail) == ("The bot ended with exit code 7.", "The bot ended with exit code 9.")
    assert (silent.verdict, floods.verdict, hoards.verdict) == ("invalid_move", "invalid_move", "memory_limit")
    assert "qqq" in floods.detail
    assert "Count Name" in objects.detail
    assert accent.moves[0].guess == "é"


def test_a_syntax_error_is_refused_with_its_line():
    with pytest.raises(BotRejected, match=r"ParserError: .*\n +at bot\.ps1:2:"):
        play("$args[0]\n1 +* 2\n", [case_for("silent")], program(), terms(HANGMAN))


@pytest.mark.parametrize("shape", ["$input | % { BODY }", "process { BODY }"])
def test_a_stdio_bot_may_read_its_input_as_a_pipeline(shape):
    body = "switch -regex ($_) { '^(tenguess|end)' { Write-Host ready } '^case' { 'guess eiowzz' } }"
    host = built(starter(GAME, get_language("powershell"), "stdio"))
    assert play(shape.replace("BODY", body), [case()], host, terms())[0].verdict == "solved"


@pytest.mark.parametrize(
    "text", ["""'#'+"a$("b#")`"#";$args""", "<# ' #>`#;$args", "@'\n' # \"\n'@;$args", "'it''s\n#';$args # \""]
)
def test_code_is_told_from_comments_and_strings(text):
    code = get_language("powershell").syntax.code(text)
    assert "$args" in code
    assert "#" not in code.replace("`#", "")


def test_bots_share_one_compiled_harness(tmp_path):
    under = terms(get_game("hangman"))
    for letter in "ab":
        program = build(source_of(f"'{letter}'", "bot.ps1", game=under.game), under, sandbox(), tmp_path)
        assert f"'{letter}'".encode() in program.command.files["bot.ps1"]
    assert len(list(tmp_path.glob("*.program"))) == 1
