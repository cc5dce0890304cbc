"""A hash that two sources share when they match up to names, comments and layout.

Each name that the author chose is replaced by its number in order of first use. Keywords and the library's names stay,
so `min` is not `max`. The two are told apart by a name's neighbours, not by parsing, so any text has a fingerprint.
"""

import hashlib
import json
import re
from collections.abc import Iterator

from submissions.intake import Source
from submissions.intake.plain_tokens import CLOSERS, OPENERS, plain_tokens
from submissions.languages import ENTRY_FOLDER, find_language, get_language
from submissions.languages.syntax import Syntax
from submissions.languages.tokens import STRING
from submissions.languages.vocabulary import Vocabulary

MOST_TOKENISED = 1024 * 1024
"""Bytes of a project's other sources, smallest first. The rest must match byte for byte."""

_UNKNOWN = Syntax(comments=("(?!)",), strings=(r'"[^"\n]*+"?',), signs=())
_SELF = frozenset(("self", "this", "cls", "$this"))
_MASTER = frozenset(("guess", "allowed", "limit", "clue"))
_RECORDS = frozenset(("class", "struct", "enum", "interface", "union"))
_ASSIGNMENTS = frozenset(("=", ":="))
_AFTER_LIBRARY_NAMES = frozenset(("(", ".", "::", "<", "!"))
"""A variable is followed by something else at least once: where it is declared."""


def fingerprint(text: str, language: str) -> bytes:
    """A SHA-256. It takes linear time and never raises: a language that is not installed gets the default rules."""
    tokens, names = tokens_and_names(text, language)
    numbers: dict[str, int] = {}
    numbered: list[str | int] = list(tokens)
    for index, name in names:
        numbered[index] = numbers.setdefault(name, len(numbers))
    return hashlib.sha256(json.dumps(numbered).encode()).digest()


def tokens_and_names(text: str, language: str, *, placed: bool = False) -> tuple[list[str], Iterator[tuple[int, str]]]:
    """The plain tokens, and the index and meaning of each that is a name of the author's."""
    known = find_language(language)
    syntax, vocabulary = (known.syntax, known.fingerprint) if known else (_UNKNOWN, Vocabulary())
    tokens = plain_tokens(text, syntax, vocabulary, placed=placed)
    return tokens, _chosen_names(tokens, vocabulary)


def program_fingerprint(source: Source) -> bytes:
    """Of all its source files, in any order. Data files play no part, so adding one does not hide a copy."""
    extensions = get_language(source.language).extensions
    paths = (path for path in source.files if path.startswith(ENTRY_FOLDER) and path.lower().endswith(extensions))
    contents = [source.files[path] for path in paths if path != source.main and source.files[path].strip()]
    parts, room = [fingerprint(source.text, source.language)], MOST_TOKENISED
    for content in sorted(contents, key=len):
        room -= len(content)
        text = content.decode(errors="replace")
        parts.append(fingerprint(text, source.language) if room >= 0 else hashlib.sha256(content).digest())
    return hashlib.sha256(b"".join(sorted(parts))).digest() if contents else parts[0]


def _chosen_names(tokens: list[str], vocabulary: Vocabulary) -> Iterator[tuple[int, str]]:
    """The index of each use of a name that the author chose, and what it names."""
    outline = " ".join([token[0] if token[0] == STRING else token for token in tokens]) + " "
    keywords = set(vocabulary.keywords.split())
    is_name = re.compile(vocabulary.name).fullmatch
    names = {token for token in set(tokens) - keywords if is_name(token)}
    dots = set(vocabulary.members.split())

    members = _captured(vocabulary.functions, outline)
    declared = members | _captured(vocabulary.variables, outline)
    values: set[str] = set()
    attributes: set[str] = set()  # Members with no declaration: `self.words` is not the parameter `words`.
    uses: list[int] = []
    callees: dict[int, int] = {}  # For the `key` of `f(key=1)`, where the `f` is.
    opened = [0]
    records: set[int] = set()  # The braces that hold a class's members.
    in_record_head = False
    for index, (token, after) in enumerate(zip(tokens, [*tokens[1:], ""], strict=True)):
        if token in names:
            uses.append(index)
            if tokens[index - 1] in dots:
                if after in _ASSIGNMENTS or tokens[index - 2] in _SELF:
                    attributes.add(token)
            elif vocabulary.named_arguments and after == "=" and tokens[opened[-1]] == "(":
                callees[index] = opened[-1] - 1
            elif after in _ASSIGNMENTS or after not in _AFTER_LIBRARY_NAMES:
                (declared if after in _ASSIGNMENTS else values).add(token)
                if opened[-1] in records:
                    members.add(token)
        elif token in OPENERS:
            opened.append(index)
            if in_record_head and token == "{":
                records.add(index)
            in_record_head = False
        elif token in CLOSERS and len(opened) > 1:
            opened.pop()
        elif token in _RECORDS or token == ";":
            in_record_head = token != ";"

    library = set(vocabulary.library.split()) | _captured(vocabulary.imports, outline)
    if vocabulary.sigil:
        declared = members | {name for name in names if name.startswith(vocabulary.sigil)}
    elif keywords:  # Without the list, `break` would pass for a variable.
        declared |= values - library
    members -= library - declared
    attributes -= members
    members |= attributes

    def is_chosen(index: int) -> bool:
        token = tokens[index]
        if tokens[index - 1] in dots:
            return token in members and (token not in _MASTER or tokens[index - 2] in _SELF)
        return token in declared

    declared |= {tokens[index] for index, callee in callees.items() if is_chosen(callee)}
    for index in uses:
        token = tokens[index]
        if tokens[index - 1] in dots:
            if is_chosen(index):
                yield index, f".{token}" if token in attributes else token
        elif is_chosen(callees[index]) if index in callees else token in declared:
            yield index, token


def _captured(patterns: tuple[str, ...], outline: str) -> set[str]:
    return {token for pattern in patterns for found in set(re.findall(pattern, outline)) for token in found.split()}
