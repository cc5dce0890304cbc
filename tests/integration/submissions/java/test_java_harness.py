"""Compiling is slow, so each bot here is built once and does many things, chosen by the first word of the list."""

import re
from dataclasses import replace
from functools import cache

import pytest

from judge.errors import BotRejected
from judge.games import Case, Lists
from judge.games.base import Answer
from judge.referee import play_batch
from judge.sandbox import Unconfined
from tests.support.bots import GAME, WORDS, built, case, play, sandbox, terms

DRAWS = (
    "new Random().nextLong()",
    "new java.util.Random().nextLong()",
    "Math.random()",
    "StrictMath.random()",
    "shuffled()",
    "ThreadLocalRandom.current().nextLong()",
    "new SplittableRandom().nextLong()",
    "new java.security.SecureRandom().nextLong()",
    "java.util.random.RandomGenerator.getDefault().nextLong()",
    "UUID.randomUUID()",
    "new Random(System.nanoTime() ^ 5).nextLong()",
    "new Random(started).nextLong()",
    "((Supplier<Random>) Random::new).get().nextLong()",
    "new Dice().nextLong()",
    "reseeded().nextLong()",
    "seed",
    "STATIC.nextGaussian()",
    "SPLITTABLE.nextLong()",
    "Lazy.RANDOM.nextLong()",
)
ACTOR = """
class Solution {
    static final Random STATIC = new Random();
    static final SplittableRandom SPLITTABLE = new SplittableRandom();
    static final double AT_LOAD = Math.random() + STATIC.nextDouble();
    static int cases;
    int calls;

    static class Lazy { static final Random RANDOM = new Random(); }
    static class Dice extends Random {}

    public void findSecretWord(String[] words, Master master) throws Exception {
        long started = System.currentTimeMillis();
        long seed = System.nanoTime() * 31;
        switch (words[0]) {
            case "throw" -> {
                System.out.print("before");
                Arrays.stream(words).forEach(word -> fail());
            }
            case "draw" -> Stream.of(DRAWS).forEach(System.out::println);
            case "constant" -> {
                Random stated = new Random();
                stated.setSeed(42);
                System.out.print(new Random(42).nextInt() + " " + stated.nextInt());
            }
            case "order" -> {
                Set<Object> plain = new HashSet<>();
                for (int i = 0; i < 20; i++) plain.add(new int[] {i});
                for (Object each : plain) System.out.print(((int[]) each)[0] + " ");
                System.out.print(Set.copyOf(IntStream.range(0, 99).boxed().toList()) + " " + AT_LOAD);
            }
            case "state" -> {
                System.out.print(++cases + " " + ++calls + " " + words[1] + " " + master.allowed()[1]);
                words[1] = master.allowed()[1] = "spoilt";
            }
            case "imports" -> {
                Function<String, Pair<String, Integer>> sized = word -> new Pair<>(word, word.length());
                Map<String, Integer> map = new ConcurrentHashMap<>(Map.of("a", new AtomicInteger(1).get()));
                System.out.print(Stream.of("ab").map(sized).collect(Collectors.toSet()) + " " + map);
            }
            case "null" -> master.guess(null);
            case "odd" -> {
                Stream.of("a\\nready\\rb", "x".repeat(100_000), "\\ud800", "eiowzz").forEach(master::guess);
            }
            case "late" -> {
                master.guess("eiowzz");
                try {
                    master.guess("eiowzz");
                } catch (Exception ignored) {}
                System.out.print("went on");
            }
            case "swallow" -> {
                while (true) try { master.guess("eiowzz"); } catch (Throwable ignored) {}
            }
            case "print" -> {
                System.out.println(Arrays.toString(words));
                System.out.write('!');
                master.guess("eiowzz");
            }
            case "flood" -> {
                for (int i = 0; i < 2_000; i++) (i % 2 == 0 ? System.out : System.err).println("ready\\0".repeat(500));
                master.guess("eiowzz");
            }
            case "threads" -> {
                System.out.print(IntStream.range(0, 1000).parallel().sum() + " " + Thread.activeCount() / 8);
                Executors.newSingleThreadExecutor().submit(() -> master.guess("eiowzz") + master.guess("x")).get();
            }
            case "deep" -> System.out.print(depth(200_000));
            case "bottomless" -> depth(-1);
            case "huge" -> {
                try { System.out.print(new long[1 << 30].length); } catch (Throwable ignored) {}
            }
            case "exit" -> System.exit(0);
        }
    }

    static void fail() {
        throw new IllegalStateException("on purpose");
    }

    static int depth(int left) {
        return left == 0 ? 0 : 1 + depth(left - 1);
    }

    static List<Integer> shuffled() {
        List<Integer> numbers = IntStream.range(0, 20).boxed().collect(Collectors.toList());
        Collections.shuffle(numbers);
        return numbers;
    }

    static Random reseeded() {
        Random random = new Random(1);
        random.setSeed(System.currentTimeMillis());
        return random;
    }
}
""".lstrip().replace("DRAWS", ", ".join(DRAWS))


@cache
def actor():
    return built(ACTOR, "bot.java")


def scene(name, seed=1):
    return case(words=(name, *WORDS), seed=seed)


def act(*scenes, launcher=None):
    cases = [scene(each) if isinstance(each, str) else each for each in scenes]
    return play_batch(actor(), terms(), cases, launcher or sandbox()).outcomes


def line_of(text):
    return ACTOR[: ACTOR.index(text)].count("\n") + 1


def test_leetcodes_implicit_imports():
    assert act("imports")[0].log == "[ab=2] {a=1}"


def test_randomness_depends_on_the_case_alone():
    one, two, one_again = (each.log.splitlines() for each in act(scene("draw", 1), scene("draw", 2), scene("draw", 1)))
    assert one == one_again
    assert [draw for draw, first, second in zip(DRAWS, one, two, strict=True) if first == second] == []
    assert act(scene("draw", 2))[0].log.splitlines() == two


def test_a_constant_seed_gives_the_standard_sequence():
    assert act("constant")[0].log == "-1170105035 -1170105035"


def test_loading_and_the_order_of_sets_are_the_same_on_every_run():
    first = act("order")
    assert first[0].verdict == "gave_up"
    assert act("order") == first


def test_statics_last_but_the_instance_and_the_words_are_new():
    shared = scene("state")
    assert [each.log for each in act(shared, shared)] == ["1 1 acckzz acckzz", "2 1 acckzz acckzz"]


def test_odd_guesses_cannot_break_the_channel():
    null, odd = act("null", "odd")
    assert (null.verdict, null.detail) == ("invalid_move", "A guess must be a string, not null.")
    assert odd.moves == (("a\ufffdready\ufffdb", -1), ("x" * 200, -1), ("?", -1), ("eiowzz", 6))


def test_a_guess_after_the_end_unwinds_the_bot():
    late, threads, state, swallow, after = act("late", "threads", "state", "swallow", "print")
    assert (late.verdict, late.cost, late.log, late.detail) == ("solved", 1, "", "")
    assert (threads.verdict, threads.log, threads.detail) == ("solved", "499500 0", "")
    assert state.verdict == "gave_up"
    assert (swallow.verdict, swallow.cost, swallow.detail) == ("solved", 1, "")
    assert after.verdict == "solved"


@pytest.mark.parametrize("confined", [True, False])
def test_what_is_printed_goes_to_the_log_of_its_case(confined):
    printing, quiet = act("print", "exit", launcher=None if confined else Unconfined())
    assert (printing.verdict, printing.log) == ("solved", "[print, acckzz, ccbazz, eiowzz, abcczz]\n!")
    assert (quiet.verdict, quiet.log) == ("gave_up", "")


def test_a_flood_of_output_is_cut_and_changes_nothing():
    flood, after = act("flood", "state")
    assert (flood.verdict, flood.cost) == ("solved", 1)
    assert flood.log.startswith("ready")
    assert len(flood.log) < 100_000
    assert after.log == "1 1 acckzz acckzz"


def test_a_stack_trace_has_the_bots_lines_and_none_of_ours():
    [outcome] = act("throw")
    assert outcome.detail == "The bot ended with java.lang.IllegalStateException: on purpose"
    assert outcome.log.startswith("before\n")
    places = re.findall(r"\tat .*\((.*)\)", outcome.log)
    assert places == [f"bot.java:{line_of(text)}" for text in ("on purpose", "-> fail()", "-> fail()")]


@pytest.mark.parametrize("cgroup", [True, False])
def test_the_limits_of_stack_and_heap(cgroup):
    launcher = sandbox() if cgroup else replace(sandbox(), cgroups=None)
    deep, bottomless, huge = act("deep", "bottomless", "huge", launcher=launcher)
    assert deep.log == "200000"
    assert bottomless.detail == "The bot ended with java.lang.StackOverflowError"
    assert huge.verdict == "memory_limit"


def test_a_game_with_string_replies_a_clue_and_a_long_list_in_another_alphabet():
    class Echo(type(GAME)):
        reply_type = str

        def answer(self, case, moves, guess):
            return Answer(f"2 {guess}", guess == case.secret, 1)

    bot = """
        class Решение {
            static void findSecretWord(List<String> words, Master master) {
                String reply = master.guess(master.allowed()[0]);
                System.out.print(String.join("|", reply, master.clue(), "" + master.limit(), "" + words.size()));
                System.out.print(master.guess(words.remove(words.size() - 1)));
            }
        }
    """
    words = tuple(f"слово{number}" for number in range(100_000))
    cases = [Case(Lists(words, ("𝒳ß", *words)), words[-1], "_ é _", 1)] * 2
    for outcome in play(bot, cases, "bot.java", under=terms(Echo())):
        assert (outcome.verdict, outcome.log) == ("solved", "2 𝒳ß|_ é _|10|1000002 слово99999")


def test_compile_errors_quote_the_entrants_lines():
    bot = """
        class Solution { int first = "é";
            public void findSecretWord(String[] words, Master master) {
                master.guess(missing);
                new Random().absent();
            }
        }
    """
    with pytest.raises(BotRejected) as caught:
        play(bot, name="bot.java")
    message = caught.value.message
    assert re.findall(r"(\S+): error", message) == ["bot.java:1", "bot.java:3", "bot.java:4"]
    assert '\nclass Solution { int first = "é";\n' in message
    assert "\n        master.guess(missing);\n                     ^\n" in message
    assert message.endswith("Random\n        new Random().absent();")
    assert "import" not in message


def test_an_error_while_loading_names_its_line():
    bot = (
        "class A {\n static int[] table = new int[-1];\n void findSecretWord(String[] w, Master m) { m.guess(w[0]); } }"
    )
    with pytest.raises(BotRejected, match=r"(?s)NegativeArraySizeException.*\(bot\.java:2\)$"):
        play(bot, name="bot.java")


def test_a_stdio_bot_has_any_name_and_is_seeded():
    bot = """
        package contest.round1;
        import my.tools.*;
        public class Helper { static long draw() { return new Random().nextLong(); } }
        public class Player {
            public static void main(String... arguments) {
                Scanner input = new Scanner(System.in);
                while (input.hasNextLine()) {
                    String line = input.nextLine();
                    if (line.startsWith("case")) System.out.println("# " + Helper.draw() + Math.random() + "\\npass");
                    else if (!line.startsWith("words")) System.out.println("ready");
                }
            }
        }
    """
    program = built(bot, "bot.java")
    first, second = (play_batch(program, terms(), [case()], sandbox()).outcomes[0] for _ in range(2))
    assert first == second
    assert first.verdict == "gave_up"
    assert re.fullmatch(r"# -?\d+\.\d+\n", first.log)
