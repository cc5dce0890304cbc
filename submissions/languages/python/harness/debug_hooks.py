"""What the harness does differently under `tenguess run --debug`, which alone puts this file beside it."""

from __future__ import annotations

import os
import pdb
import sys
from functools import partialmethod
from pathlib import Path


def use_terminal(style: str) -> None:
    """pdb gets the terminal, and steps over the harness."""
    terminal = int(os.environ["TENGUESS_TERMINAL"])
    defaults: dict[str, object] = {"skip": ("harness", "loading", "seeds")}
    if style == "function":
        os.dup2(terminal, 0)
    else:  # Standard input and output carry the moves.
        defaults |= {"stdin": os.fdopen(terminal), "stdout": sys.stderr}
    pdb.Pdb.__init__ = partialmethod(pdb.Pdb.__init__, **defaults)  # type: ignore[method-assign, assignment]
    for name in ("cmd", "code"):  # pdb holds its own, and a bot may have modules of these names.
        sys.modules.pop(name, None)


def import_own_files(main: str, own_main: str) -> None:
    """Modules come from the author's folder and not from its copy, so that a debugger knows them by their paths."""
    copies = (str(folder.absolute()) for folder in Path(main).parents[:-1])
    own = dict(zip(copies, map(str, Path(own_main).parents), strict=False))
    sys.path[:] = [own.get(path, path) for path in sys.path]
