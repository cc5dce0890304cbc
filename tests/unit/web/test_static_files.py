"""The files that templates link to."""

import re
from pathlib import Path

import judge.web

WEB = Path(judge.web.__file__).parent


def test_every_static_file_that_a_template_names_exists():
    texts = [template.read_text() for template in (WEB / "templates").rglob("*.html")]
    named = {path for text in texts for path in re.findall(r'"/(static/[\w./-]+\.\w+)"', text)}
    assert "static/site.css" in named
    assert [path for path in named if not (WEB / path).is_file()] == []
