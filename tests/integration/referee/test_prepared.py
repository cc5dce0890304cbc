"""The store of prepared parts, and how a build uses it."""

import os
from dataclasses import replace

import pytest

from judge.errors import BotRejected
from judge.referee import build, self_test_languages
from judge.referee import parts_cache as store
from judge.referee.parts_cache import prepared
from judge.sandbox import Unconfined
from submissions import languages
from submissions.languages import get_language
from submissions.languages.definition import Preparation, Recipe
from tests.support.bots import sandbox, source_of, terms


def get(cache, key="k", content=b"made", at_once=True):
    def make(folder):
        (folder / "part").write_bytes(content)
        if content == b"half":
            raise OSError("No space left on device")

    with prepared(cache, key, ["part"], make, at_once=at_once) as parts:
        return parts["part"].read_bytes() if parts else None


def test_parts_are_made_when_they_are_wanted_again_and_then_kept(tmp_path):
    found = [get(tmp_path / "cache", content=content, at_once=False) for content in (b"1", b"2", b"3")]
    assert found == [None, b"2", b"2"]
    assert (tmp_path / "cache").stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("name", ["part", ".checksums"])
@pytest.mark.parametrize("damage", [b"", b"mad", b"\0\0\0\0", None])
def test_a_damaged_entry_is_made_again(tmp_path, name, damage):
    get(tmp_path)
    path = tmp_path / "prepared/k" / name
    # The new file is made first, so that it cannot take the old one's inode within one tick of the clock.
    (tmp_path / "damaged").write_bytes(damage or b"")
    (tmp_path / "damaged").replace(path)
    if damage is None:
        path.unlink()
    assert get(tmp_path, content=b"again") == b"again"


def test_a_failure_leaves_no_part_and_is_not_repeated_for_each_compile(tmp_path):
    assert get(tmp_path, content=b"half") is None
    assert not (tmp_path / "prepared/k/part").exists()
    assert get(tmp_path, at_once=False) is None
    os.utime(tmp_path / "prepared/k/.attempt", (0, 0))
    assert get(tmp_path, at_once=False) == b"made"


def test_nobody_waits_for_parts_or_sees_them_while_they_are_made(tmp_path):
    meanwhile = []

    def make(folder):
        (folder / "part").write_bytes(b"first")
        meanwhile.append(get(tmp_path))

    with prepared(tmp_path, "k", ["part"], make, at_once=True):
        assert (meanwhile, get(tmp_path)) == ([None], b"first")


@pytest.mark.parametrize(("limit", "value"), [("PREPARED_BYTES", 2_500), ("MOST_ENTRIES", 2)])
def test_the_folder_is_bounded_but_parts_in_use_stay(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(store, limit, value)
    get(tmp_path, "used", bytes(1_000))
    with prepared(tmp_path, "used", ["part"], None) as parts:
        os.utime(parts["part"].parent, (0, 0))
        for time, key in enumerate("abcd", 1):
            get(tmp_path, key, bytes(1_000))
            os.utime(tmp_path / "prepared" / key, (time, time))
        assert sorted(path.parent.name for path in tmp_path.glob("*/*/part")) == ["c", "d", "used"]


def test_an_unusable_folder_gives_no_parts(tmp_path):
    (tmp_path / "file").touch()
    assert get(tmp_path / "file/cache") is None


@pytest.fixture
def language(monkeypatch):
    """Gives C a `prepare` step, and a compiler whose program is the parts that it finds."""

    def with_step(script, compiler="cat one two >program; :"):
        recipe = Recipe(run=("./program",), compile=("/bin/sh", "-c", compiler))
        step = Preparation(("/bin/sh", "-c", script), ("one", "two"))
        changed = replace(get_language("c"), prepare=step, styles={"stdio": recipe})
        monkeypatch.setattr(languages, "all_languages", lambda: (changed,))
        return changed

    return with_step


def program(cache, number, launcher=None):
    source = source_of(f"int main() {{ return {number}; }}", "bot.c", "stdio")
    return build(source, terms(), launcher or sandbox(), cache).command.files["program"]


@pytest.mark.parametrize("launcher", [None, Unconfined()], ids=["sandbox", "unconfined"])
def test_a_second_compile_gets_parts_in_which_no_bot_had_a_share(language, tmp_path, launcher):
    language("head -c 200000 /dev/zero >one; ls >two")
    found = [program(tmp_path, number, launcher) for number in range(2)]
    assert found == [b"", bytes(200_000) + b"one\ntwo\n"]
    assert program(None, 3, launcher) == b""


def test_a_proof_prepares_at_once_and_another_step_has_other_parts(language, tmp_path):
    for text in ("old", "new"):
        self_test_languages([language(f"printf {text} >one; : >two", "false")], sandbox(), tmp_path)
    assert sorted(path.read_text() for path in tmp_path.glob("prepared/*/one")) == ["new", "old"]


@pytest.mark.parametrize("script", ["echo 1 >one; echo 2 >two; false", "echo 1 >one", "echo 2 >two"])
def test_a_step_that_fails_costs_the_bot_nothing_and_is_logged(language, tmp_path, script, caplog):
    language(script)
    assert [program(tmp_path, number) for number in range(2)] == [b"", b""]
    assert list(tmp_path.glob("prepared/*/.attempt"))
    assert caplog.text.count("Preparing C failed") == 1


def test_a_compile_error_is_still_the_bots(language, tmp_path):
    language("echo said >one; : >two", "cat one >&2; false")
    for number, said in enumerate(("No such file", "said")):
        with pytest.raises(BotRejected, match=said):
            program(tmp_path, number)
