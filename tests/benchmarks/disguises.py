"""Disguises a source as a copier would. It works on the text, in any language, and the result need not run."""

import re
from itertools import groupby

from submissions.languages import get_language

_DECLARED = re.compile(r"(?<![\w.])\$?(\w+)(?= *(?::?=[^=]|in\b))|\b(?:def|fn|func|function|int|string|auto) +(\w+)")
_COMPOUND = re.compile(r"\s*(?:if|else|elif|for|while|def|class|import|from|use|using|case|try|with)\b|\s*[#/@]")
_DECLARATION = {"python": "{} = {}", "powershell": "${} = {}", "go": "{} := {}", "rust": "let {} = {};"}
_DECLARATION |= dict.fromkeys(("javascript", "typescript"), "let {} = {};")
_VALUES = "{a}", "{a} + {b}", "{a} * ({b} - {a})", "{name}", "{name} + {a}", "abs({a})", "max({name}, {b})"


def disguise(text, language, draw, added=0.25):
    """Renamed, reordered, with every number changed, and a new statement before the part `added` of the simple ones."""
    known = get_language(language)
    kept = {*known.fingerprint.keywords.split(), *known.fingerprint.library.split(), "findSecretWord", "main", "key"}
    declared = {name for found in _DECLARED.findall(known.syntax.code(text)) for name in found}
    names = {name: f"v{draw.randrange(10**6)}" for name in sorted(declared - kept) if name.isidentifier()}
    text = re.sub(r"(?<![\w\\])(?<![^.]\.)\w+", lambda word: names.get(word[0], word[0]), text.expandtabs(4))
    text = re.sub(r"(?<![\w.])\d+\b", lambda number: str(int(number[0]) + draw.randint(1, 9)), text)
    lines = []
    for (margin, simple), group in groupby(_reordered_blocks(text, draw).split("\n"), _shape):
        group = list(group)
        if simple and len(group) > 1:
            at = draw.randrange(len(group) - 1)
            group[at : at + 2] = group[at + 1], group[at]
        for line in group:
            if simple and draw.random() < added:
                name = "$" * (language == "powershell") + draw.choice([*names.values(), "spare"])
                value = draw.choice(_VALUES).format(a=draw.randrange(99), b=draw.randrange(99), name=name)
                statement = _DECLARATION.get(language, "int {} = {};").format(f"u{draw.randrange(10**6)}", value)
                lines.append(" " * margin + statement)
            lines.append(line)
    return "\n".join(lines)


def _shape(line):
    """Its indentation, and whether it is a whole simple statement."""
    code = line.strip()
    whole = sum(map(code.count, "([{")) == sum(map(code.count, ")]}")) and not code.endswith((":", ",", "\\"))
    simple = bool(re.search(r"[=(]|^return", code)) and whole and '"""' not in code and not _COMPOUND.match(line)
    return len(line) - len(line.lstrip()), simple


def _reordered_blocks(text, draw):
    """Shuffles neighbouring paragraphs, such as functions, that begin at the same indentation."""
    blocks = []
    for _, group in groupby(re.split(r"\n\s*\n", text), lambda block: _shape(block)[0]):
        group = list(group)
        movable = [at for at, block in enumerate(group) if block.count('"""') % 2 == 0]
        moved = dict(zip(movable, draw.sample(movable, len(movable)), strict=True))
        blocks += [group[moved.get(at, at)] for at in range(len(group))]
    return "\n\n".join(blocks)
