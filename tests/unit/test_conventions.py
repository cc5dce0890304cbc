import re

from tests.support import ROOT


def test_no_pattern_has_a_possessive_group():
    """Python 3.11.2, which Debian 12 has, matches too much with them. Write (?>(?:...)*), or leave the + out."""
    paths = [
        path
        for package in ("judge", "submissions")
        for kind in ("py", "toml")
        for path in ROOT.glob(f"{package}/**/*.{kind}")
    ]
    lines = ((path, line) for path in paths for line in path.read_text().splitlines())
    assert [(path.name, line) for path, line in lines if re.search(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+", line)] == []
