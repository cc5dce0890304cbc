import re
from base64 import b64decode
from datetime import UTC, datetime, timedelta

import pytest

from judge.cli.admin.contest_file import FILE_LIMITS, as_toml, example_file, read_contest_file
from judge.contests.config.spec import draft_contest
from judge.errors import BadInput
from judge.schemas.specs import NewContest
from tests.support import INPUTS

HEAD = 'slug = "cup"\ntitle = "Café cup"\ngame = "wordle"\n'


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "cup.toml").write_bytes(text.encode(encoding))
        return read_contest_file(tmp_path / "cup.toml")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("time", ["2030-06-01T20:00:00+02:00", '"2030-06-01T18:00:00Z"', "2030-06-01 18:00:00Z"])
def test_files_as_people_save_them(read, tmp_path, encoding, time):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/words.txt").write_bytes("école\r\nslate\r\n".encode(encoding))
    contest = read(f"{HEAD}ends_at = {time}\nwords_file = 'lists\\words.txt'\n".replace("\n", "\r\n"), encoding)
    assert (contest.title, draft_contest(contest).rules.words) == ("Café cup", ("école", "slate"))
    assert contest.ends_at == datetime(2030, 6, 1, 18, tzinfo=UTC)


def test_each_file_that_is_not_unicode_says_how_it_was_read(read, tmp_path, capsys):
    (tmp_path / "statement.md").write_bytes("Угадайте слово за шесть ходов.".encode("cp1251"))
    files = f"statement_file = 'statement.md'\nwords_file = '{INPUTS}/words/windows-1250.txt'"
    contest = draft_contest(read(HEAD + files, "cp1252"))
    assert contest.statement == "Угадайте слово за шесть ходов."
    assert contest.warnings[0].startswith("windows-1250.txt: The file was read as Windows-1250, which gives 'město'.")
    said = capsys.readouterr().err
    assert re.search("cup.toml: .* Windows-125., which gives 'Café'.*\n.*statement.md: .* Windows-1251", said)


@pytest.mark.parametrize("words", ["crane\r\nslate", ["crane", "slate"]])
def test_a_contest_round_trips(read, words):
    contest = NewContest(
        slug="cup",
        title='The "cup"',
        game="wordle",
        statement="\n# Rules\n\"\"\"\\ ''' “x”\n",
        ends_at="2030-06-01T20:00:00.5+02:00",
        words=words,
        settings={"limit": 6},
        limits={"case_seconds": 1},
        quotas={"gap_seconds": 0},
    )
    assert read(as_toml(contest)) == contest


def test_the_example_reads_back_with_every_choice_switched_on(read, tmp_path):
    text = example_file("spring-cup", "hangman")
    assert timedelta(weeks=3) < read(text).ends_at - datetime.now(UTC) < timedelta(weeks=5)
    (tmp_path / "statement.md").write_text("Play.")
    (tmp_path / "words.txt").write_text("crane")
    for name in ("pass.py", "starter.py"):
        (tmp_path / name).write_text("def findSecretWord(words, master): ...")
    contest = read(re.sub(r"(?m)^# (?=\w+ = |\[)", "", text))
    assert ([each.name for each in contest.references], list(contest.starters)) == (["Pass"], ["python"])
    assert (contest.slug, contest.game, contest.statement) == ("spring-cup", "hangman", "Play.")


REFUSALS = [
    ("ends_at = 2030-06-01T18:00:00", "ends_at: .*zone, as in 2030"),
    ("ends_at = 2030-06-01", "ends_at: .*zone, as in 2030"),
    ('ends_at = "2030-06-01"', "ends_at: .*zone, as in 2030"),
    ('ends_at = "2030-13-01T00:00:00Z"', "ends_at: .*real time"),
    ("starts_at = 2031-01-01T00:00:00Z\nends_at = 2030-01-01T00:00:00Z", "ends_at: .*later than starts_at"),
    ("final_games = 0", "final_games: .*1"),
    ("end_at = 1", r"end_at: .*Did you mean ends_at\?"),
    ("[quotas]\nperday = 1", r"quotas.perday: .*per_day under \[quotas\]"),
    ("[limits]\nzzz = 1", "limits.zzz: .*The keys are: average_seconds"),
    ("[settings]\nfinal_games = 5", "move final_games above"),
    ('"\\u001b[2J" = 1', r"\\x1b\[2J: there is no such key"),
    ("access = “public”", "line 4: .*curly quotes"),
    ("access = public", "line 4: .*double quotes"),
    ('slug = "again"', "line 4: .*twice"),
    ('statement = """open', "ends too soon"),
    ("words = [1, 2]", "words: write a list"),
    ("words = " + "[" * 2000 + "]" * 2000, "nested"),
    ("words = " + "[" * 20 + "]" * 20, "words: .*nested"),
    ("a." * 50_000 + "a = 1", "line 4: .*nested"),
    ("max_bytes = " + "9" * 5000, "line 4: .*too large"),
    ("max_bytes = 0x" + "f" * 5000, "max_bytes: .*too large"),
    ('words_file = "absent.txt"', "words_file: absent.txt: .*No such file"),
    ('words_file = "a\\u0000"', "words_file: .*null"),
    ("words_file = 3", "words_file: write a path"),
    ('words = "a"\nwords_file = "a"', "not both"),
]


@pytest.mark.parametrize(("lines", "told"), REFUSALS, ids=range(len(REFUSALS)))
def test_a_refusal_names_the_file_the_place_and_the_reason(read, lines, told):
    with pytest.raises(BadInput, match=rf"cup\.toml: .*{told}") as refusal:
        read(f"{HEAD}{lines}\n")
    assert refusal.value.code == "bad_contest_file"


def test_a_linked_file_at_its_limit_and_past_it(read, tmp_path):
    (tmp_path / "w").write_text("a" * FILE_LIMITS["words"])
    assert len(b64decode(read(HEAD + 'words_file = "w"').words.base64)) == FILE_LIMITS["words"]
    (tmp_path / "w").write_text("a" * (FILE_LIMITS["words"] + 1))
    with pytest.raises(BadInput, match="limit of 4,096 KiB"):
        read(HEAD + 'words_file = "w"')
