"""The work and the output of `verify`."""

from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from judge.archive import layout
from judge.archive.commitment import changes_of
from judge.archive.reader import open_archive
from judge.archive.terms import is_digest
from judge.archive.verification import LiveSite, Verification, verify
from judge.cli import terminal
from judge.cli.local.contest_source import archive_path, connect, is_url, round_in
from judge.errors import BadInput, JudgeFailure
from judge.schemas.standings import Row

_SHOWN_ROWS = 10
_SHOWN_FIELDS = {"rank", "name", "submission", "score", "score_interval", "exact", "cost"}


def _digest(text: str | None, option: str) -> str | None:
    if text is not None and not is_digest(text := text.strip()):
        raise BadInput("bad_usage", f"{option} takes 64 hexadecimal digits, not {text[:80]!r}.")
    return text


def check_contest(url_or_path: str, key_sha256: str | None, terms_sha256: str | None) -> Verification:
    key_sha256, terms_sha256 = _digest(key_sha256, "--key-sha256"), _digest(terms_sha256, "--terms-sha256")
    if not is_url(url_or_path):
        with open_archive(archive_path(url_or_path)) as archive:
            return verify(archive, key_sha256, None, terms_sha256)
    try:
        with connect(url_or_path) as (client, slug), TemporaryDirectory(prefix="tenguess-") as folder:
            number, current = round_in(url_or_path), client.terms(slug)
            if number is None and current.key is None and current.round > 1:
                number = current.round - 1
            with (path := Path(folder, "archive.zip")).open("wb") as file:
                client.download_archive(slug, file, layout.LARGEST_ARCHIVE, number)
            live = LiveSite(slug, client.terms(slug, number), client.leaderboard(slug, round=number))
            with open_archive(path) as archive:
                return verify(archive, key_sha256, live, terms_sha256)
    except OSError as error:
        raise JudgeFailure("no_space", f"The archive cannot be kept in a temporary file: {error.strerror}.") from None


def to_json(result: Verification, *, key_given: bool, terms_given: bool) -> dict[str, object]:
    findings = result.findings
    return {
        "verified": not findings.failed,
        "contest": result.terms.slug,
        "game": result.terms.game,
        "round": result.terms.round if result.terms.round_ended_at else None,
        "scoring": result.terms.scoring,
        "key_sha256": result.terms.key_sha256,
        "key_sha256_given": key_given,
        "terms_sha256": result.terms.terms_sha256,
        "terms_sha256_given": terms_given,
        "changes": [asdict(change) for change in changes_of(result.terms)],
        "rows": len(result.rows),
        "standings": [] if findings.failed else [row.model_dump(include=_SHOWN_FIELDS) for row in result.rows],
        "no_score": [row.submission for row in result.rows if not row.games],
        "cases": findings.cases,
        "outcomes": findings.outcomes,
        "moves": findings.moves,
        "failed": findings.failed,
        "failures": [asdict(failure) for failure in findings.failures],
    }


def _cells(row: Row) -> dict[str, str]:
    """A row of format 1 has no score of its own: its cost ranks."""
    score = row.cost if row.score is None else row.score
    return {
        "Rank": str(row.rank or "-"),
        "Name": " ".join(row.name[:60].splitlines()),
        "Score": "no score" if score is None else f"{score:.3f}" + " (exact)" * row.exact,
        "Mean cost": "" if row.cost is None else f"{row.cost:.3f}",
    }


def show(result: Verification, *, key_given: bool, terms_given: bool) -> None:
    def say(line: str, style: str = "") -> None:
        terminal.say(" ".join(line.splitlines()), style)

    terms, findings = result.terms, result.findings
    contest = f"{terms.title[:120]} ({terms.slug[:64]})" + f", round {terms.round}" * bool(terms.round_ended_at)
    if findings.failed:
        say(f"Not verified: {contest}", "bold red")
        for failure in findings.failures:
            say(f"- {failure.message}")
        shown = f" The first {len(findings.failures)} are shown." if findings.failed > len(findings.failures) else ""
        say(f"Failed checks: {findings.failed:,}.{shown}")
        return
    say(f"Verified: {contest}", "bold green")
    boards = "The leaderboard follows" if terms.round_ended_at else "Both leaderboards follow"
    say(f"Replayed {findings.moves:,} moves on {findings.cases:,} cases. {boards} from them.")
    terminal.table(list(map(_cells, result.rows[:_SHOWN_ROWS])), "The board is empty.", left=("Name",))
    if len(result.rows) > _SHOWN_ROWS:
        say(f"These are the first {_SHOWN_ROWS} of {len(result.rows):,} rows. --json has them all.", "dim")
    if unscored := sum(not row.games for row in result.rows):
        say(f"Rows with no score, which have no final moves to check: {unscored:,} of {len(result.rows):,}.", "yellow")
    if key_given:
        say("The key has the hash that you gave, so the cases were fixed when you noted it.")
    elif not terms_given:  # The terms hold the key's hash.
        say(f"The key's SHA-256 is {terms.key_sha256}")
        began = "round" if terms.round_ended_at or terms.round > 1 else "contest"
        say(f"Compare it with the hash that was published when the {began} began, or pass that as --key-sha256.")
    if terms.terms_sha256 is None:
        say("The contest did not commit to its terms, so a change of its rules would not show here.", "yellow")
    elif terms_given:
        say("Its first terms have the hash that you gave, so its key and rules were fixed when you noted it.")
    else:
        say(f"The SHA-256 of its first terms is {terms.terms_sha256}")
        say("Compare it likewise, or pass the published one as --terms-sha256.")
    if terms.history and not changes_of(terms):
        say("The terms did not change after the start.")
    for change in changes_of(terms):
        values = f"{change.field[:100]} from {str(change.old)[:100]} to {str(change.new)[:100]}"
        say(f"Announced change at {change.at}: {values}. Reason: {change.reason[:200]}", "yellow")
