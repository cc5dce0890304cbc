"""Terminal output for organisers and admins."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from judge.cli.remote.contest_views import identified
from judge.cli.terminal import count, duration, facts, quoted, say, table, when

if TYPE_CHECKING:
    from judge.schemas.accounts import Account
    from judge.schemas.flags import Flagged, MatchList
    from judge.schemas.management import AuditEventInfo, EntrantInfo, RejudgeInfo
    from judge.schemas.monitoring import SiteStatus
    from judge.schemas.standings import Row


def show_entrants(entrants: Sequence[EntrantInfo]) -> None:
    rows = [
        {
            "ID": str(entrant.id),
            "Name": entrant.name,
            "Roster names": ", ".join(member.roster_name for member in entrant.members if member.roster_name),
            "Usernames": ", ".join(member.username for member in entrant.members),
            "Roster ids": ", ".join(member.roster_id for member in entrant.members if member.roster_id),
            "Sections": ", ".join(dict.fromkeys(member.section for member in entrant.members if member.section)),
            "Extension": when(entrant.ends_at) if entrant.ends_at else "",
            "Disqualified": entrant.disqualified or "",
        }
        for entrant in entrants
    ]
    text = "Name", "Roster names", "Usernames", "Roster ids", "Sections", "Extension", "Disqualified"
    table(rows, "Nobody has entered yet.", left=text)


def show_flags(found: MatchList) -> None:
    if not found.flags:
        say("No entry matches another.")
    for match in found.flags:
        kind = "source, up to names, comments and layout" if match.kind == "source" else "moves on every case"
        same = f"The same {kind}{' (as a starter)' * match.starter}"
        say(same if match.similarity is None else f"Similar source: {match.similarity:.0%}", "bold")
        for each in match.submissions:
            say(f"  {_flagged(each)}")
    if found.comparison.compared_at is None:
        say("The search for similar sources is under way. Ask again in a minute.")
    elif found.comparison.state == "outdated":
        made = when(found.comparison.compared_at)
        say(f"The search for similar sources, of {made}, is older than the last upload or change. A new one follows.")


def _flagged(each: Flagged) -> str:
    if each.name is None:
        return "an entry in an earlier contest, which you do not run"
    if each.origin == "built_in":
        return f"the game's baseline {each.name}"
    mark = " (baseline)" if each.baseline else " (counts)" * each.counted
    place = f" in {each.contest}" if each.contest else ""
    return f"submission {each.submission}{place}{mark}: {identified(each.name, each.members)}"


def show_log(events: Sequence[AuditEventInfo], *, with_contest: bool) -> None:
    if not events:
        say("Nothing is logged yet.")
    for event in events:
        subject = f" ({event.subject})" if event.subject else ""
        place = f" in {event.contest}" if with_contest and event.contest else ""
        say(f"{when(event.at)}  {event.actor}: {event.act.replace('_', ' ')}{subject}{place}")
        if event.detail:
            quoted(event.detail)


def show_accounts(accounts: Sequence[Account]) -> None:
    rows = [{"Name": each.name, "Shown as": each.display_name, "Role": each.role} for each in accounts]
    table(rows, "There is no such account.", left=("Name", "Shown as", "Role"))


def show_rejudge(rejudge: RejudgeInfo, contest: str) -> None:
    scope = f"submission {rejudge.submission}" if rejudge.submission else "everyone"
    say(f"Rejudge of {scope}: {rejudge.state}", "bold")
    played = f"{rejudge.finished:,} of {count(rejudge.submissions, 'submission')}"
    rules = [f"{each.name} from {each.old} to {each.new}" for each in rejudge.rule_changes] or rejudge.changed_rules
    facts({"Reason": rejudge.reason, "Rules changed": ", ".join(rules) or "none", "Played": played})
    if rejudge.failed:
        say(f"The judge failed on {count(rejudge.failed, 'submission')}.", "red")
    if rejudge.state == "running":
        say(f"For the preview, run: tenguess contest rejudge show {contest} --wait")
    is_ready = rejudge.state == "ready"
    if rejudge.preview:
        old, new = ("Now", "If applied") if is_ready else ("Before", "Now")
        rows = [
            {"Name": each.name, old: _standing(each.before), new: _standing(each.after)} for each in rejudge.changes
        ]
        table(rows, f"No rank or score {'would change' if is_ready else 'changed'}.", left=("Name", old, new))
    if is_ready:
        command = f"tenguess contest rejudge apply {contest} --preview {rejudge.preview_id}"
        say(f"Nothing is live yet. Drop it, or run: {command}")


def _standing(row: Row | None) -> str:
    if row is None:
        return "not on the board"
    cost = "no score" if row.score is None else f"{row.score:.3f}"
    return f"{cost}, {f'rank {row.rank}' if row.rank else 'baseline'}, ID {row.submission}"


def show_status(site: SiteStatus) -> None:
    if not any(worker.takes_work for worker in site.workers):
        say("No worker takes work. Submissions wait in the queue until `tenguess worker` is started.\n", "bold red")
    elif site.unserved:
        say(f"Work is waiting in {', '.join(site.unserved)}, which no running worker offers.\n", "bold red")
    workers = [
        {
            "Worker": worker.name,
            "State": worker.state,
            "Playing": f"{worker.playing} of {worker.slots}",
            "Last heard": _ago(worker.heartbeat_at),
            "Languages": ", ".join(worker.languages),
        }
        for worker in site.workers
    ]
    table(workers, "No worker in the last day.", left=("Worker", "State", "Languages"), optional=("Languages",))
    say("")
    queue = [
        {
            "Batches": work.kind,
            "Playing": f"{work.playing:,}",
            "Waiting": f"{work.waiting:,}",
            "Oldest queued": _ago(work.oldest_at) if work.oldest_at else "",
        }
        for work in site.queue
        if work.playing or work.waiting
    ]
    table(queue, "The queue is empty.", left=("Batches",))
    say("")
    failures = [
        {
            "Submission": str(failure.submission),
            "Contest": failure.contest or "(a trial)",
            "State": "given up" if failure.given_up else "trying again",
            "When": when(failure.at),
        }
        for failure in site.failures
    ]
    table(failures, "Nothing has failed.", left=("Contest", "State", "When"))
    if any(failure.error for failure in site.failures):
        say("The causes can quote hidden cases. --json shows them.", "dim")


def _ago(time: datetime) -> str:
    return f"{duration(max(0, (datetime.now(UTC) - time).total_seconds()))} ago"
