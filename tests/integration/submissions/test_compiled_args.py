"""The args style in the languages that each_move.py starts. Compiling is slow, so each program has several traits."""

import re
from textwrap import dedent

import pytest

from judge.games import Case, Lists, get_game
from judge.referee import build, play_batch
from judge.sandbox import Unconfined
from submissions.languages import get_language
from tests.support import bots
from tests.support.bots import sandbox, source_of, terms

HANGMAN = get_game("hangman")
UNDER = terms(HANGMAN)
SOLVED = ("solved", ["a"])


def compiled(bot, name, launcher=None):
    """A function that plays one case. The programs choose what to do by their first argument, the secret's length."""
    launcher = launcher or sandbox()
    program = build(source_of(bot, name, game=HANGMAN), UNDER, launcher, bots.compiled)
    assert program.style == "args"

    def run(length, seed=1, secret=None):
        secret = secret or "a" * length
        case = Case(Lists((secret,), tuple("abcdefghijklmnopqrstuvwxyzё")), secret, "_" * length, seed)
        first, second = play_batch(program, UNDER, [case, case], launcher).outcomes
        assert first.moves == second.moves
        return first

    return run


def result(outcome):
    return outcome.verdict, [move.guess for move in outcome.moves]


def assert_seeded(run, length):
    """The program logs its draws on one line, and names a letter that misses."""
    moves, again, other = (run(length, seed).log.splitlines() for seed in (1, 1, 2))
    assert moves == again
    for draws in zip(moves[0].split(), moves[1].split(), other[0].split(), strict=True):
        assert len(set(draws)) == 3


GOLFED_C = r"""
    n,y1,f;char w[9];thrice(x){x=x*3;}
    main(c,v)char**v;{switch(atoi(v[1])){
    case 1:putchar(97+n++ +y1);exit(7);
    case 2:printf("A");*(int*)0=1;
    case 3:*(int*)0=1;
    case 4:for(;n++<1e5;)printf(" \n");puts("a");break;
    case 5:for(;n++<1e5;)printf("abcdefghij");break;
    case 6:if(!fork())pause();write(1,"a",1);break;
    case 7:f=fopen("wordlist.txt","r");fscanf(f,"%s",w);putchar(*w+thrice(14)-42);break;
    case 8:putchar(getchar()<0&write(4,"x\n",2)<0&read(3,w,1)<0?97:98);break;
    case 9:dprintf(2,"%d %d ",rand(),lrand48());srand(time(0));dprintf(2,"%d\n",rand()^1);puts("z");break;
    case 10:srand(1);dprintf(2,"%d",rand());puts("a");break;
    case 11:for(;*++v;)dprintf(2,"%s,",*v);puts(c>3?"a":"ё");break;
    case 12:write(1,"a",1);close(1);usleep(2e4);break;
    case 13:return 3;
    }}
"""


@pytest.mark.parametrize("confined", [True, False])
def test_golfed_c_and_the_harness(subtests, confined):
    run = compiled(GOLFED_C, "bot.c", None if confined else Unconfined())
    for length, trait in [
        (1, "fresh globals, and an exit call"),
        (2, "a move before a crash"),
        (4, "much white space first"),
        (6, "a child that holds the output open"),
        (7, "a pointer in an int, and a value without return"),
        (8, "no input, and no channel"),
        (12, "an output that is closed early"),
    ]:
        with subtests.test(trait):
            assert result(run(length)) == SOLVED
    for length, verdict, said in [
        (3, "crashed", "SIGSEGV"),
        (5, "invalid_move", "abcdefghijabc"),
        (13, "crashed", "code 3"),
        (14, "invalid_move", "printed nothing"),
    ]:
        with subtests.test(said):
            outcome = run(length)
            assert outcome.verdict == verdict
            assert said in outcome.detail
    with subtests.test("seeds"):
        assert_seeded(run, 9)
        assert run(10).log == "1804289383"
    with subtests.test("arguments and moves in UTF-8"):
        outcome = run(11, secret="a" * 10 + "ё")
        assert (result(outcome), outcome.log) == (("solved", ["ё", "a"]), "11,0,11,0,11Ё,")


GOLFED_CPP = dedent(r"""
    #import<bits/stdc++.h>
    #include<regex.h>
    using namespace std;regex_t r;mt19937 g(time(0));int n;say(int x){cout<<char(x);}int set_up=n=97;
    main(int c,char**v){switch(atoi(v[1])){
    case 1:say(n++);exit(7);
    case 2:ios::sync_with_stdio(0);cout<<"A";throw 1;
    case 3:throw runtime_error("oops");
    case 4:printf("a");*(int*)0=1;
    case 5:srand(time(0));cerr<<rand()<<' '<<g()<<' '<<random_device()()<<endl;puts("z");
    }}
""")


def test_golfed_cpp():
    run = compiled(GOLFED_CPP, "bot.cpp")
    assert [result(run(length)) for length in (1, 2, 4)] == [SOLVED] * 3
    thrown = run(3)
    assert thrown.verdict == "crashed"
    assert re.search(r"oops\s+at bot.cpp:7\n", thrown.log)
    assert_seeded(run, 5)


RUST = """
    fn main() {
        match std::env::args().nth(1).unwrap().as_str() {
            "1" => { print!("a"); std::process::exit(7) }
            "2" => { print!("A"); panic!() }
            "3" => panic!("oops"),
            _ => { eprintln!("{}", std::env::var("TENGUESS_SEED").unwrap()); println!("z") }
        }
    }
"""
GO = """
    package main
    import ("fmt"; r "math/rand"; o "os")
    var rand, os, strconv = r.Int(), o.Args[1], 0
    func main() {
        if os == "3" { panic("oops") }
        if os == "1" { fmt.Print("a"); o.Exit(7) }
        if os == "2" { fmt.Print("A"); panic(1) }
        println(rand, r.Int()); fmt.Println("z")
    }
"""


@pytest.mark.parametrize(("name", "bot"), [("bot.rs", RUST), ("bot.go", GO)], ids=["rust", "go"])
def test_rust_and_go(name, bot):
    run = compiled(bot, name)
    assert [result(run(length)) for length in (1, 2)] == [SOLVED] * 2
    panicked = run(3)
    assert panicked.verdict == "crashed"
    assert "oops" in panicked.log
    assert f"{name}:5" in panicked.log
    assert_seeded(run, 4)


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_nothing_is_cut_from_a_golfed_program(language):
    text = "#include<err.h>\nstruct Master{};unused(){}main(){srand(7);}"
    repaired = get_language(language).repair(text, "args")
    assert (repaired.text, repaired.notes) == (text, ())
