"""Puts the judge's Master in the place of the bot's own."""

from collections.abc import Iterator

from submissions.languages.java.repairs.outline import Member, Outline

MASTER = "Master"
_RENAMED = "OwnMaster"


def use_our_master(outline: Outline, entry: Member, name: str) -> Iterator[str]:
    """`name` is what the entry point's parameter calls the type."""
    code = outline.code
    theirs = [member for member in outline.of_kind("type") if member.name in (name, MASTER)]
    # A class that the solution itself makes or calls, say to simulate a game, stays under another name.
    needed = any(_means_the_class(outline, index) for index in code.find(name))
    around_entry = set(entry.with_owners())
    kept = {
        member
        for member in theirs
        if member in around_entry or (needed and member.name == name and code[member.named_at - 1] == "class")
    }
    own_names = {member.named_at for member in kept}
    own_names |= {each.named_at for member in kept for each in outline.inside[member] if each.name == member.name}
    for member in theirs:
        if member in kept:
            _implement_ours(outline, member)
        else:
            outline.cut(member)
    changed = bool(theirs)
    for index in code.find(name):
        first = outline.name_start(index) if code[index + 1] != "." else index
        if index in own_names or (kept and _means_the_class(outline, index)):
            code.replace(index, index, _RENAMED)
        elif name != MASTER or first != index:
            code.replace(first, index, MASTER)
            changed = True
    if changed:
        yield f"The judge's `Master` is used in place of the file's own `{name[:60]}`."


def _means_the_class(outline: Outline, index: int) -> bool:
    code = outline.code
    return code[index - 1] in ("new", "extends") or code[index + 1] in (".", "::")


def _implement_ours(outline: Outline, owner: Member) -> None:
    code = outline.code
    guesses = [each for each in outline.inside[owner] if each.kind == "method" and each.name == "guess"]
    guesses = [
        each for each in guesses if len(outline.parameters(each)) == 1 and "static" not in outline.modifiers(each)
    ]
    if not guesses or owner.body is None:
        return
    implements = any(code[keyword] == "implements" for keyword in outline.supertypes(owner))
    outline.code.insert_before(owner.body, f", {MASTER} " if implements else f" implements {MASTER} ")
    for method in guesses:
        if "public" not in outline.modifiers(method):
            for index in range(method.first, method.named_at):
                if code[index] in ("private", "protected"):
                    code.replace(index, index)
            outline.code.insert_before(method.named_at - 1, "public ")
