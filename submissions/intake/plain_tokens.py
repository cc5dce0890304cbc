"""A source's tokens with nothing left of its comments, layout and quote style. Linear in time and memory."""

import re
from collections.abc import Iterable, Iterator

from submissions.languages.syntax import Syntax
from submissions.languages.tokens import STRING
from submissions.languages.vocabulary import Vocabulary

OPENERS = frozenset("([{")
CLOSERS = frozenset(")]}")

_TEMPLATE_DEPTH = 2  # Code in a string that is nested deeper counts as text.
_CONTINUATIONS = frozenset(("\\\n", "`\n"))
_PREFIX = re.compile(r"(?<!\w)[bfruBFRUL]{1,2}\Z")
_FLAGS = re.compile(r"[a-z]*")
_QUOTE = re.compile("\"\"\"|'''|[\"'`]")
_ESCAPE = re.compile(r"\\([\"'`])|(\\.)")


class PlacedToken(str):
    line: int
    """From 0."""


def plain_tokens(text: str, syntax: Syntax, vocabulary: Vocabulary, *, placed: bool = False) -> list[str]:
    """A string's token starts with `"`. Where indentation is structure, it becomes braces and semicolons.

    With `placed`, all but those are `PlacedToken`s.
    """
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    pieces = _Scanner(syntax, vocabulary).scan(text)
    tokens = list(_placed(text, pieces)) if placed else [token for _, piece in pieces for token in piece]
    if vocabulary.blocks:
        tokens = _with_braces(tokens, frozenset(vocabulary.blocks.split()))
    return _without_optional_punctuation(tokens, vocabulary)


def _placed(text: str, pieces: Iterable[tuple[int, list[str]]]) -> Iterator[str]:
    done = first = 0
    for start, piece in pieces:
        line = first = first + text.count("\n", done, start)
        done = start
        for token in map(PlacedToken, piece):
            token.line = line
            line += token.count("\n")
            yield token


class _Scanner:
    """Each line end is a token too, and holds the next line's indentation."""

    def __init__(self, syntax: Syntax, vocabulary: Vocabulary) -> None:
        self._syntax = syntax
        self._vocabulary = vocabulary
        # `a--b` is a subtraction in Python, and `> >` is `>>` in a C++ type: only these are more than their characters.
        pairs = [*vocabulary.members.split(), *(() if vocabulary.blocks else ("++", "--", "&&", "||"))]
        operators = "|".join((r"[=!<>:]=|=>|\.{2,3}", *map(re.escape, pairs)))
        self._token = re.compile(rf"{vocabulary.name}|\d\w*|[\\`]\n|\n[^\S\n]*|{operators}|\S")
        self._template = re.compile(vocabulary.template or "(?!)")
        self._hole = re.compile(vocabulary.hole)

    def scan(self, text: str, depth: int = 0) -> Iterator[tuple[int, list[str]]]:
        """The tokens of each string and of the code between, with where that starts."""
        done = 0
        for literal in self._syntax.literals(text):
            start, end = literal.span()
            if literal.lastgroup == "string":
                if prefix := _PREFIX.search(text, max(done, start - 2), start):
                    start = prefix.start()
                if text[end - 1] == "/" and (flags := _FLAGS.match(text, end)):
                    end = flags.end()
            if done < start:
                yield done, self._code(text[done:start])
            if literal.lastgroup == "string":
                yield start, self._string(text[start:end].lstrip(), depth)
            done = end
        yield done, self._code(text[done:])

    def _code(self, text: str) -> list[str]:
        return self._token.findall(text.lower() if self._vocabulary.ignore_case else text)

    def _string(self, text: str, depth: int) -> list[str]:
        is_template = depth < _TEMPLATE_DEPTH and self._template.match(text)
        if self._vocabulary.same_quotes and text[0] != "/" and (quote := _QUOTE.search(text, 0, 5)):
            body = text[quote.end() :].removesuffix(quote[0])
            text = text[: quote.start()].lower() + STRING + (_ESCAPE.sub(r"\1\2", body) if "\\" in body else body)
        if not is_template:
            return [STRING + text]
        tokens, done = [], 0
        for hole in self._hole.finditer(text):
            if hole[1]:
                code = (token for _, piece in self.scan(hole[1], depth + 1) for token in piece)
                tokens += [STRING + text[done : hole.start(1)], *(token for token in code if token[0] != "\n")]
                done = hole.end(1)
        return [*tokens, STRING + text[done:]]


def _with_braces(tokens: list[str], block_words: frozenset[str]) -> list[str]:
    """A body on its header's line comes out like one below it."""
    result: list[str] = []
    headers: list[float] = []  # The indentation of each open block's header.
    for indentation, line in _logical_lines(tokens):
        while headers and headers[-1] >= indentation:
            headers.pop()
            result.append("}")
        statement: list[str] = []
        depth = 0
        for index, token in enumerate((*line, ";"), 1):
            depth += (token in OPENERS) - (token in CLOSERS)
            if token == ":" and not depth and statement and (statement[0] in block_words or index == len(line)):
                result += (*statement, "{")
                headers.append(indentation if index == len(line) else float("inf"))
                statement = []
            elif token != ";":
                statement.append(token)
            elif statement:
                # A docstring is a comment, and `pass` is what stands in for one that was a whole body.
                if statement != ["pass"] and not all(part[0] == STRING for part in statement):
                    result += (*statement, ";")
                statement = []
    return result + ["}"] * len(headers)


def _logical_lines(tokens: list[str]) -> list[tuple[int, list[str]]]:
    lines: list[tuple[int, list[str]]] = []
    line: list[str] = []
    margin, depth = "", 0
    for token in tokens:
        if token[0] == "\n":
            if depth <= 0:
                margin, depth, line = token[1:], 0, []
        elif token not in _CONTINUATIONS:
            if not line:
                lines.append((len(margin.expandtabs()), line))
            line.append(token)
            depth += (token in OPENERS) - (token in CLOSERS)
    return lines


def _without_optional_punctuation(tokens: list[str], vocabulary: Vocabulary) -> list[str]:
    """Drops line ends, and the commas and semicolons that a formatter adds or removes."""
    keywords = frozenset(vocabulary.keywords.split())
    result = [";"]
    opened = ["{"]
    commas_to_keep = [0]  # `(a,)` is a tuple and `(a)` is not, while `f(a,)` is `f(a)`.
    for token in tokens:
        if token in OPENERS:
            is_call = result[-1] in CLOSERS or (result[-1].isidentifier() and result[-1] not in keywords)
            opened.append(token)
            commas_to_keep.append(int(token == "(" and not is_call))
        elif token in CLOSERS:
            if len(opened) > 1:
                opened.pop()
                if commas_to_keep.pop() < 0 and result[-1] == ",":
                    result.pop()
        elif token == ",":
            commas_to_keep[-1] -= 1
        elif token == ";":
            if vocabulary.optional_semicolons and opened[-1] != "(":
                continue
        elif token[0] == "\n" or token in _CONTINUATIONS:
            continue
        result.append(token)
    return result
