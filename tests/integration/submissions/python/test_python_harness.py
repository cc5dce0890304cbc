from dataclasses import replace
from importlib import import_module

import pytest

from judge.errors import BotRejected
from judge.referee import play_batch
from judge.sandbox import Unconfined
from submissions.languages.bytecode import bytecode
from submissions.languages.python.harness.loading import USAGE_HINTS
from tests.support.bots import built, case, play, sandbox, solution, terms


def test_leetcodes_implicit_imports():
    body = """
        from sortedcontainers import SortedList
        pairs: List[Tuple[str, int]] = Counter("aab").most_common(1)
        print(pairs, defaultdict(int)["x"], inf, ascii_lowercase[:2], reduce(add, [1, 2]), pow(2, 3, 5))
        print(random.__name__, collections.deque([1]), bisect_left([1], 2), nsmallest(1, SortedList([2, 1])))
    """
    assert play(solution(body))[0].log == "[('a', 2)] 0 inf ab 3 3\nrandom deque([1]) 1 [1]\n"


@pytest.mark.parametrize("module", USAGE_HINTS)
def test_no_name_of_a_module_that_is_imported_on_demand_lacks_a_sign(module):
    names = [module, *import_module(module).__all__]
    assert [name for name in names if not any(sign in name for sign in USAGE_HINTS[module].split())] == []


@pytest.mark.parametrize(
    ("expression", "printed"),
    [
        ("median([1, 5, 2]), loads('[1]')", "2 [1]"),
        ("statistics.fmean([1]), json.dumps(None)", "1.0 null"),
        ("eval('me' + 'an')([1, 3])", "2"),
        ("globals()['lo' + 'ads']('1')", "1"),
        ("'fractions' in sys.modules, 'js' 'on' in sys.modules", "False False"),
    ],
)
def test_slow_modules_are_imported_for_the_bots_that_name_them(expression, printed):
    assert play(solution(f"print({expression})"))[0].log == f"{printed}\n"


def test_the_working_folder_holds_only_files():
    assert play(solution("import os; print(all(map(os.path.isfile, os.listdir())))"))[0].log == "True\n"


@pytest.mark.parametrize("launcher", [sandbox, Unconfined])
def test_the_harness_is_loaded_from_its_bytecode(launcher):
    program = built(solution("print(sys.modules['harness'].LONGEST_GUESS)"))
    files = dict(program.command.files)
    path, marked = bytecode("harness.py", files["harness.py"].replace(b"LONGEST_GUESS = 200", b"LONGEST_GUESS = 201"))
    files[path] = files[path][:16] + marked[16:]  # The real header, so that Python takes it for the source's own.
    changed = replace(program, command=replace(program.command, files=files))
    assert play_batch(changed, terms(), [case()], launcher()).outcomes[0].log == "201\n"


@pytest.mark.parametrize(
    "expression",
    [
        "random.random()",
        "choice(range(10**9))",
        "random.Random().random()",
        "random.seed() or random.random()",
        "numpy.random.rand()",
        "numpy.random.default_rng().random()",
    ],
)
@pytest.mark.parametrize("imports_early", [True, False])
def test_randomness_depends_on_the_case_alone(expression, imports_early):
    imports = "import numpy" if "numpy" in expression else "import random"
    bot = solution(f"{imports}\nprint({expression})", imports if imports_early else "")
    one, two, one_again = (outcome.log for outcome in play(bot, [case(seed=1), case(seed=2), case(seed=1)]))
    assert float(one) == float(one_again) != float(two)
    assert play(bot, [case(seed=2)])[0].log == two


def test_clocks_devices_and_generators_made_at_load_are_seeded():
    prelude = """
        import numpy, secrets, time
        MADE_AT_LOAD = Random(), Random(time.time()), numpy.random.default_rng(), numpy.random.RandomState()
    """
    body = """
        print(*(generator.random() for generator in MADE_AT_LOAD), SystemRandom().random())
        print(secrets.randbelow(10**9), secrets.choice(range(10**9)), numpy.random.default_rng(time.time_ns()).random())
        for clock in (time.time(), int(time.time() * 1000), datetime.datetime.now()):
            print(random.seed(clock) or random.random())
        print(numpy.random.seed(int(time.time())) or numpy.random.rand(), numpy.random.seed() or numpy.random.rand())
    """
    bot = solution(body, prelude)
    one, two = (outcome.log.split() for outcome in play(bot, [case(seed=1), case(seed=2)]))
    assert len({*one, *two}) == 26
    assert play(bot, [case(seed=2)])[0].log.split() == two


@pytest.mark.parametrize("at_load", [True, False])
def test_a_constant_seed_gives_the_standard_sequence(at_load):
    seeding = "import numpy; random.seed(42); numpy.random.seed(42)"
    body = "print(random.random(), Random(42).random(), numpy.random.rand())"
    bot = solution(body, seeding) if at_load else solution(f"{seeding}\n{body}")
    logs = [outcome.log for outcome in play(bot, [case(seed=1), case(seed=2)])]
    assert logs == ["0.6394267984578837 0.6394267984578837 0.3745401188473625\n"] * 2


def test_loading_and_hashing_are_the_same_on_every_run():
    bot = solution(
        "print(AT_LOAD, hash('a'), list(set(words)))", "import numpy\nAT_LOAD = random.random(), numpy.random.rand()"
    )
    first = play(bot)
    assert first[0].verdict == "gave_up"
    assert play(bot) == first


def test_a_traceback_has_the_bots_lines_and_none_of_ours():
    bot = """
        class Solution:
            def findSecretWord(self, words, master):
                try:
                    master.guess()
                except TypeError:
                    words[99]
    """
    log = play(bot)[0].log
    assert 'File "bot.py", line 4, in findSecretWord' in log
    assert 'File "bot.py", line 6, in findSecretWord\n    words[99]' in log
    assert "harness" not in log


def test_a_syntax_error_names_its_line():
    with pytest.raises(BotRejected, match=r'(?s)File "bot.py", line 3.*SyntaxError') as caught:
        play("class Solution:\n    def findSecretWord(self, words, master):\n        for word in words\n")
    assert "harness" not in caught.value.message


def test_only_a_real_memory_error_is_a_memory_limit():
    assert play(solution("raise KeyError('not a MemoryError')"))[0].verdict == "crashed"


def test_a_numpy_string_is_a_string():
    assert play(solution("master.guess(numpy.array(words)[2])", "import numpy"))[0].verdict == "solved"


def test_an_entry_point_out_of_reach_is_explained():
    with pytest.raises(BotRejected, match="top-level"):
        play("def outer():\n    def findSecretWord(words, master):\n        master.guess(words[0])\n")
