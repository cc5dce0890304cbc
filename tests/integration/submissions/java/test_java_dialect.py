import re
from contextlib import suppress
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.errors import BotRejected
from submissions.errors import NotABot
from submissions.languages import get_language
from tests.support.bots import play, source_of

JAVA = get_language("java")
ENTRY = "public void findSecretWord(String[] words, Master master) { master.guess(words[2]); }"
seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)

# Each is written to find the third word, by way of everything that has to be kept.
PASTED = {
    "from a project": """
        package com.example.leetcode.843;

        import static org.junit.Assert.*;
        import static java.lang.Math.abs;
        import com.example.util.*;
        import javafx.util.Pair;
        import javax.annotation.Nonnull;
        import lombok.*;

        @Problem(id = 843, tags = {Tag.HARD})
        public class GuessTheWord extends BaseProblem<String> implements Solvable, Comparator<String> {
            private static final Logger LOG = Loggers.of(GuessTheWord.class);
            static int[] table = new int[1];
            static boolean filled = fill();
            int unused[], offset = 1, alsoUnused;

            static boolean fill() { table[0] = 1; return true; }

            @Data @AllArgsConstructor
            static class Scored { private String word; private int score; }

            enum Step { ONE { int size() { return 1; } }; int size() { return 0; } }

            @Override
            public void findSecretWord(@Nonnull final String wordlist[], Master master) {
                Scored scored = new Scored("", 0);
                scored.setWord(wordlist[abs(table[0] + offset) * Step.ONE.size()]);
                Set<Scored> distinct = new HashSet<>(List.of(scored, new Scored(scored.getWord(), 0)));
                TreeSet<String> test = new TreeSet<>(this);
                test.add(new Pair<>(scored.getWord(), 1).getKey());
                if (distinct.size() == 1) master.guess(test.first());
            }

            public int compare(String a, String b) { return a.compareTo(b); }

            @Test(timeout = 100)
            public static void test() { assertEquals(1, Helpers.count(new FakeMaster())); }

            public static void main(String[] args) { Printer.show(TreeNode.parse("[1]")); }
        }

        public class FakeMaster extends Recorder implements Master {}
    """,
    "its own interface and Pair": """
        public class Outer {
            interface Master { int guess(String word); int calls(); }
            static class Fake implements Master {
                public int guess(String word) { return 1; }
                @Override public int calls() { return 0; }
            }
            class Solution implements Outer.Master {
                private Solution(String secret, int[] counts, long limit) { secret.length(); }
                @Override public int guess(String word) { return 1; }
                @Override public int calls() { return 0; }
                private boolean findSecretWord(Outer.Master oracle, List<String> list) {
                    Master lambda = word -> 0;
                    Pair pair = new Pair(guess("") + new Fake().guess(""), lambda.guess(""));
                    return oracle.guess(list.get(pair.first + pair.second)) == 6;
                }
            }
        }
        class Pair { int first, second; Pair(int a, int b) { first = a; second = b; } }
    """,
    "its own class, which it also uses": """
        class Oracle {
            final String secret;
            Oracle(String secret) { this.secret = secret; }
            static int two() { return 2; }
            private int guess(String word) { return word.equals(secret) ? 6 : 0; }
            void report() { Reports.print(secret); }
        }
        class Solver {
            static void findSecretWord(String[] words, Oracle oracle, int allowedGuesses) {
                Oracle pretend = new Oracle(words[Oracle.two()]);
                for (String word : words) if (pretend.guess(word) == 6 && allowedGuesses == 10) ask(oracle, word);
            }
            static void ask(Oracle oracle, String word) { oracle.guess(word); }
        }
    """,
    "several solutions": """
        class Master { public int guess(String word) {} }
        class Solution { void findSecretWord(String[] words, Master master) { master.guess(words[0]); } }
        import java.text.DecimalFormat;
        class Solution {
            void findSecretWord(String[] words, Master master) { master.guess(words[1]); }
            void findSecretWord(String[] list, Master m) { findSecretWord(list, m, new DecimalFormat().format(2)); }
            void findSecretWord(String[] list, Master m, String at) { m.guess(list[Integer.parseInt(at)]); }
            void findSecretWord2(String[] words, Master master) { master.guess(unfinished); }
        }
        class Solution { public void findSecretWord(String[] words, Master master) {} }
        public class Slower { void findSecretWord(String[] words, Master master) { master.guess(words[3]); } }
    """,
    "from a page": """
        843. Guess the Word (it's hard :)
        https://example.org/problems/843
        import java.security.acl.Group;
        import javax.activation.*;
        Approach 1) take the third word
        // 𝒳𝒳𝒳𝒳𝒳𝒳𝒳𝒳 Saved in C:\\users\\me
        import java.utils.List;
        interface Player { default void findSecretWord(String[] w, Master m) { m.guess(w[at()]); } int at(); }
        private static class Third implements Player { public int at() { return 2; } }
        Time: O(1)
    """,
    "valid code that only seems unused, beside a test that does not compile": """
        package a.b;
        import static a.b.Base.*;
        import org.junit.Test;
        class Order { public int compare(String a, String b) { return b.compareTo(a); } }
        class Backwards extends Order implements Comparator<String> {}
        class Base extends ArrayList<String> {
            static int at = 9;
            static class Filler { Filler() { at -= 4; } }
            static final Filler FILLER = new Filler();
            static final boolean READY = Base.fill();
            static boolean fill() { at -= 4; return true; }
            static <T extends Number> int of(T number) { return 0; }
            static <T extends CharSequence> int of(T text) { return 1; }
            int shift() { return 1; }
            private void unfinished() { broken(); }
            public void findSecretWord(String[] words, Master master) {
                addAll(List.of(words));
                sort(new Backwards());
                master.guess(get(at + of(1) - of("") + shift()));
            }
        }
        class Solution extends Base {
            int shift = 1;
            Solution() { shift = 0; }
            void Solution() {}
            int shift() { return shift; }
            @Test void first() { second(); }
            void second() { assertTrue(true); }
        }
    """,
    "no class": """
        import java.util.List;
        int place = 2;
        public void findSecretWord(String[] words, Master master) { master.guess(pick(List.of(words))); }
        private String pick(List<String> words) { return words.get(place); } // The end.""",
}


def repaired(text, style="function"):
    return JAVA.repair(text, style)


@pytest.mark.parametrize("kind", PASTED)
def test_a_pasted_solution_runs_and_keeps_its_lines(kind):
    text = dedent(PASTED[kind]).lstrip("\n")
    [outcome] = play(text, name="bot.java")
    assert outcome.moves == (("eiowzz", 6),), outcome
    result = repaired(text)
    assert result.notes
    assert result.text.count("\n") == result.glue["prepared.txt"].count("\n") == text.count("\n")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (f"package a.b;\nclass A {{ {ENTRY} }}", "The `package` line was left out."),
        (f"package a.b\nclass A {{ {ENTRY} }}", "The `package` line was left out."),
        (f"import static a.B.*; class A {{ {ENTRY} }}", "Imports from outside the JDK were left out: `a.B.*`."),
        (f"class A {{ {ENTRY} }} import java.io.File;", "Imports from the middle of the file were moved to its top."),
        (f"@a.Tag(1) class A {{ {ENTRY} }}", "Annotations from libraries were left out: `@Tag`."),
        (
            f"class A {{ {ENTRY} {ENTRY} }}",
            "Defined more than once, so only the last version was kept: `findSecretWord`.",
        ),
        (
            f"class A {{ {ENTRY} void main() {{}} }}",
            "Code that `findSecretWord` does not use is left out if it does not compile: `main`.",
        ),
        (f"static class A {{ {ENTRY} }}", "Modifiers that only a nested class can have were left out: `static`."),
        (f"\nhttps://example.org/843\nclass A {{ {ENTRY} }}", "Text that is not Java was left out, from line 2."),
        (
            f"class A {{ {ENTRY} interface Master {{}} }}",
            "The judge's `Master` is used in place of the file's own `Master`.",
        ),
        (ENTRY, "`findSecretWord` was not in a class, so the code was put in one."),
    ],
)
def test_each_repair_is_reported(text, note):
    assert repaired(text).notes == (note,)


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        ("class Solution { void findSecretWord(String[] w, Master m) { /* to do */ } }", "untouched_template", "empty"),
        ("class Solution { void findSecretWord(String[] w) { run(); } }", "no_entry_point", "Master master"),
        ('class Player { String first = "ready"; }', "no_entry_point", "no `main`"),
    ],
)
def test_a_file_that_cannot_play_is_explained(text, code, message):
    with pytest.raises(NotABot, match=message) as caught:
        source_of(text, "bot.java")
    assert caught.value.code == code


@pytest.mark.parametrize("text", [f"class Solution {{ {ENTRY} }}", *PASTED.values()])
def test_java_is_recognised_without_an_extension(text):
    source = source_of(text, "pasted")
    assert (source.language, source.style) == ("java", "function")


CLEAN_MEMBERS = (
    "private static final Random RANDOM = new Random(System.nanoTime());",
    "Map<String, List<int[]>> seen = new HashMap<>(), other;",
    "static { System.out.println('{'); }",
    "<T extends Comparable<T>> T neverCalled(T a, T b) { return a; }",
    "int overloaded(int a) { return a; } int overloaded(long a) { return 0; }",
    "record Pair(int first, int second) { Pair { assert first > 0; } }",
    "<T extends Number> void bounded(T a) {} <T extends Runnable> void bounded(T a) {}",
    "enum Colour { RED, GREEN; }",
    '@SuppressWarnings("unchecked") @Override public String toString() { return ""; }',
    "@interface Mine {} @Mine int marked;",
    "interface Scorer { int score(String word); }",
    "Runnable task = new Runnable() { public void run() {} };",
)
TRIGGERS = (
    *("package a;", "import a.B;", "@Test", "@Data", "interface Master {}", "new Master()", "new Random()", ENTRY),
    *("static void main(String[] a) {}", "class Solution {", "extends Missing", "}", "(", "'", " "),
)
clean_members = st.lists(st.sampled_from(CLEAN_MEMBERS), unique=True)
clean_heads = st.sampled_from(
    (
        "class Solution",
        "import java.util.*;\npublic final class A extends ArrayList<String>",
        "import\njava\n.util\n.List;\nfinal\nclass\nA\n",
    )
)


@seeded
@given(clean_heads, clean_members, clean_members)
def test_a_clean_file_is_unchanged(head, before, after):
    text = "\n".join((f"{head} {{", *before, ENTRY, *(each for each in after if each not in before), "}"))
    result = repaired(text)
    assert (result.text, result.notes) == (text, ())


@seeded
@given(
    st.lists(st.sampled_from(TRIGGERS)).map(" ".join),
    st.sampled_from(("// {}\n", "/* {}\n*/", 'String s = "\\"{}";', 'String s = """\n" {}\n""";')),
)
def test_comments_and_strings_trigger_nothing(content, wrapper):
    literal = wrapper.replace("{}", content)
    text = f"{literal if literal[0] == '/' else ''}class Solution {{ {literal} {ENTRY} {literal} }}"
    result = repaired(text)
    assert (result.text, result.notes) == (text, ())
    assert result.glue["prepared.txt"].endswith(text)


KEYWORDS = "package import static module class interface enum record extends implements new int long"
NAMES = "Master Random setSeed nanoTime main findSecretWord String seed A"
SCRAPS = st.sampled_from(f'{KEYWORDS} {NAMES} @ @Data @Getter . , ; = :: < > () [] "a" \n'.split(" "))
soups = st.recursive(
    st.lists(SCRAPS | st.just(ENTRY), max_size=8).map(" ".join),
    lambda inner: st.tuples(inner, st.sampled_from(("{%s}", "(%s)", "class A {%s}")), inner, inner).map(
        lambda parts: f"{parts[0]} {parts[1] % parts[2]} {parts[3]}"
    ),
    max_leaves=8,
)


@seeded
@given(soups, st.sampled_from(("function", "stdio")))
def test_nonsense_is_refused_or_keeps_its_lines(soup, style):
    text = f"{soup}\nclass Z {{ {ENTRY} void main() {{ go(); }} }}"
    with suppress(NotABot):
        result = repaired(text, style)
        assert result.text.count("\n") == result.glue["prepared.txt"].count("\n") == text.count("\n")


def test_a_long_chain_of_broken_test_code_is_left_out():
    chain = "".join(f"void step{number}() {{ step{number + 1}(); }}" for number in range(40))
    assert play(f"class A {{ {ENTRY} void main() {{}} {chain} }}", name="bot.java")[0].verdict == "solved"


def test_an_error_about_the_files_own_master_says_that_it_was_replaced():
    bot = """
        class Master { int count; int guess(String word) { return ++count; } }
        class Solution {
            void findSecretWord(String[] words, Master master) { master.guess(words[master.count]); }
            void test() { missing(); }
        }
    """
    with pytest.raises(BotRejected, match="The judge's Master takes the place of") as caught:
        play(bot, name="bot.java")
    assert re.findall(r"(\S+): error", caught.value.message) == ["bot.java:3"]


def test_declarations_may_nest_up_to_their_limit():
    assert repaired("class A{" * 4_999 + ENTRY + "}" * 4_999).glue["entry.name"].count("$") == 4_998
    with pytest.raises(NotABot, match="more than 5,000"):
        repaired("class A{" * 5_000 + ENTRY + "}" * 5_000)


def test_lombok_cannot_blow_a_file_up():
    variables = ",".join(f"a{number}" for number in range(60))
    classes = "".join(f"@Data class A{number} {{ {'T' * 190} {variables}; }}" for number in range(100))
    text = f"class A {{ void main() {{ go(); }} }} {classes}"
    assert len(repaired(text, "stdio").text) < len(text) + 128 * 1024
