import json
import unicodedata

import pytest

from judge.errors import BadInput
from judge.games import get_game
from judge.games.wordlists import checks, read_case, read_words
from tests.support import INPUTS
from tests.support.bots import GAME, STARTER, WORDS, run_json
from tests.support.servers import tenguess


def words(text, name="words.txt"):
    return read_words(text if isinstance(text, bytes) else text.encode(), name, GAME, GAME.rules)


def leetcode(text):
    return read_case(text.encode(), "case.txt", GAME, GAME.rules)


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(WORDS),
        "\r\n\r\n".join(WORDS).upper().encode("utf-8-sig"),
        "\r\n".join(WORDS).encode("utf-16"),
        ", ".join(WORDS) + ",\n",
        ";".join(WORDS),
        " ".join(WORDS),
        json.dumps(WORDS),
        json.dumps(WORDS, indent=2),
        "// Exported today\n" + repr(list(WORDS)),
        "# my list\n" + "".join(f"  {word}\u00a0\t\n" for word in WORDS),
        "".join(f'"{word}",,\n' for word in WORDS) + '"",,\n',
        "sep=;\nWord;\n" + ";\n".join(WORDS),
        "Word list\n" + "\n".join(WORDS),
        "Secret\n" + "\n".join(WORDS),
    ],
)
def test_a_list_as_people_have_it(text):
    assert words(text).words == WORDS


def test_a_heading_that_could_be_a_word_is_one_only_in_a_spreadsheet():
    text = "secret\n" + "\n".join(WORDS)
    assert words(text) == (("secret", *WORDS), ())
    assert words(text, "list.CSV") == (WORDS, ("list.CSV, line 1: 'secret' was read as a heading, not as a word.",))


def test_a_spreadsheets_other_columns_are_not_words():
    text = "#;\nrank;Word;note\n" + "".join(f'1;{word};"common; easier"\n' for word in WORDS)
    assert words(text, "list.csv").words == WORDS
    with pytest.raises(BadInput, match="holds no words"):
        words("word\n", "list.csv")


@pytest.mark.parametrize("text", ["word,note\n", "id;Word;rank\r\n;;\r\n", "My list\nid,word\n", "word\tnote"])
def test_headings_alone_are_no_list(text):
    with pytest.raises(BadInput, match=r"holds no words: line . was read as a row of headings"):
        words(text, "list.csv")


@pytest.mark.parametrize(
    "title", ["Animals", "Word list,,", '"Spring cup, round 2",,\n,,\nMade by Ada,2030,', "a; b; c"]
)
def test_a_title_above_the_headings_is_skipped(title):
    text = f"{title}\nid,word,note\n" + "".join(f"1,{word},easy\n" for word in WORDS)
    assert words(text, "list.csv").words == WORDS
    assert words("Our words\nword\n" + "\n".join(WORDS), "list.csv").words == WORDS


def test_a_word_that_could_be_a_heading_does_not_make_a_title_of_those_before_it():
    listed = ("planet", "secret", *(letter * 6 for letter in "abcdefghi"))
    for text in ("\n".join(listed), ",".join(listed), "Word\n" + "\n".join(listed)):
        assert words(text, "list.csv").words == listed


def test_a_failed_formula_is_not_taken_for_a_comment():
    assert read_words(b"# mine\nid,word\n#N/A,abcdef\n2,ghijkl", "w.csv", GAME, GAME.rules).words == (
        "abcdef",
        "ghijkl",
    )
    with pytest.raises(BadInput, match="line 2: '#REF!'"):
        read_words(b"abcdef\n#REF!\nghijkl", "w.csv", GAME, GAME.rules)


def test_accents_are_composed():
    expected = ("éclair", "straße", "привет")
    assert words(unicodedata.normalize("NFD", " ".join(expected))).words == expected
    assert words(json.dumps(expected)).words == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("abc\nacckzz", "line 1: 'abc' has the wrong length: 3 letters, where the others have 6."),
        ('[\n"acckzz",\n"ab cde"]', "line 3: 'ab cde' holds ' ', which is not a letter."),
        ("acckzz\nabc'de", 'line 2: "abc\'de" holds "\'", which is not a letter.'),
        ("acckzz\nccbazz\n7\neiowzz", "line 3: '7' holds '7'"),
        ("a" * 49, "longer than the limit of 48"),
        ('{"apple": 1,\n}', "line 2: this is not valid JSON"),
        ("[]", "holds no words"),
        ("", "is empty"),
        (b"PK\x03\x04", "Office document"),
        ("acckzz\n" + "x1\n" * 8, "There are 3 more"),
        ("plánt\nbr1ck".encode("cp1252"), "which is not a letter.\nThe file was read as Windows-125"),
    ],
)
def test_a_bad_list_is_named_with_its_line(text, message):
    with pytest.raises(BadInput) as caught:
        words(text)
    assert message in caught.value.message


@pytest.mark.parametrize(
    ("name", "game", "expected", "told"),
    [
        ("counts.json", "wordle", "plant brick storm", ["their values were left out"]),
        ("counts.txt", "wordle", "plant brick storm", ["numbers beside the words were left out"]),
        (
            "total-row.csv",
            "wordle",
            "apple berry cider",
            ["'word' was read as a heading", "'Total' was read as a total"],
        ),
        ("mixed.txt", "wordle", "plant brick storm", ["'the' has the wrong", "line 4: 'plant' is a dup", "'another'"]),
        ("windows-1250.txt", "wordle", "město řízek žízeň kočka večer měsíc číslo", ["read as Windows-1250"]),
        ("windows-1251.txt", "wordle", "город книга ложка кошка мышка ветер", ["read as Windows-1251"]),
    ],
)
def test_the_sample_lists(name, game, expected, told):
    game = get_game(game)
    found, notes = read_words((INPUTS / "words" / name).read_bytes(), name, game, game.rules)
    assert found == tuple(expected.split())
    assert all(part in note for part, note in zip(told, notes, strict=True))


@pytest.mark.parametrize("name", ["words", "list.txt", "list.csv"])
@pytest.mark.parametrize(
    "text",
    [
        "word,count\napple,12\nberry,7\ncider,3\ntotal,22",
        "WORD;COUNT\rAPPLE;12\rBERRY;7\rCIDER;3\rTOTAL;22\r",
        "Fruit, week 3\n\nid\tword\tnote\n1\tapple\tsweet\n2\tberry\t\n3\tcider\tsharp\n\tAverage",
        "Wort;Anteil\napple;0,5\nberry;0,25\ncider;0,25\nGrand total;1",
        "My first list\napple\nberry\ncider",
        "Class 7b, spring\n\napple\nberry\ncider",
        "1. apple\n2. berry\n3. cider",
        "     12 apple\n      7 berry\n      3 cider\n     22 total",
        "apple: 1e-3\nberry: 45%\ncider: 1,200",
        '[["apple", 12],\n["berry", 7],\n["cider", 3]]',
        '{"title": "Fruit", "words": ["apple", "berry", "cider"]}',
        '[{"Word": "apple", "note": "sweet"}, {"Word": "berry"}, {"Word": "cider"}]',
        '```json\n// counts\n{"apple": "12", "berry": null, "cider": 3}\n```',
        "apple\nberry\nAPPLE\ncider",
    ],
)
def test_titles_counts_and_totals_are_left_out_with_a_note(text, name):
    found, notes = words(text, name)
    assert found == ("apple", "berry", "cider")
    assert notes


@pytest.mark.parametrize(
    "text", ["apple\nberry\ntotal", "word,count\napple,12\nberry,7\ntotal,3", "apple 2\nberry 1\ntotal 9"]
)
def test_total_is_a_word_where_nothing_sets_it_apart(text):
    assert words(text, "list.csv").words == ("apple", "berry", "total")


@pytest.mark.parametrize(("text", "name"), [("apple\nberry cider\nplant", "a.txt"), ("apple\nberry,cider", "a.csv")])
def test_a_line_of_several_words_among_single_ones_is_noted(text, name):
    assert "Line 2 holds several words" in words(text, name).notes[0]


def test_words_that_are_given_apart_are_never_left_out():
    with pytest.raises(BadInput, match="line 3: 'ACCKZZ' is a duplicate of the word on line 1"):
        read_words(["acckzz", "ccbazz", "ACCKZZ"], "words", GAME, GAME.rules)


def test_a_json_object_names_the_line_of_a_bad_word():
    with pytest.raises(BadInput, match="line 3: 'b4rry'"):
        words(json.dumps({"apple": 1, "b4rry": 2}, indent=1))


def test_a_case_says_how_it_was_read():
    case = read_case('"город"\n["город", "книга", "ложка"]'.encode("cp1251"), "case.txt", GAME, GAME.rules)
    assert case.words == ("город", "книга", "ложка")
    assert case.notes[0].startswith("case.txt: The file was read as Windows-1251, which gives 'город'.")


def test_the_limit_on_words(monkeypatch):
    monkeypatch.setattr(checks, "MOST_WORDS", 3)
    assert len(words("aa bb cc").words) == 3
    with pytest.raises(BadInput, match="holds 4 words, and the limit is 3"):
        words("aa bb cc dd")
    with pytest.raises(BadInput, match="over 600,000 lines"):
        words("a\n" * 600_001)


def test_run_reads_a_workbook_and_says_how_it_read_a_case(tmp_path):
    (tmp_path / "bot.py").write_text(STARTER)
    result = run_json("bot.py", "--words", INPUTS / "sheets/words.ods", "--all", cwd=tmp_path)
    assert sorted(case["secret"] for case in result["results"]) == ["apple", "crêpe", "false"]
    (tmp_path / "case.txt").write_bytes('"город"\n["город", "книга", "ложка"]'.encode("cp1251"))
    assert "read as Windows-1251" in run_json("bot.py", "--case", "case.txt", cwd=tmp_path)["notes"][0]


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (f'"acckzz"\n{json.dumps(WORDS)}\n10\n', 10),
        (f'\ufeff\r\n"acckzz"\r\n\r\n{json.dumps(WORDS, indent=1)}\r\n30', 30),
        (f'"acckzz"\n{json.dumps(WORDS)}', None),
        (f'Input: secret = "acckzz", words = {json.dumps(WORDS)}, allowedGuesses = 12\nOutput: You guessed it.', 12),
        (f'secret =\n"acckzz"\nwords =\n{json.dumps(WORDS)}\nallowedGuesses =\n10', 10),
    ],
)
def test_a_leetcode_case(text, limit):
    assert leetcode(text) == ("acckzz", WORDS, limit, ())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('"zzzzzz"\n["acckzz"]\n10', "line 1: the secret 'zzzzzz' is not in the list"),
        ('"acckzz"\n["acckzz","acckzz"]\n10', "line 2: 'acckzz' is a duplicate"),
        ('"acckzz"\n["acckzz"]\n0', "line 3: the number of guesses must be from 1 to 100, not '0'"),
        ('"acckzz"\n["acckzz"]\n101', "not '101'"),
        ('"acckzz"\n["acckzz"]\nten', "not 'ten'"),
        ('["acckzz"]', "is not a test case"),
        ('"acckzz"\n["acckzz"]\n10\n"acckzz"\n["acckzz"]\n10', "is not a test case"),
    ],
)
def test_a_bad_case_is_named_with_its_line(text, message):
    with pytest.raises(BadInput, match=message):
        leetcode(text)


def test_run_plays_a_case_under_its_own_limit_and_shows_every_move(tmp_path):
    (tmp_path / "bot.py").write_text(STARTER)
    same_letters = json.dumps([letter * 6 for letter in "abcdefghijklmn"])
    for limit, verdict, cost in ((11, "out_of_guesses", 20), (12, "solved", 12)):
        (tmp_path / "case.txt").write_text(f'"llllll"\n{same_letters}\n{limit}\n')
        [result] = run_json("bot.py", "--case", "case.txt", cwd=tmp_path)["results"]
        assert (result["verdict"], result["cost"], len(result["moves"])) == (verdict, cost, limit)
    shown = tenguess("run", "bot.py", "--case", "case.txt", cwd=tmp_path).stdout
    assert all(f"{letter * 6}  0" in shown for letter in "abcdefghijk")
    assert "llllll  6" in shown


def hangman(text, name):
    game = get_game("hangman")
    return read_words(text.replace("/", "\n").encode(), name, game, game.rules)


@pytest.mark.parametrize(
    ("text", "name", "expected", "told"),
    [
        ("word,hint/apple,fruit/house,building", "a.txt", "apple house", "Only the column 'word'"),
        ("Word\tTopic/apple\tfruit/house\tbuilding", "a.txt", "apple house", "such as 'fruit' on line 2"),
        ("clue;answer/fruit;apple/building;house", "a.txt", "apple house", "Only the column 'answer'"),
        ("apple,words/river,lemon", "a.txt", "apple words river lemon", "Line 1 was read as words"),
        ("cat,secret/horse,ox", "a.txt", "cat secret horse ox", "Line 1 was read as words"),
        ("apple,house,words/river,lemon,mango/about,above,abuse", "a.csv", "mango abuse", "other columns were left"),
        ("Words,Words/cat,rhythm/dog,sphinx", "a.csv", "cat dog", "such as 'rhythm'"),
        ("Words,Words/cat,/,sphinx", "a.csv", "cat", "such as 'sphinx'"),
        ('word,count/apple,"1,200"/house,300/total,"1,500"', "a.csv", "apple house", "read as a total"),
        ("word,n,share/cat,2,33%/dog,2,33%/ox,2,33%/total,6,100%", "a.csv", "cat dog ox", "read as a total"),
        ("Word,Count/Apple,3/House,4/Total,", "a.csv", "apple house total", "If it is a total"),
        ("Animals//cat/dog/horse", "a.txt", "cat dog horse", "'Animals' was read as a heading"),
        ("Animals/cat/dog/horse", "a.csv", "cat dog horse", "'Animals' was read as a heading"),
        ("Paris/cat/dog", "a.txt", "paris cat dog", "If it is a title"),
        ("animals//cat/dog", "a.txt", "animals cat dog", "If it is a title"),
        ("cat/ice cream/hot dog", "a.txt", "cat ice cream hot dog", "Line 2 holds several words"),
        ("cat, ice cream", "a.txt", "cat ice cream", "Line 1 holds several words"),
        ("#,Word,Hint/1,apple,fruit/2,house,building", "a.csv", "apple house", "Only the column 'Word'"),
        ("#\tWord/1\tapple/2\thouse", "a.txt", "apple house", "'Word' was read as a heading"),
        (",0/0,apple/1,house/2,river", "a.csv", "apple house river", "numbers beside the words"),
    ],
)
def test_a_doubtful_layout_is_read_with_a_note(text, name, expected, told):
    found, notes = hangman(text, name)
    assert found == tuple(expected.split())
    assert told in " ".join(notes)


@pytest.mark.parametrize("text", ["Cat/Dog/Horse", "cat//dog//horse", "cat, dog, horse", "#,words/cat/dog/horse"])
def test_a_plain_list_gets_no_note(text):
    assert hangman(text, "a.txt") == (("cat", "dog", "horse"), ())


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_refused_table_is_told_how_to_head_its_column(name):
    with pytest.raises(BadInput, match="head it `word`"):
        hangman("Date,Solution/2021-06-19,cigar/2021-06-20,rebut", name)
