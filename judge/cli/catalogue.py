"""Which module has each command, so that a start loads only the one that it needs, and `--help` loads none."""

from typing import NamedTuple

PURPOSE = "Judge bots that play hidden-secret guessing games, and run contests for them."


class Command(NamedTuple):
    module: str
    summary: str


GROUPS = {
    "team": ("remote.entry:team_app",),
    "contest": (
        "admin.contests:app",
        "admin.entrants:app",
        "admin.courses:app",
        "admin.rejudge:group",
        "admin.attachments:app",
        "admin.next_term:app",
    ),
    "user": ("admin.server:user_app", "admin.accounts:user_app"),
    "site": ("admin.accounts:site_app",),
}
"""The commands that have commands of their own, and where those are."""

SECTIONS = {
    "On this machine": {
        "init": Command("local.commands", "Write a starter bot that already plays"),
        "run": Command("local.commands", "Judge a bot"),
        "compare": Command("local.commands", "Judge several bots on the same cases"),
        "doctor": Command("local.commands", "Show what this machine has, and how to add the rest"),
        "check-game": Command("local.commands", "Check a game, such as a plug-in of your own"),
    },
    "Entering a contest": {
        "login": Command("remote.commands", "Check an API token and save it"),
        "submit": Command("remote.commands", "Upload a bot, wait, and show its rank"),
        "status": Command("remote.commands", "Show how a submission is doing"),
        "submissions": Command("remote.commands", "List your submissions"),
        "cancel": Command("remote.commands", "Take back a submission that is still queued"),
        "leaderboard": Command("remote.commands", "Show a contest's standings"),
        "source": Command("remote.results", "Show a submission's source"),
        "cases": Command("remote.results", "Show a submission's secrets, moves and logs"),
        "compare-submissions": Command("remote.results", "Say whether one submission is better than another"),
        "join": Command("remote.entry", "Join a contest that is by invitation"),
        "entry": Command("remote.entry", "Show your team, deadline, quota and mark"),
        "pin": Command("remote.entry", "Make a submission count in place of your latest"),
        "unpin": Command("remote.entry", "Let your latest submission count again"),
        "team": Command("", "Start, join or leave a team"),
        "ask": Command("remote.entry", "Ask the organiser a question"),
        "news": Command("remote.entry", "Show announcements, questions and answers"),
        "verify": Command("local.commands", "Check a finished contest's key, moves and standings"),
    },
    "Organising": {
        "contest": Command("", "Look at contests, and run your own"),
        "user": Command("", "Manage a site's accounts"),
        "site": Command("", "Manage a whole site"),
    },
    "Running a server": {
        "up": Command("admin.server", "Run the site, a worker and the sweeper"),
        "serve": Command("admin.server", "Run the site and the sweeper"),
        "worker": Command("admin.server", "Judge for a site that is started apart"),
        "migrate": Command("admin.server", "Create the database, or bring it up to date"),
        "backup": Command("admin.backups", "Save the database to a file"),
        "restore": Command("admin.backups", "Load a backup"),
    },
}

COMMANDS = {name: command for section in SECTIONS.values() for name, command in section.items()}


def overview() -> str:
    lines = ["Usage: tenguess COMMAND [ARGS]...", "", PURPOSE]
    width = max(map(len, COMMANDS))
    for heading, section in SECTIONS.items():
        lines += ["", f"{heading}:", *(f"  {name:{width}}  {command.summary}" for name, command in section.items())]
    return "\n".join([*lines, "", "`tenguess COMMAND --help` says more."])
