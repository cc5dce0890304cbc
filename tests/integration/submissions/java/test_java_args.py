"""One bot is built once and does many things, chosen by its first argument. The tests speak to its harness directly."""

from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import pytest

from judge.games import Case, Lists, get_game
from judge.referee import play_batch
from judge.referee.clock import Time
from judge.referee.pipe import BotPipe
from judge.referee.tools import COMPILER_QUOTA
from judge.sandbox import Unconfined
from tests.support.bots import built, sandbox, terms

HANGMAN = get_game("hangman")
ACTOR = r"""
import static java.lang.System.*;
import java.nio.file.*;
enum 𝒳 {;
    static int runs;
    static class Inner { static int runs; }
    static void say(Object text) { out.print(text); }
    static void nap(long time) { try { Thread.sleep(time); } catch (InterruptedException e) {} }
    static void start(boolean daemon, Runnable task) { var t = new Thread(task); t.setDaemon(daemon); t.start(); }

    public static void main(String... a) throws Throwable {
        long wide = 1L << 40; // These make the kinds of constant and instruction whose sizes are unusual.
        int far = 0;
        far += 1000;
        switch (a[0]) {
            case "jvm" -> say(ProcessHandle.current().pid());
            case "echo" -> say(String.join("|", a) + in.read() + Files.readAllLines(Path.of("wordlist.txt")).size());
            case "state" -> {
                say(++runs + " " + ++Inner.runs + " " + getProperty("kept") + " " + "i".toUpperCase());
                setProperty("kept", "yes");
                Locale.setDefault(Locale.forLanguageTag("tr"));
                in.close();
                err.close();
                setOut(null);
            }
            case "draw" -> say(List.of(new Random().nextInt(), Math.random(), ThreadLocalRandom.current().nextInt()));
            case "exit" -> { say("e"); exit(-1); }
            case "finally" -> {
                try { say("e"); Runtime.getRuntime().exit(3); } catch (Throwable t) { say("x"); }
                finally { say("y"); err.print("unheard"); exit(4); }
            }
            case "halt" -> { hook(); say("e"); Runtime.getRuntime().halt(5); }
            case "reference" -> { say("e"); IntStream.of(6).forEach(Runtime.getRuntime()::exit); }
            case "from-thread" -> { start(true, () -> { say("e"); exit(7); }); Thread.sleep(1 << 30); }
            case "in-loop" -> { for (;;) try { say("e"); exit(8); } catch (Throwable t) {} }
            case "executor" -> { Executors.newFixedThreadPool(2).submit(() -> say("e")).get(); exit(0); }
            case "hook" -> { hook(); say("e"); if (a.length > 1) exit(9); }
            case "reflection" -> { say("e"); System.class.getMethod("exit", int.class).invoke(null, 10); }
            case "spin" -> { say("e"); try { exit(11); } finally { for (;;) say("x"); } }
            case "daemon" -> { start(true, () -> { for (;;) nap(1); }); say("e"); }
            case "late" -> start(false, () -> { nap(20); say("e"); throw new Error("not main"); });
            case "parallel" -> say(IntStream.range(0, 1000).parallel().sum());
            case "throw" -> { say("e"); say(a[9]); }
            case "close" -> { say("é"); out.close(); say("x"); }
            case "byte" -> out.write('e');
            case "descriptor" -> { try (var raw = new FileOutputStream(FileDescriptor.out)) { raw.write('e'); } }
            case "child" -> new ProcessBuilder("/bin/sh", "-c", "printf ' e'").inheritIO().start().waitFor();
            case "flood" -> { for (var s : List.of(" \n", "e ")) for (int i = 0; i < 99; i++) say(s.repeat(99_999)); }
            case "2" -> say(new long[1 << 30]);
            case "3" -> say(a[9]);
        }
    }

    static void hook() { Runtime.getRuntime().addShutdownHook(new Thread(() -> say("!"))); }
}
""".lstrip()


class Ran(NamedTuple):
    code: int
    printed: str
    log: str = ""


@cache
def actor():
    return built(ACTOR, "bot.java", "args", terms(HANGMAN))


@contextmanager
def harness(launcher=None):
    with (launcher or sandbox()).start(actor().command, replace(COMPILER_QUOTA, tasks=64)) as process:
        link = BotPipe(process, COMPILER_QUOTA.memory_bytes)
        link.clock.start(Time.allowing(60))

        def ask(line):
            link.send(f"{line}\n".encode())
            answer = b""
            while not answer.endswith(b"\n"):
                answer += link.receive()
            return answer.decode().removesuffix("\n")

        def run(arguments, seed=1):
            _, code, printed = ask(f"run {seed} {arguments}").split(" ")
            link.drain_log()
            return Ran(int(code), bytes.fromhex(printed).decode(), link.log.take())

        assert ask("tenguess 1 hangman string") == "ready"
        yield run


def test_each_move_is_a_fresh_program_in_the_same_jvm():
    words = len(HANGMAN.shared_lists(HANGMAN.rules).words)
    with harness() as run:
        jvm = run("jvm")
        assert [run("state"), run("state")] == [Ran(0, "1 1 null I")] * 2
        assert run("echo 0 1Я 10𝒳") == Ran(0, f"echo|0|1Я|10𝒳-1{words}")
        assert run("jvm") == jvm


def test_randomness_depends_on_the_seed_alone():
    with harness() as run:
        one, two, one_again = (run("draw", seed).printed.split() for seed in (1, 2, 1))
    assert one == one_again
    assert [first == second for first, second in zip(one, two, strict=True)] == [False] * 3


@pytest.mark.parametrize("confined", [True, False])
def test_every_usual_way_to_print_and_to_end_keeps_the_jvm(confined):
    expected = {
        "exit": Ran(255, "e"),
        "finally": Ran(3, "e"),
        "halt": Ran(5, "e"),
        "reference": Ran(6, "e"),
        "from-thread": Ran(7, "e"),
        "in-loop": Ran(8, "e"),
        "executor": Ran(0, "e"),
        "hook": Ran(0, "e!"),
        "hook exit": Ran(9, "e!"),
        "parallel": Ran(0, "499500"),
        "close": Ran(0, "é"),
        "descriptor": Ran(0, "e"),
        "byte": Ran(0, "e"),
        "child": Ran(0, "e"),
        "nothing": Ran(0, ""),
        "flood": Ran(0, "e " * 128),
    }
    with harness(None if confined else Unconfined()) as run:
        jvm = run("jvm")
        assert {scene: run(scene) for scene in expected} == expected
        assert run("jvm") == jvm


def test_an_uncaught_error_names_the_bots_line_and_only_mains_sets_the_code():
    line = ACTOR[: ACTOR.index('"throw"')].count("\n") + 1
    with harness() as run:
        thrown, late = run("throw"), run("late")
    assert thrown[:2] == (1, "e")
    assert thrown.log.endswith(f"Index 9 out of bounds for length 1\n\tat 𝒳.main(bot.java:{line})\n")
    assert late[:2] == (0, "e")
    assert "not main" in late.log


@pytest.mark.parametrize(("scene", "code"), [("reflection", 10), ("spin", 11), ("daemon", 0)])
def test_a_jvm_that_a_move_has_used_up_is_replaced(scene, code):
    with harness() as run:
        jvm = run("jvm")
        assert run(scene) == Ran(code, "e")
        assert run("state") == Ran(0, "1 1 null I")
        assert run("jvm") != jvm


def test_waiting_threads_do_not_pile_up():
    with harness() as run:
        assert {run("executor") for _ in range(70)} == {Ran(0, "e")}


@pytest.mark.parametrize("cgroup", [True, False])
def test_the_verdicts_of_a_full_heap_and_of_an_error(cgroup):
    lists = Lists(("ab", "abc"), tuple("abc"))
    cases = [Case(lists, word, "_" * len(word), 1) for word in lists.words]
    launcher = sandbox() if cgroup else replace(sandbox(), cgroups=None)
    full, thrown = play_batch(actor(), terms(HANGMAN), cases, launcher).outcomes
    assert (full.verdict, thrown.verdict) == ("memory_limit", "crashed")
    assert "ArrayIndexOutOfBoundsException" in thrown.detail
