"""Checks an archive from the key to the standings, trusting nothing that can be worked out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from judge.archive import layout
from judge.archive.boards import check_live, check_places, check_same_entries, check_totals
from judge.archive.commitment import check_commitment
from judge.archive.findings import Findings, Where
from judge.archive.reader import Archive
from judge.archive.replay import replay_set
from judge.archive.terms import check_terms, game_of
from judge.errors import BadInput
from judge.games import CaseSet, Game, quote
from judge.schemas.contests import ContestState
from judge.schemas.standings import Leaderboard, Row
from judge.schemas.terms import ContestTerms, flattened
from submissions.intake.entry import entry_size


@dataclass(frozen=True)
class LiveSite:
    """What a site shows its visitors, which its archive must agree with."""

    slug: str
    terms: ContestTerms
    board: Leaderboard


@dataclass(frozen=True)
class Verification:
    terms: ContestTerms
    rows: Sequence[Row]
    """Of the final board, or a round's only one."""
    findings: Findings


def verify(
    archive: Archive, key_sha256: str | None = None, live: LiveSite | None = None, terms_sha256: str | None = None
) -> Verification:
    """The hashes are those that were published at the start. Raises BadInput for what cannot be checked at all."""
    findings = Findings()
    terms = archive.terms()
    boards = {case_set: archive.board(case_set) for case_set in layout.sets_of(terms)}
    deciding = boards[layout.sets_of(terms)[0]]
    if terms.key is None:
        raise BadInput("not_final", "The archive holds no key, so its contest was not final.")
    game = game_of(terms)
    for name in archive.duplicates:
        findings.fail(Where(), "member", f"The archive holds {quote(name)} more than once.", name)
    if key_sha256:
        findings.expect(Where(), "key_sha256", terms.key_sha256.lower(), key_sha256.lower(), "and you gave")
    check_commitment(terms, terms_sha256, findings)
    if live:
        findings.expect(Where(), "terms.slug", terms.slug, live.slug, "and the URL names")
        stored, shown = flattened(terms.model_dump()), flattened(live.terms.model_dump())
        for name in stored | shown:
            findings.expect(Where(), f"terms.{name}", stored.get(name), shown.get(name), "and the site shows")
        check_live(deciding, live.board.without_references(), findings)
    try:
        check_terms(terms, game)
    except BadInput as error:
        # Cases from a wrong key or wrong rules would bury this under a failure for every move.
        findings.fail(Where(), error.field or "terms", f"{error.message} No move was replayed.")
    else:
        _check_results(archive, terms, game, boards, findings)
    return Verification(terms, deciding.rows, findings)


def _check_results(
    archive: Archive, terms: ContestTerms, game: Game, boards: Mapping[CaseSet, Leaderboard], findings: Findings
) -> None:
    rows = {case_set: _distinct_rows(terms, case_set, board, findings) for case_set, board in boards.items()}
    outcomes = sum(len(rows[case_set]) * getattr(terms.sizes, case_set) for case_set in rows)
    if outcomes > layout.MOST_OUTCOMES:
        raise BadInput("too_large", f"The archive has {outcomes:,} outcomes; the limit is {layout.MOST_OUTCOMES:,}.")
    if CaseSet.FINAL in rows:
        check_same_entries(rows[CaseSet.FINAL], rows[CaseSet.PROVISIONAL], findings)
    _check_members(archive, rows, findings)
    ranks = {case_set: _check_set(archive, terms, game, case_set, rows[case_set], findings) for case_set in rows}
    for row in rows[CaseSet.PROVISIONAL]:
        findings.expect(Where.of(row, CaseSet.PROVISIONAL), "provisional_rank", row.provisional_rank, None)
    for row in rows.get(CaseSet.FINAL, ()):
        if row.submission in ranks[CaseSet.PROVISIONAL]:
            expected = ranks[CaseSet.PROVISIONAL][row.submission]
            findings.expect(Where.of(row, CaseSet.FINAL), "provisional_rank", row.provisional_rank, expected)


def _distinct_rows(terms: ContestTerms, case_set: CaseSet, board: Leaderboard, findings: Findings) -> list[Row]:
    heading = {"contest": terms.slug, "title": terms.title, "state": ContestState.FINAL, "set": case_set}
    for name, value in (heading | {"round": terms.round}).items():
        findings.expect(Where(set=case_set), f"leaderboard.{name}", getattr(board, name), value)
    rows: dict[int, Row] = {}
    entrants = set()
    for row in board.rows:
        if row.submission in rows or row.entrant in entrants:
            kind = "submission" if row.submission in rows else "entrant"
            findings.fail(Where.of(row, case_set), "row", f"this {kind} has more than one row.")
        rows.setdefault(row.submission, row)
        entrants.add(row.entrant)
    return list(rows.values())


def _check_members(archive: Archive, rows: Mapping[CaseSet, Sequence[Row]], findings: Findings) -> None:
    """Each row has its entry, each source has its row's size, and the archive holds no entry that has no row."""
    owned = {layout.outcomes_name(row.submission, case_set) for case_set in rows for row in rows[case_set]}
    folders = defaultdict(set)
    for name in archive.members:
        folders["".join(name.partition(f"/{layout.FILES}")[:2])].add(name)
    for row in {row.submission: row for case_set in rows for row in rows[case_set]}.values():
        where, name = Where.of(row), layout.entry_name(row.submission)
        if name not in archive.members:
            findings.fail(where, "member", f"the archive has no {name}.")
            continue
        owned.add(name)
        entry = archive.entry(row.submission)
        findings.expect(where, "entry.submission", entry.submission, row.submission)
        if entry.source is not None:
            source = layout.folder_name(row.submission) + entry.source
            folder = layout.folder_name(row.submission) + layout.FILES
            others = folders[folder] - {source} if source.startswith(folder) else set()
            owned |= {source, *others}
            if source in archive.members:
                sizes = {other.removeprefix(folder): archive.members[other].file_size for other in others}
                size = entry_size(source.removeprefix(folder), len(archive.read(source)), sizes)
                findings.expect(where, "bytes", row.bytes, size, "and its source has")
            else:
                findings.fail(where, "member", f"the archive has no {quote(source)}.")
    for name in archive.members:
        if name.startswith(layout.SUBMISSIONS) and name not in owned:
            findings.fail(Where(), "member", f"The archive holds {quote(name)}, which belongs to no row.", name)


def _check_set(
    archive: Archive, terms: ContestTerms, game: Game, case_set: CaseSet, rows: Sequence[Row], findings: Findings
) -> dict[int, int | None]:
    """Returns the true ranks, or none if some row's outcomes are not all there."""
    played = [row for row in rows if layout.outcomes_name(row.submission, case_set) in archive.members]
    scores = replay_set(archive, terms, game, case_set, played, findings)
    complete = len(scores) == len(played)
    for row in rows:
        where, name = Where.of(row, case_set), layout.outcomes_name(row.submission, case_set)
        if row.submission in scores:
            check_totals(where, row, scores[row.submission], terms.rules.penalty, archive.format, findings)
        elif name in archive.members:
            continue  # The replay has said what is wrong with them.
        elif case_set is CaseSet.FINAL and row.games == 0:
            check_totals(where, row, None, terms.rules.penalty, archive.format, findings)
        else:
            findings.fail(where, "outcomes", f"the row has no outcomes: the archive has no {name}.")
            complete = False
    return check_places(terms, case_set, rows, scores, archive.format, findings) if complete else {}
