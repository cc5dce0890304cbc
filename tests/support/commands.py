"""The client commands, run in the test's own process against a site."""

import json
from dataclasses import dataclass
from functools import cache
from unittest.mock import patch

from typer.main import get_command
from typer.testing import CliRunner

from judge.cli.main import app_for

# Building the commands takes longer than running one.
_app_for, _built = cache(app_for), cache(get_command)


def run(*arguments, **options):
    with patch("typer.testing._get_command", _built):
        return CliRunner().invoke(_app_for(arguments[0]), [*map(str, arguments)], catch_exceptions=False, **options)


def refusal(*arguments):
    result = run(*arguments, "--json")
    return result.exit_code, json.loads(result.stdout)["error"]["code"]


@dataclass
class Person:
    """Calling one runs a command with their token, and gives what it printed."""

    url: str
    token: str

    def __call__(self, *arguments, status=0, **options):
        done = run(*arguments, "--url", self.url, "--token", self.token, **options)
        assert done.exit_code == status, done.output
        return done.stdout if "--json" in arguments else done.output

    def json(self, *arguments, status=0):
        return json.loads(self(*arguments, "--json", status=status))

    def refusal(self, *arguments):
        return self.json(*arguments, status=2)["error"]


def sign_up(site, name, *flags):
    added = run("user", "add", name, *flags, env=site.settings.environment())
    assert added.exit_code == 0, added.output
    return Person(site.url, added.stdout.splitlines()[-1])
