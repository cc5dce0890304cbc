"""A list in capitals gives the words that its author meant."""

from judge.games import get_game
from judge.games.wordlists import read_case, read_words

GAME = get_game("wordle")
WORDS = ("\u0131rmak", "izmir", "kitap")


def test_a_turkish_list_is_lowered_as_turkish_and_says_so():
    words, [note] = read_words("IRMAK\nİZMİR\nKİTAP\n".encode(), "list.txt", GAME, GAME.rules)
    assert words == WORDS
    assert "as Turkish" in note
    assert read_words(WORDS, "list.txt", GAME, GAME.rules) == (WORDS, ())
    assert read_case('"IRMAK"\n["IRMAK","İZMİR"]'.encode(), "case.txt", GAME, GAME.rules).secret == WORDS[0]


def test_any_other_list_is_lowered_as_english():
    assert read_words(b"IRISH\nINDIA\n", "list.txt", GAME, GAME.rules) == (("irish", "india"), ())
