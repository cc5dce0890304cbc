"""Prints the table of docs/operators/performance.md, and exits 1 if a target is missed. Run nothing else meanwhile."""

import argparse
import os
import sys
import tempfile

from tests.benchmarks import board, copies, engine, fairness, judging, large_uploads, luck, scheduling, shares
from tests.chaos.machine import enter_namespaces

PARTS = {
    part.__name__.replace("_", "-"): part
    for part in (
        *(luck.close_pair, luck.luck_share),
        *(engine.python, engine.twins, engine.typical, engine.start, shares.shares),
        *(judging.uploads, judging.latency, board.board, judging.more_cases, scheduling.more_entrants),
        *(fairness.sleepers, large_uploads.large_uploads, copies.copies),
    )
}


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--repeats", type=int, default=3, help="the rounds of which the median is taken")
    wanted = parser.parse_args()
    enter_namespaces()
    missed = False
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        print("| Measure | Result | Target |\n|---|---|---|")
        for name in wanted.only:
            for figure in PARTS[name](wanted.repeats):
                print(figure.row(), flush=True)
                missed |= figure.missed
    return missed


if __name__ == "__main__":
    sys.exit(main())
