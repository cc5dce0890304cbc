"""Checks that a contest ended under the terms that it committed to, or under those of an announced change."""

from dataclasses import dataclass
from itertools import pairwise

from judge.archive.findings import Findings, Where
from judge.schemas.terms import ContestTerms, committed_fields, digest_of

_FIXED = ("slug", "game", "game_version", "round", "key_sha256")


@dataclass(frozen=True)
class TermsChange:
    at: str
    reason: str
    field: str
    old: object
    new: object


def changes_of(terms: ContestTerms) -> list[TermsChange]:
    versions = [(version, {"scoring": "raw"} | version.terms) for version in terms.history]
    return [
        TermsChange(version.at.isoformat(timespec="seconds"), version.reason, field, old.get(field), new.get(field))
        for (_, old), (version, new) in pairwise(versions)
        for field in old | new
        if old.get(field) != new.get(field)
    ]


def check_commitment(terms: ContestTerms, published: str | None, findings: Findings) -> None:
    digest = digest_of(terms.history[0].terms) if terms.history else None
    findings.expect(Where(), "terms_sha256", terms.terms_sha256, digest, "and its first terms give")
    if published:
        findings.expect(Where(), "terms_sha256", digest, published.lower(), "and you gave")
    if not terms.history:
        return
    final = committed_fields(terms)
    announced = terms.history[-1].terms | {field: terms.history[0].terms.get(field) for field in _FIXED}
    for field in final | announced:
        findings.expect(Where(), f"terms.{field}", final.get(field), announced.get(field), "and the contest announced")
