"""Which Python a file was written for, where its syntax does not say."""

from collections import Counter
from collections.abc import Iterator

from submissions.languages import ENTRY_POINT
from submissions.languages.python.repairs.lines import Script
from submissions.languages.tokens import STRING

_OLD_FUNCTIONS = frozenset(("xrange", "raw_input", "unichr", "unicode", "basestring", "long", "cmp"))
_OLD_METHODS = frozenset(("has_key", "iteritems", "iterkeys", "itervalues", "viewitems", "viewkeys", "viewvalues"))
_OLD_MEMBERS = {
    "itertools": ("izip", "imap", "ifilter", "ifilterfalse", "izip_longest"),
    "sys": ("maxint",),
    "string": ("letters", "lowercase", "uppercase"),
}
OLD_MODULES = frozenset(("Queue", "StringIO", "cStringIO", "cPickle", "sets", "__builtin__"))
# Code that mentions these tests for the old names before it uses them.
_PORTABLE = frozenset(("NameError", "ImportError", "AttributeError", "hasattr", "version_info", "six"))


def old_names(script: Script) -> list[int]:
    """The tokens that name something which Python 3 lacks, and which the file does not supply."""
    found = []
    for first, last in script.statements:
        importing = script[first] in ("import", "from")
        for index in range(first, last + 1):
            word, before = script[index], script[index - 1]
            if importing:
                module = script[first + 1]
                old = word in _OLD_MEMBERS.get(module, ()) or (word in OLD_MODULES and index == first + 1)
            elif before == ".":
                old = word in _OLD_MEMBERS.get(script[index - 2], ()) and script[index + 1] != "="
                method = word in _OLD_METHODS and script[index + 1] == "(" and script[index - 2] != "six"
                old = (old or method) and word not in script.defined
            elif word == "cmp" and script.assigns(index + 1):
                old = script[script.tokens[index].parent - 1] in ("sort", "sorted") and not script.defined & {
                    "sort",
                    "sorted",
                }
            else:
                # `long` and `cmp` are also ordinary variables, which may be bound in ways that we do not see.
                called = script[index + 1] == "(" or word == "basestring"
                old = (word in _OLD_FUNCTIONS or word in _OLD_MEMBERS["itertools"]) and called
                old = old and word not in script.bound and before != "def"
            if old:
                found.append(index)
    return found


def is_portable(script: Script) -> bool:
    return any(token.text in _PORTABLE for token in script.tokens)


def new_syntax(script: Script) -> Iterator[int]:
    """The tokens that Python 2 would not compile."""
    print_is_new = "print_function" not in script.bound
    for index, token in enumerate(script.tokens):
        word, after = token.text, script[index + 1]
        if (
            word in ("->", "nonlocal")
            or (word == ":" and after == "=")
            or (word.lower() in ("f", "rf", "fr") and after == STRING and script.touches_next(index))
            or (
                word == ":"
                and token.parent >= 2
                and script[token.parent - 2] == "def"
                and script[index - 2] in ("(", ",")
            )
            or (
                word in ("end", "sep", "flush", "file")
                and after == "="
                and print_is_new
                and script[token.parent - 1] == "print"
            )
            or (word == "super" and script[index + 2] == ")")
        ):
            yield index


def entry_name(script: Script) -> str:
    return ENTRY_POINT if ENTRY_POINT in script.defined | script.bound else "find_secret_word"


def in_use(script: Script) -> list[bool]:
    """For each token, False if it is in a class or a function that nothing refers to, or that a later one replaces."""
    mentions = Counter(
        token.text for index, token in enumerate(script.tokens) if script[index - 1] not in ("def", "class")
    )
    scopes = dict.fromkeys(script.scopes)
    last_class = {script[owner]: owner for owner, _ in scopes}
    last_function = {(owner, script[function]): function for owner, function in scopes}
    entry = entry_name(script)
    players = [script[owner] for owner, function in scopes if script[function] == entry]
    mentions.update((entry, "Solution" if "Solution" in players or not players else players[-1]))

    def used(owner: int, function: int) -> bool:
        if owner >= 0 and (last_class[script[owner]] != owner or not mentions[script[owner]]):
            return False
        name = script[function]
        return function < 0 or (last_function[owner, name] == function and (name.startswith("__") or name in mentions))

    verdicts = {scope: used(*scope) for scope in scopes}
    return [verdicts[scope] for scope in script.scopes]
