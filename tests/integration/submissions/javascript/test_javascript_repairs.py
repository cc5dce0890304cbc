"""What holds for the repairs of any JavaScript text."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from submissions.errors import NotABot
from submissions.languages import get_language
from submissions.languages.javascript.dialect import repair
from tests.support.bots import GAME, source_of

STARTER = (GAME.starters / "function.js").read_text()
TRIGGERS = [
    *("import a from 'b'", "import {", "export ", "default ", "const words = 1", "class Solution {}", "import.meta"),
    *("var findSecretWord = function() {}", "require(x)", "x", "(", ")", "{", "}", "=>", ";", ",", " ", "\n"),
]
CLEAN = [
    "import('fs');",
    "var again = 1; var again = 2;",
    "function twice() {}\nfunction twice() {}",
    "{ const words = 1; } { const words = 2; }",
    "x = { import: 1, export: 2 }.\nexport;",
    "x = a / b; y = c / d;",
    "module.exports = findSecretWord;",
    "console.log(findSecretWord([], null))",
]
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
fragments = st.lists(st.sampled_from(TRIGGERS), max_size=12).map("".join)


@pytest.mark.parametrize(
    "literal",
    [
        r"/['\"`(]/",
        r"/[/]\/\/ */",
        "`a ${b ? `c ${d('}')} ${`{`}` : { e: '`' }.e} // f`",
        "`$ { \\` \\${ \n /* `",
        r"'\' //'",
    ],
)
@pytest.mark.parametrize("before", ["x =", "f(", "return", "x =>"])
def test_a_literal_is_one_string(before, literal):
    spans = get_language("javascript").syntax.literals(f"{before} {literal}; y = (a) / b[0] / c++ / 2\n  / 3 // end")
    assert [span[0].strip() for span in spans] == [literal, "// end"]


@seeded
@given(st.lists(st.sampled_from(CLEAN), max_size=6))
def test_a_clean_file_is_unchanged(parts):
    text = "\n".join((STARTER, *parts))
    repaired = repair(text, "function")
    assert (repaired.text, repaired.notes) == (text, ())


@seeded
@given(fragments)
def test_comments_and_strings_trigger_nothing(fragment):
    line = fragment.replace("\n", " ")
    text = f'// {line}\n/* {fragment} */\nconst words = [`{fragment}`, "{line}", /a{line}/];\n{STARTER}'
    repaired = repair(text, "function")
    assert (repaired.text, repaired.notes, repaired.glue) == (text, (), repair(STARTER, "function").glue)


@seeded
@given(st.lists(fragments | st.sampled_from([*CLEAN, '"', "`", "/", "${", "[", "."]), max_size=8).map("".join))
def test_any_text_keeps_its_lines_and_changes_only_with_a_note(text):
    with suppress(NotABot):
        repaired = repair(text, "function")
        assert repaired.text.count("\n") == text.count("\n")
        assert repaired.notes or repaired.text == text


@pytest.mark.parametrize("name", ["function.js", "stdio.js"])
def test_the_language_is_known_without_an_extension(name):
    assert source_of((GAME.starters / name).read_text(), "paste").language == "javascript"


@pytest.mark.parametrize("before", ["a +", "a -", "a *", "a <", "typeof", "else", "if (a)", "{}", "/**/"])
def test_a_regular_expression_after_anything(before):
    spans = get_language("javascript").syntax.literals(f"{before} /[/*]`/g.test(b--/2, (c) / d / e.test)")
    assert [span[0].strip() for span in spans if span.lastgroup == "string"] == ["/[/*]`/"]
