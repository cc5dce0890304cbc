"""With its language's prepared parts, a bot becomes the same program as without them."""

import io
import zipfile
from dataclasses import replace

import pytest

from judge.games.starters import starter
from judge.referee import build
from judge.referee.tools import find_tools, prepared_parts
from submissions.languages import all_languages
from tests.support import bots
from tests.support.bots import GAME, sandbox, source_of, terms
from tests.support.waiting import wait_for


class Lender:
    """Starts a compile with these parts, and with the sources that they stand for made useless."""

    def __init__(self, parts, spoilt):
        self.parts, self.spoilt = parts, spoilt

    def start(self, command, quota):
        files = {**command.files, **dict.fromkeys(self.spoilt, b"#error The part was not used.\n")}
        return sandbox().start(replace(command, files=files, shared_files=self.parts), quota)


def classes(program):
    with zipfile.ZipFile(io.BytesIO(program)) as jar:
        return [(name, jar.read(name)) for name in jar.namelist()]


CHECKS = {
    "cpp": (("library.h", "runtime.cpp"), bytes),
    "go": ((), bytes),
    "java": (("Build.java", "Harness.java"), classes),
    "rust": (("harness.rs", "rand.rs"), bytes),
}


@pytest.mark.parametrize("language", [one for one in all_languages() if one.prepare], ids=lambda one: one.id)
def test_the_parts_are_used_and_change_nothing(language):
    spoilt, content = CHECKS[language.id]
    source = source_of(starter(GAME, language))
    plain = build(source, terms(), sandbox()).command.files["program"]

    def with_parts():
        with prepared_parts(find_tools(language, sandbox()), bots.compiled, at_once=True) as parts:
            return parts and build(source, terms(), Lender(parts, spoilt)).command.files["program"]

    # Another process of this run may be making them.
    assert content(wait_for(with_parts)) == content(plain)
