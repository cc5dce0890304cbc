"""Commands run in the test's own process, which spares the start of an interpreter."""

import json

from typer.testing import CliRunner

from judge.cli.local.commands import app


def output_of(*arguments, status=0):
    """What a command that needs no server prints. It plays one batch at a time, since pytest must not be forked."""
    done = CliRunner().invoke(app, [*map(str, arguments), "--jobs=1"], catch_exceptions=False)
    assert done.exit_code == status, done.output[:2000]
    return done.output


def json_of(*arguments, status=0):
    return json.loads(output_of(*arguments, "--json", status=status))
