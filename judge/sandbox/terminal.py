"""Runs a command with no isolation and on this process's terminal, so that its author can debug it."""

import ctypes
import fcntl
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence

from judge.sandbox.process import Pipes
from judge.sandbox.unconfined import Unconfined

INPUT_VARIABLE = "TENGUESS_TERMINAL"
"""Names the descriptor on which the command can read the terminal, since its standard input is the judge's."""
_LOWEST_DESCRIPTOR = 10  # A harness takes 3 and 4.
_PR_SET_PTRACER, _ANY_PROCESS = 0x59616D61, -1


class OnTerminal(Unconfined):
    """The command stays in our process group, so it may read the terminal and gets Ctrl-C. Its log is not captured."""

    def spawn(
        self, pipes: Pipes, arguments: Sequence[str], environment: Mapping[str, str], folder: str
    ) -> subprocess.Popen[bytes]:
        terminal = fcntl.fcntl(0, fcntl.F_DUPFD, _LOWEST_DESCRIPTOR)
        try:
            return subprocess.Popen(
                arguments,
                stdin=pipes.theirs[0],
                stdout=pipes.theirs[1],
                env={**environment, INPUT_VARIABLE: str(terminal)},
                cwd=folder,
                pass_fds=(terminal,),
                preexec_fn=_let_debuggers_attach if sys.platform == "linux" else None,
            )
        finally:
            os.close(terminal)


def _let_debuggers_attach() -> None:
    """Ubuntu otherwise lets a user trace only a debugger's own children. A kernel with no such rule ignores this."""
    ctypes.CDLL(None).prctl(_PR_SET_PTRACER, ctypes.c_long(_ANY_PROCESS), 0, 0, 0)
