"""What holds for the function style in every language that has it."""

import pytest

from judge.errors import BotRejected
from judge.games import get_game
from judge.games.starters import starter
from submissions.errors import NotABot
from submissions.languages import all_languages, get_language
from tests.support import ROOT
from tests.support.bots import GAME, case, dealt, play, source_of, terms
from tests.support.rows import first_fit_moves

INPUTS = ROOT / "tests/inputs/bots"
TEMPLATES = {
    "python": "def findSecretWord(words, master):\n    BODY\n",
    "java": "class Solution { public void findSecretWord(String[] words, Master master) {\nBODY\n} }",
    "cpp": "class Solution { public: void findSecretWord(vector<string>& words, Master& master) {\nBODY\n} };",
    "javascript": "var findSecretWord = function(words, master) {\nBODY\n};",
    "typescript": "function findSecretWord(words: string[], master: Master): void {\nBODY\n};",
    "c": "void findSecretWord(char** words, int wordsSize, Master* master) {\nBODY\n}",
    "go": "func findSecretWord(words []string, master *Master) {\nBODY\n}",
    "rust": "impl Solution { pub fn find_secret_word(words: Vec<String>, master: &Master) {\nBODY\n} }",
}
"""The body is on line 2."""
NEWER = ("c", "go", "rust", "typescript")
_JAVASCRIPT = {
    "time_limit": "for (;;);",
    "memory_limit": "for (const all = []; ; ) all.push(new Array(2 ** 19).fill(0.5));",
    "crashed": "master.guess(words[99].trim());",
}
FAULTS = {
    "python": {
        "time_limit": "while True: pass",
        "memory_limit": "[b'x' * 2**22 for _ in range(1024)]",
        "crashed": "master.guess(words[99])",
    },
    "java": {
        "time_limit": "while (true);",
        "memory_limit": "for (var all = new ArrayList<long[]>(); ; ) all.add(new long[1 << 19]);",
        "crashed": "master.guess(words[99]);",
    },
    "cpp": {
        "time_limit": "for (volatile int on = 1; on;);",
        "memory_limit": "master.guess(vector<string>(1024, string(1 << 22, 'x'))[words.size()]);",
        "crashed": "master.guess(words.at(99));",
    },
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT,
    "c": {
        "time_limit": "for (;;);",
        "memory_limit": "for (int i = 0; i < 1024; i++) { char *volatile p = memset(malloc(1 << 22), 1, 1 << 22); }",
        "crashed": "*(volatile char *)words[wordsSize] = 1;",
    },
    "go": {
        "time_limit": "for {}",
        "memory_limit": 'for len(words) < 1024 { words = append(words, strings.Repeat("x", 1<<22)) }',
        "crashed": "master.Guess(words[99])",
    },
    "rust": {
        "time_limit": "loop { std::hint::spin_loop() }",
        "memory_limit": 'master.guess(vec!["x".repeat(1 << 22); 1024][words.len()].clone());',
        "crashed": "master.guess(words[99].clone());",
    },
}


def name_of(language):
    return get_language(language).source_name


def play_body(language, body, cases=None, before="", **options):
    return play(before + TEMPLATES[language].replace("BODY", body), cases, name_of(language), **options)


def test_eight_languages_have_it():
    assert {one.id for one in all_languages() if "function" in one.styles} == set(TEMPLATES)


@pytest.mark.parametrize("verdict", ["time_limit", "memory_limit", "crashed"])
@pytest.mark.parametrize("language", TEMPLATES)
def test_a_fault_gets_its_verdict_in_each_case(language, verdict):
    seconds = 0.2 if verdict == "time_limit" else 10
    under = terms(case_seconds=seconds, average_seconds=2 * seconds, load_seconds=2, memory_bytes=256 * 2**20)
    outcomes = play_body(language, FAULTS[language][verdict], [case()] * 2, under=under)
    assert [outcome.verdict for outcome in outcomes] == [verdict] * 2, outcomes
    if verdict == "crashed":
        place = "line 2" if language == "python" else f"{name_of(language)}:2"
        assert place in outcomes[0].log


@pytest.mark.parametrize("name", ["function.c", "function.go", "function.rs", "function.ts"])
def test_a_solution_plays_as_pasted_and_is_known_without_its_extension(name):
    path, cases = INPUTS / name, dealt(50)
    source = source_of(path.read_bytes(), "pasted")
    assert (source.language, source.style) == (get_language(path.suffix[1:]).id, "function")
    assert source_of(path).notes == ()
    assert [list(outcome.moves) for outcome in play(path, cases)] == [first_fit_moves(one) for one in cases]


@pytest.mark.parametrize("language", NEWER)
def test_the_untouched_template_is_refused(language):
    with pytest.raises(NotABot, match="untouched template"):
        source_of(TEMPLATES[language].replace("BODY", "// Write here."), name_of(language))


@pytest.mark.parametrize("language", NEWER)
def test_a_compile_error_names_its_line(language):
    with pytest.raises(BotRejected, match=f"{name_of(language)}:2:"):
        play_body(language, "x = = 1;")


TELLS = {
    "c": 'int n; char **all = masterAllowed(master, &n); printf("%d %s %d [%s] %s\\n", n, all[n - 1], '
    "masterLimit(master), masterClue(master), guess(master, all[0]));",
    "go": 'all := master.Allowed(); fmt.Println(len(all), all[len(all)-1], master.Limit(), "["+master.Clue()+"]", '
    "master.Guess(all[0]))",
    "rust": 'let all = master.allowed(); println!("{} {} {} [{}] {}", all.len(), all.last().unwrap(), master.limit(), '
    "master.clue(), master.guess(all[0].clone()));",
    "typescript": "const all = master.allowed(); "
    "console.log(`${all.length} ${all.at(-1)} ${master.limit()} [${master.clue()}] ${master.guess(all[0])}`);",
}


@pytest.mark.parametrize("game", ["hangman", "wordle", "mastermind"])
@pytest.mark.parametrize("language", NEWER)
def test_the_master_tells_all_that_it_knows(language, game):
    game = get_game(game)
    [one] = dealt(1, game)
    [outcome] = play_body(language, TELLS[language], [one], under=terms(game))
    allowed, [move] = one.lists.allowed, outcome.moves
    assert outcome.verdict == "gave_up"
    assert outcome.log == f"{len(allowed)} {allowed[-1]} {game.rules.limit} [{one.clue}] {move.reply}\n"


DRAWS = {
    "c": 'static int once; if (!once++) srand(time(NULL)); printf("%d %ld\\n", rand(), lrand48());',
    "go": "seed := time.Now().UnixNano(); rand.Seed(seed); fmt.Println(rand.Int(), shared.Int())",
    "rust": "use rand::prelude::*; let mut all: Vec<_> = (0..40).collect::<HashSet<_>>().into_iter().collect(); "
    'print!("{all:?}"); all.shuffle(&mut rand::thread_rng()); let mut own = StdRng::from_entropy(); '
    'println!("{all:?} {:?} {} {}", words.choose(&mut own), rand::rng().random_range(1..=9), own.gen::<f64>());',
    "typescript": "console.log(Math.random(), _.random(1e9));",
}


@pytest.mark.parametrize("language", NEWER)
def test_randomness_depends_on_the_cases_seed_alone(language):
    before = "var shared = rand.New(rand.NewSource(time.Now().Unix()))\n" if language == "go" else ""
    outcomes = play_body(language, DRAWS[language], [case(seed=seed) for seed in (5, 6, 5)], before)
    assert {outcome.verdict for outcome in outcomes} == {"gave_up"}
    assert outcomes[0].log == outcomes[2].log != outcomes[1].log
    assert play_body(language, DRAWS[language], [case(seed=6)], before)[0].log == outcomes[1].log


NEVER_STOPS = {
    "c": ("int n;", 'printf("%d\\n", ++n); for (char *guess = words[0];;) guess(master, words[wordsSize % 4 + W]);'),
    "go": (
        "var n int\n",
        "n++; fmt.Println(n); for { func() { defer func() { recover() }(); master.Guess(words[W]) }() }",
    ),
    "rust": (
        "static mut N: i32 = 0;",
        'unsafe { N += 1; println!("{N}") } loop { master.guess(words[W].as_str().into()); }',
    ),
    "typescript": ("let n = 0;", "console.log(++n); for (;;) master.guess(words[W]);"),
}


@pytest.mark.parametrize("language", NEWER)
def test_the_end_of_a_case_unwinds_the_bot_and_it_stays_loaded(language):
    before, body = NEVER_STOPS[language]
    outcomes = play_body(language, body.replace("W]", "2]"), [case(), case("acckzz"), case()], before)
    assert [(outcome.verdict, outcome.cost, outcome.log) for outcome in outcomes] == [
        ("solved", 1, "1\n"),
        ("out_of_guesses", 20, "2\n"),
        ("solved", 1, "3\n"),
    ]


OWN_MASTERS = {
    "struct.c": """
        #include "Master.h"
        typedef struct { const char *secret; int calls; } Master;
        int guess(Master *master, const char *word) { return master->calls++; }
        static void findSecretWord(const char **words, int size, Master *master) { guess(master, words[2]); }
        int main(void) { Master own = {"abc"}; findSecretWord(NULL, 0, &own); }
        """,
    "struct.go": """
        package p843
        import ("fmt"; "strings")
        type Master struct { secret string }
        func (m *Master) Guess(word string) int { return strings.Count(word, m.secret) }
        func findSecretWord(words []string, master *Master) { master.Guess(words[min(max(1, 2), master.Limit())]) }
        func main() { findSecretWord(nil, &Master{"abc"}); fmt.Println() }
        """,
    "stub.go": """
        type Master struct {
        }
        func (this *Master) Guess(word string) int {}
        type pair struct{ Key int }
        func findSecretWord(words []string, master *Master) { list := pair{2}; master.Guess(words[list.Key]) }
        """,
    "interface.go": """
        type Master interface { Guess(word string) int }
        func findSecretWord(words []string, master Master) { master.Guess(words[2]) }
        """,
    "struct.rs": """
        use crate::Solution;
        #[derive(Debug)]
        pub struct Master { secret: String }
        impl Master { fn new() -> Self { Master { secret: "a".into() } } fn guess(&mut self, word: &str) -> i32 { 0 } }
        impl Solution { pub fn find_secret_word(words: Vec<String>, master: &mut Master) { master.guess(&words[2]); } }
        fn try_it() { Solution::find_secret_word(vec![], &mut Master::new()) }
        fn main() { try_it() }
        #[test]
        fn works() { missing() }
        """,
    "trait.rs": """
        trait Master { fn guess(&self, word: String) -> i32; }
        fn find_secret_word(words: Vec<String>, master: &dyn Master) { master.guess(words[2].clone()); }
        """,
    "class.ts": """
        import type { Other } from "./types";
        class Master { constructor(private secret: string) {} guess(word: string): number { return 0 } }
        export class Solution {
            findSecretWord(words: string[], master: Master): void { master.guess(words[place(Place.Last).at]) }
        }
        new Solution().findSecretWord(missing, new Master("abc"));
        const seen: Map<string, number> = new Map(), other: Map<string, number> = seen;
        enum Place { Last = 2 }
        export abstract class Base { static at = (at: number) => at }
        function place(at: number): { at: number } { return { at: Base.at(at) } }
        """,
}


@pytest.mark.parametrize("name", OWN_MASTERS)
def test_an_own_master_and_main_give_way(name):
    [outcome] = play(OWN_MASTERS[name], name=name)
    assert (outcome.verdict, outcome.cost) == ("solved", 1), outcome
    notes = source_of(OWN_MASTERS[name], name).notes
    assert notes == () if name.endswith(".ts") else any("own `Master`" in note for note in notes)


@pytest.mark.parametrize(
    ("language", "addition"),
    [
        ("c", "typedef int Master; void findSecretWord(Master m) { puts(0); }"),
        ("go", "type Master int\nfunc findSecretWord(m Master) { panic(m) }"),
        ("rust", "struct Master; fn find_secret_word(m: Master) { panic!() }"),
    ],
)
def test_a_program_that_speaks_the_protocol_is_left_to_do_so(language, addition):
    text = starter(GAME, get_language(language), "stdio").read_text().partition("\n")[2] + addition
    assert source_of(text, name_of(language)).style == "stdio"
    assert play(text, name=name_of(language))[0].verdict == "solved"


def test_c_refuses_an_entry_point_that_would_misread_the_words():
    with pytest.raises(NotABot, match=r"two-dimensional array.*char\*\* words"):
        source_of("void findSecretWord(char words[][7], int size, Master *m) { guess(m, words[0]); }", "bot.c")


@pytest.mark.parametrize(
    ("name", "bot"),
    [
        ("bot.c", "\nvoid findSecretWord(char **words, Master *m) { guess(m, words[0]); }"),
        ("bot.go", "\nfunc findSecretWord(words []string, m *Master, limit int) { m.Guess(words[0]) }"),
        ("bot.rs", "\nfn find_secret_word(words: Vec<String>, limit: i32, m: &Master) { m.limit(); }"),
    ],
)
def test_other_parameters_are_reported_at_the_entry_point(name, bot):
    with pytest.raises(BotRejected, match=f"{name}:2"):
        play(bot.encode(), name=name)


def test_c_has_uthash():
    body = """
        struct entry { int key; UT_hash_handle hh; } *table = NULL, one = {2}, *found;
        HASH_ADD_INT(table, key, &one);
        HASH_FIND_INT(table, &one.key, found);
        guess(master, words[found->key]);"""
    assert play_body("c", body)[0].cost == 1


@pytest.mark.parametrize("language", ["javascript", "typescript"])
def test_datastructures_js_is_there(language):
    before = 'import { Trie } from "@datastructures-js/trie"\nclass Stack { top = 2 }\n'
    body = """
        const heap = new MinPriorityQueue(), queue = new Queue([new Stack().top]);
        for (const place of [3, queue.dequeue(), new Deque([9]).front()]) heap.enqueue(place);
        master.guess(Trie.fromArray([words[heap.dequeue()]]).toArray()[0]);"""
    assert play_body(language, body, before=before)[0].cost == 1


def test_a_typescript_error_is_at_its_line_in_the_source():
    before = "interface Long {\n\n\n  at: number\n}\n\n// A comment.\n"
    [outcome] = play_body("typescript", "const at: number = 99;\n\n  master.guess(words[at].trim());", before=before)
    assert outcome.log.startswith("bot.ts:11\n  master.guess(words[at].trim());\n")
    assert "at findSecretWord (bot.ts:11:26)" in outcome.log


def test_rust_is_told_its_own_spelling():
    with pytest.raises(NotABot, match="spelt exactly `find_secret_word`"):
        source_of("fn findSecretWord(words: Vec<String>, master: &Master) { master.limit(); }", "bot.rs")
