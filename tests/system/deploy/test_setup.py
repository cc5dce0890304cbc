"""The set-up steps, with stand-ins for apt-get and conda, so that nothing is installed."""

import os
import shutil
import subprocess

import pytest

from judge.sandbox import remedies
from submissions.languages import get_language, packages, toolchain
from tests.support import ROOT
from tests.support.entries import write_folder


def step(script, *arguments, path=""):
    command = ["bash", "-euo", "pipefail", "-c", f'. "$0"; {script}', ROOT / "deploy/setup.sh", *arguments]
    environment = os.environ | {"PATH": f"{path}:{os.environ['PATH']}"}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("release", "supported"),
    [
        ("ID=debian\nVERSION_ID=12", True),
        ("ID=debian", True),
        ("ID=ubuntu\nVERSION_ID=24.04", True),
        ("ID=linuxmint\nID_LIKE='ubuntu debian'\nVERSION_ID=22", True),
        ("ID=debian\nVERSION_ID=11", False),
        ("ID=ubuntu\nID_LIKE=debian\nVERSION_ID=22.04", False),
        ("ID=fedora\nVERSION_ID=42", False),
    ],
)
def test_an_unsupported_system_is_named(tmp_path, release, supported):
    (tmp_path / "os-release").write_text(f"{release}\nPRETTY_NAME='Some Linux'")
    done = step('check_system "$1"', tmp_path / "os-release")
    assert (done.returncode == 0) == supported
    assert ("Some Linux is not supported" in done.stderr) != supported


@pytest.mark.parametrize("uid", [0, 1000])
def test_only_missing_packages_are_installed_and_sudo_is_used_only_by_a_user(tmp_path, uid):
    calls = tmp_path / "calls"
    scripts = {"id": f"echo {uid}", "sudo": f'echo sudo >> {calls}; "$@"', "apt-get": f'echo "$*" >> {calls}'}
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    assert step("install_packages <<< 'bash is there'", path=tmp_path).stderr == ""
    assert not calls.exists()

    done = step("install_packages <<< $'bash is there\\nno-such-package does a job'", path=tmp_path)
    assert "no-such-package: does a job" in done.stderr
    assert calls.read_text().endswith("--no-install-recommends no-such-package\n")
    assert ("sudo" in calls.read_text()) == (uid != 0)


def test_an_unknown_language_is_refused():
    done = step("install_languages python,cobol")
    assert done.returncode == 2
    assert "no language called 'cobol'" in done.stderr


@pytest.fixture
def no_powershell(tmp_path, monkeypatch):
    """The language, on a host that does not have it."""
    for name in ("ROOT_TOOLS", "USER_TOOLS"):
        monkeypatch.setattr(toolchain, name, tmp_path / name.lower().replace("_", " "))
    monkeypatch.setattr(toolchain, "SYSTEM_PATH", "/nonexistent")
    monkeypatch.setenv("PATH", "/nonexistent")
    monkeypatch.setenv("HOME", "/nonexistent")
    return get_language("powershell")


def install_from_conda(language, folder, client=None, script=""):
    """Runs the step where `client` is the only conda client."""
    for name in ("rm", "mkdir", "chmod", "dirname"):
        (folder / name).symlink_to(shutil.which(name, path=os.defpath))
    if client:
        (folder / client).write_text(f'#!/bin/sh\necho "$@" > {folder}/call\nmkdir -p "$5/bin"\n{script}\n')
        (folder / client).chmod(0o755)
    steps = 'umask 077; . "$0"; install_from_conda <<< "$1"'
    lines = "\n".join(packages.from_conda(language))
    command = ["/bin/bash", "-euo", "pipefail", "-c", steps, ROOT / "deploy/setup.sh", lines]
    return subprocess.run(command, env={"PATH": str(folder)}, capture_output=True, text=True, check=True).stderr


@pytest.mark.parametrize(("client", "uid"), [("micromamba", 0), ("mamba", 1000), ("conda", 1000)])
def test_a_conda_package_goes_where_the_sandbox_can_read_it(no_powershell, tmp_path, monkeypatch, client, uid):
    monkeypatch.setattr(os, "geteuid", lambda: uid)
    install_from_conda(no_powershell, tmp_path, client, ': > "$5/bin/pwsh"; chmod +x "$5/bin/pwsh"')
    prefix = tmp_path / ("user tools" if uid else "root tools") / "powershell"
    assert toolchain.find_toolchain(no_powershell).home == prefix
    assert prefix.stat().st_mode & 0o777 == 0o755
    assert (tmp_path / "call").read_text().endswith("--override-channels --channel conda-forge powershell\n")
    assert list(packages.from_conda(no_powershell)) == []


@pytest.mark.parametrize("client", [None, "conda"], ids=["no client", "a failed install"])
def test_the_start_goes_on_without_a_conda_package_and_says_how_to_add_it(no_powershell, tmp_path, client):
    said = install_from_conda(no_powershell, tmp_path, client, "exit 1")
    prefix = toolchain.conda_prefix(no_powershell)
    assert "Going on without PowerShell" in said
    assert f"micromamba create --yes --prefix '{prefix}' --override-channels --channel conda-forge powershell" in said
    assert not prefix.exists()


def test_the_command_that_the_site_shows_names_nobodys_home(no_powershell, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert "--prefix ~/'user tools/powershell' " in toolchain.how_to_install(no_powershell)


@pytest.mark.parametrize(
    ("choice", "wanted"), [("default", True), ("all", True), ("java,pwsh", True), ("function", False), ("java", False)]
)
def test_which_choices_bring_powershell(choice, wanted):
    assert (get_language("powershell") in packages.choose(choice)) == wanted


@pytest.mark.parametrize("has_own_profile", [False, True], ids=["Ubuntu 24.04", "Ubuntu 25.04"])
def test_the_apparmor_profile_is_only_for_a_private_copy(tmp_path, has_own_profile):
    profiles, copy = tmp_path / "etc/apparmor.d", tmp_path / remedies.PRIVATE_FOLDER[1:] / "bwrap"
    scripts = {
        "bin/id": "echo 1000",
        "bin/sudo": '"$@"',
        "bin/dpkg-query": "echo installed",
        "bin/apparmor_parser": f'echo "$1 ${{2##*/}}" >> {tmp_path}/calls',
        "bin/bwrap": "true" if has_own_profile else f'[ "$0" = {copy} ]',
        "etc/apparmor.d/tenguess-bwrap": "",
        "etc/apt/apt.conf.d/other": "",
    }
    write_folder(tmp_path, {name: f"#!/bin/sh\n{script}\n" for name, script in scripts.items()})
    write_folder(tmp_path, {"proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1"})
    for name in scripts:
        (tmp_path / name).chmod(0o755)
    for _ in range(2):
        assert step('allow_namespaces "$1"', tmp_path, path=tmp_path / "bin").returncode == 0
    added = [] if has_own_profile else ["tenguess-sandbox"]
    assert (tmp_path / "calls").read_text().splitlines() == [
        "--remove tenguess-bwrap",
        *(f"--replace {n}" for n in added),
    ]
    assert [path.name for path in profiles.iterdir()] == added
    assert copy.exists() != has_own_profile
    assert f" {remedies.PRIVATE_FOLDER}/bwrap " in (ROOT / "deploy/apparmor/tenguess-sandbox").read_text()


def test_a_clone_by_git_for_windows_keeps_its_line_ends(tmp_path):
    write_folder(tmp_path / "origin", {name: (ROOT / name).read_bytes() for name in (".gitattributes", "deploy/start")})
    commit = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a"
    subprocess.run(
        f"{commit} && git clone -qc core.autocrlf=true . ../clone", shell=True, cwd=tmp_path / "origin", check=True
    )
    assert b"\r" not in (tmp_path / "clone/deploy/start").read_bytes()
