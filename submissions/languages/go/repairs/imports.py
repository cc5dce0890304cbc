"""LeetCode's implicit imports, and the imports of an entry's own packages."""

import posixpath
import re
from collections.abc import Set

from submissions.languages import ENTRY_FOLDER, Project
from submissions.languages.go.repairs.outline import imports
from submissions.languages.tokens import Code

# Each package with one of its members, whose mention keeps the import from being unused where a variable hides it.
_IMPLICIT = {
    "bufio": "NewReader",
    "bytes": "Equal",
    "cmp": "Less[int]",
    "container/heap": "Init",
    "container/list": "New",
    "errors": "New",
    "fmt": "Sprint",
    "maps": "Clone[map[int]int]",
    "math": "Abs",
    "math/big": "NewInt",
    "math/bits": "Len",
    "math/rand": "Int",
    "os": "Exit",
    "reflect": "DeepEqual",
    "regexp": "Compile",
    "slices": "Max[[]int]",
    "sort": "Ints",
    "strconv": "Itoa",
    "strings": "Join",
    "sync": "NewCond",
    "time": "Now",
    "unicode": "IsLetter",
    "unicode/utf8": "RuneLen",
}
_LIBRARY_FOLDERS = (
    "archive compress container crypto database debug encoding go hash html image index io log math mime net os path "
    "regexp runtime sync testing text time unicode"
)
_MODULE = re.compile(r'^[ \t]*+module[ \t]++"?([^\s"]++)', re.MULTILINE)


def implicit_imports(code: Code, declared: Set[str]) -> tuple[str, str]:
    """What to add after the package clause, and at the end of the file."""
    known = declared | {one.name for one in imports(code)}
    used = {code[dot - 1] for dot in code.find(".") if code[dot + 1][:1].isupper() and code[dot - 2] != "."} - known
    paths = [path for path in _IMPLICIT if posixpath.basename(path) in used]
    mentions = "".join(f"\nvar _ = {posixpath.basename(path)}.{_IMPLICIT[path]}" for path in paths)
    return "".join(f'; import "{path}"' for path in paths), mentions


class OwnPackages:
    """build.sh makes one module of the whole entry, so an import of one of its folders becomes `bot/entry/FOLDER`."""

    def __init__(self, project: Project) -> None:
        self._folders = {posixpath.dirname(path) for path in project.others if path.endswith(".go")}
        self._main_folder = posixpath.dirname(project.main)
        self._modules = {
            module[1]: posixpath.dirname(path)
            for path, text in project.sources("/go.mod").items()
            if (module := _MODULE.search(text))
        }

    def redirect(self, code: Code, path: str) -> None:
        for one in imports(code):
            if folder := self._folder_of(one.path, posixpath.dirname(path)):
                code.replace(one.at, one.at, f'"bot/{folder}"')

    def _folder_of(self, path: str, importer: str) -> str | None:
        parts = path[:400].split("/")
        splits = [("/".join(parts[:count]), "/".join(parts[count:])) for count in range(len(parts) + 1)]
        if path.startswith("."):
            candidates = [f"{importer}/{path}"]
        elif self._modules:
            candidates = [f"{self._modules[start]}/{rest}" for start, rest in splits if start in self._modules]
        elif parts[0] in _LIBRARY_FOLDERS.split() or path in _IMPLICIT:
            candidates = []
        else:  # Without go.mod the module's name is unknown, so any start of the path may be it.
            candidates = [f"{top}/{rest}" for _, rest in splits[:-1] for top in (self._main_folder, ENTRY_FOLDER)]
        return next((folder for folder in map(posixpath.normpath, candidates) if folder in self._folders), None)
