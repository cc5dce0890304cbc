"""The site's memory while many entrants upload a bot with a large table at once."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.figures import Figure, seconds
from tests.chaos.rigs import running
from tests.support.entries import table_bot, zipped

AT_ONCE = 20


def _status_mib(process, field):
    return int(Path(f"/proc/{process.pid}/status").read_text().partition(f"{field}:")[2].split()[0]) / 1024


def _own_zip():
    """No piece of its table is like another's, so each must be stored."""
    table = bytearray(table_bot()["table.npy"])
    for at in range(1_000, len(table) - 8, 100_000):
        table[at : at + 8] = os.urandom(8)
    return zipped(table_bot() | {"table.npy": bytes(table)})


def large_uploads(_repeats):
    zips = [_own_zip() for _ in range(1 + AT_ONCE)]
    for name, label in (("up", "SQLite"), ("hosts", "PostgreSQL")):
        with tempfile.TemporaryDirectory() as folder, running(name, Path(folder), processes=1, workers=1) as rig:
            site = rig.site
            tokens = [site.add_user(f"user{number}") for number in range(len(zips))]
            slug = site.add_contest(None, game="wordle", settings={})

            def upload(number, site=site, tokens=tokens, slug=slug):
                return site.submit(tokens[number], zips[number], contest=slug, filename="bot.zip")

            upload(AT_ONCE)
            process = site.child("site")
            before = _status_mib(process, "VmRSS")
            with ThreadPoolExecutor(AT_ONCE) as pool:
                took = seconds(lambda pool=pool, upload=upload: list(pool.map(upload, range(AT_ONCE))))
            growth = _status_mib(process, "VmHWM") - before
        megabytes = len(table_bot()["table.npy"]) / 1e6
        yield Figure(f"{AT_ONCE} uploads at once, each with a new table of {megabytes:.0f} MB, {label}", took, "s")
        yield Figure("- the site's process before them", before, "MiB")
        yield Figure("- its growth at the peak", growth, "MiB", at_most=60)
