"""The preprocessor's part of a file: what it includes, what it defines, and which lines it leaves out."""

import re
from collections.abc import Set
from dataclasses import dataclass

from submissions.languages.syntax import Syntax, blank
from submissions.languages.tokens import Code

_DIRECTIVE = re.compile(r"^[ \t]*+#[ \t]*+(?P<kind>\w*+)(?P<rest>(?:\\\n|.)*)", re.MULTILINE)
_HEADER = re.compile(r'[<"]([^<>"\n]++)[>"]')
_CONDITION = re.compile(r"\s*+(?P<not>!?)\s*+(?:defined\b)?[\s(]*+(?P<name>\w++)[\s)]*+")
_WORD = re.compile(r"\w++")
_ALREADY_BLANKED = Syntax(comments=("(?!)",), strings=('"++',), signs=())
_OTHER_SYSTEMS = frozenset(("_WIN32", "_WIN64", "_MSC_VER", "_DEBUG"))

_CPP_HEADERS = (
    "algorithm any array atomic barrier bit bitset charconv chrono codecvt compare complex concepts condition_variable "
    "coroutine deque exception execution expected filesystem format forward_list fstream functional future generator "
    "initializer_list iomanip ios iosfwd iostream istream iterator latch limits list locale map memory memory_resource "
    "mutex new numbers numeric optional ostream print queue random ranges ratio regex scoped_allocator semaphore set "
    "shared_mutex source_location span spanstream sstream stack stacktrace stdexcept stop_token streambuf string "
    "string_view strstream syncstream system_error thread tuple type_traits typeindex typeinfo unordered_map "
    "unordered_set utility valarray variant vector version"
)
_C_HEADERS = (
    "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg stdbool "
    "stddef stdint stdio stdlib string tgmath time uchar wchar wctype"
)
_SYSTEM_HEADERS = "alloca cpuid cxxabi dirent fcntl malloc memory netdb poll pthread sched semaphore strings unistd"
_AVAILABLE = re.compile(
    "|".join(
        (
            *_CPP_HEADERS.split(),
            *(rf"c{name}|{name}\.h" for name in _C_HEADERS.split()),
            *(rf"{name}\.h" for name in _SYSTEM_HEADERS.split()),
            r"(?:arpa|bits|experimental|ext|linux|netinet|sys|tr1|tr2)/[\w+./]++|(?:\w{3}|x86)intrin\.h|arm_neon\.h",
        )
    )
)


@dataclass(frozen=True)
class Preprocessed:
    code: Code
    """Without the directives and what they leave out. Its edits apply to the whole file."""
    headers: list[str]
    """Those that it includes and that exist here."""
    dropped: list[str]
    """Those that it includes and that do not. The edits that drop them are made."""
    macros: dict[str, set[str]]
    """The names that each macro uses."""


def preprocess(text: str, syntax: Syntax, *, drops_headers: bool = True, own: Set[str] = frozenset()) -> Preprocessed:
    """`own` are the headers that came with the file."""
    bare = syntax.code(text)
    pieces, done = [], 0
    includes: list[tuple[str, int, int]] = []
    macros: dict[str, set[str]] = {"ONLINE_JUDGE": set()}
    # For each open #if: whether its lines count, and whether no later branch of it can.
    branches = [(True, True)]
    for directive in _DIRECTIVE.finditer(bare):
        kind, rest = directive["kind"], directive["rest"]
        counts = branches[-1][0]
        before = bare[done : directive.start()]
        pieces += [before if counts else blank(before), blank(directive[0])]
        done = directive.end()
        if kind in ("if", "ifdef", "ifndef"):
            holds = _holds(kind, rest, macros)
            branches.append((counts and holds is not False, not counts or holds is True))
        elif kind in ("elif", "else") and len(branches) > 1:
            holds, settled = kind == "else" or _holds(kind, rest, macros), branches[-1][1]
            branches[-1] = (not settled and holds is not False, settled or holds is True)
        elif kind == "endif" and len(branches) > 1:
            branches.pop()
        elif counts and kind == "define" and (names := _WORD.findall(rest)):
            macros.setdefault(names[0], set()).update(names[1:])
        elif counts and kind in ("include", "import"):
            start = directive.end() - len(rest.lstrip())
            if header := _HEADER.match(text, start, done):
                includes.append((header[1], directive.start() + directive[0].index("#"), header.end()))
    code = Code("".join((*pieces, bare[done:])), _ALREADY_BLANKED)
    code.original = text
    found = Preprocessed(code, [], [], macros)
    for name, start, end in includes:
        if not drops_headers or _AVAILABLE.fullmatch(name) or name.rpartition("./")[2] in own:
            found.headers.append(name)
        else:
            found.dropped.append(name)
            code.edit(start, end, "")
    return found


def _holds(kind: str, condition: str, macros: dict[str, set[str]]) -> bool | None:
    """None where only the compiler can tell. The lines on both sides then count."""
    simple = _CONDITION.fullmatch(condition)
    if not simple:
        return None
    name = simple["name"]
    if name.isdigit():
        value = bool(name.strip("0"))
    elif name in macros and (kind in ("ifdef", "ifndef") or "defined" in condition):
        value = True
    elif name in macros or name == "true" or (name.startswith("_") and name not in _OTHER_SYSTEMS):
        return None
    else:
        value = False
    return value != (kind == "ifndef" or bool(simple["not"]))
