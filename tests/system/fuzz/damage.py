"""Strategies that start from a sound input and damage it, since random bytes never get past a parser's first check."""

from random import Random

from hypothesis import strategies as st

NASTY = [
    *("", " ", "\0", "a\0b", "\n", "\r", "\t", "\x0c", "\x1b[2J", "\x85", "\u2028", "\u202e", "\ufeff", "\xa0"),
    *("é", "e\u0301", "İ", "ß", "ﷺ", "😀", "²", "٣", "\ud800", "\uffff"),
    *("0", "-1", "1e999", "nan", str(2**31), str(2**63), "9" * 5000, "a" * 300),
    *"\"'`\\/%_#=,;.*()[]{}<>|@$",
    *("..", "%00", "{0}", '"""', "```", "9999-12-31T23:59:59-23:59", "0001-01-01T00:00:00+23:59"),
]
NASTY_VALUES = [*NASTY, None, True, 0, -1, 0.5, 1e308, 2**31, 2**63 - 1, 2**63, -(2**63) - 1, [], {}, [[]], ["\0"]]
ENCODINGS = ["utf-8"] * 6 + ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]

# Hypothesis leans to small numbers, which would put nearly all damage at the start of a file.
chance = st.integers(0, 2**32).map(Random)


def damaged(random, text, pieces):
    """With parts cut out, repeated, moved, or replaced by one of `pieces`."""
    for _ in range(random.choice([1, 1, 2, 4, 10])):
        start = random.randint(0, len(text))
        end = start + random.choice([0, 0, 1, 3, 10, 60, len(text)] if random.random() < 0.3 else [0, 1, 5])
        other = random.randint(0, len(text))
        middle = [text[:0], text[start:end] * 3, text[other : other + random.randint(1, 80)]]
        text = text[:start] + random.choice([*middle, *random.choices(pieces, k=3)]) + text[end:]
    return text


@st.composite
def files(draw, samples, pieces=()):
    """The bytes of a damaged sample, in some encoding."""
    random = draw(chance)
    pieces = [*NASTY, *pieces * 3, *draw(st.lists(st.text(max_size=8), max_size=3))]
    text = damaged(random, random.choice(samples), pieces)
    encoding = random.choice(ENCODINGS)
    return text.encode(encoding, "replace" if encoding == "cp1252" else "surrogatepass")


def with_nasty_leaf(random, value):
    """A copy of some JSON, with one value in it replaced."""
    if isinstance(value, dict) and value and random.random() < 0.95:
        key = random.choice(list(value))
        return value | {key: with_nasty_leaf(random, value[key])}
    if isinstance(value, list) and value and random.random() < 0.9:
        index = random.randrange(len(value))
        return [*value[:index], with_nasty_leaf(random, value[index]), *value[index + 1 :]]
    if isinstance(value, str) and random.random() < 0.7:
        return random.choice([value, ""]) + random.choice(NASTY)
    return random.choice(NASTY_VALUES)
