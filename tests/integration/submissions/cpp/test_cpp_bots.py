"""C++ bots in the real sandbox. Compiling is slow, so each bot has several traits, and is compiled once."""

import re
from textwrap import dedent

import pytest

from judge.errors import BotRejected
from judge.games import Case, Lists, get_game
from judge.referee import play_batch
from judge.sandbox import Unconfined
from tests.support.bots import WORDS, built, case, play, sandbox, terms

UNTIDY = {
    "own master, main and headers": """
        #include "stdafx.h"
        #include <gtest/gtest.h>
        #include <bits/stdc++.h>
        #include <unistd.h>
        using namespace testing;
        #define int long long
        enum { NONE };
        int y1, index, link[9], read, count;  // 全局变量
        class Master;
        class Master {
            string secret;
        public:
            Master(string secret) : secret(secret) {}
            virtual int guess(string word);
        };
        int Master::guess(string word) { return similarity(word, secret); }
        struct Noisy : Master { Noisy() : Master("abc") {} int guess(string) override { return LOG(1); } };
        Master master("acckzz");
        int prepare() { return index = 2; }
        static int prepared = prepare();
        class Solution { public: void findSecretWord(vector<string> words, Master& master) { master.guess("old"); } };
        class Solution {
            static void demo() { Noisy noisy; ASSERT(noisy); }
            string findSecretWord(vector<string> words, Master& master) {
                int scores[words.size()][words.size()];
                scores[0][0] = y1 + read + count + link[0] + index + NONE;
                master.guess(words[scores[0][0]]);
            }
        };
        void check(TreeNode* root) { print(root); }
        TEST(Solution, Works) { check(nullptr); }
        signed main() { check(nullptr); }
    """,
    "another name, in a namespace, defined outside its class": """
        namespace puzzles::hard {
        struct Master { virtual int guess(const string& word) = 0; };
        class Guesser : public Master {
        public:
            int guess(const string&) override { return 0; }
            void findSecretWord(const vector<string>& list, Master* oracle);
        };
        struct Draft { void findSecretWord(vector<string>&, Master&) {} };
        }
        void puzzles::hard::Guesser::findSecretWord(const vector<string>& list, Master* oracle) {
            for (auto& word : list) if (regex_match(word, regex("e.*"))) oracle->guess(word.c_str());
        }
    """,
    "a free function, and a master of another name": """
        struct Oracle { string secret; int guess(string word) { return word == secret; } };
        void findSecretWord(vector<string>&& words, Oracle oracle, int allowedGuesses) {
            oracle.guess(words[allowedGuesses - 8]);
        }
    """,
    "code that acts without being named, and a Master that the solution uses": """
        class Master {
            string secret;
        public:
            Master(string secret) : secret(secret) {}
            int guess(string word) { return same(word, secret); }
            static int same(string a, string b) { return a == b; }
        };
        int y1, next[3];
        namespace std { template <> struct hash<Master> { size_t operator()(const Master&) const { return y1; } }; }
        class Solution {
        public:
            static int prepare() { return y1 = 1; }
            void findSecretWord(vector<string>& words, Master& master) {
                Master pretend(words[0]);
                master.guess(words[y1 + next[0] + pretend.guess(words[0]) * Master::same("a", "a")]);
            }
        };
        int prepared = Solution::prepare();
        int main() { Master master("acckzz"); }
    """,
    "a class whose header is missing": """
        #include "solution.h"
        void Solution::findSecretWord(vector<string>& words, Master& master) { master.guess(words[choice()]); }
        int Solution::choice() const { return 2; }
    """,
}


@pytest.mark.parametrize("kind", UNTIDY)
def test_an_untidy_solution_plays(kind):
    [outcome] = play(UNTIDY[kind], name="bot.cpp")
    assert (outcome.verdict, outcome.moves, outcome.detail) == ("solved", (("eiowzz", 6),), "")


ACTOR = dedent(r"""
    mt19937 at_load(chrono::steady_clock::now().time_since_epoch().count());
    unsigned drawn_at_load = random_device()() ^ rand();
    int cases = 0;
    int depth(int n) { volatile char pad[999] = {}; return depth(n + 1) + pad[n % 999]; }
    int no_return(int n) { if (n > 99) return n; }
    void hit_twice(Master& master) noexcept { master.guess("eiowzz"); master.guess("eiowzz"); }
    void draw(vector<string> words) {
        srand(time(0));
        static mt19937_64 kept(random_device{}());
        thread_local default_random_engine local(time(nullptr));
        random_device device;
        seed_seq seeds{device(), device()};
        unsigned seed = chrono::system_clock::now().time_since_epoch().count();
        string letters = "abcdefghijklmnopqrstuvwxyz";
        random_shuffle(letters.begin(), letters.end());
        cout << rand() << ' ' << lrand48() << ' ' << at_load() << ' ' << kept() << ' ' << local() << ' '
             << mt19937(seeds)() << ' ' << std::minstd_rand(seed)() << ' ' << letters;
    }
    class Solution {
        int calls;
        char large[20'000'000];
    public:
        void findSecretWord(vector<string>& words, Master& master) {
            ios::sync_with_stdio(false);
            string act = master.clue();
            if (act == "draw") draw(words);
            if (act == "device") cout << random_device()();
            if (act == "load") cout << drawn_at_load;
            if (act == "stated") { srand(1); cout << rand() << ' ' << mt19937()() << ' ' << mt19937(1)(); }
            if (act == "state") {
                cout << ++cases << ' ' << ++calls << ' ' << words.size() << ' ' << master.allowed().back() << ' ';
                cout << master.limit() << ' ' << words[0] << ' ' << setw(2) << 1;
                words.clear();
            }
            if (act == "again") for (;;) try { master.guess("eiowzz"); } catch (exception&) {}
            if (act == "swallow") for (;;) try { master.guess("eiowzz"); } catch (...) {}
            if (act == "noexcept") hit_twice(master);
            if (act == "null") master.guess(nullptr);
            if (act == "odd") { master.guess("eiowzz\nready"); master.guess(string(1 << 20, 'x')); master.guess(""); }
            if (act == "last") master.guess(words.back());
            if (act == "throw") { cout << "so far"; throw runtime_error("oops"); }
            if (act == "segfault") { cout << "so far"; *(volatile int*)(size_t)calls = 1; }
            if (act == "recurse") depth(0);
            if (act == "fall") cout << no_return(calls);
            if (act == "flood") { for (int i = 0; i < 5000; i++) cout << string(999, 'x'); master.guess("eiowzz"); }
            if (act == "hoard") cout << (void*)new char[1ull << 46];
        }
    };
""")


def act(name, seed=1, words=WORDS, allowed=None, secret="eiowzz"):
    return Case(Lists(words, allowed or words), secret, name, seed)


def line_with(text):
    return ACTOR[1 : ACTOR.index(text)].count("\n") + 1


def test_the_harness(subtests):
    program = built(ACTOR, "bot.cpp")

    def run(*cases):
        return play_batch(program, terms(), cases, sandbox()).outcomes

    for name in ("draw", "device"):
        with subtests.test("randomness depends on the case alone", name=name):
            one, two, one_again = (outcome.log.split() for outcome in run(act(name), act(name, 2), act(name)))
            assert one
            assert one == one_again
            assert all(first != second for first, second in zip(one, two, strict=True))
            assert run(act(name, 2))[0].log.split() == two

    with subtests.test("loading is seeded, and a stated seed gives the standard sequence"):
        assert run(act("load"))[0].log == run(act("load", 2))[0].log != ""
        assert run(act("stated"))[0].log == "1804289383 3499211612 1791095845"

    with subtests.test("globals last, and the instance and the words are new"):
        state = act("state", words=("naïve", "ещё"), allowed=("naïve", "ещё", "更多"), secret="ещё")
        logs = [outcome.log for outcome in run(state, act("again"), state, act("state"))]
        assert logs == ["1 1 2 更多 10 naïve  1", "", "2 1 2 更多 10 naïve  1", "3 1 4 abcczz 10 acckzz  1"]

    with subtests.test("a long list"):
        words = tuple(f"é{number:05}" for number in range(100_000))
        assert run(act("last", words=words, secret=words[-1]))[0].verdict == "solved"

    for name in ("again", "swallow", "noexcept"):
        with subtests.test("a guess after the hit", name=name):
            outcomes = run(act(name), act(name))
            assert [(one.verdict, one.cost, one.detail, one.log) for one in outcomes] == [("solved", 1, "", "")] * 2

    with subtests.test("odd guesses leave the channel whole"):
        null, odd, after = run(act("null"), act("odd"), act("again"))
        assert (null.verdict, null.detail) == ("invalid_move", "A guess must be a string, not a null pointer.")
        assert (odd.verdict, [move.reply for move in odd.moves]) == ("gave_up", [-1, -1, -1])
        assert after.verdict == "solved"

    for name, said, place in [
        ("throw", "so far.*runtime_error.*oops", '"throw"'),
        ("segfault", "so far", '"segfault"'),
        ("recurse", "", "int depth"),
        ("fall", "", "int no_return"),
    ]:
        with subtests.test("a crash names its line", name=name):
            [outcome] = run(act(name))
            assert outcome.verdict == "crashed"
            # For a missing return, g++ 14 gives the line of the call.
            lines = "|".join(str(line_with(each)) for each in [place, *['"fall"'] * (name == "fall")])
            assert re.match(rf"(?s){said}\s+at bot.cpp:({lines})\n", outcome.log), outcome.log
            assert "harness" not in outcome.log

    with subtests.test("a flood of output is cut, and stays in its own case"):
        flood, after = run(act("flood"), act("again"))
        assert (flood.verdict, after.verdict, after.log) == ("solved", "solved", "")
        assert flood.log.startswith("xxx")
        assert len(flood.log) < 100_000

    with subtests.test("a refused allocation"):
        assert run(act("hoard"))[0].verdict == "memory_limit"


def test_a_game_with_string_replies_without_the_sandbox():
    bot = "void findSecretWord(vector<string>& w, Master& m) { string reply = m.guess(w[0]); cout << reply; }"
    codes = case("1213", ("1122", "1213"))
    [outcome] = play(bot, [codes], name="bot.cpp", under=terms(get_game("mastermind")), launcher=Unconfined())
    assert outcome.log == "1 2"


def test_compile_errors_point_at_the_bots_lines_alone():
    bot = """
        #include "local.h"
        class Master {
        };
        class Solution { public: void findSecretWord(vector<string>& words, Master& master) {
            master.guess(4.5);
            missing(words);
        } };
    """
    with pytest.raises(BotRejected) as caught:
        play(bot, name="bot.cpp")
    assert re.findall(r"(?m)^(\S+?:\d+):\d+: error", caught.value.message) == ["bot.cpp:5", "bot.cpp:6"]
    assert "own `Master` was ignored: the judge's is used. The judge's has only guess," in caught.value.message
    assert "missing(words);" in caught.value.message
    assert not re.search(r"harness|whole\.cpp|tenguess", caught.value.message)


def test_a_stdio_bot_is_seeded_once():
    bot = """
        #include <cstdio>
        #include <ctime>
        #include <random>
        int size, count;  // The stdio style has no `using namespace std`.
        int main() {
            srand(time(0));
            std::mt19937 generator(std::random_device{}());
            printf("ready\\nguess %d-%lu\\npass\\n", rand() + size + count, (unsigned long)generator());
        }
    """
    program = built(bot, "bot.cpp")
    first, second = (play_batch(program, terms(), [case()], sandbox()).outcomes[0].moves for _ in range(2))
    assert first == second
    assert first[0][0].startswith("1804289383-")  # What rand() gives first when nothing has seeded it.
