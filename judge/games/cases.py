"""Cases from a key."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import StrEnum
from hashlib import sha256

from judge.errors import BadInput
from judge.games.adversary import with_commonest_clue
from judge.games.base import Case, Game
from judge.games.draws import Draws
from judge.games.rules import Rules, Sizes

KEY_BYTES = 32
LONG_SET = 10_000
MOST_ALIKE_CASES = 100
"""With much fewer, the allowance for rare lost cases would hide even a whole guess between two bots."""
ALIKE_NOTE = (
    "Against the adversary, cases with the same list differ only in its ties and the bot's seed, "
    f"so at most {MOST_ALIKE_CASES} are played."
)
SEED_BOUND = 2**31  # A bot's seed fits a signed 32-bit integer, which every language's generator takes.


class CaseSet(StrEnum):
    PRACTICE = "practice"
    PROVISIONAL = "provisional"
    FINAL = "final"


def key_from_text(text: str) -> bytes:
    """A key that anyone who knows `text` can rebuild: for local runs and for practice, never for hidden cases."""
    return sha256(b"tenguess seed\0" + text.encode(errors="surrogatepass")).digest()


PRACTICE_KEY = key_from_text("practice")


def make_cases(
    game: Game, rules: Rules, key: bytes, case_set: CaseSet, indexes: Iterable[int], *, every_secret: bool = False
) -> Iterator[Case]:
    """The cases at `indexes`. With `every_secret`, the secret of case i is word i of the list, and is not drawn.

    The lists, the secret, the bot's seed and the private randomness come from separate streams, so what the bot sees
    says nothing of the rest. Against the adversary, the secret only stands in until `adversary.as_played` replaces it.
    """
    if len(key) != KEY_BYTES:
        raise BadInput("bad_key", f"A key has exactly {KEY_BYTES} bytes, and this one has {len(key)}.")
    shared, is_listed, has_adversary = game.shared_lists(rules), game.lists_secrets, rules.has_adversary
    has_private = game.has_chance or has_adversary
    prefix = key + f"\0{game.name}\0{game.version}\0{case_set}\0".encode()
    for index in indexes:
        stem = b"%b%d\0" % (prefix, index)
        lists = shared or game.deal(rules, Draws(stem + b"setting"))
        private = stem + b"private\0" if has_private else b""
        if not is_listed:
            secret = game.draw_secret(rules, Draws(stem + b"secret"))
        elif has_adversary:
            secret = with_commonest_clue(game, lists, private)
        else:
            secret = lists.words[index if every_secret else Draws(stem + b"secret").below(len(lists.words))]
        yield Case(lists, secret, game.clue(secret), Draws(stem + b"seed").below(SEED_BOUND), private)


def are_alike(game: Game, rules: Rules) -> bool:
    """Whether all cases pose the same problem, so that a set has at most MOST_ALIKE_CASES."""
    return rules.has_adversary and game.shared_lists(rules) is not None


def is_longest_set(game: Game, rules: Rules, cases: int) -> bool:
    """Whether it is no use to ask for more cases than these."""
    return cases >= MOST_ALIKE_CASES and are_alike(game, rules)


def with_provisional(sizes: Sizes, cases: int) -> Sizes:
    """A long set is cut like a final, since each batch pays for loading the bot."""
    return replace(sizes, provisional=cases, batch=sizes.final_batch if cases >= LONG_SET else sizes.batch)


def set_and_batch_size(sizes: Sizes, case_set: CaseSet) -> tuple[int, int]:
    """The queue and `run` must cut a set alike: what a bot remembers, and its bank of time, last for a batch."""
    return {
        CaseSet.PRACTICE: (sizes.practice, sizes.practice),  # One batch, since a rejection is decided on all of it.
        CaseSet.PROVISIONAL: (sizes.provisional, sizes.batch),
        CaseSet.FINAL: (sizes.final, sizes.final_batch),
    }[case_set]


def batches(cases: int, batch_size: int) -> list[range]:
    """The case indexes of each batch."""
    return [range(start, min(start + batch_size, cases)) for start in range(0, cases, batch_size)]
