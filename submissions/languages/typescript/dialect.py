"""JavaScript's repairs, which pass over types."""

from dataclasses import replace

from submissions.languages import Repaired
from submissions.languages.javascript import dialect
from submissions.languages.javascript.dialect import check, repair_project

__all__ = ["check", "repair", "repair_project"]


def repair(text: str, style: str) -> Repaired:
    """TypeScript's own compiler rewrites imports too, so that needs no note."""
    repaired = dialect.repair(text, style)
    return replace(repaired, notes=tuple(note for note in repaired.notes if note != dialect.MODULES_NOTE))
