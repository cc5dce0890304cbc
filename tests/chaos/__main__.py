"""The chaos run. It prints a table, and exits 1 unless every promise held."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from tests.chaos.audit import FLAWS, litter
from tests.chaos.faults import BOTH, FAULTS
from tests.chaos.machine import enter_namespaces
from tests.chaos.rigs import running
from tests.chaos.strikes import strike_all
from tests.support.waiting import wait_for

DISK_MIB = 256


def options():
    parser = argparse.ArgumentParser("python -m tests.chaos", description=__doc__)
    parser.add_argument("--seed", default="1", help="chooses the bots, the moments and each fault's variant")
    parser.add_argument("--submissions", type=int, default=20, help="for each fault")
    parser.add_argument("--rigs", nargs="+", choices=BOTH, default=BOTH)
    parser.add_argument("--faults", nargs="+", choices=[fault.name for fault in FAULTS])
    parser.add_argument("--lease", type=float, default=20, help="TENGUESS_LEASE_SECONDS")
    parser.add_argument("--resume", type=float, default=30, help="the seconds within which work must resume")
    parser.add_argument("--logs", type=Path, help="a folder in which to keep the servers' logs")
    return parser.parse_args()


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def run_rig(name, wanted, folder):
    """Returns the complaints."""
    complaints = []
    faults = [fault for fault in FAULTS if name in fault.rigs and fault.name in (wanted.faults or [fault.name])]
    (temporary := folder / f"{name}-temporary").mkdir(parents=True)
    os.environ["TMPDIR"] = str(temporary)
    settings = {"workers": 1 if name == "hosts" else 2, "lease_seconds": wanted.lease, "rate_factor": 1_000}
    settings["processes"] = 2
    with running(name, folder, disk_mib=DISK_MIB, **settings) as rig:
        for fault, found in strike_all(rig, faults, wanted.seed, wanted.submissions):
            resumed = "never" if found["resumed"] is None else f"{found['resumed']:.1f}"
            row(name, fault.label, found["uploads"], found["replayed"], *(found[flaw] for flaw in FLAWS), resumed)
            complaints += [f"{fault.name}: {found[flaw]} {flaw}" for flaw in (*FLAWS, "errors") if found[flaw]]
            if fault.interrupts and not found["replayed"]:
                complaints.append(f"{fault.name}: it never met a batch in play")
            if not found["met a changeover"]:
                complaints.append(f"{fault.name}: it never met a change of round")
            if found["resumed"] is None or found["resumed"] > wanted.resume:
                complaints.append(f"{fault.name}: work did not resume in time")
        try:
            wait_for(lambda: not litter(rig, temporary), patience=30)
        except AssertionError:
            complaints += [f"left behind: {thing}" for thing in litter(rig, temporary)]
    return complaints


def main():
    wanted = options()
    enter_namespaces(required=True)
    with tempfile.TemporaryDirectory(prefix="tenguess-chaos-") as scratch:
        row("Server", "Fault", "Uploads", "Batches replayed", *map(str.capitalize, FLAWS), "Resumed in (s)")
        print("|---" * 9 + "|")
        folder = (wanted.logs or Path(scratch)).absolute()
        complaints = [f"{name}, {each}" for name in wanted.rigs for each in run_rig(name, wanted, folder)]
    print("\n".join(["", *complaints]) if complaints else "\nEvery promise held, and nothing was left behind.")
    return bool(complaints)


sys.exit(main())
