"""The other files of an entry that has several. build.sh compiles each source apart, and links those it needs."""

import posixpath
import re
from dataclasses import dataclass, field

from submissions.languages import ENTRY_FOLDER, Project, get_language
from submissions.languages.cpp.repairs.clocks import replace_clock_seeds
from submissions.languages.cpp.repairs.directives import Preprocessed, preprocess
from submissions.languages.cpp.repairs.outline import Kind, indexes, outline
from submissions.languages.cpp.repairs.own_master import is_own_master

_SOURCES = (".cpp", ".cc", ".cxx", ".c++", ".c")
_HEADERS = (".h", ".hh", ".hpp")
_MOST_REPAIRED = 256 * 1024
"""Characters. A longer file is a table or a library, and is compiled as it is."""


@dataclass
class OtherFiles:
    headers: frozenset[str] = frozenset()
    """Every way in which an #include can end, if it names one of them."""
    names: set[str] = field(default_factory=set)
    """The identifiers in them."""
    glue: dict[str, str] = field(default_factory=dict)
    has_clock_seeds: bool = False


def repair_others(project: Project, main_text: str, style: str) -> OtherFiles:
    paths = [project.main, *project.others]
    others = OtherFiles(frozenset(path[slash.end() :] for path in paths for slash in re.finditer("/", path)))
    syntax, sources = get_language("cpp").syntax, []
    included = set(preprocess(main_text, syntax, own=others.headers).headers)
    for path, text in project.sources(*_SOURCES, *_HEADERS).items():
        has_main = False
        if len(text) <= _MOST_REPAIRED:
            file = preprocess(text.replace("\r\n", "\n"), syntax, own=others.headers)
            included.update(file.headers)
            has_main = _repair(file, path, style, others)
        if path.lower().endswith(_SOURCES) and not has_main:
            sources.append(path)
    names = set(map(posixpath.basename, included))
    # The main file's folder comes first. It is compiled from elsewhere, so the compiler would not look there.
    folders = [posixpath.dirname(project.main), ENTRY_FOLDER]
    folders += [path.removesuffix(name) for name in sorted(included) for path in paths if path.endswith(f"/{name}")]
    others.glue["folders.txt"] = "".join(f"{folder}\n" for folder in dict.fromkeys(folders))
    others.glue["sources.txt"] = "".join(f"{path}\n" for path in sources if posixpath.basename(path) not in names)
    return others


def _repair(file: Preprocessed, path: str, style: str, others: OtherFiles) -> bool:
    """Cuts a Master of the entrant's, and seeds its generators. Returns whether the file is a program of its own."""
    code = file.code
    top = [one for one in outline(code) if one.parent is None] if code.is_balanced else []
    if any(one.kind is Kind.FUNCTION and one.name == "main" for one in top):
        return True
    cut = indexes({one for one in top if style == "function" and is_own_master(code, one, "Master")})
    for index in cut:
        code.replace(index, index)
    others.has_clock_seeds |= replace_clock_seeds(file, cut)
    others.names.update((token.text for token in code.tokens), *file.macros.values())
    if code.text() != code.original:
        others.glue[path] = code.text()
    return False
