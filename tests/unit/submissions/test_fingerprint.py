import random
import re
from pathlib import Path

import pytest

import submissions
from submissions.intake.fingerprint import fingerprint
from submissions.languages import all_languages, find_language

EXAMPLES = Path(submissions.__file__).parent / "examples"
SHIPPED = sorted(path for kind in ("baselines", "starters") for path in EXAMPLES.glob(f"*/{kind}/*.*"))
CHOSEN = (
    "word words letter letters mask named counts best fits fitting reply revealed missed position pick columns_of "
    "matches master shown place unnamed pattern SAMPLE groups some a b i"
)


def language_of(path):
    return find_language(path.suffix[1:])


def disguised(text, language):
    """Renamed, with new comments, and laid out afresh."""
    mark = "#" if language.id in ("python", "powershell") else "//"
    # A keyword argument of the library's, and a member that no one here defines, are not the author's to rename.
    chosen = re.compile(rf"(?<![\w\\])(?<![^.]\.)(?<!::)({CHOSEN.replace(' ', '|')})\b(?!=\w)")
    code, done = "", 0
    for literal in [*language.syntax.literals(text), None]:
        piece = chosen.sub(r"my_\1", text[done : literal.start() if literal else None])
        code += piece.replace(", ", " ,  ").replace("    ", "\t").replace("\n", f"  {mark} mine\n\n")
        if literal and literal.lastgroup == "string":
            holes = {"powershell": r"\$\w+", "javascript": r"\$\{[^}]*"}.get(language.id, r"\{[^}]*")
            code += re.sub(holes, lambda hole: chosen.sub(r"my_\1", hole[0]), literal[0])
        done = literal.end() if literal else done
    return code


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: str(path.relative_to(EXAMPLES)))
def test_a_disguised_copy_matches(path):
    text, language = path.read_text(), language_of(path)
    copy = disguised(text, language)
    assert "my_" in copy
    assert fingerprint(copy, language.id) == fingerprint(text, language.id)


def test_distinct_examples_differ():
    sources = {path.read_text(): language_of(path).id for path in EXAMPLES.glob("*/*/*.*")}
    assert len({fingerprint(*source) for source in sources.items()}) == len(sources) > 50


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("python", 'def f(a):\n    """Doc."""\n    x = 1\n    return g(a, "s",)', "def h(b): y=1; return g(b,\n's')"),
        ("python", "max = 1\nprint(f'{max}')", 'top = \\\n 1\nprint(f"{top}")'),
        ("python", "guess = m.guess(1); count = s.count(2)", "a = m.guess(1); b = s.count(2)"),
        ("python", "import numpy as np\nnp.sum(self.a)", "import numpy as n\nn.sum(self.b)"),
        ("python", "def f(a=1): pass\nf(a=2)", "def g(b=1): 'Doc.'\ng(b=2)"),
        ("javascript", "let a = {k: 'x'};\nf(`${a.k}`);", 'let b={j:"x",}\nf(`${ b.j }`)'),
        ("cpp", "vector<vector<int> > v(3); v.clear();", "vector<vector<int>> w(3);\nw.clear();"),
        ("c", "struct p { int x; }; int f(struct p *a) { a->x; }", "struct q {int y;}; int g(struct q*b){b->y;}"),
        ("go", "func (s *T) a() { s.a(); x := 1 }", "func (t *T) b() {\nt.b()\ny := 1\n}"),
        ("rust", 'let a = 1; println!("{a}");', 'let b = 1;\nprintln!("{b}");'),
        ("powershell", "function Get-A { $X -EQ 'a' }; get-a \"$x\"", 'function B {$y -eq "a"}\nB "$Y"'),
        ("added", "sub f { $a = 1; print $a }", "sub g {\n$b=1;\nprint $b\n}"),
    ],
)
def test_these_match(language, one, other):
    assert fingerprint(one, language) == fingerprint(other, language)


@pytest.mark.parametrize(
    ("language", "template", "one", "other"),
    [
        ("python", "x = @(a)", "min", "max"),
        ("python", "x = sorted(a, key=@)", "min", "max"),
        ("python", "x = a.clip(@=0)", "min", "max"),
        ("python", "choice = shuffle = 1; random.@(a)", "choice", "shuffle"),
        ("python", "from math import @\nmap(@, a)", "floor", "ceil"),
        ("python", "if a:\n    b()\n@c()", "    ", ""),
        ("python", "a = b = 1; f(a, @)", "a", "b"),
        ("python", "x = (1@)", ",", ""),
        ("python", "x = @", "1.5", "1.6"),
        ("python", "x = '@'", "a b", "a  b"),
        ("python", "x = @'\\n'", "r", ""),
        ("c", "x = @;", "INT_MAX", "INT_MIN"),
        ("c", "x = @a@;", "'", '"'),
        ("c", "x = a @ b;", "- -", "--"),
        ("cpp", "int f() { return @(a, b); }", "min", "max"),
        ("java", "int max = Math.@(a, b);", "min", "max"),
        ("javascript", "x = /a/@;", "g", "i"),
        ("javascript", "for (@) f()", ";a;", "a;;"),
        ("go", "if @(a, b) { }", "min", "max"),
        ("rust", "use std::cmp::@; a.fold(0, @)", "min", "max"),
        ("powershell", "$a @ $b", "-lt", "-gt"),
        ("powershell", "$a = 1; @$a@", "'", '"'),
        ("added", "while (1) { @; }", "last", "next"),
    ],
)
def test_these_differ(language, template, one, other):
    assert fingerprint(template.replace("@", one), language) != fingerprint(template.replace("@", other), language)


@pytest.mark.parametrize("language", [*(language.id for language in all_languages()), "added"])
def test_any_text_has_one(language):
    draw = random.Random(1)
    pieces = [*"()[]{}\"'`\\/*#$.,;:= \n\t\0\ud800fa1İ", "if ", "self", "class ", '"""', "${"]
    for size in range(90):
        assert len(fingerprint("".join(draw.choices(pieces, k=size % 30)), language)) == 32
