"""The command `site status`."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

import typer

from judge.cli.remote.site_command import Call, site_command
from judge.cli.terminal import duration, say, table, when

if TYPE_CHECKING:
    from judge.schemas.monitoring import SiteStatus

app = typer.Typer()


@site_command(app)
def status(call: Call) -> None:
    """Show the workers, the queue, and what the judge failed on."""
    from judge.schemas.monitoring import SiteStatus

    found = call.client.get(SiteStatus, "/site/status")
    call.tell(found, lambda: _show(found))


def _show(site: "SiteStatus") -> None:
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
    table(workers, "No worker in the last day.", left=("Worker", "State", "Languages"), spare=("Languages",))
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
