"""The parts of a file that Build.java may blank out, each only if the compiler finds an error in it.

Whether code is needed can only be guessed from its tokens. Leaving the last word to the compiler means that a wrong
guess never changes a valid program.
"""

from collections.abc import Iterator
from itertools import accumulate

from submissions.languages.java.repairs.outline import Member, Outline

_JDK_SUPERTYPES = frozenset(
    ("Object", "Thread", "Runnable", "Callable", "Comparable", "Comparator", "Cloneable", "Serializable", "Iterable")
)

Part = list[tuple[int, int]]
"""The first and last tokens of stretches that go together."""


def whole(member: Member) -> Part:
    return [(member.first, member.last)]


def foreign_supertypes(outline: Outline, owners: set[Member]) -> Iterator[tuple[str, Part]]:
    """The class of a solution often extends its author's base class for problems or tests."""
    code = outline.code
    imported = {code[line.last - 1] for line in outline.of_kind("import")}
    known = _JDK_SUPERTYPES | outline.type_names | imported | {"Master"}
    for owner in (each for each in outline.of_kind("type") if each in owners):
        for keyword, parts in outline.supertypes(owner).items():
            names = [code[outline.name_end(part.start)] for part in parts]
            kept = [name in known or code[part.start] == "java" for name, part in zip(names, parts, strict=True)]
            if parts and not any(kept):
                yield names[0], [(keyword, parts[-1][-1])]
            elif not all(kept):
                # Each takes along the comma on the side of the first one that stays.
                stays = kept.index(True)
                foreign = [(at, part) for at, part in enumerate(parts) if not kept[at]]
                stretches = [(part.start - (at > stays), part[-1] + (at < stays)) for at, part in foreign]
                yield names[foreign[0][0]], stretches


def as_file(outline: Outline, parts: list[Part], shift: int) -> str:
    """A line for each part, with the start and end of each stretch. Java counts UTF-16 units."""
    tokens = outline.code.tokens
    units = list(accumulate((1 + (each > "\uffff") for each in outline.code.original), initial=shift))
    return "".join(
        " ".join(f"{units[tokens[first].start]} {units[tokens[last].end]}" for first, last in part) + "\n"
        for part in parts
    )
