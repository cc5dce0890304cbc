"""Entries of several files in C, Go, Rust, JavaScript and TypeScript. Each reads from its data which word to guess."""

import re

import pytest

from judge.errors import BotRejected
from judge.games import get_game
from tests.support.bots import dealt, terms
from tests.support.entries import play_entry

C = {
    "include/master.h": "#pragma once\ntypedef struct { int calls; } Master;\nint guess(Master *, char *);\n",
    "include/lib/place.h": '#include "master.h"\nvoid play(char **words, Master *master);\n',
    "src/solve.c": """
        #include "lib/place.h"
        void findSecretWord(char **words, int size, Master *master) { play(words, master); }
        """,
    "src/place.c": """
        #include <lib/place.h>
        void play(char **words, Master *master) { int at; fscanf(fopen("place.txt", "r"), "%d", &at); /*HERE*/
            guess(master, words[at]); }
        """,
    "test/mock.c": '#include "master.h"\nint guess(Master *m, char *w) { return 0; }\nint main(void) { missing; }\n',
    "place.txt": "2",
}
GO = {
    "solve.go": """
        package solver
        import "example.com/me/solver/internal/place"
        func findSecretWord(words []string, master *Master) { master.Guess(words[same(place.Get())]) }
        """,
    "master.go": """
        package solver
        type Master struct{}
        func (*Master) Guess(string) int { return 0 }
        func same(at int) int { return at }
        func main() {}
        """,
    "solve_test.go": 'package solver\nimport "github.com/missing/assert"\n',
    "generate.go": "//go:build ignore\npackage solver\nfunc same() {}\n",
    "internal/place/place.go": """
        package place
        func Get() int { /*HERE*/
            return read() }
        """,
    "internal/place/read.go": """
        package place
        import (_ "embed"; "os")
        //go:embed one.txt
        var one string
        func read() int { data, _ := os.ReadFile("other.txt"); return len(one) + len(data) }
        """,
    "internal/place/one.txt": "x",
    "other.txt": "x",
}
RUST = {
    "solve.rs": """
        mod place;
        impl Solution {
            pub fn find_secret_word(words: Vec<String>, master: &Master) { master.guess(words[place::get()].clone()); }
        }
        """,
    "place/mod.rs": """
        const ONE: &str = include_str!("one.txt");
        pub fn get() -> usize { /*HERE*/
            ONE.len() * include_bytes!("../other.txt").len() + std::fs::read("other.txt").unwrap().len() }
        """,
    "place/one.txt": "x",
    "other.txt": "x",
}
CARGO = {"Cargo.toml": '[package]\nname = "my-bot"\nedition = "2021"\n', "other.txt": "x"}
CARGO |= {f"src/{path}": text for path, text in RUST.items() if path != "solve.rs"}
COMMONJS = {
    "solve.js": """
        const { place } = require("./lib");
        var findSecretWord = (words, master) => master.guess(words[place()]);
        """,
    "lib/index.js": """
        const text = require("fs").readFileSync(__dirname + "/../other.txt", "utf8");
        exports.place = () => { /*HERE*/
            return require("./one.json").one + text.length };
        """,
    "lib/one.json": '{"one": 1}',
    "other.txt": "x",
}
MODULES = {
    "package.json": '{"type": "module"}',
    "src/solve.js": """
        import place, { ZERO as none } from "./lib/all.js";
        const { default: table } = await import("./table.mjs");
        export const ONE = 1;
        export function findSecretWord(words, master) { master.guess(words[place() + none + table[0]]); }
        """,
    "src/lib/all.js": 'export * from "./place.js";\nexport { place as default } from "./place.js";\n',
    "src/lib/place.js": """
        import { readFileSync } from "node:fs"; import * as main from "../solve.js";
        export function place() { /*HERE*/
            return main.ONE * data.one + readFileSync(new URL("../../other.txt", import.meta.url)).length }
        import data from "./one.json" with { type: "json" };
        import { createRequire } from "module";
        const require = createRequire(import.meta.url), __dirname = "mine";
        export const ZERO = require("./one.json").one - __dirname.length + 3;
        """,
    "src/lib/one.json": '{"one": 1}',
    "src/table.mjs": f"export default [{'0, ' * 100_000}]",
    "other.txt": "x",
}
TYPESCRIPT = {
    "src/solve.ts": """
        import { place, type Place } from "./lib/place.js";
        import { Master } from "./types";
        import zero from "./plain";
        export function findSecretWord(words: string[], master: Master): void { master.guess(words[place() + zero]); }
        """,
    "src/types.d.ts": "export interface Master { guess(word: string): number }",
    "src/plain.js": "export default 0",
    "src/lib/place.ts": """
        import { readFileSync } from "fs"; import data from "./one.json"; export type Place = number;
        export function place(): Place { /*HERE*/
            return data.one + readFileSync(new URL("../../other.txt", import.meta.url)).length }
        """,
    "src/lib/one.json": '{"one": 1}',
    "test/broken.ts": "not TypeScript (",
    "other.txt": "x",
}
ENTRIES = {
    "c": C,
    "go": GO,
    "go.mod": GO | {"go.mod": "module example.com/me/solver\n\ngo 1.99.0\ntoolchain go1.99.1\n"},
    "go in cmd": {f"{'cmd/bot/' * path.endswith(('solve.go', 'master.go'))}{path}": GO[path] for path in GO},
    "go by a relative path": GO | {"solve.go": GO["solve.go"].replace("example.com/me/solver", ".")},
    "rust": RUST,
    "cargo with a library": CARGO
    | {"src/lib.rs": "pub mod place;", "src/main.rs": RUST["solve.rs"].replace("mod place", "use my_bot::place")},
    "cargo with the solution in a module": CARGO
    | {
        "src/main.rs": "mod master; mod place; mod solve; pub struct Solution; fn main() { master::Master::new(); }",
        "src/master.rs": "pub struct Master(u8); impl Master { pub fn new() -> Self { Self(0) } }",
        "src/solve.rs": RUST["solve.rs"].replace("mod place", "use crate::{master::Master, place, Solution}"),
    },
    "commonjs": COMMONJS,
    "modules": MODULES,
    "typescript": TYPESCRIPT,
}
FAILURES = {".c": "*(volatile int *)0 = 1;", ".go": 'panic("no");', ".rs": 'panic!("no");', ".js": "null.x;"}
FAILURES[".ts"] = FAILURES[".js"]


def spoilt(files, statement=None):
    """The files with a statement put in at /*HERE*/, and a pattern for that place."""
    [path] = [path for path in files if "/*HERE*/" in files[path]]
    text = files[path].replace("/*HERE*/", statement or FAILURES[path[path.rindex(".") :]])
    return files | {path: text}, rf"(?<![\w/])entry/{re.escape(path)}:2\b"


@pytest.mark.parametrize("name", ENTRIES)
def test_modules_and_data_are_found(name):
    [outcome] = play_entry(ENTRIES[name])
    assert (outcome.verdict, outcome.cost, outcome.log) == ("solved", 1, ""), outcome


@pytest.mark.parametrize("name", ["c", "go", "rust", "commonjs", "modules", "typescript"])
def test_errors_name_their_file_and_line(name):
    files, place = spoilt(ENTRIES[name])
    [outcome] = play_entry(files)
    assert outcome.verdict == "crashed"
    assert re.search(place, outcome.log), outcome.log
    files, place = spoilt(ENTRIES[name], "x = = 1;")
    with pytest.raises(BotRejected, match=place):
        play_entry(files)


PROGRAMS = {
    "c": {"main.c": "int letter(void); int main() { putchar(letter()); }", "a.c": "int letter(void) { return 'e'; }"},
    "go": {
        "main.go": 'package main\nimport ("fmt"; "bot/own")\nfunc main() { fmt.Println(own.Letter + none) }',
        "none.go": 'package main\nconst none = ""',
        "tool.go": "package main\nfunc main() {}",
        "own/own.go": 'package own\nconst Letter = "e"',
    },
    "rust": {"main.rs": 'mod a; fn main() { println!("{}", a::LETTER) }', "a.rs": "pub const LETTER: char = 'e';"},
    "javascript": {"main.js": 'console.log(require("./a"))', "a.js": 'module.exports = "e"'},
    "typescript": {"main.ts": 'import { e } from "./a"; console.log(e)', "a.ts": 'export const e: string = "e"'},
}


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_program_of_the_args_style_has_modules_too(language):
    hangman = get_game("hangman")
    [outcome] = play_entry(PROGRAMS[language], dealt(1, hangman), under=terms(hangman))
    assert outcome.moves[0].guess == "e", outcome
