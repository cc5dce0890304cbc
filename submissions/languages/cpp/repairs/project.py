"""The other files of an entry that has several. build.sh compiles each source apart, and links those it needs."""

import posixpath
import re
from dataclasses import dataclass, field
from functools import partial

from submissions.languages import ENTRY_FOLDER, MOST_REPAIRED, Project, get_language
from submissions.languages.cpp.repairs.clocks import replace_clock_seeds
from submissions.languages.cpp.repairs.directives import Preprocessed, preprocess
from submissions.languages.cpp.repairs.outline import Kind, indexes, outline
from submissions.languages.cpp.repairs.own_master import is_own_master

_SOURCES = (".cpp", ".cc", ".cxx", ".c++", ".c")
_HEADERS = (".h", ".hh", ".hpp")
_MAIN = re.compile(r"^(?:int|void)\s+main\s*\(", re.MULTILINE)


@dataclass
class OtherFiles:
    headers: frozenset[str] = frozenset()
    """Every way in which an #include can end, if it names one of them."""
    names: set[str] = field(default_factory=set)
    """The identifiers in them."""
    glue: dict[str, str] = field(default_factory=dict)
    has_clock_seeds: bool = False


def repair_others(project: Project, main_text: str, style: str) -> OtherFiles:
    others = OtherFiles(own_headers(project))
    syntax, sources = get_language("cpp").syntax, []
    included = set(preprocess(main_text, syntax, own=others.headers).headers)
    for path, text in project.sources(*_SOURCES, *_HEADERS).items():
        has_main = False
        if len(text) <= MOST_REPAIRED:
            file = preprocess(text.replace("\r\n", "\n"), syntax, own=others.headers)
            included.update(file.headers)
            has_main = _repair(file, path, style, others)
        if path.lower().endswith(_SOURCES) and not has_main:
            sources.append(path)
    others.glue |= build_lists(project, sources, included)
    return others


def own_headers(project: Project) -> frozenset[str]:
    paths = (project.main, *project.others)
    return frozenset(path[slash.end() :] for path in paths for slash in re.finditer("/", path))


def build_lists(project: Project, sources: list[str], included: set[str]) -> dict[str, str]:
    """For build.sh: the folders that hold what is included, and the sources that are not included."""
    paths = sorted((project.main, *project.others), key=partial(_distance, project))
    names = set(map(posixpath.basename, included))
    # The main file's folder comes first. It is compiled from elsewhere, so the compiler would not look there.
    folders = [posixpath.dirname(project.main), ENTRY_FOLDER]
    folders += [path.removesuffix(name) for name in sorted(included) for path in paths if path.endswith(f"/{name}")]
    # Of two sources that define one name, the linker takes the first. That must not be an old copy, or a tool's stub.
    texts = project.sources(*_SOURCES)
    sources = sorted(sources, key=lambda path: (bool(_MAIN.search(texts[path])), _distance(project, path)))
    return {
        "folders.txt": "".join(f"{folder}\n" for folder in dict.fromkeys(folders)),
        "sources.txt": "".join(f"{path}\n" for path in sources if posixpath.basename(path) not in names),
    }


def _distance(project: Project, path: str) -> int:
    return posixpath.relpath(path, posixpath.dirname(project.main)).count("/")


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
