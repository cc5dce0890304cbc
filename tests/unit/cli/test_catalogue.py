import pytest
from typer.main import get_command

from judge.cli.catalogue import COMMANDS
from judge.cli.main import app_for
from tests.support.servers import tenguess


def test_the_catalogue_has_every_command():
    assert set(get_command(app_for("")).commands) == set(COMMANDS)


def test_each_command_is_in_the_module_that_the_catalogue_names():
    assert [name for name in COMMANDS if name not in get_command(app_for(name)).commands] == []


@pytest.mark.parametrize(("arguments", "status"), [(["--help"], 0), ([], 2)])
def test_help_lists_the_commands_and_loads_no_library(arguments, status):
    done = tenguess(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == status
    assert all(f"\n  {name} " in done.stdout for name in COMMANDS)
    assert "judge.cli.catalogue" in done.stderr
    assert "typer" not in done.stderr
