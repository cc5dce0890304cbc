"""The `contest` commands that concern a contest as a whole."""

import json
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from judge.cli.admin.attachments import upload_attachments
from judge.cli.admin.courses import export_gradebook, warn_if_reopened
from judge.cli.admin.views import show_log
from judge.cli.local.options import DEFAULT_GAME, AsJson, GameName
from judge.cli.output import exit_on_error
from judge.cli.remote import contest_views as views
from judge.cli.remote.files import new_file
from judge.cli.remote.parameters import DEFAULT_LAST, InRound, Last, Live, Message, Section, Slug, message_text
from judge.cli.remote.site_command import Call, newest, site_command
from judge.cli.terminal import say
from judge.errors import BadInput

if TYPE_CHECKING:
    from judge.schemas.contests import ContestInfo

EXPORTS = {"csv": "standings.csv", "json": "standings.json", "sources": "sources.zip", "archive": "archive.zip"}

app = typer.Typer()


@app.command()
def init(
    slug: Slug,
    path: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="The default is CONTEST.toml.")] = None,
    game: GameName = DEFAULT_GAME,
    as_json: AsJson = False,
) -> None:
    """Write a contest's TOML file to start from."""
    from judge.cli.admin.contest_file import example_file
    from judge.games import get_game
    from judge.schemas.fields import MAX_SLUG, SLUG

    with exit_on_error(as_json):
        if not SLUG.fullmatch(slug) or len(slug) > MAX_SLUG:
            message = f"A slug is up to {MAX_SLUG} lower-case letters, digits and single hyphens, as in spring-2030."
            raise BadInput("bad_usage", message)
        text, path = example_file(slug, get_game(game).name), path or Path(f"{slug}.toml")
        with new_file(path) as file:
            file.write(text.encode())
    if as_json:
        print(json.dumps({"file": str(path)}))
    else:
        say(f"Wrote {path}. Edit it, then run: tenguess contest save {quote(str(path))}")


@site_command(app)
def save(
    call: Call, path: Annotated[Path, typer.Argument(metavar="FILE", readable=False, help="The contest's TOML file.")]
) -> None:
    """Create a contest from its file, or make the one with that slug what the file says.

    Exits 1 if a reference does not play.
    """
    from judge.cli.admin.contest_file import read_with_attachments
    from judge.cli.remote.polling import wait_for_references

    wanted, files = read_with_attachments(path)
    organiser = call.client.organise(wanted.slug)
    try:
        before = organiser.spec()
    except BadInput as error:
        if error.code != "unknown_contest":
            raise
        created, contest, changed = True, call.client.create_contest(wanted), []
        upload_attachments(call, wanted.slug, files)
        heading = f"Created {contest.slug}. Publish both hashes: they show that cases and rules were fixed beforehand."
    else:
        earlier = call.client.contest(wanted.slug)
        created, contest = False, organiser.save(wanted)
        warn_if_reopened(earlier, contest)
        changed = [field for field, value in organiser.spec() if value != getattr(before, field)]
        changed += ["attachments"] * bool(upload_attachments(call, wanted.slug, files))
        heading = f"Saved {contest.slug}. Changed: {', '.join(changed)}." if changed else "Nothing changed."
        heading += " Access, times and rules that the file leaves out stay as they are."
    plays = True
    if contest.references:
        plays = wait_for_references(call.client, contest.slug)
        contest = call.client.contest(contest.slug)
    code = invitation_code(call, contest)

    def show() -> None:
        say(heading, "green")
        views.show_contest(contest, call.client.url, code)

    call.output({**dict(contest), "created": created, "changed": changed, "invitation": code}, show)
    if not plays:
        raise typer.Exit(1)


@site_command(app, anonymous=True)
def show(
    call: Call,
    contest: Slug,
    toml: Annotated[bool, typer.Option("--toml", help="For the organiser: print it as a file to save again.")] = False,
) -> None:
    """Show a contest's state, rules, statement and key."""
    if toml:
        from judge.cli.admin.contest_file import as_toml

        spec = call.client.organise(contest).spec()
        call.output(spec, lambda: print(as_toml(spec), end=""))
        return
    found = call.client.contest(contest)

    def show() -> None:
        views.show_contest(found, call.client.url, invitation_code(call, found))
        if found.statement:
            say(f"\n{found.statement.rstrip()}")

    call.output(found, show)


def invitation_code(call: Call, contest: "ContestInfo") -> str | None:
    may_see = contest.manager and contest.access == "invitation"
    return call.client.organise(contest.slug).invitation().code if may_see else None


@site_command(app, "list", anonymous=True)
def list_contests(
    call: Call, archived: Annotated[bool, typer.Option("--archived", help="The archived ones instead.")] = False
) -> None:
    """List the contests that you may see."""
    found = call.client.contests(archived=archived)
    call.output(found, lambda: views.show_contests(found.contests))


@site_command(app)
def unfreeze(call: Call, contest: Slug) -> None:
    """Lift the freeze. If the final has been played, the contest becomes final."""
    found = call.client.organise(contest).unfreeze()
    call.output(found, lambda: say(f"The freeze is lifted. The contest is {found.state}."))


@site_command(app)
def end_round(call: Call, contest: Slug) -> None:
    """End the round now: the bots play new cases, and then the old ones open."""
    found = call.client.organise(contest).end_round()
    line = f"Round {found.round} is ending. Round {found.round + 1} begins when the counted bots have played its cases."
    call.output(found, lambda: say(line))


@site_command(app, anonymous=True)
def rounds(call: Call, contest: Slug, last: Last = DEFAULT_LAST) -> None:
    """List the past rounds, with their keys."""
    found = page = call.client.rounds(contest, None)
    while page and len(found) < last:
        found = found + (page := call.client.rounds(contest, found[-1].round))
    call.output({"rounds": found[:last]}, lambda: views.show_rounds(found[:last]))


@site_command(app)
def invitation(
    call: Call,
    contest: Slug,
    renew: Annotated[bool, typer.Option("--renew", help="Replace the code. Those who have joined stay.")] = False,
) -> None:
    """Show the invitation code."""
    found = call.client.organise(contest).invitation(renew=renew)
    line = f"Entrants run: tenguess join {contest} {found.code}" if found.code else "It is public, and needs no code."
    call.output(found, lambda: say(line))


@site_command(app)
def announce(call: Call, contest: Slug, text: Message) -> None:
    """Post an announcement, in Markdown."""
    posted = call.client.organise(contest).announce(message_text(text))
    call.output(posted, lambda: views.show_news([posted], []))


@site_command(app)
def answer(
    call: Call,
    contest: Slug,
    question: Annotated[int, typer.Argument(help="Its number, as `tenguess news` shows it.")],
    text: Message,
    public: Annotated[bool, typer.Option("--public", help="Show it to all, without the asker's name.")] = False,
) -> None:
    """Answer a question, privately or to all."""
    answered = call.client.organise(contest).answer(question, message_text(text), public=public)
    call.output(answered, lambda: views.show_question(answered))


@site_command(app)
def log(call: Call, contest: Slug, last: Last = DEFAULT_LAST) -> None:
    """Show what the organiser and admins have done in a contest."""
    events = newest(call.client.organise(contest).log, last)
    call.output({"acts": events}, lambda: show_log(events, with_contest=False))


@site_command(app, anonymous=True)
def export(
    call: Call,
    contest: Slug,
    kind: Annotated[
        Literal["csv", "json", "gradebook", "sources", "archive"],
        typer.Argument(
            metavar="KIND", help="csv or json (the standings), gradebook, sources, or archive (for `verify`)."
        ),
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", readable=False, help="Where to write it.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    live: Live = False,
    number: InRound = None,
    section: Section = None,
    into: Annotated[
        Path | None, typer.Option(metavar="FILE", readable=False, help="The gradebook that Canvas or Moodle exported.")
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="NAME", help="The gradebook's column to fill.")] = None,
) -> None:
    """Save the standings, a filled gradebook, every source, or the archive of a finished contest or round."""
    from judge.archive.layout import LARGEST_ARCHIVE

    if section and kind in ("gradebook", "archive"):
        raise BadInput("bad_usage", "--section is for csv, json and sources.")
    if kind == "gradebook" and into and column and not number:
        export_gradebook(call, contest, into, column, output or Path(f"{contest}-gradebook.csv"), overwrite=overwrite)
        return
    if kind == "gradebook" or into or column:
        raise BadInput("bad_usage", f"Write: tenguess contest export {contest} gradebook --into FILE --column NAME")
    found = call.client.contest(contest)
    if number and kind != "archive":
        raise BadInput(
            "bad_usage",
            f"--round is for an archive. For its standings: tenguess leaderboard {contest} --round {number}",
        )
    if kind == "archive" and not found.key:
        number = number or found.round - 1 or None
    frozen = found.frozen and not live and not number
    path = output or Path(f"{contest}-{'frozen-' * frozen}{f'round-{number}-' * bool(number)}{EXPORTS[kind]}")
    with new_file(path, overwrite=overwrite) as file:
        call.client.organise(contest).export(
            EXPORTS[kind], file, LARGEST_ARCHIVE, live=live, round=number, section=section
        )
        size = file.tell()
    note = " The board is frozen, so later submissions are left out. --live includes them." * frozen
    if kind in ("csv", "json") and found.state != "final":
        note = f" The contest is not final yet, so check the file's `set` before you give marks.{note}"
    call.output({"file": str(path), "bytes": size, "frozen": frozen}, lambda: say(f"Wrote {path}.{note}"))
