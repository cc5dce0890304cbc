"""Markdown makes a page of bounded size."""

from judge.schemas.specs import MAX_STATEMENT
from judge.web.formats import markdown


def test_a_named_address_is_a_link_until_its_repeats_would_swell_the_page():
    assert markdown("[a]: /rules\n\n[a] [a]").count('href="/rules"') == 2
    text = f"[a]: /{'x' * 2_000}\n\n{'[a] ' * 200}[plain](/rules)"
    assert markdown(text).count("href=") == 1
    assert len(markdown(text)) < 2 * len(text)


def test_no_more_is_drawn_than_a_statement_may_hold():
    assert markdown("x" * MAX_STATEMENT + "y") == f"<p>{'x' * MAX_STATEMENT}</p>\n"
