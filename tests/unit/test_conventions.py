import re
from collections import Counter

import grimp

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


def test_no_two_modules_import_each_other():
    graph = grimp.build_graph("judge", "submissions", "workers", cache_dir=None)
    imports = {(module, other) for module in graph.modules for other in graph.find_modules_directly_imported_by(module)}
    assert [pair for pair in imports if pair[::-1] in imports] == []


def test_no_folder_has_over_20_modules():
    modules = (path for top in ("judge", "submissions", "workers", "tests") for path in ROOT.glob(f"{top}/**/*.py"))
    counts = Counter(path.parent for path in modules if "examples" not in path.parts)
    assert [folder for folder, count in counts.items() if count > 20] == []
