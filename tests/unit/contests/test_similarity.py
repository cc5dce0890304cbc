import random
from pathlib import Path

import numpy as np
import pytest

import submissions
from judge.contests.grading.similarity import texts
from judge.contests.grading.similarity.scores import MOST_FRAGMENTS, THRESHOLD, most_per_entry, similarities
from judge.contests.submissions.sources import Code
from judge.games import all_games
from judge.store.models import Contest
from submissions.intake.fragments import all_fragments, lines_with
from submissions.languages import all_languages
from tests.benchmarks.disguises import disguise

EXAMPLES = Path(submissions.__file__).parent / "examples"
BASELINES = [baseline.read().decode() for game in all_games() for baseline in game.baselines]


def winnowed(text, language="python"):
    return texts.winnowed(Code(language, {"": text}))


def matrix(entries):
    return np.array(list(similarities(entries, len(entries), len(entries))))


@pytest.mark.parametrize("language", all_languages(), ids=lambda language: language.id)
def test_disguised_copies_are_similar_and_another_bot_is_not(language):
    original, other = (
        (EXAMPLES / path).with_suffix(language.extensions[0]).read_text()
        for path in ("guess-the-word/starters/stdio", "hangman/starters/args")
    )
    entries, draw = [winnowed(text, language.id) for text in (original, other)], random.Random(0)
    copies = [winnowed(disguise(original, language.id, draw), language.id) for _ in range(10)]
    found = np.array([matrix([copy, *entries])[0, 1:] for copy in copies])
    assert (found[:, 0] >= THRESHOLD).mean() >= 0.9
    assert found[:, 0].mean() < 1
    assert found[:, 1].max() < THRESHOLD


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_every_baseline_has_enough_beside_the_starter_for_its_copies_to_be_found(game):
    contest, draw = Contest(game=game.name, starters={}), random.Random(0)
    starter = texts.starter_fragments(texts.starters_of(contest))
    sources = [text for code in texts.built_in_baselines(contest).values() for text in code.files.values()]
    entries = [np.setdiff1d(winnowed(text), starter) for text in sources]
    for at, text in enumerate(sources):
        copy = np.setdiff1d(winnowed(disguise(text, "python", draw)), starter)
        assert matrix([copy, *entries])[0, 1 + at] >= THRESHOLD


def test_a_ring_does_not_hide_by_its_size():
    draw, (original, *others) = random.Random(0), sorted(BASELINES, key=len)[2:]
    ring = [winnowed(disguise(original, "python", draw)) for _ in range(100)]
    rest = [winnowed(text) for text in (original, *others)]
    alone, together = matrix([ring[0], *rest])[0, 1], matrix([*ring, *rest])[:100, 100]
    assert together.min() >= THRESHOLD
    assert together[0] == pytest.approx(alone, abs=0.05)


def test_a_rare_fragment_weighs_more_than_a_common_one():
    def own(number, size):
        return np.arange(size, dtype=np.uint32) + 1_000 * number

    pair = [np.concatenate([own(0, 60), own(number, 40)]) for number in (1, 2)]
    strangers = [own(number, 100) for number in range(3, 40)]
    # Each of these has a third of what the pair shares.
    classmates = [np.concatenate([own(0, 60)[at % 3 :: 3], each]) for at, each in enumerate(strangers)]
    assert matrix(pair + classmates)[0, 1] < THRESHOLD < matrix(pair + strangers)[0, 1]


def test_padding_hides_nothing_and_an_empty_entry_matches_nothing():
    found = matrix([winnowed(BASELINES[0]), winnowed("\n".join(BASELINES)), winnowed(""), winnowed("")])
    assert found[0, 1] > 0.95
    assert not found[2].any()
    assert not matrix([winnowed("")]).any()


def test_only_the_largest_entries_are_cut_to_fit():
    assert most_per_entry([100, 50_000]) >= 50_000
    assert most_per_entry([50_000] * 100 + [1_000] * 1_000) == (MOST_FRAGMENTS - 1_000_000) // 100


def test_which_variable_is_used_matters_but_not_its_name():
    def of(text):
        return all_fragments(text, "python").tolist()

    assert of("if a[i] == b[i]: n += 1") == of("if x[k] == y[k]: count += 7") != of("if a[i] == b[j]: n += 1")


@pytest.mark.parametrize(
    ("language", "text", "line"),
    [
        ("python", '"""a\nb"""\n# c\nx = f"""{a}\n""" \\\n  * 2\n\nwhile p[q] < len(p): q += p.pop()\ndel x\n', 7),
        ("c", '/* a\nb */ char *s = "x";\n// c\nwhile (p[q] < strlen(p)) q += *p;\nreturn;\n', 3),
        ("powershell", '<# a\nb #>\n$s = @"\n$x\n"@\nwhile ($p[$q] -lt $p.Count) { $q += 1 }\nexit\n', 5),
    ],
)
def test_shared_lines_are_found_after_comments_and_long_strings(language, text, line):
    assert lines_with(text, language, all_fragments(text.split("\n")[line], language)) == {line}
    assert lines_with("", language, all_fragments(text, language)) == set()
