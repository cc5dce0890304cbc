"""Leaves out lines of text around the code, such as the problem's title or its URL."""

import re
from itertools import pairwise

from submissions.languages import get_language
from submissions.languages.definition import Repaired

_HEADER = re.compile(r"(?:package|import)\b[^{]*;")
# Whatever valid Java can begin with, and the likely starts of members that were pasted without their class.
_CODE = re.compile(
    r"^(?:[@;]|(?:package|import|public|protected|private|static|final|abstract|strictfp|sealed|non-sealed"
    r"|class|interface|enum|record|void|int|long|boolean)\b)|[{}]|\\u+[0-9a-fA-F]{4}|[;=(]$"
)


def drop_prose(text: str) -> Repaired:
    code = get_language("java").syntax.code(text).split("\n")
    filled = [(number, line.strip()) for number, line in enumerate(code) if line.strip()]
    prose = []
    for (number, line), (_, following) in pairwise(filled):
        if not _HEADER.fullmatch(line):
            if _CODE.search(line) or following.startswith("{"):
                break
            prose.append(number)
    after: list[int] = []
    for number, line in reversed(filled):
        if _CODE.search(line):
            prose += after if line.endswith("}") else ()
            break
        after.append(number)
    if not prose:
        return Repaired(text)
    lines = text.split("\n")
    for number in prose:  # A comment stays, since it may end on another line.
        lines[number] = "".join(
            old if seen == " " else " " for old, seen in zip(lines[number], code[number], strict=True)
        )
    return Repaired("\n".join(lines), (f"Text that is not Java was left out, from line {min(prose) + 1}.",))
