"""Zips, folders and notebooks, up to the choice of the main file."""

import io
import json
import stat
import struct
import tracemalloc
from zipfile import ZIP_BZIP2, ZIP_STORED, ZipInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from submissions.errors import IntakeError
from submissions.intake import read_entry
from submissions.intake.entry import MIB, EntryLimits, open_entry
from submissions.intake.fingerprint import program_fingerprint
from submissions.intake.folders import zip_folder
from tests.support.entries import PROJECT, content, opened, write_folder, zipped

MAIN = PROJECT["main.py"]
LITTER = dict.fromkeys(
    (".DS_Store", "._main.py", "main.py~", ".git/HEAD", "__pycache__/a.pyc", "Thumbs.db", ".vscode/settings.json"), MAIN
) | {"venv/pyvenv.cfg": "", "venv/lib/other.py": MAIN}


def files_of(entry):
    return {entry.name: entry.data} | {path: member.read() for path, member in entry.others.items()}


def read(data, name="bot.zip", **limits):
    return files_of(open_entry(io.BytesIO(data), name, EntryLimits(**limits)))


def refusal(data, name="bot.zip", **limits):
    with pytest.raises(IntakeError) as caught:
        read(data, name, **limits)
    return caught.value.code, caught.value.message


def folder_zip(folder, **limits):
    file = io.BytesIO()
    zip_folder(folder, file, EntryLimits(**limits))
    return file.getvalue()


def notebook(*cells, **metadata):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": []} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Title"}, *code], "metadata": metadata}).encode()


CLEAN = {path: content(data) for path, data in PROJECT.items()}


@pytest.mark.parametrize("top", ["", "bot/", "./", "My bot/final/", "bot\\"])
def test_a_top_folder_and_litter_are_ignored(top):
    files = {top + path: data for path, data in (PROJECT | LITTER).items()}
    assert read(zipped(files | {"__MACOSX/bot/._main.py": "x"})) == CLEAN


def test_a_folder_gives_what_its_zip_gives(tmp_path):
    assert read(folder_zip(write_folder(tmp_path / ".hidden", PROJECT | LITTER))) == CLEAN
    with pytest.raises(IntakeError, match="limit of 2 files"):
        folder_zip(tmp_path / ".hidden", files=2)
    (tmp_path / ".hidden/huge.bin").write_bytes(bytes(MIB))
    with pytest.raises(IntakeError, match=r"largest file is .*huge\.bin"):
        folder_zip(tmp_path / ".hidden", unpacked_mib=1)


def test_a_package_keeps_its_folder():
    assert opened({"solver/__init__.py": "", "solver/play.py": MAIN}).name == "solver/play.py"


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"a.py": "x = 1", "src/b.py": MAIN}, "src/b.py"),
        ({"play.py": MAIN, "main.py": "Solution().findSecretWord(w, m)", "a.py": "# findSecretWord"}, "play.py"),
        ({"play.py": content(MAIN).decode().encode("utf-16"), "main.py": "x = 1"}, "play.py"),
        ({"main.py": "print(input())", "tools.py": "x = 1"}, "main.py"),
        ({"a.py": "# tenguess: style=stdio\nx = 1", "main.py": "x = 1"}, "a.py"),
        ({"s.h": "struct S { void findSecretWord(); };", "s.cpp": "void S::findSecretWord() { x; }"}, "s.cpp"),
        ({"bot.ipynb": notebook(content(MAIN).decode()), "scoring.py": "x = 1"}, "bot.ipynb.py"),
        (
            {"bot.ts": "function findSecretWord(a, b) { b; }", "types.d.ts": "declare function findSecretWord(a);"},
            "bot.ts",
        ),
        ({"top/src/main.py": MAIN, "top/src/util.py": ""}, "src/main.py"),
        ({"top/pyvenv.cfg": "", "top/main.py": MAIN}, "main.py"),
    ],
)
def test_the_main_file_is_the_one_with_the_entry_point(files, main):
    assert opened(files).name == main


def test_an_unclear_main_file_is_asked_for():
    files = {"top/old/play.py": MAIN, "top/new/play.py": MAIN, "top/tools.py": "x = 1"}
    code, message = refusal(zipped(files))
    assert code == "unclear_entry"
    assert message.endswith("`--entry`, or the field `entry`: new/play.py, old/play.py.")
    assert {opened(files, main).name for main in ("new/play.py", "top/new/play.py", ".\\new\\play.py")} == {
        "new/play.py"
    }
    for main, reason in (("play.py", "more than one file"), ("none.py", "no file")):
        with pytest.raises(IntakeError, match=reason):
            opened(files, main)
    starter = {"bot.py": f"# tenguess: style=function\n{content(MAIN).decode()}", "solver.py": MAIN}
    assert refusal(zipped(starter))[1].endswith("bot.py, solver.py.")
    assert "another zip" in refusal(zipped({"bot.zip": zipped(PROJECT)}))[1]
    assert "the most is node_modules" in refusal(zipped(PROJECT | {"node_modules/a": ""}), files=3)[1]
    assert "no source file" in refusal(zipped({"a.txt": "a", "b.txt": "b"}))[1]


def link():
    info = ZipInfo("link.py")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("../up.py", "outside"),
        ("a/../../up.py", "outside"),
        ("/etc/x", "outside"),
        ("C:\\x", "outside"),
        ("..\\x", "outside"),
        (link(), "a link"),
        ("a\nb", "control character"),
        ("a" * 201, "over 200 bytes"),
        ("./main.py", "twice"),
        ("main.py/x", "also a file"),
    ],
)
def test_a_path_that_cannot_be_unpacked_is_refused(path, reason):
    code, message = refusal(zipped(PROJECT | {path: "x"}))
    assert code == "bad_zip"
    assert reason in message


def test_a_zip_past_a_limit_is_refused_in_bounded_memory():
    bomb = zipped(PROJECT | {"zeros": bytes(65 * MIB)})
    at = bomb.rindex(b"PK\x01\x02") + 24
    refusals = {
        "unpacks to 65.0 MiB": bomb,
        "damaged": bomb[:at] + struct.pack("<I", 10) + bomb[at + 4 :],
        "has 501 files": zipped(dict.fromkeys(map(str, range(501)), "")),
        "many thousands": zipped(dict.fromkeys(map(str, range(30_000)), ""), ZIP_STORED),
        "limit of 16 MiB": zipped(PROJECT | {"zeros": bytes(16 * MIB)}, ZIP_STORED),
        "other than Deflate": zipped(PROJECT, ZIP_BZIP2),
    }
    read(zipped(PROJECT))  # The first use loads chardet.
    tracemalloc.start()
    try:
        for reason, data in refusals.items():
            assert reason in refusal(data)[1]
        assert tracemalloc.get_traced_memory()[1] < 4 * MIB
    finally:
        tracemalloc.stop()


@given(st.data())
def test_a_damaged_zip_is_read_or_refused(data):
    damaged = bytearray(zipped(PROJECT))
    for at in data.draw(st.lists(st.integers(4, len(damaged) - 1), min_size=1, max_size=4)):
        damaged[at] = data.draw(st.integers(0, 255))
    try:
        files = read(bytes(damaged))
    except IntakeError:
        return
    assert set(files.values()) <= set(CLEAN.values())


def test_a_golfing_limit_counts_every_file_and_its_name():
    size = sum(len(path) + len(data) for path, data in CLEAN.items())
    assert opened(PROJECT, source_bytes=size).size == size
    assert refusal(zipped(PROJECT), source_bytes=size - 1)[0] == "too_large"


def test_a_notebook_is_its_code_cells():
    cells = "%pip install numpy\n!ls", "%%bash\necho hi", "if True:\n    %time 1\nx = (7\n%len('ab'))\ns = '''\n!a'''"
    names = {}
    exec(read(notebook(*cells), "Untitled.ipynb")["Untitled.ipynb"], names)
    assert (names["x"], names["s"]) == (1, "\n!a")
    cells = "!pip install a \\\n  b", "from __future__ import annotations\n%time k: No = 3", "%%writefile a.py\nk += 1"
    exec(read(notebook("k = 0", *cells), "a.ipynb")["a.ipynb"], names)
    assert names["k"] == 4
    with_module = read(zipped({"a.ipynb": notebook(content(MAIN).decode()), "scoring.py": "x = 1"}))
    assert read(zipped(with_module)) == with_module
    assert refusal(notebook(), "a.ipynb")[0] == "empty_file"
    assert refusal(notebook("1")[:-9], "a.ipynb")[0] == "bad_notebook"
    assert "'R'" in refusal(notebook("1", kernelspec={"language": "R"}), "a.ipynb")[1]


def test_copies_are_told_by_all_their_sources():
    def of(files):
        return program_fingerprint(read_entry(opened(files), args_style=False))

    assert of(PROJECT) == of(PROJECT | {"scoring.py": "# Mine.\n" + PROJECT["scoring.py"], "README.md": "Mine."})
    assert of(PROJECT) != of(PROJECT | {"scoring.py": "def matches(a, b):\n    return len(set(a) & set(b))\n"})
