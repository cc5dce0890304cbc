"""Files that a command is shown without a copy."""

import os
import tempfile
from pathlib import Path

import pytest

from judge.referee.tools import run_to_end
from judge.sandbox import Command, bubblewrap
from tests.support.bots import sandbox

CHANGES = """
cat part
for path in part /proc/self/fd/*; do
    [ -f $path ] && { chmod 666 $path; echo changed >>$path; }
done
ls $(dirname $(readlink -f part))
"""


@pytest.mark.parametrize("owner", [os.geteuid(), os.geteuid() or bubblewrap.NOBODY], ids=["judge", "sandbox's uid"])
def test_a_file_in_a_private_folder_can_be_read_and_not_changed(owner):
    with tempfile.TemporaryDirectory() as folder:
        part = Path(folder, "part")
        part.write_text("lent\n")
        part.chmod(0o444)
        Path(folder, "neighbour").touch()
        for path in (part, folder):
            os.chown(path, owner, -1)
        _, output, _ = run_to_end(Command(("/bin/sh", "-c", CHANGES), shared_files={"part": part}), 10, sandbox())
        assert output.startswith(b"lent\n")
        assert b"neighbour" not in output
        assert (part.read_text(), part.stat().st_mode & 0o777) == ("lent\n", 0o444)
