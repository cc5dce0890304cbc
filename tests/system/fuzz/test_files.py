"""Whatever is in a file, its parser gives a sound result or a refusal with a message."""

import json
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import submissions
from judge.archive.reader import open_archive
from judge.archive.verification import verify
from judge.cli.admin.contest_file import example_file, read_contest_file
from judge.contests.config.spec import draft_contest
from judge.contests.participants.roster.parser import MAX_CELL, read_roster
from judge.contests.submissions import editor
from judge.errors import BadInput
from judge.games import get_game
from judge.games.wordlists import read_case, read_words
from judge.games.wordlists.checks import LONGEST_WORD
from judge.schemas.rosters import MAX_ROWS
from submissions.errors import IntakeError
from submissions.intake import read_source
from submissions.intake.fingerprint import fingerprint
from submissions.languages import STYLES, all_languages
from tests.support.bots import GAME, WORDS
from tests.system.fuzz.damage import NASTY, chance, damaged, files, with_nasty_leaf
from tests.system.fuzz.effort import LONG, effort
from tests.unit.archive.contest import honest, members, zipped

EXAMPLES = Path(submissions.__file__).with_name("examples")
CODE = (
    *(
        "class Solution",
        "class Master",
        "findSecretWord",
        "master.guess(",
        "def ",
        "print ",
        "lambda ",
        "exec ",
        "0777",
    ),
    *(
        "import ",
        "from ",
        "package a;",
        "public ",
        "static ",
        "void main(",
        "int main()",
        "#include <",
        "#define ",
        "#if",
    ),
    *("template<", "namespace ", "struct ", "@Data ", "export ", "require(", "=>", "::", "/*", "*/", "//", 'R"(', "${"),
    *("\\\n", "\n    ", "\n\t", "f'{", "<#", "“", "new Random()", "srand(time(0))", "# tenguess: style=args\n"),
)
LISTS = [
    "\n".join(WORDS),
    json.dumps(WORDS, indent=1),
    "sep=;\nMy list\nrank;Word;note\n" + "".join(f'1;{word};"a; b"\n' for word in WORDS),
    f'Input: secret = "acckzz", words = {json.dumps(WORDS)}, allowedGuesses = 12\nOutput: Yes.',
]
ROSTERS = [
    "Ada Lovelace\nAlan Turing\n",
    'Class 9\nname,id,username,team,nickname\n"Lovelace, Ada",="007",ada,Red,A\nAlan Turing,8,alan,,\n',
    "sep=;\nFirst name;Surname;Student no\nAda;Lovelace;1\nAlan;Turing;2\n",
]
CONTESTS = [
    example_file("spring", "hangman"),
    'slug = "a"\ntitle = "A"\ngame = "wordle"\nwords = ["abcde", "fghij"]\nguesses = "klmno"\nmax_bytes = 100\n'
    "starts_at = 2030-01-01T00:00:00Z\nends_at = 2031-01-01T00:00:00+02:00\nlanguages = ['python']\n"
    "[settings]\nlimit = 6\n[limits]\naverage_seconds = 0.5\n[quotas]\nper_day = 3\n",
    'slug = "a"\ntitle = "A"\ngame = "guess-the-word"\nwords_file = "list.csv"\nsettings = {list_size = 3}\n',
]
each_language = pytest.mark.parametrize("language", all_languages(), ids=lambda language: language.id)


def sources_in(language):
    paths = sorted(path for path in EXAMPLES.rglob("*") if path.suffix == language.extensions[0])
    return [path.read_text() for path in paths]


def take_in(data, language, style=None, named=True):
    editor.language_of(editor.text_of(data), "", language.id)
    name = language.source_name if named else "pasted"
    read = partial(read_source, data, name, style=style, args_style=True, max_bytes=GAME.limits.source_bytes)
    try:
        source = read()
    except IntakeError as error:
        with pytest.raises(IntakeError, match=re.escape(error.message)):  # The site refuses what a worker would.
            read(repair=False)
    else:
        assert read(repair=False).style == source.style
        assert source.style in STYLES
        assert b"\0" not in b"".join(["".join(source.notes).encode(), *source.files.values()])
        fingerprint(source.text, source.language)


@each_language
def test_intake(language):
    @effort(12)
    @given(files(sources_in(language), CODE), st.sampled_from([None, None, *STYLES]), st.booleans())
    def check(data, style, named):
        take_in(data, language, style, named)

    check()


@each_language
def test_intake_of_one_piece_repeated(language):
    """This is what makes a pattern or a walk quadratic, or a recursion too deep."""
    samples, size = sources_in(language), GAME.limits.source_bytes // (16 if LONG else 128)

    @effort(1, shrink=False)
    @given(chance, st.lists(st.sampled_from([*CODE, *NASTY[1:], "a", "a "]), min_size=1, max_size=3).map("".join))
    def check(random, piece):
        text = random.choice(samples)
        cut = random.randint(0, len(text))
        take_in((text[:cut] + piece * (size // len(piece)) + text[cut:]).encode(errors="replace"), language)

    check()


@effort(100)
@given(
    files(LISTS, ("word", "\\u0000", "\\ud800", "#N/A")),
    st.sampled_from(["list.txt", "list.csv"]),
    st.sampled_from(["guess-the-word", "hangman", "wordle"]).map(get_game),
)
def test_word_lists(data, name, game):
    for read in (read_words, read_case):
        with suppress(BadInput):
            words = read(data, name, game, game.rules).words
            assert len(set(words)) == len(words) > 0
            # They go into a line of the protocol, with spaces between them.
            assert all(word.split() == [word] and word.isprintable() and len(word) <= LONGEST_WORD for word in words)


@effort(100)
@given(files(ROSTERS, ("sep=", 'sep="\n', "sep= \n", "name", "id", "first", '="', "1E+11")))
def test_rosters(data):
    with suppress(BadInput):
        roster = read_roster(data)
        people = roster.rows
        assert len(people) <= MAX_ROWS
        assert bool(people) != bool(roster.layout.question)
        for person in people:
            cells = person.name, person.roster_id, person.username, person.display_name, person.team
            assert person.name or person.username
            assert all(len(cell) <= MAX_CELL and b"\0" not in cell.encode() for cell in cells)


def test_contest_files(tmp_path):
    (tmp_path / "list.csv").write_text(LISTS[2])

    @effort(80)
    @given(files(CONTESTS, ("\\u0000", "inf", "true", "[[a]]\n", "a.b", "1979-05-27", "07:32:00", "0x")))
    def check(data):
        (tmp_path / "contest.toml").write_bytes(data.replace(b"/", b""))  # So that it names no file outside.
        with suppress(BadInput):
            contest = read_contest_file(tmp_path / "contest.toml")
            assert type(contest).model_validate_json(contest.model_dump_json()).slug == contest.slug
            if contest.words:  # The others would take a look at all of a game's own words.
                draft_contest(contest)

    check()


def test_archives(tmp_path):
    sound = members()
    documents = [name for name in sound if ".json" in name] + ["terms.json", "leaderboard-final.json"] * 8

    @effort(40)
    @given(chance)
    def check(random):
        name = random.choice(documents)
        lines = sound[name].splitlines() if name.endswith(".jsonl") else [sound[name]]
        index = random.randrange(len(lines))
        lines[index] = json.dumps(with_nasty_leaf(random, json.loads(lines[index]))).encode()
        data = zipped((sound | {name: b"\n".join(lines)}).items())
        if random.random() < 0.3:
            data = bytearray(honest())
            for _ in range(3):  # The index is at the end.
                data[-random.randint(1, random.choice([22, 1500, len(data)]))] = random.choice([0, 1, 8, 128, 255])
        elif random.random() < 0.1:
            data = damaged(random, honest(), [b"PK\x01\x02", b"\xff" * 4])
        (tmp_path / "archive.zip").write_bytes(data)
        with suppress(BadInput), open_archive(tmp_path / "archive.zip") as archive:
            assert all(failure.message for failure in verify(archive).findings.failures)

    check()
