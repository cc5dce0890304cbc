"""Which module has each command, so that a start loads only the one that it needs, and `--help` loads none."""

from typing import NamedTuple

PURPOSE = "Judge bots that play hidden-secret guessing games, and run contests for them."


class Command(NamedTuple):
    module: str
    summary: str


GROUPS = {
    "team": ("entering.team_app",),
    "contest": ("organising.app", "managing.app", "rejudging.group"),
    "user": ("server.user_app", "accounts.user_app"),
    "site": ("health.app", "accounts.site_app"),
}
"""The commands that have commands of their own, and where those are."""

SECTIONS = {
    "On this machine": {
        "init": Command("local", "Write a starter bot that already plays"),
        "run": Command("local", "Judge a bot"),
        "compare": Command("local", "Judge several bots on the same cases"),
        "doctor": Command("local", "Show what this machine has, and how to add the rest"),
        "check-game": Command("local", "Check a game, such as a plug-in of your own"),
    },
    "Entering a contest": {
        "login": Command("remote", "Check an API token and save it"),
        "submit": Command("remote", "Upload a bot, wait, and show its rank"),
        "status": Command("remote", "Show how a submission is doing"),
        "submissions": Command("remote", "List your submissions"),
        "cancel": Command("remote", "Take back a submission that is still queued"),
        "leaderboard": Command("remote", "Show a contest's standings"),
        "source": Command("results", "Show a submission's source"),
        "cases": Command("results", "Show a submission's secrets, moves and logs"),
        "compare-submissions": Command("results", "Say whether one submission is better than another"),
        "join": Command("entering", "Join a contest that is by invitation"),
        "entry": Command("entering", "Show your team, deadline and quota"),
        "pin": Command("entering", "Make a submission count in place of your latest"),
        "unpin": Command("entering", "Let your latest submission count again"),
        "team": Command("", "Start, join or leave a team"),
        "ask": Command("entering", "Ask the organiser a question"),
        "news": Command("entering", "Show announcements, questions and answers"),
        "verify": Command("verifying", "Check a finished contest's key, moves and standings"),
    },
    "Organising": {
        "contest": Command("", "Look at contests, and run your own"),
        "user": Command("", "Manage a site's accounts"),
        "site": Command("", "Manage a whole site"),
    },
    "Running a server": {
        "up": Command("server", "Run the site, a worker and the sweeper"),
        "serve": Command("server", "Run the site and the sweeper"),
        "worker": Command("server", "Judge for a site that is started apart"),
        "migrate": Command("server", "Create the database, or bring it up to date"),
        "backup": Command("backups", "Save the database to a file"),
        "restore": Command("backups", "Load a backup"),
    },
}

COMMANDS = {name: command for section in SECTIONS.values() for name, command in section.items()}


def overview() -> str:
    lines = ["Usage: tenguess COMMAND [ARGS]...", "", PURPOSE]
    width = max(map(len, COMMANDS))
    for heading, section in SECTIONS.items():
        lines += ["", f"{heading}:", *(f"  {name:{width}}  {command.summary}" for name, command in section.items())]
    return "\n".join([*lines, "", "`tenguess COMMAND --help` says more."])
