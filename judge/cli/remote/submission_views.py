"""How submissions and standings look in a terminal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from judge.cli.terminal import count, places, say, span, table, when

if TYPE_CHECKING:
    from judge.schemas.standings import Leaderboard, Row
    from judge.schemas.submissions import SubmissionBrief, SubmissionInfo, Summary

_OPTIONAL_COLUMNS = ("95% interval", "Solved", "Mean cost", "Worst", "Bytes", "Language", "CPU/case", "Provisional")


def show_submission(submission: SubmissionInfo, url: str) -> None:
    upload, progress = f"{submission.filename}, {submission.bytes:,} bytes", submission.progress
    say(f"Submission {submission.id} ({upload}) to {submission.contest}: {submission.status}", "bold")
    for note in submission.notes:
        say(f"Note: {note}", "yellow")
    if submission.message:
        say(submission.message, "red")
    if not submission.done:
        place = f"Place {progress.place:,} in the queue. " if progress.place else ""
        say(f"{place}{progress.played:,} of {progress.total:,} cases played.")
    if progress.no_worker:
        say(no_worker(submission), "yellow")
    if submission.summary:
        in_round = submission.summary.round > 1 or submission.catching_up
        _show_summary("Provisional" + f", round {submission.summary.round}" * in_round, submission.summary)
    if submission.final:
        _show_summary("Final", submission.final)
    if submission.summary:
        _show_standing(submission)
    say(f"{url}/submissions/{submission.id}", "dim")


def no_worker(submission: SubmissionInfo) -> str:
    return f"No worker that runs {submission.language} is online. The submission will be played when one starts."


def _show_summary(label: str, summary: Summary) -> None:
    cases = count(summary.games, "hidden case")
    sure = "exact" if summary.exact else f"95% interval {span(summary.score_interval)}"
    say(f"{label}: score {summary.score:.3f} ({sure}), mean cost {summary.cost:.3f} over {cases}")
    for verdict, number in summary.verdicts.items():
        say(f"  {verdict.label:<14} {number:>7,}  {verdict.help}")


def _show_standing(submission: SubmissionInfo) -> None:
    if submission.rank:
        sure = f" (rank range {places(submission.rank_range)}, at 95% confidence)" if submission.rank_range else ""
        say(f"{'Final rank' if submission.final else 'Rank'} {submission.rank} of {submission.entrants}{sure}", "green")
    if submission.catching_up:
        say("A new round has begun since. It counts as soon as it has played that round's cases.")
    elif submission.late:
        marked = "It is the one that is marked" if submission.counted else "Another is pinned or was judged later"
        say(f"It came after the deadline, so it takes no rank. {marked}. See: tenguess entry {submission.contest}")
    elif not submission.counted:
        say("It does not count. Another submission is pinned or was judged later, or its entrant is disqualified.")
    elif not submission.rank:
        say("It counts, but has no rank on the public board, which is frozen or has not caught up yet.")
    if submission.pinned:
        say(f"It is pinned, so a later submission does not replace it. To undo: tenguess unpin {submission.contest}")


def show_submissions(submissions: Sequence[SubmissionBrief], *, by_entrant: bool) -> None:
    rows = [
        {
            "ID": str(each.id),
            **({"Entrant": each.name} if by_entrant else {"Contest": each.contest}),
            "File": each.filename,
            "Status": each.status + " (late)" * each.late,
            "Provisional": f"{each.summary.score:.3f}" if each.summary else "",
            "Final": f"{each.final.score:.3f}" if each.final else "",
            "Sent by": each.sender if each.sender and each.sender != each.name else "",
            "Language": each.language,
            "Bytes": f"{each.bytes:,}",
            "Submitted": when(each.submitted_at),
        }
        for each in submissions
    ]
    text = ("Entrant", "Contest", "File", "Status", "Sent by", "Language")
    table(rows, "There are no submissions.", left=text, optional=("Language", "Bytes"))


def show_leaderboard(board: Leaderboard, *, live: bool, past: bool) -> None:
    state = "" if board.state == board.set.value else f" ({board.state})"
    number = f" of round {board.round}" if past or board.round > 1 else ""
    say(f"{board.title}{state}: {board.set} standings{number}{', frozen' * board.frozen}", "bold")
    if live:
        say("This is the live board. It shows what any freeze hides.", "yellow")
    if board.frozen:
        say("Submissions made after the freeze are left out.", "yellow")
    rows, baselines = [_cells(row) for row in board.rows], [row.baseline for row in board.rows]
    table(rows, "Nothing has been judged yet.", left=("Name", "Language"), optional=_OPTIONAL_COLUMNS, dim=baselines)
    if games := max((row.games for row in board.rows), default=0):
        say(f"On {count(games, 'case')}. Range is the ranks that a row could hold, at 95% confidence.", "dim")
    if not all(row.confirmed or row.exact for row in board.rows):
        say("* Not confirmed: sent or picked during the round, so it may fit these cases by luck or by tuning.", "dim")
    if any(row.cost is None for row in board.rows):
        say("An entry has no score when its final could not be played.", "dim")


def _cells(row: Row) -> dict[str, str]:
    return {
        "Rank": str(row.rank or "-"),
        "Range": places(row.rank_range).replace(" to ", "-") if row.rank_range else "",
        "Name": f"{row.name} ({'reference' if row.reference else 'baseline'})"
        if row.baseline
        else row.name + " (organiser)" * row.organiser,
        "Score": "no score" if row.score is None else "* " * (not (row.confirmed or row.exact)) + f"{row.score:.3f}",
        "95% interval": "exact" if row.exact else span(row.score_interval) if row.score_interval else "",
        "Mean cost": "" if row.cost is None else f"{row.cost:.3f}",
        "Solved": _share(row.solved, row.games) if row.games else "",
        "Worst": "" if row.worst is None else str(row.worst),
        "CPU/case": f"{1000 * row.cpu_seconds / row.games:,.1f} ms" if row.games else "",
        "Language": row.language,
        "Bytes": f"{row.bytes:,}" if row.submission else "",
        "Provisional": str(row.provisional_rank or ""),
        "ID": str(row.submission or ""),
    }


def _share(solved: int, games: int) -> str:
    """Rounded down: one lost case in 10,000 must not read as 100.0%."""
    return f"{1000 * solved // games / 10:.1f}%"
