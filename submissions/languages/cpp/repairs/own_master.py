"""The entrant's own Master, which gives way to the judge's."""

from submissions.languages.cpp.repairs.entry_point import EntryPoint
from submissions.languages.cpp.repairs.outline import Declaration, Kind, indexes, parameters, without_name, words
from submissions.languages.tokens import Code


def name_of_master(code: Code, declarations: list[Declaration], entry: EntryPoint) -> str:
    """The entry point may take a class of another name that has a `guess`."""
    wanted = {word for parameter in parameters(code, entry.definition) for word in without_name(parameter)}
    guessers = (one.parent.name for one in declarations if one.parent and one.is_member and one.name == "guess")
    return next((name for name in guessers if name in wanted and "Master" not in wanted), "Master")


def is_own_master(code: Code, one: Declaration, master: str) -> bool:
    return one.owner == master or (one.name == master and (one.kind is not Kind.USING or "=" in words(code, one)))


def is_needed(code: Code, master: str, left_out: set[int]) -> bool:
    """Whether the code that stays does what the judge's Master cannot: names a static member, or makes a new one."""
    mentions = [index for index in code.find(master) if index not in left_out]
    copied = {code[index + (2 if code[index + 1] in ("&", "*") else 1)] for index in mentions} | {master}

    def constructs(opening: int) -> bool:
        if code[opening] not in ("(", "{") or code[opening - 2] in ("public", ":"):
            return False
        first = opening + 1 + (code[opening + 1] == "*")
        closing = code.partner[opening]
        return closing > first and not (closing == first + 1 and code[first] in copied)

    return any(
        (code[index + 1] == "::" and code[index + 2] not in ("guess", "*"))
        or constructs(index + 1)
        or (code[index + 1].isidentifier() and code[index + 1] != "const" and constructs(index + 2))
        or (code[index - 2] in ("make_unique", "make_shared") and constructs(index + 2))
        for index in mentions
    )


def rename(code: Code, declarations: list[Declaration], masters: set[Declaration], master: str, name: str) -> None:
    """A parameter, a reference or a plain pointer still means the judge's. Every other mention gets the new name."""
    inside = indexes(masters)
    lists = {one.parameters for one in declarations if one.parameters >= 0}
    for index in code.find(master):
        after = index + 1 + (code[index + 1] == "const")
        is_parameter = code.tokens[index].parent in lists and code[after] not in ("::", "(", "{")
        refers = code[after] in ("&", "*") and code[after + 3] != "new"
        if index in inside or not (is_parameter or refers):
            code.replace(index, index, name)


def drop_overrides(code: Code, declarations: list[Declaration], cut: set[Declaration]) -> None:
    """A class that stays may implement the entrant's Master. Ours has no virtual functions."""
    subclasses = {
        one
        for one in declarations
        if one.kind is Kind.CLASS and one not in cut and "Master" in map(code.__getitem__, range(one.first, one.body))
    }
    for member in declarations:
        if member.parent in subclasses and member.parameters >= 0 and member.kind is not Kind.CLASS:
            for index in range(member.parameters, member.last if member.body < 0 else member.body):
                if code[index] in ("override", "final"):
                    code.replace(index, index)
