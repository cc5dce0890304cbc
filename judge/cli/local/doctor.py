"""Tests the sandbox and the languages on this machine."""

import os
from dataclasses import asdict, dataclass, field
from typing import Any

from rich.text import Text

from judge.cli.output import console, plain
from judge.errors import JudgeFailure
from judge.games import all_games
from judge.games.rules import KIB, MIB
from judge.referee import self_test_languages
from judge.sandbox import Sandbox, remedies
from judge.sandbox.bubblewrap import NOBODY
from submissions.languages import Language, all_languages
from submissions.languages.toolchain import find_toolchain, how_to_install

_COLOURS = {"ok": "green", "weaker": "yellow", "missing": "red"}


@dataclass(frozen=True)
class Check:
    name: str
    status: str
    """ok, weaker or missing."""
    detail: str


@dataclass(frozen=True)
class Findings:
    sandbox: list[Check]
    languages: dict[str, Check] = field(default_factory=dict)

    @property
    def can_judge(self) -> bool:
        return any(check.status == "ok" for check in self.languages.values())

    def as_json(self) -> dict[str, Any]:
        limits = {game.name: asdict(game.limits) for game in all_games()}
        return {"can_judge": self.can_judge, **asdict(self), "limits": limits}


def examine() -> Findings:
    try:
        sandbox = Sandbox.open()
    except JudgeFailure as failure:
        untried = {language.id: _untried(language) for language in all_languages()}
        return Findings([Check("Isolation", "missing", failure.message)], untried)
    languages = {}
    results = self_test_languages(all_languages(), sandbox)
    for language in all_languages():
        result = results[language.id]
        detail = f"{result.runtime}; styles: {', '.join(language.styles)}" if result.runtime else result.problem
        languages[language.id] = Check(language.name, "ok" if result.runtime else "missing", detail)
    return Findings([_isolation(sandbox), _limits(sandbox)], languages)


def _untried(language: Language) -> Check:
    if find_toolchain(language):
        return Check(language.name, "missing", "Installed, but it cannot be tried without a sandbox.")
    return Check(language.name, "missing", f"Not installed. Install it with: {how_to_install(language)}")


def _isolation(sandbox: Sandbox) -> Check:
    detail = (
        f"bubblewrap ({sandbox.bwrap}) as uid {os.geteuid() or NOBODY}: all namespaces, no network, no capabilities, "
        "a seccomp filter, and a read-only view of the toolchain."
    )
    return Check("Isolation", "ok", detail)


def _limits(sandbox: Sandbox) -> Check:
    if sandbox.cgroups:
        detail = f"cgroup v{sandbox.cgroups.version} counts CPU time, and caps memory and tasks."
        return Check("Limits", "ok", detail)
    detail = (
        "No cgroup can be made here, so rlimits and heap flags stand in: memory is sampled instead of capped, and the "
        f"CPU time of short-lived child processes can be missed. {remedies.for_cgroups()}"
    )
    return Check("Limits", "weaker", detail)


def show(findings: Findings) -> None:
    for heading, checks in (("Sandbox", findings.sandbox), ("Languages", findings.languages.values())):
        console.print(f"[bold]{heading}[/]")
        for check in checks:
            status = (f"  {check.status:<8}", _COLOURS[check.status])
            console.print(Text.assemble(status, f"{check.name:<11} ", plain(check.detail)), soft_wrap=True)
    console.print("[bold]Default limits[/]")
    for game in all_games():
        limits = game.limits
        console.print(
            f"  {game.title}: {limits.average_seconds:g} s of CPU a case on average and {limits.case_seconds:g} s at "
            f"most, {limits.load_seconds:g} s to load, {limits.compile_seconds:g} s to compile, "
            f"{limits.memory_bytes // MIB} MiB of memory, {limits.tasks} tasks, {limits.scratch_bytes // MIB} MiB of "
            f"scratch space, {limits.source_bytes // KIB} KiB of source",
            soft_wrap=True,
        )
