"""Errors with messages for users, by whose fault they are."""

from submissions.errors import ExplainedError


class TenguessError(ExplainedError):
    """Any of the three below."""


class BadInput(TenguessError):
    """An option, a setting or a file cannot be used. `field` names the part of a request that is at fault."""

    def __init__(self, code: str, message: str, field: str | None = None) -> None:
        super().__init__(code, message)
        self.field = field


class BotRejected(TenguessError):
    """The bot did not compile or load. Trying again would not help."""


class JudgeFailure(TenguessError):
    """Something of ours broke. This is never a verdict."""
