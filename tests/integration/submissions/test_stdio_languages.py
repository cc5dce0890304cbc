"""C, Rust and Go in the stdio style."""

import pytest

from judge.errors import BotRejected
from submissions.languages import get_language
from tests.support.bots import GAME, play, source_of, terms

LANGUAGES = ("c", "rust", "go")


def starter(language):
    entry = get_language(language)
    return entry.folder / f"starter{entry.extensions[0]}"


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_language_is_recognised_by_its_content(language):
    own = starter(language)
    for path in (own, GAME.starters / f"stdio{own.suffix}"):
        source = source_of(path.read_bytes(), "pasted")
        assert (source.language, source.style, source_of(path).notes) == (language, "stdio", ())


@pytest.mark.parametrize(
    ("name", "bot"),
    [
        ("bot.c", "int main(void) {\n\n    return missing;\n}"),
        ("bot.rs", "fn main() {\n\n    missing();\n}"),
        ("bot.go", "package main\n\nfunc main() { missing() }"),
    ],
)
def test_a_compile_error_names_its_line(name, bot):
    with pytest.raises(BotRejected, match=f"{name}:3:"):
        play(bot, name=name)


def test_go_says_that_it_needs_package_main():
    with pytest.raises(BotRejected, match="needs `package main`, but this file has `package bot`"):
        play("package bot\nfunc main() {}", name="bot.go")


def test_a_c_bot_that_never_flushes_gets_a_hint():
    bot = '#include <stdio.h>\nint main(void) { puts("ready"); while (getchar() != EOF) {} }'
    [outcome] = play(bot, name="bot.c", under=terms(load_seconds=0.2))
    assert outcome.verdict == "time_limit"
    assert "flush" in outcome.detail


@pytest.mark.parametrize(
    ("language", "text", "code"),
    [
        ("c", r"""a('"', "\" //") /* b */ c // d""", "a( , ) c"),
        ("rust", r"""a<'x>(&'x b, '"', r#"c " d"#) e // f""", "a<'x>(&'x b, , ) e"),
        ("go", """a('"', `b\n" //`) c // d""", "a( , ) c"),
    ],
)
def test_code_is_told_from_comments_and_strings(language, text, code):
    assert " ".join(get_language(language).syntax.code(text).replace('"', " ").split()) == code
