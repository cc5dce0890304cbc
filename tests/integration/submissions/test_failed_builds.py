"""A build that fails says why, and has what it needs on other systems."""

from dataclasses import replace
from pathlib import Path

import pytest

from judge.errors import BotRejected
from judge.referee import build
from submissions.languages import get_language, toolchain
from tests.support import ROOT
from tests.support.bots import built, sandbox, source_of, terms

LARGE = {
    "huge.cpp": (ROOT / "tests/inputs/bots/huge_global.cpp").read_text(),
    "huge.c": "int memo[9000][9000] = {-1}; int main(int n) { return memo[n][1]; }",
    "large.c": "int memo[3000][3000] = {-1}; int main(int n) { return memo[n][1]; }",
    "large.go": "var memo = [9000000]int{-1}\nfunc findSecretWord(w []string, m *Master) { m.Guess(w[memo[len(w)]]) }",
    "large.rs": 'static mut MEMO: [u8; 1 << 26] = [1; 1 << 26];\nfn main() { unsafe { println!("{:p}", &MEMO) } }',
}


@pytest.mark.parametrize("name", LARGE)
def test_a_large_global_is_named_as_the_cause(name):
    with pytest.raises(BotRejected, match=r"MiB.*A global array is stored whole"):
        built(LARGE[name], name)


def test_a_linkers_complaint_is_shown():
    bot = (
        "char a[1L << 32], b[1L << 32];\nvoid findSecretWord(vector<string>& w, Master& m) { m.guess(a); m.guess(b); }"
    )
    with pytest.raises(BotRejected, match="relocation"):
        built(bot, "bot.cpp")


def test_a_compiler_that_prints_nothing_is_reported_by_its_exit_code():
    source = source_of("int main(void) {}", "bot.c")
    with pytest.raises(BotRejected, match="exit code 7, and printed nothing"):
        build(replace(source, files={**source.files, "build.sh": b"exit 7"}), terms(), sandbox())


def test_a_rust_outside_usr_bin_sees_the_parts_of_gcc(tmp_path, monkeypatch):
    """From Ubuntu 26.04 on, rustc is a link into /usr/lib/rust-VERSION, and gcc keeps its parts in /usr/libexec."""
    (tmp_path / "rust/bin").mkdir(parents=True)
    (tmp_path / "rust/bin/rustc").touch(0o755)
    monkeypatch.setattr(toolchain, "SYSTEM_PATH", str(tmp_path / "rust/bin"))
    monkeypatch.setattr(toolchain, "glob", lambda pattern: [pattern])
    assert Path("/usr/libexec/gcc") in toolchain.find_toolchain(get_language("rust")).mounts
