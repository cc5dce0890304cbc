"""Fills a data folder for the guest of cgroup-v2, where a site takes minutes to start. Its bots are left waiting."""

import sys
from pathlib import Path

from judge.settings import Settings
from tests.support import ROOT
from tests.support.servers import LEAN, NO_CONTESTS, Site

EXAMPLES = ROOT / "submissions/examples/guess-the-word"
BOTS = {"hoarder": "memory_limit/hoards_memory.py", "sleeper": "time_limit/sleeps.py"}

if __name__ == "__main__":
    data, scratch = map(Path, sys.argv[1:])
    settings = Settings(data=data, database_url=None, broker_url=None, host="127.0.0.1", **LEAN | NO_CONTESTS)
    with Site(settings, scratch, "serve") as site:
        limits = {"memory_mib": 128, "average_seconds": 5, "case_seconds": 5}
        # The baselines are the work that is left for the check of `up`.
        contest = site.add_contest(site.add_user("admin", admin=True), baselines=True, practice_games=1, limits=limits)
        for name, example in BOTS.items():
            site.submit(site.add_user(name), (EXAMPLES / example).read_text(), contest=contest, filename=f"{name}.py")
