"""The members that Lombok's common annotations stand for."""

from typing import NamedTuple

from submissions.languages.java.repairs.outline import Member, Outline

# A type is repeated for each variable that shares it, which must not make the text quadratic.
_LONGEST_TYPE = 200
_MOST_FIELDS = 64


class _Field(NamedTuple):
    type: str
    name: str
    final: bool
    initialised: bool
    annotations: frozenset[str]


def generated_members(outline: Outline, owner: Member) -> str:
    """As one line of code."""
    asked = _annotations(outline, owner)
    inside = outline.inside[owner]
    fields = [each for member in inside if member.kind == "field" for each in _fields(outline, member)]
    if len(fields) > _MOST_FIELDS:
        return ""
    written = {(each.name, len(outline.parameters(each))) for each in inside if each.kind == "method"}
    has_constructor = any(name == owner.name for name, _ in written) or any("ArgsConstructor" in each for each in asked)
    if "Value" in asked:
        asked |= {"Getter", "EqualsAndHashCode", *(() if has_constructor else ("AllArgsConstructor",))}
    if "Data" in asked:
        asked |= {"Getter", "Setter", "EqualsAndHashCode", *(() if has_constructor else ("RequiredArgsConstructor",))}

    members: dict[tuple[str, int], str] = {}
    constructors = {
        "NoArgsConstructor": [],
        "RequiredArgsConstructor": [each for each in fields if each.final and not each.initialised],
        "AllArgsConstructor": [each for each in fields if not (each.final and each.initialised)],
    }
    for annotation, taken in constructors.items():
        if annotation in asked:
            parameters = ", ".join(f"{each.type} {each.name}" for each in taken)
            body = "".join(f"this.{each.name} = {each.name}; " for each in taken)
            members[owner.name, len(taken)] = f"{owner.name}({parameters}) {{ {body}}}"
    for kind, name, final, _, annotations in fields:
        title = name[:1].upper() + name[1:]
        if "Getter" in asked or "Getter" in annotations:
            getter = f"{'is' if kind == 'boolean' else 'get'}{title}"
            members[getter, 0] = f"{kind} {getter}() {{ return {name}; }}"
        if ("Setter" in asked or "Setter" in annotations) and not final:
            members[f"set{title}", 1] = f"void set{title}({kind} {name}) {{ this.{name} = {name}; }}"
    if "EqualsAndHashCode" in asked:
        mine, theirs = (f"new Object[] {{{', '.join(of + each.name for each in fields)}}}" for of in ("this.", "that."))
        same = f"other instanceof {owner.name} that && java.util.Arrays.deepEquals({mine}, {theirs})"
        members["equals", 1] = f"boolean equals(Object other) {{ return {same}; }}"
        members["hashCode", 0] = f"int hashCode() {{ return java.util.Arrays.deepHashCode({mine}); }}"
    return "".join(f"public {text} " for signature, text in members.items() if signature not in written)


def _annotations(outline: Outline, member: Member) -> frozenset[str]:
    places = (at for at in range(member.first, member.named_at) if outline.code[at] == "@")
    return frozenset(outline.code[outline.name_end(at + 1)] for at in places)


def _fields(outline: Outline, member: Member) -> list[_Field]:
    code = outline.code
    modifiers = outline.modifiers(member)
    start = member.first
    while code[start] in ("@", "public", "protected", "private", "final", "transient", "volatile"):
        start = (outline.annotation_end(start) if code[start] == "@" else start) + 1
    parts = outline.between_commas(start, member.last)
    if "static" in modifiers or not parts:
        return []
    first_name = min(member.named_at, parts[0][-1])
    kind = " ".join(outline.words(start, first_name))
    if len(kind) > _LONGEST_TYPE:
        return []
    final, annotations = "final" in modifiers, _annotations(outline, member)
    names = (first_name, *(part.start for part in parts[1:]))
    return [_Field(kind, code[at], final, code[at + 1] == "=", annotations) for at in names]
