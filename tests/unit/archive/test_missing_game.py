"""Terms name the package of their game, for those who do not have it."""

import pytest

from judge.archive.terms import game_of
from judge.errors import BadInput
from judge.games.packages import package_of
from judge.schemas.terms import committed_fields
from tests.unit.archive.contest import finished


@pytest.mark.parametrize(
    ("package", "advice"),
    [
        ("club-games", "the Python package 'club-games' provides it"),
        (package_of("wordle"), "upgrade Tenguess"),
        (None, "Ask its organiser"),
        ("x; rm -rf ~\x1b[2J", "Ask its organiser"),
    ],
)
def test_the_refusal_names_the_package_if_that_is_a_name(package, advice):
    with pytest.raises(BadInput, match=f"'jotto', which is not installed here.*{advice}"):
        game_of(finished()[0].model_copy(update={"game": "jotto", "game_package": package}))


def test_the_package_is_not_committed_to():
    terms = finished()[0]
    assert "game_package" not in committed_fields(terms.model_copy(update={"game_package": "club-games"}))
