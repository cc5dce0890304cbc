"""A statement's formulas, pictures and links to attachments."""

import pytest

from judge.web.views.formats import attachments_in, excerpt, markdown
from judge.web.views.formulas import MAX_CHARACTERS, MOST_MATHML


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("So $a_1 * b_2 * c$.", "<msub><mi>b</mi><mn>2</mn></msub>"),
        ("the $n$th", "</math>th"),
        ("$a<b$", "<mo>&lt;</mo>"),
        (r"$\alpha \$$", "<mi>\N{GREEK SMALL LETTER ALPHA}</mi>"),
        ("It is $$\\frac{1}{2}$$ here", '<math display="block" tabindex="0"><mrow><mfrac>'),
        ("$$\nx\n=\ny\n- z\n$$", "<mi>z</mi>"),
        (r"$$\begin{cases} 1 & a \\ 2 & b \end{cases}$$", "<mtable"),
        ("$5 for `$x`, and $y$", "$5 for <code>$x</code>, and <math"),
    ],
)
def test_formulas(text, part):
    assert part in markdown(text)


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $10",
        "$5-$10, or 5$ and 10$",
        "US$5/CA$ 7",
        "$master.Guess($word) or $words[$i], $a+$_",
        "$$ or $$$$",
        r"$\frac{1}{$",
        r"$\nosuch x$",
        "$x^1^2$",
        r"$\def\a{bb}\a$",
        pytest.param(f"${'{' * 900}x{'}' * 900}$", id="deep"),
        pytest.param(f"${'x' * (MAX_CHARACTERS + 1)}$", id="long"),
    ],
)
def test_prices_code_and_bad_formulas_stay_as_typed(text):
    assert markdown(text) == f"<p>{text}</p>\n"


def test_a_formula_brings_no_markup_of_its_own():
    html = markdown(r"$\text{<img src=x>&lt;b&gt;} \href{javascript:x}{a} \style{color:red}{b} \class{card}{c}$")
    assert "&lt;img" in html
    assert [part for part in ("<img", "<b>", "href", "style=", "class") if part in html] == []


def test_formulas_are_bounded_and_an_excerpt_has_none():
    html = markdown(f"${'x' * 1_000}$ " * 45)
    assert MOST_MATHML / 2 < len(html) < 1.1 * MOST_MATHML
    assert excerpt("$x^2$", 20) == "$x^2$"


def test_only_a_bare_file_name_is_an_attachment():
    text = '![A "b"](<é 1.png>) [n](./n.pdf) ![d](d.zip) ![<far>](https://x.example/f.png) [other](hangman) `[c](c.py)`'
    html = markdown(text, slug="cup")
    assert attachments_in(text) == ["é 1.png", "n.pdf", "d.zip"]
    assert html.count("<img") == 1
    assert '<img src="/contests/cup/attachments/%C3%A9%201.png" alt="A &quot;b&quot;">' in html
    for target in ("/contests/cup/attachments/n.pdf", "/contests/cup/attachments/d.zip", "hangman"):
        assert f'href="{target}"' in html
    assert "&lt;far&gt;</a>" in html
    assert "<img" not in markdown(text)
