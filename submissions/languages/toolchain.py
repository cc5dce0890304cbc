"""Where a language's tools are on this machine."""

import os
import re
import shlex
import shutil
import sys
from dataclasses import dataclass
from glob import escape, glob
from pathlib import Path

from submissions.languages.definition import Language

# The system's build comes first: one under a private home cannot be read by the sandbox's user.
SYSTEM_PATH = "/usr/bin"
_CHECKOUT = Path(__file__).parents[2]
_VENV = _CHECKOUT / ".venv" if (_CHECKOUT / "deploy/start").exists() else Path(sys.prefix)
# Where toolchains from conda-forge go. Root's sandboxes run as another user, who may be unable to read the checkout.
ROOT_TOOLS = Path("/opt/tenguess/tools")
USER_TOOLS = _VENV / "tools"
_STANDARD_FOLDERS = ("bin", "lib", "lib64", "libexec")
_RECENT_PYTHON = re.compile(r"python3\.(?:1[1-9]|[2-9]\d)")


@dataclass(frozen=True)
class Toolchain:
    tool: Path
    home: Path
    """The folder above the tool's own: /usr, or the root of a JDK."""
    mounts: tuple[Path, ...]
    """All that the sandbox needs to see of it."""


def find_toolchain(language: Language) -> Toolchain | None:
    # Ours come before the PATH, so that installing one mends a host whose own does not work in the sandbox.
    ours = (conda_prefix(language), ROOT_TOOLS / language.id) if language.conda_package else ()
    folders = (SYSTEM_PATH, *(str(prefix / "bin") for prefix in ours), os.environ.get("PATH", ""))
    found = shutil.which(language.tool, path=os.pathsep.join(folders))
    if found is None:
        return None
    tool = Path(found).resolve()
    if language.tool == "python3" and not _RECENT_PYTHON.fullmatch(tool.name):
        return _own_python()
    home = tool.parent.parent
    # Never the whole of `home`: for a tool in ~/bin, that would be somebody's home folder.
    patterns = [*(f"{{home}}/{folder}" for folder in _STANDARD_FOLDERS), *language.mounts]
    filled = (
        pattern.replace("{home}", escape(str(home))).replace("{tool_folder}", escape(str(tool.parent)))
        for pattern in patterns
    )
    paths = (path for pattern in filled for path in sorted(glob(pattern)))  # noqa: PTH207
    return Toolchain(tool, home, (*map(Path, paths), tool))


def _own_python() -> Toolchain:
    """For a system whose own is too old for the harness, such as macOS. A virtual environment brings its numpy."""
    paths = (Path(home, name) for home in (sys.base_prefix, sys.prefix) for name in (*_STANDARD_FOLDERS, "pyvenv.cfg"))
    return Toolchain(Path(sys.executable), Path(sys.prefix), tuple(path for path in paths if path.exists()))


def conda_prefix(language: Language) -> Path:
    """Where this user installs the language's package from conda-forge."""
    return (ROOT_TOOLS if os.geteuid() == 0 else USER_TOOLS) / language.id


def how_to_install(language: Language) -> str:
    if not language.conda_package:
        return f"sudo apt-get install {' '.join(language.packages)}"
    prefix, home = conda_prefix(language), os.environ.get("HOME", "")
    # The site shows this command to anybody, so it does not spell out whose home the checkout is in.
    in_home = home.strip("/") and prefix.is_relative_to(home)
    place = f"~/{shlex.quote(str(prefix.relative_to(home)))}" if in_home else shlex.quote(str(prefix))
    return (
        f"micromamba create --yes --prefix {place} --override-channels --channel conda-forge {language.conda_package}"
    )
