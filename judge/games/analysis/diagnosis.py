"""Why a case went as it did, in plain words."""

from dataclasses import dataclass

from judge.games.analysis.review import Flaw, Review
from judge.outcomes import Verdict

_FLAWS = {
    Flaw.NOT_IN_LIST: (
        "Made a guess that is not in the list",
        "Such a guess costs as much as any other, and tells nothing. Choose only among the legal guesses.",
    ),
    Flaw.REPEATED: ("Repeated itself", "The reply was already known. Drop a guess once it has been made."),
    Flaw.KNEW: (
        "Knew the secret and did not say it",
        "Only one secret fitted the replies so far. Keep a list of those that fit, and play the last one at once.",
    ),
    Flaw.RULED_OUT: (
        "Made a guess that was already ruled out",
        "It could not win, and a better guess was at hand. After each reply, keep only the secrets that would have "
        "given it.",
    ),
    Flaw.POINTLESS: (
        "Made a move that could tell nothing",
        "Every secret that still fitted would have given the same reply. Choose a move that tells them apart.",
    ),
    Flaw.WEAK: (
        "Passed over a clearly better move",
        "Before each move, try the candidates against all the secrets that still fit, and take the one that does best.",
    ),
}
_FAULTS = {
    Verdict.CRASHED: "Crashed",
    Verdict.INVALID_MOVE: "Sent something that is not a move",
    Verdict.TIME_LIMIT: "Ran out of time",
    Verdict.MEMORY_LIMIT: "Ran out of memory",
    Verdict.GAVE_UP: "Stopped",
}


@dataclass(frozen=True)
class Finding:
    flaw: Flaw
    title: str
    help: str
    moves: tuple[int, ...]
    """Counted from 1."""


@dataclass(frozen=True)
class Diagnosis:
    title: str
    text: str
    findings: tuple[Finding, ...]
    """The gravest kind first."""


def diagnose(verdict: Verdict, review: Review, *, has_adversary: bool = False) -> Diagnosis:
    findings = tuple(
        Finding(flaw, *_FLAWS[flaw], moves)
        for flaw in Flaw
        if (moves := tuple(number for number, step in enumerate(review.steps, 1) if step.flaw is flaw))
    )
    return Diagnosis(*_title_and_text(verdict, review, findings, has_adversary), findings)


def _title_and_text(
    verdict: Verdict, review: Review, findings: tuple[Finding, ...], has_adversary: bool
) -> tuple[str, str]:
    made, all_compared = len(review.steps), bool(review.start) and all(step.advice for step in review.steps)
    fitting = review.steps[-1].fitting if made else review.start
    left = ""
    if fitting:
        left = "Only the secret still fitted." if fitting.count == 1 else f"{fitting.count:,} secrets still fitted."
    if verdict is Verdict.SOLVED:
        if findings:
            return "Solved, with room to do better", "The bot won, but not every move was a good one."
        return ("Solved, with no clearly weak move" if all_compared else "Solved"), verdict.help
    needs_more = review.next_advice is not None and review.next_advice.risk == 1 and not review.next_advice.can_hit
    if verdict is Verdict.GAVE_UP and fitting and fitting.count == 1 and not needs_more:
        return _FLAWS[Flaw.KNEW][0], f"{verdict.help} {left}"
    if verdict in _FAULTS:
        where = f"after move {made:,}" if made else "before its first move"
        return f"{_FAULTS[verdict]} {where}", f"{verdict.help} {left}".strip()
    ending = f"The bot reached the limit without winning. {left}".strip()
    if findings:
        wasted = sum(len(finding.moves) for finding in findings)
        return f"Lost: {wasted:,} of its {made:,} moves could have been better", ending
    if all_compared:
        return (
            "The adversary held out" if has_adversary else "Bad luck",
            f"No move was clearly worse than the judge's own choice, but the replies told too little. {left}",
        )
    return verdict.label, ending
