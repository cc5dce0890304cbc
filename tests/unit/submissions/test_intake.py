import gzip
import io
import random
import re
import tarfile
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.games.starters import starter
from submissions.errors import IntakeError
from submissions.intake import read_source
from submissions.languages import all_languages
from tests.support import INPUTS, ROOT
from tests.support.bots import GAME, STARTER, dealt, play

EXAMPLES = ROOT / "submissions/examples"
LANGUAGES = pytest.mark.parametrize("language", all_languages(), ids=lambda language: language.id)


def read(data, name="bot.py", **options):
    return read_source(data if isinstance(data, bytes) else data.encode(), name, max_bytes=2**18, **options)


def refusal(*arguments, **options):
    with pytest.raises(IntakeError) as caught:
        read(*arguments, **options)
    return caught.value


def clean_text(language):
    comment = "#" if language.syntax.code("# x").isspace() else "//"
    return f"{starter(GAME, language).read_text()}{comment} déjà vu – “quoted”\n"


SAVED = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16 with a mark": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: text.encode("utf-16-be"),
    "utf-16 little-endian": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "converted twice": lambda text: text.replace("\n", "\r\r\n").encode(),
    "a NUL in a comment": lambda text: text.replace("vu", "v\0u").encode(),
    "no-break indentation": lambda text: text.replace("\n  ", "\n\u00a0\u00a0").encode(),
    "zero-width characters": lambda text: ("\u200b" + text.replace("\n\n", "\n\u200b\ufeff\n")).encode(),
}


@LANGUAGES
@pytest.mark.parametrize("saved", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(language, saved):
    text = clean_text(language)
    assert read(SAVED[saved](text), language.source_name).text == text


def test_a_second_byte_that_looks_like_a_backslash_swallows_no_line():
    data = (INPUTS / "bots/shift_jis.cpp").read_bytes()
    source = read(data, "bot.cpp")
    assert source.text == read(data.decode("cp932"), "bot.cpp").text
    assert source.notes == (
        "The file was read as Shift JIS, which gives '単語の表'. If any letter is wrong, save it as UTF-8.",
    )


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + STARTER.encode() + b"# caf\xe9\n",
        STARTER.encode() + "# привет ".encode() + b"\xe9\n",
        STARTER.encode() + b"# \x81\x8d\x90\x98\xff\n",
        STARTER.encode() + b"# \xe9" + b"\x01" * 12 + b"\n",
        STARTER.encode("utf-16") + b"#",
        b"# coding: koi8-r\n" + STARTER.encode() + "# да".encode("koi8-r"),
    ],
    ids=range(6),
)
def test_a_source_with_stray_bytes_keeps_its_code(data):
    """The first release stored such files."""
    text = read(data).text
    assert re.sub(r"\A# coding.*\n", "", text).startswith(STARTER)


@LANGUAGES
@pytest.mark.parametrize(
    "name", ["BOT{upper}", "bot{lower}.txt", "-é ../x{lower}", "bot.v2{lower}", "bot", "", "a.txt"]
)
def test_the_language_comes_from_the_extension_or_else_the_content(language, name):
    name = name.format(lower=language.extensions[0], upper=language.extensions[0].upper())
    for style in ("function", "stdio"):
        if style in language.styles:
            assert read(starter(GAME, language, style).read_bytes(), name).language == language.id


def test_the_entrant_is_asked_when_nothing_shows_the_language():
    assert "Choose one of: python" in refusal("x = 1", "bot").message
    assert read("x = 1", "bot", language="Python3").language == "python"
    assert read(STARTER, "bot.java", language="py").language == "python"


@LANGUAGES
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("```\n", "```"),
        ("Here's my solution:\n\n```{id}\n", "```\n\nIt's O(n^2). Try it with:\n```\n$ run\n```\n"),
        ("~~~{id}\n", ""),
        ("", "```\n"),
    ],
    ids=["bare", "a chat's answer", "unclosed", "unopened"],
)
def test_a_markdown_fence_is_dropped_and_lines_keep_their_numbers(language, before, after):
    text = clean_text(language)
    source = read(before.format(id=language.id) + text + after, "pasted")
    assert (source.language, source.text) == (language.id, "\n" * before.count("\n") + text)
    assert source.notes == (
        "The Markdown fence and the text outside it were ignored.",
        f"The file's name shows no language, and it was taken for {language.name}. If it is not, choose one.",
    )


def test_a_file_with_every_fault_at_once_plays_as_the_clean_one():
    messy = "```python\n" + STARTER.replace("    ", "\u00a0" * 4).replace('"Master"', "“Master”") + "```"
    assert play(messy.replace("\n", "\r\n").encode("utf-16"), dealt(5), name="Bot.PY.txt") == play(STARTER, dealt(5))


TEMPTING = st.lists(
    st.sampled_from(["```", "```python", "~~~", "\n", "\u00a0", "\u200b", "“", "\u2019", "é", " ", "x"]), max_size=12
).map("".join)


@LANGUAGES
@given(inside=TEMPTING)
def test_text_in_a_comment_never_triggers_a_repair(language, inside):
    opener, closer = {"python": ('"""', '"""'), "powershell": ("<#", "#>")}.get(language.id, ("/*", "*/"))
    text = f"{clean_text(language)}{opener}\n{inside}\n{closer}\n"
    source = read(text, language.source_name)
    assert (source.text, source.notes) == (text, ())


@LANGUAGES
@given(text=st.lists(st.sampled_from([*"(){}[]<>\"'`/*#\\\n ;:=,.", "class ", "findSecretWord", "Master ", "main"])))
def test_any_text_is_read_or_refused_and_keeps_its_lines(language, text):
    text = "".join(text)
    with suppress(IntakeError):
        assert "```" in text or read(text, language.source_name).text.count("\n") >= text.count("\n")


def archive(kind):
    buffer = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(buffer, "w") as file:
            file.writestr("bot.py", STARTER)
    else:
        with tarfile.open(fileobj=buffer, mode="w") as file:
            file.addfile(tarfile.TarInfo("bot.py"))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "found"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (bytes(100), "binary data"),
        (random.Random(1).randbytes(500), "binary data"),
        (archive("zip"), "a zip archive"),
        (archive("tar"), "a tar archive"),
        (gzip.compress(STARTER.encode()), "a compressed archive"),
        (b"\x7fELF\x02\x01", "a compiled program"),
        (b"{\\rtf1\\ansi class Solution}", "rich text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_source_is_named(data, found):
    message = refusal(data).message
    assert found in message
    assert "Send the bot's source code" in message


def test_a_language_that_is_not_offered_is_named():
    assert "C# is not offered" in refusal("class Solution { public void FindSecretWord() {} }", "Bot.cs").message


OTHERS = {
    "C#": "public class Solution {\n  public void FindSecretWord(string[] words, Master m) { m.Guess(w); }\n}",
    "Swift": "class Solution {\n  func findSecretWord(_ words: [String], _ master: Master) { master.guess(w) }\n}",
    "Scala": "object Solution {\n  def findSecretWord(words: Array[String], master: Master): Unit = {}\n}",
    "Kotlin": "class Solution {\n  fun findSecretWord(words: Array<String>, master: Master) { master.guess(w) }\n}",
    "Ruby": "def find_secret_word(words, master)\n  master.guess(words[0])\nend\n",
    "PHP": "class Solution {\n  function findSecretWord($words, $master) {\n    $master->guess($words[0]);\n  }\n}",
}


@pytest.mark.parametrize("chosen", [None, "python", "java"])
@pytest.mark.parametrize("name", OTHERS)
def test_a_language_that_is_not_offered_is_known_without_its_extension(name, chosen):
    assert f"looks like {name}, which is not offered" in refusal(OTHERS[name], "bot", language=chosen).message


def test_typescript_is_known_without_its_extension():
    assert read((INPUTS / "bots/function.ts").read_bytes(), "bot").language == "typescript"


def test_another_language_in_a_comment_changes_nothing():
    assert read(STARTER + "".join(f'"""\n{text}\n"""\n' for text in OTHERS.values())).notes == ()


@pytest.mark.parametrize(("name", "language"), [("golfed.js", "JavaScript"), ("golfed.c", "C")])
def test_golfed_code_under_the_wrong_language_is_told_so(name, language):
    notes = read((EXAMPLES / "hangman/solved" / name).read_bytes(), language="python", args_style=True).notes
    assert notes[0] == f"It was run as Python, but looks like {language}. If it is, choose that language."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("bot.py", "class Bot:\n    def guess(self, history):\n        return 'e'"),
        ("bot.py", "import sys\nwords = open('wordlist.txt').read()\nblanks = input()\nprint('e')"),
        ("bot.c", '#include <stdio.h>\nint main(int argc, char **argv) { char b[99]; scanf("%s", b); puts("e"); }'),
        ("bot.java", "class A { public static void main(String[] args) { new Scanner(System.in).next(); } }"),
    ],
)
def test_a_hangman_bot_that_ignores_its_arguments_is_told_how_it_was_run(name, text):
    assert "run in the args style" in read(text, name, args_style=True).notes[0]


def test_no_example_is_doubted():
    for path in EXAMPLES.glob("*/*/*.*"):
        notes = read(path.read_bytes(), path.name, args_style="hangman" in path.parts).notes
        assert not any("was run" in note for note in notes), path


def test_a_program_may_have_a_function_named_like_the_entry_point():
    helper = "import sys\ndef find_secret_word(words, known): return 'e'\n"
    assert read(helper + "print(find_secret_word([], sys.argv[1]))", args_style=True).style == "args"
    assert read(helper + "assert input().startswith('tenguess')\nprint('ready')").style == "stdio"


def test_a_file_of_comments_is_named():
    assert "only comments" in refusal("# def findSecretWord(words, master):\n").message


@pytest.mark.parametrize("name", ["findSecretword", "find_secret_words", "FindSecretWord", "findSecertWord"])
def test_a_misspelt_entry_point_is_named(name):
    assert f"`{name}`" in refusal(STARTER.replace("findSecretWord", name)).message


def test_a_leetcode_solution_in_a_stdio_language_is_told_so():
    solution = "function findSecretWord($words, $master) { $master.Guess($words[0]) }"
    assert "line protocol" in refusal(solution, "bot.ps1").message


def test_the_style_is_the_entrants_choice_or_the_markers_or_the_guess():
    function = STARTER.partition("\n")[2]
    assert read(function).style == "function"
    assert read("print('findSecretWord')  # def findSecretWord").style == "stdio"
    assert read("# Tenguess: style = stdio\n" + function).style == "stdio"
    assert read("NOTE = 'tenguess: style=stdio'\n" + function).style == "function"
    assert read("# tenguess: style=stdio\n" + function, style="function").style == "function"
    assert refusal("print('ready')", style="function").code == "no_entry_point"
