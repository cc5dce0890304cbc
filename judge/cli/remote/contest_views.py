"""How a contest, one's entry in it and its news look in a terminal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from judge.cli.terminal import count, duration, facts, quoted, say, table, when

if TYPE_CHECKING:
    from judge.schemas.contests import ContestInfo, ReferenceInfo, RoundInfo
    from judge.schemas.entries import AnnouncementInfo, EntryInfo, MarkInfo, MemberInfo, QuestionInfo


def identified(name: str, people: Sequence[MemberInfo]) -> str:
    """A name on the board, with who it really is."""
    real = "; ".join(each.identity for each in people)
    return name if real in ("", name) else f"{name} [{real}]"


def show_contests(contests: Sequence[ContestInfo]) -> None:
    rows = [
        {
            "Slug": contest.slug,
            "Title": contest.title,
            "Game": contest.game,
            "State": _state(contest),
            "Deadline": when(contest.ends_at) if contest.ends_at else "",
        }
        for contest in contests
    ]
    table(rows, "There are no contests.", left=("Slug", "Title", "Game", "State"), optional=("Game",))


def show_contest(contest: ContestInfo, url: str, invitation: str | None) -> None:
    say(f"{contest.title} ({_state(contest)})", "bold")
    settings = ", ".join(f"{name} {value}" for name, value in contest.settings.items())
    sizes = contest.practice_games, contest.provisional_games, contest.final_games
    ways = ", every secret once" * contest.every_secret + ", isolated" * contest.isolated
    ways += ", raw scores" * (contest.scoring == "raw")
    worst = f"at worst {duration(contest.final_worst_seconds)} of one worker slot for each entry"
    facts(
        {
            "Page": f"{url}/contests/{contest.slug}",
            "Game": f"{contest.game} ({settings})",
            "Start": contest.starts_at and when(contest.starts_at),
            "Freeze": contest.freeze_at and when(contest.freeze_at),
            "Deadline": when(contest.ends_at) if contest.ends_at else "none, so there is no final",
            "Late work": contest.late_until
            and f"until {when(contest.late_until)}, less {100 * contest.late_penalty_per_day:g}% a day",
            "Round": None if contest.ends_at else _round(contest),
            "Access": f"by invitation: tenguess join {contest.slug} {invitation}" if invitation else contest.access,
            "Board": {"members": "for members", "own_row": "for members, with the others anonymous"}.get(contest.board),
            "References": ", ".join(map(_reference, contest.references)) or None,
            "Teams": f"of up to {contest.team_size}" if contest.team_size > 1 else None,
            "Languages": ", ".join(contest.languages or ["all"]),
            "Cases": "{:,} practice, {:,} provisional, {:,} final".format(*sizes) + ways,
            "Final takes": worst if contest.ends_at else None,
            "Limits": _limits(contest),
            "Quotas": _quotas(contest),
            "Ties": "go to the smaller upload" if contest.tie_break == "bytes" else None,
            "Sources": "open after the final" if contest.open_sources else "stay closed",
            "Key SHA-256": contest.key_sha256,
            "Terms SHA-256": contest.terms_sha256,
            "Key": contest.key,
        }
    )
    for warning in contest.warnings:
        say(f"Warning: {warning}", "yellow")


def _reference(reference: ReferenceInfo) -> str:
    return reference.name + ("" if reference.mark is None else f" (mark {reference.mark:g})")


def described_mark(marking: MarkInfo) -> str:
    if marking.mark is None:
        return "none"
    if marking.overridden:
        return f"{marking.mark:g}, set by staff"
    why = f"as good as {marking.reference}" if marking.reference else "clearly worse than every reference"
    late = f", {duration(marking.late_seconds)} late, less {100 * marking.penalty:g}%" * bool(marking.late_seconds)
    return f"{marking.mark:g}{' (provisional)' * (not marking.final)}: {why}{late}"


def _round(contest: ContestInfo) -> str:
    if contest.next_key_sha256:
        return f"{contest.round}, until the bots have played the next one's cases"
    if contest.archived:
        return str(contest.round)
    if contest.round_ends_at is None:
        return f"{contest.round}, until the freeze is lifted"
    return f"{contest.round}, until {when(contest.round_ends_at)} (rounds last {contest.round_hours:g} h)"


def show_rounds(rounds: Sequence[RoundInfo]) -> None:
    for each in rounds:
        say(f"Round {each.round}, ended {when(each.ended_at)}", "bold")
        facts({"Key": each.key, "Key SHA-256": each.key_sha256, "Terms SHA-256": each.terms_sha256})
    if not rounds:
        say("No round has ended yet.")


def _state(contest: ContestInfo) -> str:
    return f"{contest.state}{', frozen' * contest.frozen}{', archived' * contest.archived}"


def _limits(contest: ContestInfo) -> str:
    limits, quotas = contest.limits, contest.quotas
    return (
        f"{limits.average_seconds:g} s of CPU a case on average, {limits.case_seconds:g} s at most\n"
        f"{limits.compile_seconds:g} s to compile, {limits.load_seconds:g} s to load\n"
        f"{limits.memory_mib:,} MiB, {contest.max_bytes:,} bytes of source\n"
        f"{quotas.files:,} files, {quotas.upload_mib} MiB zipped, {quotas.unpacked_mib} MiB unpacked"
    )


def _quotas(contest: ContestInfo) -> str:
    quotas = contest.quotas
    gap = f", {quotas.gap_seconds:,} s apart after the first {quotas.gap_after:,}" if quotas.gap_seconds else ""
    return f"{quotas.per_day:,} in 24 hours{gap}, {quotas.pending:,} waiting at a time"


def show_entry(heading: str, entry: EntryInfo) -> None:
    say(heading, "bold")
    allowance = entry.allowance
    quota = f"{count(allowance.left_today, 'submission')} left today, {allowance.pending:,} waiting"
    counts = (
        f"submission {entry.counted}{' (pinned)' * (entry.pinned == entry.counted)}" if entry.counted else "nothing yet"
    )
    facts(
        {
            "Team" if entry.team else "Name": entry.name,
            "Members": ", ".join(entry.members) if entry.team else None,
            "Team code": entry.team_code,
            "Deadline": entry.ends_at and when(entry.ends_at),
            "Late work": f"until {when(entry.closes_at)}"
            if entry.closes_at and entry.closes_at != entry.ends_at
            else None,
            "Counts": counts,
            "Mark": entry.mark and described_mark(entry.mark),
            "Uploads": quota if entry.can_submit else "closed to you",
            "Next upload": when(allowance.next_at) if allowance.next_at and entry.can_submit else None,
            "Disqualified": entry.disqualified,
        }
    )


def show_news(announcements: Sequence[AnnouncementInfo], questions: Sequence[QuestionInfo]) -> None:
    if not announcements and not questions:
        say("There is no news.")
    for announcement in announcements:
        say(f"Announcement, {when(announcement.created_at)}", "bold")
        quoted(announcement.text)
    for question in questions:
        show_question(question)


def show_question(question: QuestionInfo) -> None:
    people = [question.asked_by] if question.asked_by else []
    asker = f" from {identified(question.asker, people)}" if question.asker else ""
    say(f"Question {question.id}{asker}, {when(question.created_at)}", "bold")
    quoted(question.text)
    if question.answer is None:
        say("  Not answered yet.", "yellow")
    else:
        say(f"  Answered {'to all' if question.public else 'privately'}:")
        quoted(question.answer)
