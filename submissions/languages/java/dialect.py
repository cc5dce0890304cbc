"""Makes Java compile as it was pasted, and tells the harness which class to run.

Besides the repaired text, which errors quote, there is a prepared copy with the same lines, which Build.java compiles.
It has what every bot gets without a note: the implicit imports, and seeds for its generators.
"""

import re
from collections import defaultdict
from dataclasses import replace

from submissions.errors import NotABot
from submissions.languages import ENTRY_POINT, Project, get_language
from submissions.languages.definition import Repaired
from submissions.languages.java.repairs import other_files, project, removable
from submissions.languages.java.repairs.master import MASTER, use_our_master
from submissions.languages.java.repairs.outline import Member, Outline
from submissions.languages.java.repairs.prose import drop_prose
from submissions.languages.java.repairs.seeding import seed_generators
from submissions.languages.java.repairs.unused import drop_duplicates, find_unused
from submissions.languages.tokens import is_name, listed, untouched_template

_IMPLICIT_PACKAGES = (
    *("java.util", "java.util.concurrent", "java.util.concurrent.atomic", "java.util.function", "java.util.regex"),
    *("java.util.stream", "java.io", "java.math", "tenguess"),
)
_IMPLICIT_IMPORTS = "".join(f"import {package}.*; " for package in _IMPLICIT_PACKAGES)
_BROKEN_ESCAPE = re.compile(r"\\(?=u++(?![0-9a-fA-F]{4}))")


def check(text: str, style: str, own: frozenset[str] = frozenset()) -> tuple[Outline, Member | None, list[str]]:
    """The repairs that must precede the search for the entry point. That is None if brackets are unmatched."""
    code_alone = drop_prose(text)
    outline = Outline(code_alone.text)
    if not outline.code.is_balanced:
        return outline, None, list(code_alone.notes)
    notes = [*code_alone.notes, *project.drop_package(outline, own), *project.fix_imports(outline, own)]
    notes += project.drop_annotations(outline)
    outline = outline.edited()
    notes += drop_duplicates(outline)
    outline = outline.edited()
    return outline, _entry_point(outline, style), notes


def repair_project(text: str, style: str, files: Project) -> Repaired:
    used = other_files.used_files(files, main := Outline(text), style)
    own = other_files.importable(main, used)
    repaired = repair(text, style, own)
    glue = {
        "others.txt": "".join(f"{path}\n" for path in used),
        "resources.txt": other_files.resource_folders(files, main),
    }
    for number, outline in enumerate(used.values()):
        list(project.fix_imports(outline, own))
        seed_generators(edited := outline.edited())
        glue[f"other-{number}.txt"] = _with_imports(edited.edited(), own)[0]
    return replace(repaired, glue={**repaired.glue, **glue})


def repair(text: str, style: str, own: frozenset[str] = frozenset()) -> Repaired:
    outline, entry, notes = check(text, style, own)
    if entry is None:  # The compiler will say where.
        return Repaired(outline.code.original, tuple(notes), _glue(outline, "", [], own))
    notes += project.drop_inner_modifiers(outline) if entry.owner else project.wrap_bare_methods(outline, entry)
    outline = outline.edited()
    from_a_project = bool(notes)
    has_extras = False
    if style == "function":
        entry = _entry_point(outline, style)
        master = _master_type(outline, entry) or MASTER
        has_extras = from_a_project or _has_more_than_a_solution(outline, master)
        notes += use_our_master(outline, entry, master)
        outline = outline.edited()
    repaired = outline.code.original
    seed_generators(outline)
    for at in outline.code.find("@", "Override") if notes or has_extras else ():
        outline.code.replace(at, at + 1)  # What it overrode may be left out.
    outline = outline.edited()

    entry = _entry_point(outline, style)
    player = _class_to_create(outline, entry) if style == "function" else entry.owner or entry
    parts = [removable.whole(line) for line in outline.of_kind("import")]
    if from_a_project and (foreign := [*removable.foreign_supertypes(outline, {*entry.with_owners(), player})]):
        parts += (part for _, part in foreign)
        notes.append(f"Supertypes are left out if the JDK does not have them: {listed([name for name, _ in foreign])}.")
    if has_extras and (unused := find_unused(outline, entry, player)):
        parts += map(removable.whole, unused)
        names = listed([member.name for member in unused])
        notes.append(f"Code that `{ENTRY_POINT}` does not use is left out if it does not compile: {names}.")
    class_name = "$".join([member.name for member in player.with_owners()][::-1])
    return Repaired(repaired, tuple(dict.fromkeys(notes)), _glue(outline, class_name, parts, own))


def _glue(
    outline: Outline, class_name: str, removable_parts: list[removable.Part], own: frozenset[str]
) -> dict[str, str]:
    name = project.package_of(outline) + class_name if is_name(class_name) else ""
    text, added = _with_imports(outline, own)
    return {"prepared.txt": text, "spare.txt": removable.as_file(outline, removable_parts, added), "entry.name": name}


def _with_imports(outline: Outline, own: frozenset[str]) -> tuple[str, int]:
    """The text to compile, and how many characters were added at its top."""
    text, top = _without_broken_escapes(outline.code.original), project.imports_begin(outline)
    imports = _IMPLICIT_IMPORTS + other_files.exact_imports(outline, own)
    return text[:top] + imports + text[top:], len(imports)


def _without_broken_escapes(text: str) -> str:
    r"""The compiler reads escapes even in comments, and stops at one such as that in `C:\users`."""
    code = get_language("java").syntax.code(text)
    return _BROKEN_ESCAPE.sub(lambda escape: " " if code[escape.start()] == " " else escape[0], text)


def _class_to_create(outline: Outline, entry: Member) -> Member:
    """The class to make: that of the entry point, unless it leaves part of the work to one that inherits from it."""
    owner = entry.owner or entry
    children = defaultdict(list)
    for member in outline.of_kind("type"):
        for part in (part for clause in outline.supertypes(member).values() for part in clause):
            children[outline.code[outline.name_end(part.start)]].append(member)
    family = [owner]
    for member in family:
        family += children.pop(member.name, ())

    def rank(member: Member) -> tuple[bool, bool, bool, bool, int]:
        modifiers = outline.modifiers(member)
        concrete = "abstract" not in modifiers and "interface" not in modifiers
        return concrete, member.name == "Solution", member is owner, "public" in modifiers, member.first

    return max(family, key=rank)


def _entry_point(outline: Outline, style: str) -> Member:
    """The method to call. Its class is `Solution` (for stdio, `Main`), or else a public one, or else the last."""
    name, usual_class = (ENTRY_POINT, "Solution") if style == "function" else ("main", "Main")
    methods = [each for each in outline.of_kind("method") if each.name == name and each.body is not None]
    if style == "function":
        methods = [method for method in methods if _master_type(outline, method)]
    if not methods:
        raise NotABot("no_entry_point", _what_to_write(style))
    written = [method for method in methods if method.body != method.last - 1]
    if not written and style == "function":
        raise untouched_template()
    public = {owner for owner in outline.of_kind("type") if "public" in outline.modifiers(owner)}

    def rank(method: Member) -> tuple[bool, bool, bool, int]:
        usual = method.owner is not None and method.owner.name == usual_class
        parameters = outline.words(method.named_at, method.body or 0)
        takes_array = "[" in parameters or "..." in "".join(parameters)
        return usual, method.owner in public, takes_array, method.first

    return max(written or methods, key=rank)


def _what_to_write(style: str) -> str:
    function = f"`{ENTRY_POINT}`, with the words and the Master as its parameters: {get_language('java').signature}"
    if style == "function":
        return f"No class of the file defines the entry point {function}"
    return f"The file has no `main` method. Write one that speaks the line protocol, or define {function}"


def _master_type(outline: Outline, method: Member) -> str | None:
    """What the method calls the Master's type, if it takes the words, one more object, and perhaps the limit."""
    parameters = [outline.words(part.start, part.stop) for part in outline.parameters(method)]
    if len(parameters) == 3 and parameters[2][-2:-1] == ["int"]:
        del parameters[2]
    others = [words for words in parameters if "String" not in words]
    if len(parameters) == 2 and len(others) == 1 and len(others[0]) > 1:
        name = others[0][-2]
        return name if is_name(name) and not name.islower() else None
    return None


def _has_more_than_a_solution(outline: Outline, master: str) -> bool:
    methods = [member.name for member in outline.of_kind("method")]
    makes_a_master = any(outline.code.find("new", master))
    return "main" in methods or methods.count(ENTRY_POINT) > 1 or master in outline.type_names or makes_a_master
