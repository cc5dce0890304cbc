"""What holds for the repairs of any Python text."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import judge
from submissions.errors import NotABot
from submissions.languages import Repaired
from submissions.languages.python.dialect import repair
from tests.support.bots import STARTER

TRIGGERS = [
    *("print x", "print >>f, x,", "xrange(3)", "d.has_key(k)", "except E, e:", "lambda (a, b): a", "`x`", "<>", "017"),
    *(
        "len(filter(f, x))",
        "x[len(x)/2]",
        "Guess the Word",
        "// title",
        "/* header",
        "*/",
        "import helpers",
        "raise E, 1",
        "10L",
        "(",
        ")",
    ),
    *("def findSecretWord(self):", "class A(object):", "\t", "    ", " ", ";", ":", "=", "\n"),
]
CLEAN = [
    "print(x, end='')",
    "print(x),",
    "print",
    "y = (a\n// b)",
    "y = a \\\n// b",
    "y = 1e-05 + 0.017 + 00 + 0_0",
    "y = lambda a=(1, 2), b=(c, d): (a, b)",
    "def f(a=(b, c), *d: (e, f)): pass",
    "try: pass\nexcept (A, B) as e: raise E(a, b) from e",
    "cmp = min\ncmp(1, 2)",
    "def g(long):\n\treturn long(1)",
    "y = map(f, x)\ny = list(y)\ny[0]",
    "y = filter(f, x)\nnext(y)",
    "y = len(d.keys()) + range(3)[0] + len(x) / 2",
    "y = x[int(len(x) / 2)], [len(x) / 2]",
    "class A(object):\n  def items(self): return self.items()[0]",
    "if x:\n\ty = 1\n\tif y:\n\t  y = 2",
    "import numpy, os.path",
    "a if b else c in d",
    "甲, 乙 = 1, 2",
    "y = [\n甲, 乙\n]",
    "match x:\n  case a if a: pass",
]
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
fragments = st.lists(st.sampled_from(TRIGGERS), max_size=12).map("".join)


@seeded
@given(st.lists(st.sampled_from(CLEAN), max_size=6))
def test_a_clean_file_is_unchanged(parts):
    text = "\n".join((STARTER, *parts))
    compile(text, "bot.py", "exec")
    for variant in (text, text.replace(': List[str], master: "Master") -> None', ", master)")):
        assert repair(variant, "function") == Repaired(variant)


@pytest.mark.parametrize("folder", ["referee", "games", "sandbox"])
def test_real_python_3_is_unchanged(folder):
    paths = sorted(Path(judge.__file__).parent.glob(f"{folder}/**/*.py"))
    assert paths
    for text in map(Path.read_text, paths):
        assert repair(text, "stdio") == Repaired(text)


@seeded
@given(fragments)
def test_comments_and_strings_trigger_nothing(fragment):
    line = fragment.replace("\n", " ")
    text = f'# {line}\ndef findSecretWord(w, m):\n    """{fragment}"""\n    m.guess(\'{line}\')  # {line}\n'
    assert repair(text, "function") == Repaired(text)


@seeded
@given(st.lists(fragments | st.sampled_from([*CLEAN, '"', "\\", "[", "]", ".", ","]), max_size=8).map("".join))
def test_any_text_keeps_its_lines_and_changes_only_with_a_note(text):
    with suppress(NotABot):
        repaired = repair(text, "function")
        assert repaired.text.count("\n") == text.count("\n")
        assert repaired.notes or repaired == Repaired(text)


GOLFED = [
    "print(c)+1",
    "print[0]",
    "exec(s)*2",
    "print>>x",
    "y=len(map(f,x))",
    "x[len(x)/2]",
    "[a in b,c]",
    "[0for a,b in c]",
]


@seeded
@given(st.lists(st.sampled_from([*CLEAN, *GOLFED]), max_size=6).map("\n".join))
def test_an_args_program_that_compiles_is_unchanged(text):
    assert repair(text, "args") == Repaired(text)


@seeded
@given(
    st.lists(fragments | st.sampled_from([*GOLFED, "`", "[", "]", " for a in ", ",", "exec"]), max_size=8).map("".join)
)
def test_any_args_program_keeps_its_lines_and_changes_only_with_a_note(text):
    repaired = repair(text, "args")
    assert repaired.text.count("\n") == text.count("\n")
    assert repaired.notes or repaired == Repaired(text)
