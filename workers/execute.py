"""Plays a leased batch."""

from collections.abc import Callable
from pathlib import Path

from judge.errors import JudgeFailure
from judge.games import CaseSet, get_game, make_cases
from judge.games.chosen_secret import with_secret
from judge.outcomes import Outcome
from judge.referee import Terms, build, play_batch, play_practice
from judge.sandbox import Sandbox
from judge.scheduling.completion import PackedResult, prepare_result
from judge.scheduling.leases import Job
from submissions.intake import Source


def play(
    job: Job, source: Source, sandbox: Sandbox, cache: Path, on_outcome: Callable[[Outcome], None]
) -> PackedResult:
    """Raises BotRejected if the bot does not compile or load. Any other exception is a failure of ours."""
    game = get_game(job.game)
    if game.version != job.game_version:
        message = f"The contest plays version {job.game_version} of {game.name}, and this worker has {game.version}."
        raise JudgeFailure("other_game_version", message)
    terms = Terms(game, job.rules, job.limits, isolated=job.isolated, luck_adjusted=job.luck_adjusted)
    program = build(source, terms, sandbox, cache)
    drawn = make_cases(game, job.rules, job.key, job.case_set, job.indexes, every_secret=job.every_secret)
    cases = with_secret(game, drawn, job.secret)
    play_cases = play_practice if job.case_set is CaseSet.PRACTICE else play_batch
    result = play_cases(program, terms, cases, sandbox, on_outcome)
    return prepare_result(job, result.outcomes, result.cpu_seconds, program.runtime, result.notes, result.rejection)
