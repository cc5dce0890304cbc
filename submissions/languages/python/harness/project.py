"""Lets a bot of several files import them as it does on its author's machine. Runs inside the sandbox."""

from __future__ import annotations

import os.path
import sys
from types import ModuleType

# A bot may have modules of these names. The harness already holds its own.
_OURS = ("harness", "loading", "seeds", "project")


def enter(module: ModuleType, main: str) -> None:
    """`module` is about to run the file `main`, which is a relative path."""
    *folders, name = main.removesuffix(".py").split("/")
    paths = [os.path.abspath("/".join(folders[:depth])) for depth in range(len(folders), 0, -1)]  # noqa: PTH100
    sys.path[:] = dict.fromkeys((*paths, *sys.path))
    for ours in _OURS:
        sys.modules.pop(ours, None)
    module.__file__ = f"{paths[0]}/{name}.py"
    package = folders[len(folders) - _package_depth(paths[:-1]) :]
    module.__package__ = ".".join(package)
    if module.__name__ != "__main__" and name != module.__name__ and _exists(paths, module.__name__):
        del sys.modules[module.__name__]
        module.__name__ = name
    if package:
        from contextlib import suppress

        # Its __init__.py may take names from the main module, which has none yet. So it gets a copy of its own.
        with suppress(Exception):
            __import__(module.__package__)
    # Any other module that imports the main one must get this one, and not load it a second time.
    for alias in (name, ".".join((*package, name))):
        if alias not in sys.stdlib_module_names:
            sys.modules.setdefault(alias, module)


def _package_depth(paths: list[str]) -> int:
    """The folders up to the outermost with an `__init__.py`. Without any, they all count, as for `python -m`."""
    marked = [depth for depth, path in enumerate(paths, 1) if os.access(f"{path}/__init__.py", os.R_OK)]
    return max(marked, default=len(paths))


def _exists(paths: list[str], name: str) -> bool:
    return any(os.access(f"{path}/{name}{suffix}", os.R_OK) for path in paths for suffix in ("", ".py"))
