"""Tenguess installed outside the checkout. Its libraries are borrowed from the tests' own environment."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from importlib.metadata import packages_distributions
from zipfile import ZipFile

from judge.settings import Settings
from submissions.languages import get_language
from tests.support import ROOT, servers
from tests.support.bots import STARTER

PACKAGES = ("judge", "submissions", "workers")


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def as_repository(folder):
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "All", cwd=folder)
    return folder


def test_up_and_run_work_when_installed_from_git_and_a_wheel_holds_the_same(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)  # It could hide what was installed.
    repository, venv = as_repository(tmp_path / "source"), tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv, cwd=tmp_path)
    [site_packages] = venv.glob("lib/*/site-packages")
    (site_packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = venv / "bin/python"
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed")
    run(python, "-m", "pip", "install", *offline, f"git+{repository.as_uri()}", cwd=tmp_path)
    run(sys.executable, "-m", "build", "--no-isolation", cwd=repository)
    with ZipFile(*repository.glob("dist/*.whl")) as wheel:
        packed = {name: wheel.read(name) for name in wheel.namelist() if name.startswith(PACKAGES)}
    paths = (path for package in PACKAGES for path in (site_packages / package).rglob("*") if path.suffix != ".pyc")
    assert packed == {str(path.relative_to(site_packages)): path.read_bytes() for path in paths if path.is_file()}
    shutil.rmtree(repository)
    assert run(python, "-c", "import judge; print(judge.__file__)", cwd=tmp_path).startswith(str(venv))

    monkeypatch.setattr(servers, "TENGUESS", venv / "bin/tenguess")
    run(servers.TENGUESS, "init", cwd=tmp_path)
    assert json.loads(run(servers.TENGUESS, "run", "bot.py", "--games", "20", "--json", cwd=tmp_path))["summary"][
        "solved"
    ]
    with servers.Site(Settings(data=tmp_path / "data", workers=1, **servers.LEAN), tmp_path) as site:
        token = site.add_user("entrant")
        assert site.result(token, site.submit(token, STARTER))["summary"]["games"] == 1_000
        page = site.http.get("/contests/guess-the-word/leaderboard").text
        assert "entrant" in page
        assert site.http.get(re.search(r'stylesheet" href="([^"]+)', page)[1]).status_code == 200


def canonical(requirement):
    return re.sub("[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def runs_in_the_sandbox(path):
    """Such a file runs on the system's Python, whose libraries come from Debian."""
    recipes = get_language("python").styles.values()
    return path.name == "libraries.py" or any(path.name in recipe.files for recipe in recipes)


def test_every_library_is_declared_and_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = set(map(canonical, project["dependencies"]))
    pins = [line for line in (ROOT / "deploy/constraints.txt").read_text().splitlines() if not line.startswith("#")]
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", pin) for pin in pins)
    assert declared | set(map(canonical, project["optional-dependencies"]["test"])) <= set(map(canonical, pins))

    modules = set()
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        if "examples" not in path.parts and not runs_in_the_sandbox(path):
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.Import):
                    modules |= {alias.name.partition(".")[0] for alias in node.names}
                elif isinstance(node, ast.ImportFrom):
                    modules.add(node.module.partition(".")[0])
    distributions = packages_distributions()
    imported = {canonical(distributions[module][0]) for module in modules - {*sys.stdlib_module_names, *PACKAGES}}
    assert imported <= declared


def test_up_names_a_missing_library_and_does_not_start(tmp_path):
    # A view of this machine in which Debian's Python has no libraries. Root stays root, to be able to drop it.
    hide = 'mount -t tmpfs none /usr/lib/python3/dist-packages && exec "$@"'
    own_mounts = ["unshare", "--mount", "sh", "-c", hide, "sh"]
    if os.geteuid():
        own_mounts = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/usr/lib/python3/dist-packages"]
    command = [*own_mounts, servers.TENGUESS, "up", "--port", "0", "--data", tmp_path / "data"]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)
    assert (done.returncode, done.stdout) == (3, "")
    assert re.fullmatch(r"Error: .*No module named .*apt-get install .*python3-numpy.*\n", done.stderr)
