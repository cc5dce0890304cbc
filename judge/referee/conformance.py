"""The promises that every game must keep, built in or not. `tenguess check-game` and the tests run the same checks."""

import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256

from judge.errors import BotRejected, JudgeFailure
from judge.games import Answer, Case, CaseSet, Cell, Game, InvalidMove, Mark, Scene, Shape, key_from_text, make_cases
from judge.games.chosen_secret import LONGEST_UNLISTED
from judge.games.rules import case_end
from judge.games.settings import configure
from judge.games.starters import starter
from judge.outcomes import Move
from judge.referee.batch import play_batch
from judge.referee.build import build
from judge.referee.terms import Terms
from judge.sandbox import Launcher
from submissions.intake import read_source
from submissions.languages import DEFAULT_LANGUAGE, get_language

CASES = 40
PLAYED_CASES = 5
OTHER_SEEDS = 5
_ODD_GUESSES = ("", " ", "?", "0", "é" * 200, "two words", "\ufffd")

Strategy = Callable[[Case, Sequence[Move]], str]


class CheckFailed(Exception):
    """A promise that the game does not keep."""


def check_game(game: Game, sandbox: Launcher) -> Iterator[tuple[str, str | None]]:
    """Each promise, with what is wrong if it is not kept."""
    checks: dict[str, Callable[[Game], None]] = {
        "The same key gives the same cases": _repeatable,
        "The lists and settings are well formed": _well_formed,
        "The secret is not in what the bot is sent": _keeps_the_secret,
        "No reply depends on the bot's seed": _ignores_the_seed,
        "Every case ends, whatever the bot does": _always_ends,
        "Its advice finds the secret": _gives_advice,
        "Its baselines and starter play": partial(_bots_play, sandbox=sandbox),
    }
    for promise, check in checks.items():
        try:
            if check is _gives_advice and not game.counts_secrets:
                continue
            check(game)
            yield promise, None
        except (CheckFailed, BotRejected) as error:
            yield promise, str(error)
        except JudgeFailure:
            raise
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            yield promise, f"{error!r}, at {place.filename}, line {place.lineno}"


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise CheckFailed(problem)


def _cases(game: Game, key: str = "conformance", indexes: Sequence[int] = range(CASES)) -> list[Case]:
    cases = list(make_cases(game, game.rules, key_from_text(key), CaseSet.PROVISIONAL, indexes))
    for case in cases:
        _require(isinstance(case.secret, str), f"a secret must be a str, and not of type {type(case.secret).__name__}")
    return cases


def fingerprint(game: Game) -> str:
    """A hash of some cases, and of the replies in them."""
    digest = sha256()
    for case in _cases(game):
        moves, _ = _play(game, case, _strategies(game, case)[0])
        digest.update(repr((case.lists.words, case.lists.allowed, case.secret, case.clue, case.seed, moves)).encode())
    return digest.hexdigest()


def _repeatable(game: Game) -> None:
    _require(_cases(game) == _cases(game), "two calls gave different cases. Draw only from `draws`")
    backwards = _cases(game, indexes=range(CASES)[::-1])
    _require(backwards[::-1] == _cases(game), "a case depends on those before it. A game must keep no state")
    _require(_cases(game) != _cases(game, "another"), "another key gave the same cases")
    script = (
        "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer)\n"
        f"from {__name__} import fingerprint; print(fingerprint(pickle.load(sys.stdin.buffer)))"
    )
    other = subprocess.run(
        [sys.executable, "-c", script],
        input=pickle.dumps(sys.path) + pickle.dumps(game),
        env=os.environ | {"PYTHONHASHSEED": "random"},
        capture_output=True,
        check=False,
    )
    here = fingerprint(game)
    _require(other.returncode == 0, f"it failed in another process: {other.stderr.decode(errors='replace')[-300:]}")
    _require(here in other.stdout.decode(), "another process got other cases or replies. Is a set's order used?")


def _well_formed(game: Game) -> None:
    defaults = {option.name: option.default for option in game.options}
    configure(game, {"limit": game.rules.limit, "penalty": game.rules.penalty, **defaults}, {})
    for lists in {id(case.lists): case.lists for case in _cases(game)}.values():
        for name, entries in (("words", lists.words), ("allowed", lists.allowed)):
            is_filled = entries or not game.lists_secrets
            _require(is_filled and len(set(entries)) == len(entries), f"`{name}` is empty or holds a duplicate")
            odd = next((entry for entry in entries if entry.split() != [entry] or not entry.isprintable()), None)
            _require(odd is None, f"{odd!r} in `{name}` is empty, or holds white space or a control character")
        _require(game.lists_secrets or not lists.words, "it has `draw_secret`, so `words` must be empty")
    for secret in (case.secret for case in _cases(game) if not game.lists_secrets):
        is_line = 0 < len(secret) <= LONGEST_UNLISTED and secret.isprintable()
        _require(is_line, f"a secret is one line of up to {LONGEST_UNLISTED:,} characters, not {secret!r:.80}")
    _require(all(case.clue.isprintable() for case in _cases(game)), "a clue is not one line of text")
    _require(not game.has_args_style or game.shared_lists(game.rules), "the args style needs shared lists")


def _keeps_the_secret(game: Game) -> None:
    # The lists are made before the secret is drawn, so only the clue and the arguments can give it away.
    cases = _cases(game)

    def sent(case: Case) -> str:
        return " ".join((case.clue, *(game.arguments(case, ()) if game.has_args_style else ())))

    def singles_out(case: Case) -> bool:
        # Without a list, a rare clue cannot be told from a unique one.
        others = (word for word in case.lists.words if word != case.secret)
        alike = (sent(replace(case, secret=word, clue=game.clue(word))) == sent(case) for word in others)
        return game.lists_secrets and not any(alike)

    # A few cases may do so by chance, such as the only word of its length.
    holding = [case.secret for case in cases if case.secret.lower() in sent(case).lower()]
    _require(len(holding) <= CASES // 4, f"the clue or the arguments hold it, as for {holding[:3]}")
    plain = [case.secret for case in cases if singles_out(case)]
    _require(len(plain) <= CASES // 4, f"only one secret fits what the bot is sent at the start, as for {plain[:3]}")


def _strategies(game: Game, case: Case) -> list[Strategy]:
    """Blind ways to play. Where no guesses are listed, other cases' secrets stand in for them."""
    guesses = case.lists.allowed or tuple(each.secret for each in _cases(game, "guesses"))
    return [
        lambda _, moves: guesses[len(moves) % len(guesses)],
        lambda _, moves: guesses[len(moves) * 7_919 % len(guesses)],
        *(partial(_always, guess) for guess in (*guesses[:3], case.secret, case.secret[0])),
    ]


def _ignores_the_seed(game: Game) -> None:
    for number, case in enumerate(_cases(game)):
        for strategy in _strategies(game, case)[:3]:
            played = _play(game, case, strategy)
            for other in _cases(game, "seeds", range(number, number + OTHER_SEEDS)):
                _require(
                    _play(game, replace(case, seed=other.seed), strategy) == played,
                    "the replies change with `case.seed`, which the bot is sent too, so a bot can foresee them. "
                    "Set `has_chance = True`, and draw from `case.chance()`",
                )


def _play(game: Game, case: Case, strategy: Strategy) -> tuple[list[Move], bool]:
    """The moves of a case, each of them checked, and whether it was solved."""
    moves: list[Move] = []
    cost = 0
    while True:
        guess = game.spelling(strategy(case, moves))
        try:
            answer = game.answer(case, moves, guess)
        except InvalidMove:
            _require(guess not in case.lists.legal, f"{guess!r} is in `allowed`, but was an invalid move")
            return moves, False
        _require(isinstance(answer, Answer), f"`answer` must return an `Answer`, and not {answer!r:.80}")
        reply = answer.reply
        _require(type(reply) is game.reply_type, f"the reply {reply!r} is not of type {game.reply_type.__name__}")
        _require(str(reply) and str(reply).isprintable(), f"the reply {reply!r} is not one line of text")
        _require(answer.cost >= 0, "a move has a negative cost")
        _require(answer == game.answer(case, moves, guess), f"{guess!r} got two different answers")
        moves.append(Move(guess, reply))
        cells = (*game.cells(case.secret, moves[-1]), *game.told_cells(moves[-1]), *game.reply_cells(moves[-1]))
        _require(all(map(_is_cell, cells)), "a cell is not valid")
        _require(isinstance(game.reading(moves[-1]), str), "the reading of a reply is not text")
        cost += answer.cost
        if case_end(game.rules.limit, hit=answer.hit, cost=cost, moves=len(moves)):
            by_itself = case_end(game.rules.limit, hit=answer.hit, cost=cost, moves=0)
            _require(by_itself, f"with the secret {case.secret!r}, {len(moves):,} moves did not end the case")
            return moves, answer.hit


def _is_cell(cell: Cell) -> bool:
    return isinstance(cell.text, str) and cell.mark in set(Mark) and cell.shape in set(Shape) and 0 <= cell.colour <= 9


def _check_grid(game: Game, case: Case) -> None:
    """The pages fall back to rows when `grid` fails, so only this tells its author."""
    moves, _ = _play(game, case, _strategies(game, case)[0])
    start = game.grid(None, ())
    for grid in (start, game.grid(case.secret, ()), game.grid(None, moves), game.grid(case.secret, moves)):
        _require(list(map(len, grid.squares)) == list(map(len, start.squares)), "the grid must keep its size")
        is_valid = all(len(square.text) <= 1 and square.mark in set(Mark) for row in grid.squares for square in row)
        _require(is_valid, "a square needs a text of at most one character, and a `Mark`")


def _always_ends(game: Game) -> None:
    for case in _cases(game):
        if game.scene is Scene.GRID:
            _check_grid(game, case)
        odd: list[Strategy] = [partial(_always, guess) for guess in _ODD_GUESSES]
        for strategy in _strategies(game, case) + odd:
            _play(game, case, strategy)
    blind = [_play(game, case, _strategies(game, case)[0]) for case in _cases(game)]
    at_once = sum(hit and len(moves) == 1 for moves, hit in blind)
    _require(at_once < CASES * 0.9, f"the first legal guess solved {at_once} of {CASES} cases, whatever the secret")


def _always(guess: str, *_: object) -> str:
    return guess


def _gives_advice(game: Game) -> None:
    def advised(case: Case, moves: Sequence[Move]) -> str:
        fitting = game.fitting(case.lists, case.clue, moves)
        _require(case.secret in fitting, f"`fitting` left out the secret {case.secret!r} after {list(moves)}")
        guess = game.advise(case.lists, fitting, moves)
        _require(guess in case.lists.legal, f"it advised {guess!r}, which is not in `allowed`")
        return guess

    solved = [_play(game, case, advised)[1] for case in _cases(game)[:PLAYED_CASES]]
    _require(any(solved), f"following it solved none of {PLAYED_CASES} cases")


def _bots_play(game: Game, sandbox: Launcher) -> None:
    _require(len({baseline.name for baseline in game.baselines}) == len(game.baselines), "two baselines share a name")
    first = starter(game, get_language(DEFAULT_LANGUAGE))
    bots = [(baseline.name, baseline.filename, baseline.read()) for baseline in game.baselines]
    terms, cases = Terms(game, game.rules, game.limits), _cases(game)[:PLAYED_CASES]
    for name, filename, data in (*bots, ("the starter", first.name, first.read_bytes())):
        source = read_source(data, filename, args_style=game.has_args_style, max_bytes=game.limits.source_bytes)
        for outcome in play_batch(build(source, terms, sandbox), terms, cases, sandbox).outcomes:
            _require(not outcome.verdict.is_fault, f"{name} got {outcome.verdict}. {outcome.detail}")
