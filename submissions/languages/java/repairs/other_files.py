"""The other files of an entry that has several. Only those that the main file can reach are compiled."""

from collections import defaultdict
from urllib.parse import quote

from submissions.languages import ENTRY_FOLDER, Project
from submissions.languages.java.repairs.master import MASTER
from submissions.languages.java.repairs.outline import Outline
from submissions.languages.java.repairs.project import imported, package_of


def used_files(project: Project, main: Outline, style: str) -> dict[str, Outline]:
    """By path. That leaves out tests, the makers of tables, and in the function style the entrant's own Master."""
    texts = project.sources(".java")
    by_type = defaultdict(list)
    for path in texts:
        by_type[path.rpartition("/")[2].removesuffix(".java")].append(path)
    used: dict[str, Outline] = {}
    seen = {*_top_types(main), *[MASTER] * (style == "function")}
    waiting = [main]
    for outline in waiting:
        names = {token.text for token in outline.code.tokens} - seen
        seen |= names
        for path in sorted(path for name in names for path in by_type.get(name, ())):
            used[path] = Outline(texts[path].replace("\r\n", "\n"))
            waiting.append(used[path])
    return used


def importable(main: Outline, used: dict[str, Outline]) -> frozenset[str]:
    """The full name of each of the entry's types, and PACKAGE.* for each package."""
    files = [main, *used.values()] if used else []
    return frozenset(package_of(file) + name for file in files for name in (*_top_types(file), "*"))


def exact_imports(outline: Outline, own: frozenset[str]) -> str:
    """`import util.*` must win over the implicit imports, which also have a `Pair` and a `Queue`."""
    lines = [imported(outline, line) for line in outline.of_kind("import")]
    taken = {line.rpartition(".")[2] for line in lines} | outline.type_names
    names = sorted({token.text for token in outline.code.tokens} - taken)
    packages = [line[:-1] for line in lines if line.endswith(".*") and line in own]
    unclear = [name for name in names if package_of(outline) + name not in own]
    return "".join(f"import {each}{name}; " for each in packages for name in unclear if each + name in own)


def resource_folders(project: Project, main: Outline) -> str:
    """For the jar's Class-Path: the folder of the top package, Maven's and Gradle's beside it, and the entry's top."""
    root = f"{project.main.rpartition('/')[0]}/".removesuffix(package_of(main).replace(".", "/"))
    return " ".join(map(quote, (root, f"{root}../resources/", ENTRY_FOLDER)))


def _top_types(outline: Outline) -> list[str]:
    return [member.name for member in outline.of_kind("type") if member.owner is None]
