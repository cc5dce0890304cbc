"""What a fingerprint needs to know of a language: the `fingerprint` table of its definition."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Vocabulary:
    """Lists of words are parted by spaces. docs/development/adding-a-language.md describes each key.

    `functions`, `variables` and `imports` are patterns with one group. They are matched on the tokens, which have one
    space between them, a `;` before the first, and `"` for each string. They must take linear time.
    """

    keywords: str = ""
    library: str = ""
    name: str = r"[^\W\d]\w*"
    sigil: str = ""
    members: str = "."
    functions: tuple[str, ...] = (r" (?:def|fn|fun|func|function|proc|sub) (\w+)",)
    variables: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()
    blocks: str = ""
    template: str = ""
    hole: str = ""
    ignore_case: bool = False
    named_arguments: bool = False
    optional_semicolons: bool = False
    same_quotes: bool = False
