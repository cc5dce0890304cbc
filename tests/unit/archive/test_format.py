"""What is written, and what can be read."""

import codecs
import random
from dataclasses import replace
from zipfile import ZIP_BZIP2, ZIP_STORED

import pytest

from judge.archive import layout
from judge.archive.reader import open_archive
from judge.archive.verification import verify
from judge.errors import BadInput
from tests.unit.archive.contest import altered, finished, members, written, zipped


@pytest.fixture
def failures(tmp_path):
    def of(data):
        (tmp_path / "archive.zip").write_bytes(data)
        with open_archive(tmp_path / "archive.zip") as archive:
            return verify(archive).findings.failures

    return of


def test_the_bytes_do_not_depend_on_the_clock(monkeypatch):
    first = written(*finished())
    monkeypatch.setattr("time.time", lambda: 2e9)
    assert written(*finished()) == first


def test_details_logs_and_closed_sources_stay_out():
    outcome = finished()[2][3].outcomes["final"][0]
    assert (outcome.detail, outcome.log) == ("a private detail", "a private log")
    assert b"private" not in b"".join(members().values())
    assert [name for name in members() if "source" in name] == [f"submissions/{key}/source.py" for key in (1, 2, 3)]


@pytest.mark.parametrize(
    ("filename", "stored"),
    [("../../.bashrc", "source.bashrc"), ("C:\\bot.c++", "source.c++"), ("a./../b", "source"), ("a.py\n", "source")],
)
def test_a_source_has_a_name_that_is_safe_to_unpack(filename, stored):
    terms, boards, entries = finished()
    files = members(written(terms, boards, [replace(entries[0], filename=filename)]))
    assert files[f"submissions/1/{stored}"] == entries[0].files[""].read()


@pytest.mark.parametrize("top", ["", "spring copy/", "./", "Downloads\\spring\\"])
def test_an_archive_that_a_file_manager_zipped_again_verifies(failures, top):
    separator = "\\" if "\\" in top else "/"
    files = [(top + name.replace("/", separator), data) for name, data in reversed(members().items())]
    litter = [f"{top}submissions/", f"{top}submissions/.DS_Store", f"{top}submissions/1/Thumbs.db", f"{top}notes.txt"]
    litter.append(f"__MACOSX/{top}._{layout.MANIFEST}")
    assert failures(zipped([*files, *((name, b"") for name in litter)], ZIP_STORED)) == []


def test_json_that_an_editor_saved_again_verifies(failures):
    files = {
        name: codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n") + b"  \r\n" if ".json" in name else data
        for name, data in members().items()
    }
    assert failures(zipped(files.items())) == []


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "not a zip file"),
        (lambda: written(*finished())[:-100], "cut short"),
        (lambda: zipped([("bot.py", b"")]), "has no tenguess-archive.json"),
        (lambda: zipped((top + name, data) for top in ("a/", "b/") for name, data in members().items()), "2 archives"),
        (lambda: zipped(members().items(), ZIP_BZIP2), "another method"),
        (lambda: zipped(members().items(), ZIP_STORED).replace(b"Spring", b"Sprung"), "terms.json .* damaged"),
        (lambda: altered(layout.MANIFEST, lambda manifest: manifest.update(format=3)), "format 3.*Upgrade"),
        (lambda: altered(layout.TERMS, lambda terms: terms.pop("rules")), "terms.json, field 'rules'"),
        (
            lambda: altered("submissions/2/final.jsonl", lambda lines: lines[4].update(cost=True)),
            "line 5, field 'cost'",
        ),
        (lambda: zipped({**members(), layout.TERMS: b"[" * 100_000}.items()), "terms.json: Invalid JSON"),
        (lambda: zipped({**members(), "submissions/2/final.jsonl": b"\n" * 100}.items()), "line 11: Invalid JSON"),
    ],
)
def test_what_cannot_be_read_is_explained(failures, make, message):
    with pytest.raises(BadInput, match=message):
        failures(make())


def test_damage_anywhere_is_explained_or_harmless(failures):
    data, draw = written(*finished()), random.Random(1)
    refused = 0
    for position in draw.sample(range(len(data)), 40):
        try:
            failures(data[:position] + bytes([data[position] ^ 0xFF]) + data[position + 1 :])
        except BadInput:
            refused += 1
    assert refused > 20


@pytest.mark.parametrize(
    ("limit", "size"),
    [
        ("LARGEST_ARCHIVE", lambda: len(written(*finished()))),
        ("LARGEST_UNPACKED", lambda: sum(map(len, members().values()))),
        ("LARGEST_INDEX", lambda: sum(46 + len(name) for name in members())),
        ("LARGEST_DOCUMENT", lambda: max(len(data) for name, data in members().items() if name.endswith(".json"))),
        ("LONGEST_LINE", lambda: max(len(line) for line in b"".join(members().values()).splitlines(True))),
    ],
)
def test_sizes_are_limited(failures, monkeypatch, limit, size):
    monkeypatch.setattr(layout, limit, size())
    assert failures(written(*finished())) == []
    monkeypatch.setattr(layout, limit, size() - 1)
    with pytest.raises(BadInput, match="larger than the limit"):
        failures(written(*finished()))
