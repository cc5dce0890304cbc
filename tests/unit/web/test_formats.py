"""Markdown makes a page of bounded size that says what was typed."""

import pytest

from judge.schemas.specs import MAX_STATEMENT
from judge.web.views.formats import markdown


def test_a_named_address_is_a_link_until_its_repeats_would_swell_the_page():
    assert markdown("[a]: /rules\n\n[a] [a]").count('href="/rules"') == 2
    text = f"[a]: /{'x' * 2_000}\n\n{'[a] ' * 200}[plain](/rules)"
    assert markdown(text).count("href=") == 1
    assert len(markdown(text)) < 2 * len(text)


def test_no_more_is_drawn_than_a_statement_may_hold():
    assert markdown("x" * MAX_STATEMENT + "y") == f"<p>{'x' * MAX_STATEMENT}</p>\n"


@pytest.mark.parametrize("text", ["a*b and c*d, __init__", "2**n or 3**n", "f(x)*g(x)*2", "snake_case_name"])
def test_code_that_is_typed_without_backticks_keeps_its_characters(text):
    assert markdown(text) == f"<p>{text}</p>\n"


def test_emphasis_still_works():
    assert markdown("*a*, **b**s, (*c*) __so on__") == (
        "<p><em>a</em>, <strong>b</strong>s, (<em>c</em>) <strong>so on</strong></p>\n"
    )


def test_a_time_in_the_text_is_marked_for_the_readers_zone_and_one_in_an_attribute_is_not():
    assert '<time datetime="2030-06-01T18:00:00+00:00">' in markdown("It is now 2030-06-01 18:00:00 UTC.")
    assert "<time" not in markdown('[a](/b "> 2030-06-01 18:00:00 UTC") 2030-13-01 18:00:00 UTC')
