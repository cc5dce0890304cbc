"""Makes the generators that a bot creates take their seeds from Seeds.java. The JDK gives them the clock's."""

from itertools import accumulate

from submissions.languages.java.repairs.outline import Outline

_SEEDS = "tenguess.Seeds"
_FRESH = f"{_SEEDS}.fresh()"
_SUBCLASSES = {"Random": f"{_SEEDS}.Plain", "SecureRandom": f"{_SEEDS}.Secure"}
_FACTORIES = {
    ("RandomGenerator", "getDefault"): f"new {_SEEDS}.Plain()",
    ("UUID", "randomUUID"): f"{_SEEDS}.uuid()",
}
_CLOCKS = frozenset(("currentTimeMillis", "nanoTime", "now", "getTime", "getTimeInMillis"))


def seed_generators(outline: Outline) -> None:
    code = outline.code
    clock = _Clock(outline)
    for index, token in enumerate(code.tokens):
        word = token.text
        if word in outline.type_names:
            continue
        if word in ("Random", "SecureRandom", "SplittableRandom") and code[index + 1] != ".":
            _seed_generator(outline, index, clock)
        elif (factory := _FACTORIES.get((word, code[index + 2]))) and outline.words(index + 3, index + 5) == ["(", ")"]:
            code.replace(outline.name_start(index), index + 4, factory)
        elif word == "setSeed" and code[index - 1] == "." and code[index + 1] == "(":
            close = code.partner[index + 1]
            if clock.within(index + 2, close):
                code.replace(index + 2, close - 1, _FRESH)
    for name, end in clock.assignments:
        # The state of a generator that the bot has written itself.
        if "seed" in code[name].lower() and code[name - 1] in ("long", "int") and code[end] == ";":
            code.replace(name + 2, end - 1, _FRESH)


def _seed_generator(outline: Outline, index: int, clock: "_Clock") -> None:
    code = outline.code
    first, subclass = outline.name_start(index), _SUBCLASSES.get(code[index])
    if code[first - 1] == "new" and code[index + 1] == "(":
        close = code.partner[index + 1]
        if close == index + 2 or clock.within(index + 2, close):
            code.replace(first - 1, close, f"new {subclass}()" if subclass else f"{_SEEDS}.splittable()")
    elif outline.words(index + 1, index + 3) == ["::", "new"]:
        if subclass:
            code.replace(first, index, subclass)
    elif code[index] == "Random" and code[first - 1] == "extends" and code[first - 3] == "class":
        code.replace(first, index, _SUBCLASSES["Random"])


class _Clock:
    """Knows which stretches of code read the clock, directly or through a variable that was assigned from it."""

    def __init__(self, outline: Outline) -> None:
        code = outline.code
        reads = [token.text in _CLOCKS and code[index + 1] == "(" for index, token in enumerate(code.tokens)]
        self._before = [0, *accumulate(reads)]
        self.assignments: list[tuple[int, int]] = []
        """For each assignment from the clock, the variable and the token that ends its value."""
        assigning: dict[int, int] = {}
        for index, token in enumerate(code.tokens):
            if token.text == "=" and "=" not in (code[index - 1], code[index + 1]):
                assigning.setdefault(token.parent, index - 1)
            elif token.text in (";", ",") and token.parent in assigning:
                name = assigning.pop(token.parent)
                if self.within(name, index):
                    self.assignments.append((name, index))
        variables = {code[name] for name, _ in self.assignments if code[name].isidentifier()}
        self._before = [0, *accumulate(read or code[index] in variables for index, read in enumerate(reads))]

    def within(self, first: int, end: int) -> bool:
        return self._before[end] > self._before[first]
