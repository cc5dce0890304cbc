"""Starts a plainly written `run` without Typer's parser, which loads pydantic and so takes longer than a case does.

It only ever accepts. Help, every mistake and every unusual form are left to Typer.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple, get_args

import typer

from judge.cli.local.commands import run
from judge.cli.local.options import RunOptions


class _Option(NamedTuple):
    field: str
    kind: object
    declared: Any


class _Unusual(Exception):
    pass


def run_plainly(arguments: Sequence[str]) -> int | None:
    """The exit code, or None if nothing was done."""
    if (given := read_plainly(arguments)) is None:
        return None
    try:
        run(**given)
    except typer.Exit as ending:
        return ending.exit_code
    except KeyboardInterrupt:
        return 130
    return 0


def read_plainly(arguments: Sequence[str]) -> Mapping[str, object] | None:
    """What Typer would call `run` with, less the defaults."""
    options = _options()
    given: dict[str, object] = {}
    rest = iter(arguments)
    try:
        for argument in rest:
            flag, equals, text = argument.partition("=")
            if flag not in options:
                field, value = "bot", _value(_Option("bot", Path | None, None), argument)
            elif (option := options[flag]).kind is bool and not equals:
                field, value = option.field, True
            else:
                field, value = option.field, _value(option, text if equals else next(rest, ""))
            if field in given:
                raise _Unusual
            given[field] = value
    except _Unusual:
        return None
    return given if "bot" in given else None


def _options() -> dict[str, _Option]:
    options = {}
    for field in fields(RunOptions):
        kind, declared = get_args(field.type)
        # Inside Annotated, Typer keeps an option's first name in the place of its default.
        flag = declared.default if isinstance(declared.default, str) else f"--{field.name}"
        options[flag] = _Option(field.name, kind, declared)
    return options


def _value(option: _Option, text: str) -> object:
    if text and text.isprintable() and not text.startswith("-"):
        if option.kind == str | None:
            return text
        if option.kind == Path | None and os.access(text, os.R_OK):
            return Path(text)
        is_number = option.kind == int | None and text.isascii() and text.isdigit() and len(text) < 10
        if is_number and option.declared.min <= int(text) <= option.declared.max:
            return int(text)
    raise _Unusual
