"""The repairs alone. test_cpp_bots.py shows that what they leave compiles and plays."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from submissions.errors import NotABot
from submissions.languages import get_language
from submissions.languages.cpp.dialect import repair
from tests.support.bots import GAME, source_of

ENTRY = "void findSecretWord(vector<string>& words, Master& master)"
SOLUTION = f"class Solution {{ public: {ENTRY} {{ master.guess(pick(words)); }} }};"
TRIGGERS = (
    "class Master { public: int guess(string word); };",
    "int Master::guess(string word) { return 0; }",
    "int main() { return 0; }",
    "TEST(Suite, Name) {}",
    "#include <gtest/gtest.h>",
    "void stir() { srand(time(0)); }",
    SOLUTION,
)
CLEAN = (
    "#include <vector>",
    '#include "bits/stdc++.h"',
    "#define FOR(i, n) for (int i = 0; i < n; i++)",
    "#ifdef LOCAL\nclass Master {};\nint main() {}\n#endif",
    "using namespace std;",
    "mt19937 stated(1'000'003);",
    "int y1, unused(char c = '{');",
    "double elapsed() { auto start = clock(); return clock() - start; }",
    "template <class T> struct Box { T value; Box() : value{} {} };",
    "namespace tools { int twice(int x) { return 2 * x; } }",
)
DISGUISES = ("// {}", "/* {} */", "/*\n{}\n*/", 'auto text = "{}";', 'auto raw = R"x(\n)" {}\n)x";')
seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def remains(text):
    """What is compiled as a last resort."""
    repaired = repair(text, "function")
    pared = re.search(r"(?s)#line 1 TENGUESS_MAIN\n(.*?)#line", repaired.glue.get("pared.cpp", ""))
    return " ".join((pared[1] if pared else repaired.text).split())


@seeded
@given(st.lists(st.sampled_from(CLEAN), unique=True), st.integers(0, len(CLEAN)))
def test_a_clean_file_is_unchanged(pieces, place):
    text = "\n".join([*pieces[:place], SOLUTION, *pieces[place:]])
    repaired = repair(text, "function")
    assert (repaired.text, repaired.notes) == (text, ())


@seeded
@given(st.lists(st.tuples(st.sampled_from(DISGUISES), st.sampled_from(TRIGGERS))))
def test_comments_and_strings_trigger_nothing(disguised):
    text = "\n".join([SOLUTION, *(disguise.format(trigger) for disguise, trigger in disguised)])
    repaired = repair(text, "function")
    assert (repaired.text, repaired.notes, repaired.glue) == (text, (), repair(SOLUTION, "function").glue)


@pytest.mark.parametrize("trigger", TRIGGERS)
def test_a_repair_is_reported_and_keeps_line_numbers(trigger):
    text = f"{trigger.replace('{ ', '{' + chr(10))}\n{SOLUTION}\n// last"
    repaired = repair(text, "function")
    assert repaired.text != text
    assert len(repaired.notes) == 1
    assert repaired.text.split("\n")[text.count("\n") - 1 :] == [SOLUTION, "// last"]


SOUP = """class struct enum namespace using template operator Master Solution main findSecretWord guess srand time(0)
    mt19937 public: ( ) {} () { } [ ] < > :: : ; , = * & ~ " ' /* catch return int x"""
DIRECTIVES = ("\n#if 0\n", "\n#else\n", "\n#endif\n", "\n#include <x>\n", "\n#define x\n")


@settings(seeded, max_examples=300)
@given(st.lists(st.sampled_from([*SOUP.split(), *DIRECTIVES, *TRIGGERS, f"{ENTRY} {{ x; }}"]), max_size=25))
def test_any_text_keeps_its_lines_or_is_refused(pieces):
    text = " ".join(pieces)
    with suppress(NotABot):
        assert repair(text, "function").text.count("\n") == text.count("\n")


@pytest.mark.parametrize(("opening", "closing"), [("namespace a {", "}"), ("struct A {", "};"), ("{", ""), ('R"(', "")])
def test_deep_nesting_needs_no_recursion(opening, closing):
    text = f"int main() {{}}\n{opening * 5000}{SOLUTION}{closing * 5000}"
    assert ("main" in repair(text, "function").text) == (not closing)


@pytest.mark.parametrize(("declarations", "repaired"), [(10_000, True), (10_001, False)])
def test_a_file_with_too_many_declarations_is_compiled_as_it_is(declarations, repaired):
    text = f"{SOLUTION} int main() {{}}" + "int x;" * (declarations - 3)
    assert ("main" not in remains(text)) == repaired


@pytest.mark.parametrize(
    "needed",
    [
        "string pick(vector<string>& words) { return first(words); } string first(auto& all) { return all[0]; }",
        "struct Picker { string operator()(auto& all); } pick; string Picker::operator()(auto& all) { return {}; }",
        "auto pick = [](auto& all) -> pair<int, int> { return {}; };",
        "typedef string (*Picker)(vector<string>&); Picker pick;",
        "array<Picker, 1 << 3> pick;",
        "Picker first(1), pick(2);",
        "enum { first, pick };",
        "int pick[9]; int fill() { return pick[0] = 1; } int filled = fill();",
        "int pick[9]; struct Filler { Filler() { pick[0] = 1; } } filler;",
        "struct pick {}; bool operator<(pick, pick) { return false; } template <> struct std::hash<pick> {};",
        "namespace tools { int pick(); } using namespace tools; using std::string;",
        "enum { LENGTH = 6 }; int pick(auto& all) { return LENGTH; }",
        "auto [first, pick] = pair{0, 0};",
        "const auto& [pick, second] = pair{0, 0};",
        "template <class T> int pick(T) { return 1; } template <> int pick<vector<int>>(vector<int>) { return 0; }",
        "int pick; __attribute__((constructor)) void prepare() { pick = 1; }",
        "struct pick {}; int* begin(pick&); int* end(pick&); void swap(pick&, pick&) {}",
        "enum class Way { pick }; using enum Way;",
        "#define DEFINE(name) int name(auto)\nDEFINE(pick) { return 0; }",
        "int choose(); #define pick(all) choose()".replace("#", "\n#"),
    ],
)
def test_what_the_bot_needs_is_kept(needed):
    assert remains(f"{needed}\n{SOLUTION}\nint main() {{}}") == " ".join(f"{needed} {SOLUTION}".split())


@pytest.mark.parametrize(
    "scaffolding",
    [
        "class Master;",
        "struct Master { virtual int guess(string) = 0; }; struct Fake : Master { int guess(string) override; };",
        'class Master { static int n; }; int Master::n = 0; Master::Master() : a{1}, b(2) {} Master master("abc");',
        "void check() { EXPECT(Solution()); } int main() try { check(); } catch (...) {}",
        '#include "local.h"\nusing namespace local; vector<string> words = load(); Runner runner; REGISTER(Solution)',
        "#include <gtest/gtest.h>\nclass Fixture : public testing::Test { Solution s; }; TEST_F(Fixture, Works) {}",
        "int test() { return Solution().run(); } int passed = test(); int main() {}",
        f"class Solution {{ public: {ENTRY} {{ older(); }} }};",
    ],
)
def test_scaffolding_is_cut(scaffolding):
    assert remains(f"{scaffolding}\n{SOLUTION}") == SOLUTION


def test_spare_code_stays_in_the_first_attempt_and_the_notes_say_so():
    kept = f"int ready = Solution::prepare(); {SOLUTION} void demo() {{ Solution().findSecretWord(w, m); }}"
    repaired = repair(f"{kept} int played = (demo(), 1); int main() {{}}", "function")
    assert repaired.text.rstrip() == kept
    assert repaired.notes == (
        "Code that tries the solution out was left out: `played`, `main`.",
        "Code that `findSecretWord` does not use is left out if the file does not compile with it: `ready`, `demo`.",
    )


@pytest.mark.parametrize(
    ("use", "renamed"),
    [
        ("Master pretend(words[0]);", "OwnMaster pretend(words[0]);"),
        ("Master* p = new Master{words[0]};", "OwnMaster* p = new OwnMaster{words[0]};"),
        ("auto p = make_unique<Master>(words[0]);", "auto p = make_unique<OwnMaster>(words[0]);"),
        ("Master& m = master; Master::match();", "Master& m = master; OwnMaster::match();"),
        ("Master copy(master), other; auto call = &Master::guess;", None),
    ],
)
def test_an_own_master_is_kept_only_for_a_solution_that_needs_it(use, renamed):
    own = "struct OwnMaster { OwnMaster(string); }; " if renamed else ""
    text = f"struct Master {{ Master(string); }}; {ENTRY} {{ {use} }} int main() {{ Master m(secret); }}"
    assert remains(text) == f"{own}{ENTRY} {{ {renamed or use} }}"


def test_a_directive_inside_what_is_cut_stays():
    assert remains(f"{SOLUTION}\n#if 1\nint main() {{\n#endif\n}}") == f"{SOLUTION} #if 1 #endif"


@pytest.mark.parametrize(
    ("code", "replaced"),
    [
        ("srand((unsigned) time(NULL));", "(unsigned) time(NULL)"),
        ("std::mt19937 a{clock() ^ getpid()};", "clock() ^ getpid()"),
        ("auto t = Clock::now(); auto s = t.count(); f(default_random_engine(s));", "s"),
        ("using Dice = std::mt19937; Dice d(time(0));", "time(0)"),
        ("struct A { mt19937 d; A() : d(time(0)) {} };", "time(0)"),
        ("d.seed(tv.tv_usec);", "tv.tv_usec"),
        ("#define SEED time(0)\nsrand(SEED);", "SEED"),
        ("int s = time(0); s = 7; srand(s);", None),
        ("int start = time(0); mt19937 d(7);", None),
    ],
)
def test_only_seeds_from_the_clock_are_replaced(code, replaced):
    head, _, tail = code.rpartition(replaced) if replaced else (code, "", "")
    seed = f"::tenguess::instead_of(({replaced}))" if replaced else ""
    assert repair(code, "stdio").text == head + seed + tail


@pytest.mark.parametrize(
    ("result", "body", "added"),
    [
        ("int", "if (f()) return 1;", True),
        ("string", "while (f()) { return g(); }", True),
        ("int", "f(); return g({1});", False),
        ("auto", "f();", False),
    ],
)
def test_a_return_is_added_where_the_end_can_be_reached(result, body, added):
    assert ("return {};" in remains(f"{result} findSecretWord(W w, Master m) {{ {body} }}")) == added


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (f"class Solution {{\npublic:\n    {ENTRY} {{\n        // Your code\n    }}\n}};", "untouched_template"),
        (f"class Solution {{ public: {ENTRY}; }};", "no_entry_point"),
        (SOLUTION.replace("findSecretWord", "findSecretword"), "no_entry_point"),
    ],
)
def test_a_file_that_cannot_play_is_refused(text, code):
    with pytest.raises(NotABot) as caught:
        source_of(text, "bot.cpp")
    assert caught.value.code == code


def test_the_starters_are_clean_and_recognised_by_their_content():
    for path in (*GAME.starters.glob("*.cpp"), get_language("cpp").folder / "starter.cpp"):
        source = source_of(path.read_bytes(), "pasted")
        assert (source.language, source.text, source_of(path).notes) == ("cpp", path.read_text(), ())
