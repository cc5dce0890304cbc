"""The search for similar sources: its speed, and with a folder of solutions to Guess the Word, its accuracy.

python -m tests.benchmarks.copies FOLDER
"""

import random
import sys
import tempfile
import time
from contextlib import closing
from itertools import combinations
from pathlib import Path

import numpy as np
from sqlalchemy import func, select

from judge.contests.grading.similarity import texts
from judge.contests.grading.similarity.comparison import Comparer
from judge.contests.grading.similarity.scores import THRESHOLD, similarities
from judge.contests.submissions.sources import Code
from judge.games import all_games
from judge.settings import Settings
from judge.store.database import Database
from judge.store.migrate import migrate
from judge.store.models import Contest, SimilarPair
from submissions.intake.main_file import language_of_path
from tests.benchmarks.crowds import add_crowd
from tests.benchmarks.disguises import disguise
from tests.benchmarks.figures import Figure, seconds
from tests.support.rows import add_contest

ENTRIES = 1_000
SMALL_CLASS = 5
COPIES = 5
RING = 200


def copies(_repeats):
    """Every entry is a disguised baseline, so there is far more to match than in a real class."""
    originals = [baseline.read().decode() for game in all_games() for baseline in game.baselines]

    def source(number):
        return disguise(originals[number % len(originals)], "python", random.Random(number)).encode()

    with tempfile.TemporaryDirectory() as folder, closing(Database(Settings(data=folder))) as database:
        migrate(database)
        contest, comparer = add_contest(database), Comparer(database)
        for added, label in ((ENTRIES, f"Comparing {ENTRIES:,} entries"), (1, "- again, after one more upload")):
            add_crowd(database, contest, added, source)
            began = time.process_time()
            yield Figure(label, seconds(comparer.compare, contest), "s", at_most=60)
            yield Figure("- its CPU time", time.process_time() - began, "s")
        with database.read() as session:
            found = session.scalar(select(func.count()).select_from(SimilarPair))
        yield Figure("- the pairs that it stored", found, at_least=ENTRIES * 9 // 10)


def accuracy(paths):
    """Only pairs in one language count, and only classes of one language: others are too easy to tell apart."""
    contest, draw = Contest(game="guess-the-word"), random.Random(0)
    starter = texts.starter_fragments(texts.starters_of(contest))

    def fragments(code):
        return np.setdiff1d(texts.winnowed(code), starter)

    def copy(at, added=0.25):
        return fragments(Code(languages[at], {"": disguise(sources[at], languages[at], draw, added)}))

    def flagged(first, second, others):
        everyone = [first, second, *others, *baselines]
        return next(similarities(everyone, 1, len(everyone)))[1] >= THRESHOLD

    def classmates(*pair, size=None):
        others = [at for at in range(len(paths)) if at not in pair]
        if size:
            others = draw.sample([at for at in others if languages[at] == languages[pair[0]]], size - 2)
        return [entries[at] for at in others]

    sources, languages = [path.read_text() for path in paths], [language_of_path(path.name).id for path in paths]
    entries = [fragments(Code(language, {"": text})) for text, language in zip(sources, languages, strict=True)]
    baselines = [fragments(code) for code in texts.built_in_baselines(contest).values()]
    every = range(len(paths))
    pairs = [(first, second) for first, second in combinations(every, 2) if languages[first] == languages[second]]
    for size, label in ((None, f"all {len(paths)}"), (SMALL_CLASS, f"a class of {SMALL_CLASS}")):
        yield f"Pairs, in {label}", [flagged(entries[a], entries[b], classmates(a, b, size=size)) for a, b in pairs]
        found = [flagged(copy(at), entries[at], classmates(at, size=size)) for at in every for _ in range(COPIES)]
        yield f"Copies, in {label}", found
    found = [flagged(copy(at, 1), entries[at], classmates(at)) for at in every for _ in range(COPIES)]
    yield "Copies with a statement added before every simple one", found
    rings = ([copy(at) for _ in range(RING)] + [entries[at], *classmates(at), *baselines] for at in every)
    found = [row[RING] >= THRESHOLD for ring in rings for row in similarities(ring, RING, len(ring))]
    yield f"Copies in a ring of {RING}, against the original", found


if __name__ == "__main__":
    for label, found in accuracy(sorted(Path(sys.argv[1]).iterdir())):
        print(f"| {label} | {sum(found)} of {len(found)} flagged | {np.mean(found):.1%} |")
