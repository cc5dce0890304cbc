"""Repairs that free a file from the project it was written in. Each edits the outline and yields its notes."""

import re
from collections.abc import Iterator, Set

from submissions.languages.java.repairs.lombok import generated_members
from submissions.languages.java.repairs.outline import Member, Outline
from submissions.languages.tokens import is_name, listed

_IN_THE_JDK = ("java.", "javax.", "jdk.", "sun.", "com.sun.", "org.w3c.dom.", "org.xml.sax.")
_NOT_IN_THE_JDK = tuple(
    f"javax.{name}."
    for name in ("annotation", "inject", "jws", "persistence", "servlet", "validation", "ws", "xml.bind")
)
_JDK_ANNOTATIONS = frozenset(
    ("Override", "Deprecated", "SuppressWarnings", "SafeVarargs", "FunctionalInterface", "interface")
)
_LONGEST_PACKAGE = 200
_MOST_GENERATED = 64 * 1024  # Characters. A short annotation can stand for a hundred times its length.


def package_of(outline: Outline) -> str:
    """With a dot after it, or nothing."""
    lines = outline.of_kind("package")
    name = f"{imported(outline, lines[0])}." if len(lines) == 1 else ""
    return name if len(name) <= _LONGEST_PACKAGE and all(map(is_name, name[:-1].split("."))) else ""


def needed_package(outline: Outline, own: Set[str]) -> str:
    """Its package, if other files came with it or it names one of its own types through it. Otherwise nothing."""
    if not (name := package_of(outline)) or own:
        return name
    text = " ".join(token.text for token in outline.code.tokens).replace(" . ", ".")
    named = re.findall(rf" {re.escape(name)}([\w$]+)", text)
    return name if (outline.type_names - {"Master"}).intersection(named) else ""


def drop_package(outline: Outline, own: Set[str]) -> Iterator[str]:
    """`own` has what an import of each of the entry's other files can start with."""
    if (lines := outline.of_kind("package")) and not needed_package(outline, own):
        for line in lines:
            outline.cut(line)
        yield "The `package` line was left out."


def fix_imports(outline: Outline, own: Set[str]) -> Iterator[str]:
    dropped, moved = [], []
    available = (*_IN_THE_JDK, *own, *filter(None, [package := needed_package(outline, own)]))
    declarations = (each.first for each in outline.members if each.kind not in ("package", "import"))
    code_begins = next(declarations, len(outline.code.tokens))
    for line in outline.of_kind("import"):
        name = imported(outline, line)
        if outline.code[line.named_at + 1] == "module":
            continue
        if own and name.endswith(".Master") and name not in own:
            outline.cut(line)
        elif not name.startswith(available) or name.startswith(_NOT_IN_THE_JDK):
            outline.cut(line)
            dropped.append(name)
        elif line.first > code_begins:
            outline.cut(line)
            moved.append(f"import {'static ' * (outline.code[line.named_at + 1] == 'static')}{name}; ")
    if dropped:
        yield f"Imports from outside the JDK were left out: {listed(dropped)}."
    if moved:
        top = imports_begin(outline) if package else 0
        outline.code.edit(top, top, "".join(dict.fromkeys(moved)))
        yield "Imports from the middle of the file were moved to its top."


def imports_begin(outline: Outline) -> int:
    """The position in the text where an import can be added."""
    return outline.code.tokens[outline.of_kind("package")[0].last].end if package_of(outline) else 0


def imported(outline: Outline, line: Member) -> str:
    return "".join(word for word in outline.words(line.named_at + 1, line.last + 1) if word not in ("static", ";"))


def drop_annotations(outline: Outline) -> Iterator[str]:
    code = outline.code
    dropped = []
    for at in code.find("@"):
        name = code[outline.name_end(at + 1)]
        if name and name not in _JDK_ANNOTATIONS and name not in outline.type_names:
            code.replace(at, outline.annotation_end(at))
            dropped.append(f"@{name}")
    if dropped:
        yield f"Annotations from libraries were left out: {listed(dropped)}."
    generated = 0
    for owner in outline.of_kind("type") if dropped else ():
        if generated < _MOST_GENERATED and (members := generated_members(outline, owner)):
            outline.code.insert_before(owner.last, members)
            generated += len(members)
            yield "What Lombok's annotations generate was written out."


def drop_inner_modifiers(outline: Outline) -> Iterator[str]:
    """A class that was copied out of another one still says `static`."""
    dropped = []
    for member in (each for each in outline.inside[None] if each.kind == "type"):
        for index in range(member.first, member.named_at):
            if outline.code[index] in ("static", "private", "protected"):
                outline.code.replace(index, index)
                dropped.append(outline.code[index])
    if dropped:
        yield f"Modifiers that only a nested class can have were left out: {listed(dropped)}."


def wrap_bare_methods(outline: Outline, entry: Member) -> Iterator[str]:
    if entry.owner is None:
        name = "Solution_" if "Solution" in outline.type_names else "Solution"
        outline.code.insert_before(
            next(each.first for each in outline.members if each.kind != "import"), f"class {name} {{ "
        )
        outline.code.insert_after(-1, " }")
        yield f"`{entry.name}` was not in a class, so the code was put in one."
