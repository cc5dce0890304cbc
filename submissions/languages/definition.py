"""A language's definition: the `language.toml` in its folder. adding-a-language.md describes each key."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, cast

from submissions.languages.syntax import Syntax
from submissions.languages.vocabulary import Vocabulary

ENTRY_POINT = "findSecretWord"
STYLES = ("function", "args", "stdio")
ENTRY_FOLDER = "entry/"
"""Where the files of an entry that has several are kept, apart from the harness's."""
MOST_REPAIRED = 256 * 1024
"""Characters. A longer file of an entry is a table or a library, and is compiled as it is."""


@dataclass(frozen=True)
class Repaired:
    text: str
    notes: tuple[str, ...] = ()
    glue: Mapping[str, str] = field(default_factory=dict)
    """Generated files, by name, that join the source to its harness. One can replace a file of the project."""


@dataclass(frozen=True)
class Project:
    """An entry of several files. Paths start with ENTRY_FOLDER."""

    main: str
    others: Mapping[str, bytes]

    def sources(self, *extensions: str) -> dict[str, str]:
        """The text of the other files that have one of these extensions."""
        named = (path for path in self.others if path.lower().endswith(extensions))
        return {path: self.others[path].decode("utf-8-sig", errors="replace") for path in named}


@dataclass(frozen=True)
class Recipe:
    """How a source of one style becomes a running program. Commands run in a folder that holds all the files."""

    run: tuple[str, ...] = ()
    each_move: tuple[str, ...] = ()
    """In place of `run`, for the args style of a language that has no harness for it: the command for one move."""
    compile: tuple[str, ...] = ()
    """Leaves its result in the one file `program`."""
    harness_only: bool = False
    """Whether `compile` needs none of the bot's files, so that one result serves all bots."""
    files: tuple[str, ...] = ()
    """Those that the commands need. `Language.harness_file` finds each."""
    bytecode: tuple[str, ...] = ()
    """Those of `files` that are Python modules which every start imports. They are handed over compiled too."""


@dataclass(frozen=True)
class Preparation:
    """Work that is the same for all bots, done ahead. `compile` must give the same result with and without it."""

    command: tuple[str, ...]
    parts: tuple[str, ...]
    """The files that it leaves. `compile` finds all of them in its folder, or none."""
    files: tuple[str, ...] = ()


@dataclass(frozen=True)
class Language:
    id: str
    folder: Path
    name: str
    extensions: tuple[str, ...]
    packages: tuple[str, ...]
    """The Debian packages of its toolchain."""
    tool: str
    """The toolchain's main program."""
    version: tuple[str, ...]
    syntax: Syntax
    styles: Mapping[str, Recipe]
    aliases: tuple[str, ...] = ()
    extends: str = ""
    """The id of a language whose definition and harness this one starts from."""
    conda_package: str = ""
    """The conda-forge package of a toolchain that Debian does not have."""
    editor_mode: str = ""
    """Ace's name for it, where that is not its id."""
    signature: str = ""
    """The function style's entry point, as an entrant writes it."""
    entry_name: str = ENTRY_POINT
    """How the language spells that function's name."""
    prepare: Preparation | None = None
    time_factor: float = 1.0
    mounts: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    out_of_memory: tuple[str, ...] = ()
    """Patterns for what the runtime prints as it dies of a refused allocation."""
    fingerprint: Vocabulary = field(default_factory=Vocabulary)

    @property
    def source_name(self) -> str:
        """The name under which the bot is compiled and run, whatever the entrant called it."""
        return f"bot{self.extensions[0]}"

    def harness_file(self, name: str) -> Path:
        """One of the `files` of its commands: its own, or that of the language it extends, or one that all share."""
        shared = self.folder.parent
        folders = (self.folder / "harness", self.folder, shared / (self.extends or self.id) / "harness", shared)
        return next((folder / name for folder in folders if (folder / name).is_file()), folders[0] / name)

    @property
    def dialect(self) -> ModuleType | None:
        """The folder's `dialect.py`, if it has one."""
        exists = (self.folder / "dialect.py").exists()
        return import_module(f"submissions.languages.{self.id}.dialect") if exists else None

    def check(self, text: str, style: str) -> Repaired:
        """The text as it is. Raises NotABot where `repair` would, if the dialect has a `check`."""
        if check := getattr(self.dialect, "check", None):
            check(text, style)
        return Repaired(text)

    def repair(self, text: str, style: str, project: Project | None = None) -> Repaired:
        """Of the main file. Raises NotABot."""
        if project and (repair_project := getattr(self.dialect, "repair_project", None)):
            return cast(Repaired, repair_project(text, style, project))
        return dialect.repair(text, style) if (dialect := self.dialect) else Repaired(text)


def load_language(folder: Path) -> Language:
    path = folder / "language.toml"
    try:
        table = _read(path)
        syntax = Syntax(**table.pop("syntax"))
        table["fingerprint"] = Vocabulary(**table.get("fingerprint", {}))
        if "prepare" in table:
            table["prepare"] = Preparation(**table["prepare"])
        styles = {style: Recipe(**recipe) for style, recipe in table.pop("styles").items()}
        language = Language(id=folder.name, folder=folder, syntax=syntax, styles=styles, **table)
    except (tomllib.TOMLDecodeError, FileNotFoundError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is not a valid language definition: {error!r}") from error
    if any(bool(recipe.run) == bool(recipe.each_move) for recipe in styles.values()):
        raise ValueError(f"{path} must give each style either run or each_move")
    if any(not set(recipe.bytecode) <= set(recipe.files) for recipe in styles.values()):
        raise ValueError(f"{path} must list under files all that it lists under bytecode")
    if unknown := set(styles) - set(STYLES):
        raise ValueError(f"{path} has styles that do not exist: {', '.join(sorted(unknown))}")
    if language.prepare and not all(re.fullmatch(r"\w[\w.-]*", name) for name in language.prepare.parts):
        raise ValueError(f"{path} must give plain file names as the parts that it prepares")
    return language


def _read(path: Path) -> dict[str, Any]:
    table = _frozen(tomllib.loads(path.read_text(encoding="utf-8")))
    if "extends" not in table:
        return table
    base = _read(path.parents[1] / table["extends"] / path.name)
    base["syntax"]["inherited_signs"] = base["syntax"].pop("signs")
    base.pop("aliases", None)
    return _merged(base, table)


def _merged(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    tables = {key: _merged(base.get(key, {}), value) for key, value in own.items() if isinstance(value, dict)}
    return base | own | tables


def _frozen(table: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _frozen(value) if isinstance(value, dict) else tuple(value) if isinstance(value, list) else value
        for key, value in table.items()
    }
