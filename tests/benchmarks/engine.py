"""`tenguess run` beside its peers. Every run must give the costs of the limit, or the benchmark stops."""

import json
import multiprocessing
import subprocess
import time
from functools import partial
from pathlib import Path

from tests.benchmarks import peers
from tests.benchmarks.figures import Figure, Rounds, on_cores, seconds
from tests.support.servers import TENGUESS

FIRST_FIT = peers.GAME.starters / "function.py"
TWINS = {"C++": ".cpp", "Java": ".java", "JavaScript": ".js"}
TYPICAL = Path(__file__).with_name("bots") / "fewest_zeros.py"
CASES = 10_000
FEW = 100


def _command(*arguments):
    return subprocess.run([TENGUESS, *map(str, arguments)], capture_output=True, check=True).stdout


def time_run(bot, count, expected, *options, cores=1):
    """The seconds of the whole command."""
    with on_cores(cores):
        began = time.perf_counter()
        output = _command("run", bot, "--json", "--games", count, *options)
        took = time.perf_counter() - began
    assert [result["cost"] for result in json.loads(output)["results"]] == expected[:count]
    return took


def _run_rate(bot, count, expected, *options, cores=1):
    return count / time_run(bot, count, expected, *options, cores=cores)


def _isolated_rate(bot, expected):
    """From the difference of two runs, so that neither the start nor the check that the bot repeats is in it."""
    short, long = (time_run(bot, count, expected, "--isolated") for count in (20, 20 + 2 * FEW))
    return 2 * FEW / (long - short)


def _peer_rate(peer, bot, count, expected):
    with on_cores(1):
        began = time.perf_counter()
        costs = peer(bot, count)
        rate = count / (time.perf_counter() - began)
    assert costs == expected[:count]
    return rate


def _two_limits_rate():
    """What this machine's second core is worth, to two processes that share nothing."""
    with on_cores(2), multiprocessing.get_context("fork").Pool(2) as pool:
        return CASES / seconds(pool.starmap, peers.in_one_process, [(FIRST_FIT, CASES // 2)] * 2)


def python(repeats):
    expected = peers.in_one_process(FIRST_FIT, CASES)
    with peers.isolate_box() as in_isolate:
        measures = {
            "bubblewrap": partial(_peer_rate, peers.in_bubblewrap, FIRST_FIT, FEW, expected),
            "limit": partial(_peer_rate, peers.in_one_process, FIRST_FIT, CASES, expected),
            "one": partial(_run_rate, FIRST_FIT, CASES, expected),
            "two": partial(_run_rate, FIRST_FIT, CASES, expected, cores=2),
            "two limits": _two_limits_rate,
        }
        if in_isolate:
            measures["isolate"] = partial(_peer_rate, in_isolate, FIRST_FIT, FEW, expected)
        rates = Rounds(3 * repeats, measures)  # On a shared host, three rounds leave these ratios to chance.
    yield Figure("The limit: one process, no isolation", rates["limit"], "cases/s")
    yield Figure("A bubblewrap sandbox for each case", rates["bubblewrap"], "cases/s")
    if in_isolate:
        yield Figure("`isolate` for each case", rates["isolate"], "cases/s")
    yield Figure("`run`, 10,000 cases, one core", rates["one"], "cases/s")
    yield Figure("- against bubblewrap", rates.ratio("one", "bubblewrap"), "times as fast", at_least=40)
    if in_isolate:
        yield Figure("- against `isolate`", rates.ratio("one", "isolate"), "times as fast", at_least=40)
    yield Figure("- against the limit", rates.ratio("limit", "one"), "times as long", at_most=2)
    yield Figure("`run`, 10,000 cases, two cores", rates["two"], "cases/s")
    yield Figure("- against one core", rates.ratio("two", "one"), "times as fast", at_least=1.7)
    yield Figure("- the limit in two processes, against one", rates.ratio("two limits", "limit"), "times as fast")


def twins(repeats):
    """With the compile cached, as it is for all but the first batch on a worker."""
    expected = peers.in_one_process(FIRST_FIT, CASES)
    bots = {name: FIRST_FIT.with_suffix(suffix) for name, suffix in TWINS.items()}
    for bot in bots.values():
        time_run(bot, 1, expected)
    measures = {name: partial(_run_rate, bot, CASES, expected) for name, bot in bots.items()}
    rates = Rounds(repeats, {"isolated": partial(_isolated_rate, bots["C++"], expected), **measures})
    for name in bots:
        yield Figure(f"The {name} twin, one core", rates[name], "cases/s")
        if name == "C++":
            ratio = rates.ratio(name, "isolated")
            yield Figure("- against `--isolated`", ratio, "times as fast", at_least=25 if rates[name] < 5_000 else None)


def typical(repeats):
    expected = peers.in_one_process(TYPICAL, 2 * FEW)
    limit = partial(_peer_rate, peers.in_one_process, TYPICAL, 2 * FEW, expected)
    rates = Rounds(repeats, {"limit": limit, "run": partial(_run_rate, TYPICAL, 2 * FEW, expected)})
    yield Figure("*Fewest zeros* in plain Python, 200 cases, one core", rates["run"], "cases/s")
    yield Figure("- against its limit", rates.ratio("limit", "run"), "times as long")


def start(repeats):
    commands = {"help": ["--help"], "run": ["run", FIRST_FIT, "--games", 1]}
    took = Rounds(3 * repeats, {name: partial(seconds, _command, *command) for name, command in commands.items()})
    yield Figure("`tenguess --help`", took["help"], "s", at_most=0.2)
    yield Figure("`run` of one case", took["run"], "s", at_most=0.5)
