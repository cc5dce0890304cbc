"""Which crates an entry makes up. Cargo is not run: its usual layout is followed."""

import posixpath
import re
import tomllib
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from submissions.languages import Project


class Crates(NamedTuple):
    root: str
    """That of the crate which holds the main file."""
    folder: str
    """Where Cargo.toml is, or would be."""
    library: str = ""
    """The name of a library crate that the root uses."""
    library_root: str = ""


def find_crates(project: Project, main_text: str, style: str) -> Crates:
    main = PurePosixPath(project.main)
    sources = {**project.sources(".rs"), project.main: main_text}
    folder = next((str(up) for up in main.parents if f"{up}/Cargo.toml" in project.others), "")
    root = _root_of(main, sources) if style == "function" else project.main
    library_root = f"{folder}/src/lib.rs"
    if library_root in sources and library_root != root:
        name = _library_name(project.others[f"{folder}/Cargo.toml"])
        if name and re.search(rf"\b{name}\s*+(?:::|;)", sources[root] + main_text):
            return Crates(root, folder, name, library_root)
    return Crates(root, folder or posixpath.dirname(project.main))


def _root_of(main: PurePosixPath, sources: dict[str, str]) -> str:
    """The main file itself, unless it is a module of a lib.rs or a main.rs."""
    for folder in main.parents:
        declaration = rf"\bmod\s++{re.escape(main.relative_to(folder).parts[0].removesuffix('.rs'))}\s*+;"
        for path in (f"{folder}/lib.rs", f"{folder}/main.rs"):
            if re.search(declaration, sources.get(path, "")):
                return path
    return str(main)


def _library_name(manifest: bytes) -> str:
    with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
        table = tomllib.loads(manifest.decode("utf-8-sig"))
        name: str = (table.get("lib", {}).get("name") or table["package"]["name"]).replace("-", "_")
        return name if name.isidentifier() else ""
    return ""
