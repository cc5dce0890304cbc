"""What the harness does differently under `tenguess run --debug`, which alone puts this file beside it."""

from __future__ import annotations

import os
import sys
from functools import partialmethod
from pathlib import Path


def use_terminal(style: str) -> None:
    terminal = int(os.environ["TENGUESS_TERMINAL"])
    if style == "function":
        os.dup2(terminal, 0)
        return
    import pdb

    # In the other styles, standard input and output carry the moves.
    streams = {"stdin": os.fdopen(terminal), "stdout": sys.stderr}
    pdb.Pdb.__init__ = partialmethod(pdb.Pdb.__init__, **streams)  # type: ignore[method-assign, assignment]


def import_own_files(main: str, own_main: str) -> None:
    """Modules come from the author's folder and not from its copy, so that a debugger knows them by their paths."""
    copies = (str(folder.absolute()) for folder in Path(main).parents[:-1])
    own = dict(zip(copies, map(str, Path(own_main).parents), strict=False))
    sys.path[:] = [own.get(path, path) for path in sys.path]
