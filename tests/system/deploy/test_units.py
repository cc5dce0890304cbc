"""The systemd files, through systemd's own tools. tests/system/deploy/cgroup-v2 runs them."""

import pytest

from judge.settings import PREFIX, Settings
from tests.support.servers import TENGUESS
from tests.system.deploy.shipped import DEPLOY, attempt, shipped

UNITS = sorted(path.name for kind in ("service", "timer") for path in DEPLOY.glob(f"systemd/*.{kind}"))


def complaints(folder, changes):
    for name in UNITS:
        text = shipped(f"systemd/{name}", changes.get(name, {}))
        (folder / name).write_text(text.replace("/opt/tenguess/app/.venv/bin/tenguess", str(TENGUESS)))
    done = attempt("systemd-analyze", "verify", "--man=no", *UNITS, cwd=folder)
    # A setting that it cannot read is only a warning. Those about this machine's own units are not ours.
    ours = [line for line in done.stderr.splitlines() if "tenguess" in line]
    return ours or done.returncode


def test_systemd_accepts_the_units(tmp_path):
    assert len(UNITS) == 4
    assert not complaints(tmp_path, {})


def test_systemd_notices_a_broken_unit(tmp_path):
    [complaint] = complaints(tmp_path, {"tenguess-worker.service": {"KillMode=mixed": "KillMode=mixt"}})
    assert "mixt" in complaint


@pytest.mark.parametrize("name", [name for name in UNITS if name.endswith(".service")])
def test_each_service_is_unprivileged(name):
    lines = set(shipped(f"systemd/{name}", {}).splitlines())
    assert {"User=tenguess", "NoNewPrivileges=yes", "CapabilityBoundingSet=", "ProtectSystem=strict"} <= lines


@pytest.mark.parametrize(("changes", "valid"), [({}, True), ({"u tenguess": "q tenguess"}, False)])
def test_sysusers_would_make_the_user(tmp_path, changes, valid):
    (tmp_path / "etc").mkdir()
    text = shipped("systemd/tenguess.sysusers", changes)
    done = attempt("systemd-sysusers", "--dry-run", f"--root={tmp_path}", "-", input=text)
    assert (done.returncode == 0, "Creating user 'tenguess'" in done.stderr) == (valid, valid), done.stderr


def test_the_environment_file_names_real_settings_and_sets_none():
    lines = [line for line in shipped("systemd/tenguess.env", {}).splitlines() if line and line[0] != "#"]
    assert lines
    assert set(lines) <= {f"{PREFIX}{name.upper()}=" for name in Settings.model_fields}
