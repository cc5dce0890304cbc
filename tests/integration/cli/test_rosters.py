"""The commands for a class, against a real site."""

import csv
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

import pytest

from judge.cli.output import console
from judge.games.rules import MOST_WORDS
from judge.settings import Settings
from tests.support import INPUTS
from tests.support.commands import sign_up
from tests.support.servers import LEAN, Site


@pytest.fixture
def teacher(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(console, "_width", 160)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Site(Settings(data=tmp_path / "data", workers=0, **LEAN), tmp_path) as site:
        teacher = sign_up(site, "olga", "--organiser")
        Path("small.toml").write_text('slug = "small"\ntitle = "Small"\ngame = "guess-the-word"\n')
        teacher("contest", "save", "small.toml")
        yield teacher


def passwords(path):
    return {row["username"]: row["password"] for row in csv.DictReader(Path(path).read_text("utf-8-sig").splitlines())}


def test_a_class_is_previewed_corrected_reset_and_removed(teacher):
    importing = "contest", "roster", "small", "class.csv"
    Path("class.csv").write_text("ID,Name\n1,Ada Lovelase\n2,Morning Two\n")
    teacher(*importing, "-o", "first.csv")
    Path("class.csv").write_text("ID,Name\n1,Ada Lovelace\n2,Evening Two\n3,Evening Three\n")
    assert "--same ROWS" in teacher(*importing, status=2)
    shown = teacher(*importing, "--dry-run")
    assert "The id '2' belongs to Morning Two (morning.two)." in shown
    assert "1 new, 0 matched, 0 renamed, 0 skipped, 2 conflicts" in shown
    assert not Path("small-passwords.csv").exists()

    answers = "--same", "2", "--different", "all"
    plan = teacher(*importing, *answers, "--dry-run").split()[-1]
    assert teacher.refusal(*importing, *answers, "--skip", "4", "--plan", plan)["code"] == "stale_plan"
    assert "3 rows, with 2 new accounts" in teacher(*importing, *answers, "--plan", plan)
    again = teacher.json("contest", "roster", "small", "small-passwords.csv", "--dry-run")
    assert [(row["action"], row["changes"]) for row in again["rows"]] == [("matched", [])] * 3

    assert teacher.refusal("contest", "remove", "small", "2")["code"] == "ambiguous_entrant"
    assert "[Morning Two (morning.two, id 2)] is removed" in teacher("contest", "remove", "small", "morning.two")
    assert "Ada Lovelace" in teacher("contest", "entrants", "small")
    assert teacher.refusal("contest", "reset-passwords", "small")["code"] == "file_exists"
    assert "Reset 3 passwords" in teacher("contest", "reset-passwords", "small", "-o", "new.csv")
    assert list(passwords("new.csv")) == ["ada.lovelase", "evening.two", "evening.three"]
    assert passwords("new.csv")["ada.lovelase"] not in ("", passwords("first.csv")["ada.lovelase"])


def test_files_as_teachers_have_them(teacher):
    importing = "contest", "roster", "small"
    Path("class.csv").write_text("Sukunimi;Etunimi\nLi;Bo\n")
    assert "--columns" in teacher(*importing, "class.csv", status=2)
    assert "no header says which is which" in teacher(*importing, "class.csv", "--dry-run")
    teacher(*importing, "class.csv", "--columns", "last=1,first=2,header=1")
    assert list(passwords("small-passwords.csv")) == ["bo.li"]

    assert "read as GBK" in teacher(*importing, str(INPUTS / "rosters/gbk.csv"), "-o", "gbk.csv")
    shown = teacher(*importing, str(INPUTS / "rosters/canvas.csv"), "--dry-run")
    assert all(part in shown for part in ("test student", "Section B", "p2@school.example", "2 new"))
    assert "3 new accounts" in teacher(*importing, str(INPUTS / "sheets/roster.xlsx"), "-o", "xlsx.csv")
    Path("large.csv").write_bytes(b"Bo\n" * 2**20)
    assert "over 512 KiB" in teacher(*importing, "large.csv", "-o", "none.csv", status=2)


def test_a_contest_file_takes_a_workbook_and_the_longest_list(teacher):
    head = 'title = "Own"\ngame = "hangman"\nscoring = "raw"\n'
    Path("own.toml").write_text(f'slug = "own"\n{head}words_file = "{INPUTS}/sheets/words.ods"\n')
    assert "words.ods, line 7: 'Total' was read as a total" in teacher("contest", "save", "own.toml")
    assert teacher.json("contest", "show", "own", "--toml")["words"] == ["apple", "crêpe", "false"]

    words = ["".join(letters) * 3 for letters in islice(product(ascii_lowercase, repeat=4), MOST_WORDS)]
    Path("long.txt").write_text("\r\n".join(words))
    Path("own.toml").write_text(f'slug = "long"\n{head}words_file = "long.txt"\n')
    assert "Created long" in teacher("contest", "save", "own.toml")
    assert teacher.json("contest", "show", "long", "--toml")["words"] == words
