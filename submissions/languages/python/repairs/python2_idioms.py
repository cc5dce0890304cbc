"""Repairs for a file that compiles as Python 3, but uses a value in a way that only Python 2 allows.

Only the expression that makes the value is changed, since nothing proves that the rest of the file is Python 2.
"""

from collections.abc import Iterator

from submissions.languages.python.repairs.lines import Script

_MUTATORS = frozenset(("append", "extend", "insert", "pop", "remove", "reverse", "sort"))
_CONVERTERS = frozenset(("list", "tuple", "set", "sorted", "dict", "deque", "array"))
_READ_TO_THE_END = frozenset((*_CONVERTERS, "sum", "min", "max", "Counter", "join"))
_READ_IN_PART = frozenset(("next", "iter", "islice", "takewhile"))
_ITERATOR = frozenset(("len", "index", "change", "reuse"))
_VIEW = frozenset(("index", "change"))
# What Python 3 cannot do with the result of each call.
_FUNCTIONS = {"filter": _ITERATOR, "map": _ITERATOR, "zip": _ITERATOR, "range": frozenset(("change",))}
_METHODS = {"keys": _VIEW, "values": _VIEW, "items": _VIEW}


class _Uses:
    """What is done with the value of an operand, directly or through the variable that it is put in."""

    def __init__(self, script: Script) -> None:
        self._script = script
        # LeetCode's Python 2 template. With it, a variable is taken to be the same in every function.
        self._template = any(script[index - 2] == "class" for index in script.find("(", "object", ")"))
        self._statement_ending = {last: first for first, last in script.statements}
        self._of_name: dict[tuple[int, str], set[str]] = {}
        self._of_result: dict[str, set[str]] = {}
        for index in range(len(script.tokens)):
            if script.is_name(index):
                self._of_name.setdefault(self._key(index), set()).update(self._direct(index))
        if self._template:
            for name in _read_again(script):
                self._of_name[self._key(name)].add("reuse")
        for opener in script.find("("):
            if script[opener - 1] in script.defined and script[opener - 2] != "def" and opener in script.partner:
                self._of_result.setdefault(script[opener - 1], set()).update(self.of(script.partner[opener], False))

    def _key(self, name: int) -> tuple[int, str]:
        script = self._script
        return -1 if self._template or script[name - 1] == "." else script.scopes[name][1], script[name]

    def of_variable(self, name: int) -> set[str]:
        return self._of_name[self._key(name)] if self._script.is_name(name) else set()

    def of(self, last: int, returned: bool = True) -> set[str]:
        script = self._script
        uses = set(self._direct(last))
        first, statement = script.operand_starts[last], self._statement_ending.get(last)
        if statement is not None and script.assigns(first - 1) and self._is_whole_target(first - 2):
            uses |= self.of_variable(first - 2)
            if self._template and script[last - 1] == script[first - 2]:
                uses.add("reuse")  # `words = filter(fits, words)`: the list is narrowed, and then read again and again.
        elif statement is not None and script[first - 1] == "return" and returned:
            uses |= self._of_result.get(script[script.scopes[last][1]], set())
        return set() if "iterate" in uses else uses

    def _is_whole_target(self, name: int) -> bool:
        """In `a, b = map(...)`, each name gets an item and not the iterator."""
        script = self._script
        start = script.operand_starts[name]
        return script.is_name(name) and (script.starts_line(start) or script[start - 1] not in (",", "*"))

    def _direct(self, last: int) -> Iterator[str]:
        script = self._script
        first = script.operand_starts[last]
        after = "" if script.starts_line(last + 1) else script[last + 1]
        callee = script[first - 2] if script[first - 1] == "(" and after in (")", ",") else ""
        joined = after == "+" and script[last] == ")"
        if callee == "len":
            yield "len"
        elif callee in ("choice", "sample") or after == "[":
            yield "index"
        elif callee in ("shuffle", "heapify") or joined or (after == "." and script[last + 2] in _MUTATORS):
            yield "change"
        elif callee in _READ_IN_PART or (
            callee in _CONVERTERS and script[first - 3] == "=" and script[first - 4] == script[last]
        ):
            yield "iterate"  # The author knows that it is not a list.
        if script[first - 1] == "[" and after == "]" and script.ends_value(first - 2):
            yield "position"


def _read_again(script: Script) -> Iterator[int]:
    """The variables that are read after they were read to the end, when an iterator would have nothing left."""
    leaves_a_loop = {script.scopes[index][1] for index in script.find("break")}
    assigned: dict[tuple[int, str], int] = {}  # How many loops were around the assignment.
    spent: set[tuple[int, str]] = set()
    loops: list[int] = []
    for line in script.lines:
        while loops and loops[-1] >= line.width:
            loops.pop()
        for index in range(line.first, line.last + 1):
            key = script.scopes[index][1], script[index]
            if not script.is_name(index) or script[index - 1] == ".":
                continue
            if script.assigns(index + 1) and script.tokens[index].parent < 0:
                assigned[key] = len(loops)
                spent.discard(key)
            elif key in assigned:
                in_header = script[line.first] == "for" and script[index - 1] == "in" and index + 1 == line.last
                whole = _is_read_to_the_end(script, index) or (in_header and key[0] not in leaves_a_loop)
                if key in spent or (whole and len(loops) > assigned[key]):
                    yield index
                if whole:
                    spent.add(key)
        if script[line.first] in ("for", "while"):
            loops.append(line.width)


def _is_read_to_the_end(script: Script, name: int) -> bool:
    bracket = script.tokens[name].parent
    by_callee = script[bracket] == "(" and script[bracket - 1] in _READ_TO_THE_END
    if script[name - 1] == "in" and script[name - 3] == "for":
        return by_callee or script[bracket] in ("[", "{")
    return by_callee and bracket == name - 1 and script[name + 1] in (")", ",")


def repair_idioms(script: Script) -> list[str]:
    """Edits `script`, and returns notes."""
    uses = _Uses(script)
    notes = []
    for opener, closer in script.partner.items():
        if script[opener] != "(":
            continue
        name = script[opener - 1]
        if script[opener - 2] == ".":
            impossible = _METHODS.get(name) if closer == opener + 1 and name not in script.defined else None
        else:
            impossible = _FUNCTIONS.get(name) if name not in script.bound and script[opener - 2] != "def" else None
        if impossible and uses.of(closer) & impossible:
            script.insert_before(script.operand_starts[closer], "[*")
            script.insert_after(closer, "]")
            notes.append(f"`{name}()` is used as a list, as in Python 2, and was made to return one.")
        elif name == "len" and script[closer + 1] == "/" and _is_position(script, opener - 1, closer + 2, uses):
            script.insert_after(closer + 1, "/")
            notes.append("A length is divided to give an index, as in Python 2, and was rounded down.")
    return list(dict.fromkeys(notes))


def _is_position(script: Script, first: int, last: int, uses: _Uses) -> bool:
    """Whether the quotient from `first` to `last` is used where only a whole number will do."""
    if not script[last].isdigit() or "division" in script.bound:
        return False
    before, after = script[first - 1], script[last + 1]
    if before in ("[", ":") and after in ("]", ":"):
        bracket = script.tokens[first].parent
        return script[bracket] == "[" and script.ends_value(bracket - 1) and not script.starts_line(bracket)
    if before == "(" and after == ")":
        return script[first - 2] == "range"
    return before == "=" and script.starts_line(last + 1) and "position" in uses.of_variable(first - 2)
