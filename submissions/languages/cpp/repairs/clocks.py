"""Seeds that come from the clock. Only the seed is replaced: a bot that times itself still reads the real clock."""

from collections.abc import Iterator

from submissions.languages.cpp.repairs.directives import Preprocessed
from submissions.languages.tokens import Code

GENERATORS = frozenset(("default_random_engine", "minstd_rand", "minstd_rand0", "mt19937", "mt19937_64"))
_ALL_GENERATORS = GENERATORS | {"knuth_b", "ranlux24", "ranlux48", "ranlux24_base", "ranlux48_base", "seed_seq"}
_INSTEAD = ("::tenguess::instead_of((", "))")
_SEEDERS = frozenset(("srand", "srandom", "srand48"))
_CLOCK_CALLS = frozenset(("time", "clock", "now", "getpid", "__rdtsc", "__builtin_ia32_rdtsc"))
_CLOCK_FIELDS = frozenset(("tv_sec", "tv_usec", "tv_nsec"))


def replace_clock_seeds(file: Preprocessed, left_out: set[int], around: tuple[str, str] = _INSTEAD) -> bool:
    """Whether there were any. `left_out` are the indexes of tokens that have been cut. `around` encloses each seed."""
    code = file.code
    readings = _readings_before(file, left_out)
    found = False
    for opening in _seed_brackets(code):
        closing = code.partner[opening]
        if readings[closing] > readings[opening]:
            code.insert_after(opening, around[0])
            code.insert_before(closing, around[1])
            found = True
    return found


def _readings_before(file: Preprocessed, left_out: set[int]) -> list[int]:
    """For each token, how many before it read the clock, or name a variable that was last set from it."""
    code = file.code
    from_clock = {name for name, uses in file.macros.items() if uses & _CLOCK_CALLS}
    counts = [0]
    assigned: dict[int, tuple[str, int]] = {}  # By the enclosing bracket: a variable, and the count at its `=`.
    for index, token in enumerate(code.tokens):
        is_call = token.text in _CLOCK_CALLS and code[index + 1] == "("
        is_reading = is_call or token.text in _CLOCK_FIELDS or token.text in from_clock
        counts.append(counts[-1] + (is_reading and index not in left_out))
        if token.text == "=" and code[index - 1].isidentifier() and code[index + 1] != "=":
            assigned[token.parent] = (code[index - 1], counts[-1])
        elif token.text in (";", ",") and token.parent in assigned:
            name, before = assigned.pop(token.parent)
            (from_clock.add if counts[-1] > before else from_clock.discard)(name)
    return counts


def _seed_brackets(code: Code) -> Iterator[int]:
    """The opening bracket of each seed's expression."""
    types = set(_ALL_GENERATORS)
    variables = set()
    for index, token in enumerate(code.tokens):
        if token.text in types:
            start = index - 2 if code[index - 1] == "::" else index
            if code[start - 1] == "typedef":
                types.add(code[index + 1])
            elif code[start - 1] == "=" and code[start - 3] == "using":
                types.add(code[start - 2])
            elif code[index + 1].isidentifier():
                variables.add(code[index + 1])
    for index, token in enumerate(code.tokens):
        if token.text not in ("(", "{") or index not in code.partner:
            continue
        name, before, after = code[index - 1], code[index - 2], code[code.partner[index] + 1]
        initialises_member = name in variables and before in (":", ",")
        declares = before in types and name.isidentifier() and after != "{"
        is_method = name == "seed" and before in (".", "->")
        is_seeder = name in _SEEDERS and token.text == "(" and after != "{"
        is_temporary = name in types and before != "->"
        if initialises_member or declares or is_method or is_seeder or is_temporary:
            yield index
