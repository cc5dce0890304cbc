"""Finds what the entry point cannot reach: test code and other solutions, which may need files that we do not have.

Use is judged by name alone, so it is a guess. See removable.py for what is done with it.
"""

from collections import defaultdict
from collections.abc import Iterator

from submissions.languages.java.repairs.master import MASTER
from submissions.languages.java.repairs.outline import Member, Outline
from submissions.languages.tokens import listed

_CALLED_BY_THE_JDK = frozenset(("equals()", "hashCode()", "toString()", "clone()"))
_MODIFIERS = frozenset(("public", "protected", "private", "static", "final", "synchronized"))


def drop_duplicates(outline: Outline) -> Iterator[str]:
    """Of versions pasted one after the other, the last stays."""
    latest: dict[tuple[object, ...], Member] = {}
    dropped = []
    for member in outline.members:
        if member.kind in ("type", "method"):
            parameters = outline.parameters(member) if member.kind == "method" else []
            types = tuple(tuple(outline.words(part.start, part.stop - 1)) for part in parameters)
            key = (member.owner, member.kind, member.name, types, _overload_marks(outline, member))
            if earlier := latest.get(key):
                # LeetCode's empty template, pasted after a solution, does not replace it.
                earlier, member = (member, earlier) if _is_empty(outline, member) else (earlier, member)
                outline.cut(earlier)
                dropped.append(member.name)
            latest[key] = member
    if dropped:
        yield f"Defined more than once, so only the last version was kept: {listed(dropped)}."


def _overload_marks(outline: Outline, member: Member) -> tuple[object, ...]:
    """What else tells methods of one name apart: being a constructor, and the bounds of type parameters."""
    if member.kind != "method":
        return ()
    words = [word for word in outline.modifiers(member) if word not in _MODIFIERS]
    return not words, tuple(words) if "<" in words and "extends" in words else ()


def _is_empty(outline: Outline, member: Member) -> bool:
    return all(each.body == each.last - 1 for each in outline.inside.get(member, [member]))


def find_unused(outline: Outline, entry: Member, player: Member) -> list[Member]:
    """`player` is the class on which the entry point is called."""
    used = _reach(outline, entry, player)
    return [
        member
        for member in outline.members
        if member not in used
        and (member.owner is None or member.owner in used)
        and member.kind not in ("package", "import")
    ]


def _reach(outline: Outline, entry: Member, player: Member) -> set[Member]:
    used: set[Member] = set()
    mentioned = set(_CALLED_BY_THE_JDK)
    awaiting: dict[str, list[Member]] = defaultdict(list)
    waiting: list[Member | None] = [None, *entry.with_owners(), *player.with_owners()]
    own_methods = {member.name for member in outline.of_kind("method")}
    while waiting:
        member = waiting.pop()
        if member in used:
            continue
        if member:
            used.add(member)
            for name in _mentions(outline, member, entry) - mentioned:
                mentioned.add(name)
                waiting += awaiting.pop(name, ())
        inherits = member is not None and member.kind == "type" and _inherits(outline, member)
        for inner in outline.inside.get(member, ()):
            names = _names(outline, inner)
            if _runs_implicitly(outline, inner, inherits, own_methods) or not mentioned.isdisjoint(names):
                waiting.append(inner)
            else:
                for name in names:
                    awaiting[name].append(inner)
    return used


def _mentions(outline: Outline, member: Member, entry: Member) -> set[str]:
    """Its names, with `()` after those of methods, so that a variable `test` does not keep a method `test`."""
    code = outline.code
    names = set()
    for index in range(member.first, member.body if member.kind == "type" and member.body else member.last + 1):
        names.add(code[index])
        if (code[index + 1] == "(" or code[index - 1] == "::") and index != entry.named_at:
            names.add(f"{code[index]}()")
    return names


def _names(outline: Outline, member: Member) -> list[str]:
    code = outline.code
    if member.kind != "field":
        return [f"{member.name}()" if member.kind == "method" else member.name]
    ends = (member.named_at, *(part[-1] for part in outline.between_commas(member.first, member.named_at + 1)))
    places = [_before_dimensions(outline, end) for end in ends]
    level = code.tokens[member.first].parent
    commas = (at for at in range(member.named_at, member.last) if code[at] == "," and code.tokens[at].parent == level)
    places += (at + 1 for at in commas if code[at + 2] in ("=", ",", ";", "["))
    return [code[at] for at in places]


def _before_dimensions(outline: Outline, index: int) -> int:
    while outline.code[index] == "]":
        index = outline.code.partner[index] - 1
    return index


def _inherits(outline: Outline, owner: Member) -> bool:
    parts = (part for clause in outline.supertypes(owner).values() for part in clause)
    return any(outline.code[outline.name_end(part.start)] != MASTER for part in parts)


def _runs_implicitly(outline: Outline, member: Member, inherits: bool, own_methods: set[str]) -> bool:
    """Whether it may be needed as soon as its type is, though no code names it."""
    if member.owner is None or member.kind == "type":
        return False
    modifiers = outline.modifiers(member)
    if member.kind == "field":
        # As in `static boolean ready = fillTables();`. A final field is assigned by a constructor, which names it.
        return outline.code[member.named_at + 2] in own_methods and outline.code[member.named_at + 3] == "("
    may_override = inherits and "static" not in modifiers and ("public" in modifiers or "protected" in modifiers)
    return member.kind == "block" or member.name == member.owner.name or member.body is None or may_override
