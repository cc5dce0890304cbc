import os
import time

from judge.referee import cache
from judge.referee.cache import cached


def test_a_program_is_made_once(tmp_path):
    assert cached(tmp_path, "ab", lambda: b"first") == b"first"
    assert cached(tmp_path, "ab", lambda: b"second") == b"first"
    assert cached(tmp_path, "cd", lambda: b"other") == b"other"


def test_a_damaged_entry_is_made_again(tmp_path):
    cached(tmp_path, "ab", lambda: b"first")
    [entry] = tmp_path.glob("*.program")
    entry.write_bytes(entry.read_bytes()[:-1])
    assert cached(tmp_path, "ab", lambda: b"second") == b"second"


def test_the_folder_stays_within_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "CACHE_BYTES", 3_500)
    for key in range(10):
        cached(tmp_path, f"{key:02}", lambda: bytes(1_000))
    assert len(list(tmp_path.glob("*.program"))) == 3


def test_an_unusable_folder_does_not_stop_the_build(tmp_path):
    (tmp_path / "file").touch()
    assert cached(tmp_path / "file" / "cache", "ab", lambda: b"made") == b"made"


def test_what_went_unused_for_a_week_is_dropped(tmp_path):
    cache.cached(tmp_path, "aa", lambda: b"private")
    os.utime(tmp_path / "aa.program", (0, time.time() - cache.KEPT_SECONDS - 60))
    cache.cached(tmp_path, "bb", lambda: b"new")
    assert [path.name for path in tmp_path.glob("*.program")] == ["bb.program"]
