"""Makes a pasted Rust solution, or a crate, into a program. build.sh appends the glue `after_main.rs` to it."""

from collections.abc import Iterator

from submissions.languages import MOST_REPAIRED, Project, Repaired, get_language
from submissions.languages.rust.repairs.crates import find_crates
from submissions.languages.rust.repairs.items import Item, items
from submissions.languages.tokens import OWN_MAIN_NOTE, OWN_MASTER_NOTE, Code, refuse_template


def check(text: str, style: str) -> Code:
    code = _read(text)
    if style == "function":
        refuse_template(code, _definitions(code), get_language("rust").entry_name)
    return code


def repair(text: str, style: str) -> Repaired:
    return repair_project(text, style, Project(get_language("rust").source_name, {}))


def repair_project(text: str, style: str, project: Project) -> Repaired:
    main = check(text, style)
    crates = find_crates(project, text, style)
    glue = {"crates.txt": "".join(f"{line}\n" for line in crates)}
    if style != "function":
        return Repaired(text, (), glue)
    sources = project.sources(".rs")
    files = {path: _read(source) for path, source in sources.items() if len(source) <= MOST_REPAIRED}
    files[project.main] = main
    notes = [note for path, code in files.items() for note in _cut_scaffolding(code, is_root=path == crates.root)]
    if any(map(_borrows_word, files.values())):
        glue["borrowed.txt"] = ""
    glue["after_main.rs"] = _call(main, is_root=project.main == crates.root)
    glue |= {path: code.text() for path, code in files.items() if code is not main and code.text() != code.original}
    return Repaired(main.text(), tuple(dict.fromkeys(notes)), glue)


def _read(text: str) -> Code:
    return Code(text, get_language("rust").syntax)


def _definitions(code: Code) -> list[int]:
    return [index + 1 for index in code.find("fn", get_language("rust").entry_name)]


def _cut_scaffolding(code: Code, is_root: bool) -> Iterator[str]:
    """Cuts an own Master, the functions that make one, and the crate's `main`. Yields the notes."""
    entry_points = set(_definitions(code))
    for item in items(code):
        is_test = item.kind == "fn" and entry_points.isdisjoint(item.indexes) and _makes_master(code, item)
        if item.name == "Master" and item.kind in ("struct", "trait", "impl"):
            code.replace(item.first, item.last, "" if item.kind == "impl" else "pub use ::tenguess::Master;")
            yield OWN_MASTER_NOTE
        elif is_root and (item.kind, item.name) == ("fn", "main"):
            code.replace(item.first, item.last)
            yield OWN_MAIN_NOTE
        elif is_test or (is_root and _is_from_elsewhere(code, item)):
            code.replace(item.first, item.last)
    for index in code.find("Master"):
        if code[index - 1] in ("dyn", "impl") and code[index + 1] in (",", ")"):  # The own Master was a trait.
            code.replace(index - 1, index - 1)


def _makes_master(code: Code, item: Item) -> bool:
    return any(code[index] == "Master" and code[index + 1] in ("{", "::", "(") for index in item.indexes)


def _is_from_elsewhere(code: Code, item: Item) -> bool:
    """A `use` that fitted a collection of solutions, in which this file was a module."""
    is_solution = item.name == "crate" and code[item.last - 1] == "Solution" and code[item.last - 3] == "crate"
    return item.kind == "use" and (item.name == "super" or is_solution)


def _borrows_word(code: Code) -> bool:
    """Whether an own Master's `guess` takes a reference."""
    own = (item for item in items(code) if item.name == "Master")
    openers = (index + 1 for item in own for index in item.indexes if (code[index - 1], code[index]) == ("fn", "guess"))
    return any(code[code.partner.get(opener, opener) - 2] == "&" for opener in openers)


def _call(code: Code, is_root: bool) -> str:
    entry = next(reversed(_definitions(code)), 0)
    all_items = list(items(code))
    owner = next((item for item in all_items if entry in item.indexes), None)
    function, declaration = get_language("rust").entry_name, ""
    if owner and owner.kind == "mod":
        in_solution = code.tokens[code.tokens[entry].parent].parent >= 0
        function = f"{owner.name}::{'Solution::' if in_solution else ''}{function}"
    elif owner and owner.kind == "impl":
        function = f"{owner.name}::{function}"
        known = (
            item
            for item in all_items
            if (item.kind != "impl" and item.name == "Solution")
            or (item.kind == "use" and not (is_root and _is_from_elsewhere(code, item)) and _may_import(code, item))
        )
        declaration = "pub struct Solution;" if owner.name == "Solution" and not any(known) else ""
    master = "&mut ::tenguess::Master" if code[code.partner.get(entry + 1, 0) - 2] != ":" else "::tenguess::Master"
    return (
        f"\nuse ::tenguess::prelude::*; {declaration}\n"
        f"#[no_mangle] fn tenguess_play(words: Vec<String>) {{ {function}(words, {master}); }}\n"
    )


def _may_import(code: Code, item: Item) -> bool:
    """Whether a `use` brings in Solution."""
    words = {code[index] for index in item.indexes}
    return "Solution" in words or ("*" in words and item.name == "super")
