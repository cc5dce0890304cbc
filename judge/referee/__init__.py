"""A bot and cases go in, outcomes come out. The Master and all counting are here, outside the sandbox."""

from judge.referee.batch import BatchResult, play_batch
from judge.referee.build import Program, build
from judge.referee.practice import play_practice
from judge.referee.self_test import SelfTest, self_test_languages
from judge.referee.terms import Terms

__all__ = ["BatchResult", "Program", "SelfTest", "Terms", "build", "play_batch", "play_practice", "self_test_languages"]
