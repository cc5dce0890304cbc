"""The judge's side of the line protocol (docs/entrants/protocol.md), with one running bot."""

import re
import signal

from judge.games import Case, Lists, quote
from judge.outcomes import Move, Reply, Verdict
from judge.referee.build import Program
from judge.referee.clock import Fault
from judge.referee.log import as_text
from judge.referee.pipe import BotPipe, Ended
from judge.referee.terms import Terms
from judge.sandbox import Process

PROTOCOL_VERSION = 1
LONGEST_LINE = 1024
_FLUSH_HINT = " If it printed one, it must also flush its output after each line."

_ERROR_LINE = re.compile(r"^[\w.$]{0,100}(?:Error|Exception)(?::.{0,200}|$)", re.MULTILINE)
_SKIPPED = re.compile(rb"(?:[ \t\r]*+(?:#[^\n]*+)?\n)*")
_PLAIN_LINE = re.compile(rb"([a-z][ -~]{0,200}[!-~])\n")
_SKIPPED_STARTS = frozenset(b" \t\r\n#")


class Forfeit(Exception):
    """The bot loses the case without a move, and can go on to the next."""

    def __init__(self, verdict: Verdict, detail: str = "") -> None:
        super().__init__(detail)
        self.verdict = verdict
        self.detail = detail


class BotSession:
    """Every method that waits for the bot raises Fault when the bot cannot go on."""

    def __init__(self, process: Process, program: Program, terms: Terms) -> None:
        self.pipe = BotPipe(process, terms.limits.memory_bytes)
        self._program = program
        self._terms = terms
        self.stdio = program.style == "stdio"
        self._buffer = b""
        self._in_log_line = False
        self._lists: Lists | None = None

    def greet(self) -> None:
        """Returns when the bot has loaded."""
        self.pipe.send(f"tenguess {PROTOCOL_VERSION} {self._terms.game.name} {self._terms.reply_type}\n".encode())
        if (line := self._line()) != "ready":
            raise self._unexpected(line, "`ready`")

    def begin(self, case: Case) -> None:
        message = ""
        if case.lists is not self._lists:
            self._lists = lists = case.lists
            words = lists.words or lists.allowed  # Where no secrets are listed, the guesses take their place.
            message = f"words {' '.join(words)}\n" if words else ""
            if lists.allowed != words:
                message += f"allowed {' '.join(lists.allowed)}\n"
        clue = f" {case.clue}" if case.clue else ""
        self.pipe.send(f"{message}case {case.seed} {self._terms.rules.limit}{clue}\n".encode())

    def move(self, moves: list[Move]) -> str:
        """The bot's guess after `moves`. Raises Forfeit if it has none."""
        line = self._line()
        kind, _, text = line.partition(" ")
        if kind == "guess":
            return text.strip() if self.stdio else text
        if line == "pass":
            raise Forfeit(Verdict.GAVE_UP)
        if kind == "invalid":
            raise Forfeit(Verdict.INVALID_MOVE, f"A guess must be a string, not {text}.")
        raise self._unexpected(line, "`guess WORD` or `pass`")

    def reply(self, reply: Reply) -> None:
        self.pipe.send(f"reply {reply}\n".encode())

    def end(self, verdict: Verdict, reply: Reply | None) -> None:
        """Returns when the bot is ready for another case. Moves that it still makes get no reply."""
        self.pipe.send((f"end {verdict}\n" if reply is None else f"end {verdict} {reply}\n").encode())
        if (line := self._line()) != "ready":
            raise self._unexpected(line, "`ready`")

    def _line(self) -> str:
        """The bot's next line that is neither blank nor part of its log."""
        if not self._buffer and not self._in_log_line:
            self._buffer = self._receive()
            if plain := _PLAIN_LINE.fullmatch(self._buffer):  # Nearly every move.
                self._buffer = b""
                return plain[1].decode()
        while True:
            if self._buffer and (self._in_log_line or self._buffer[0] in _SKIPPED_STARTS):
                self._skip_log()
            line, newline, rest = self._buffer.partition(b"\n")
            if len(line) > LONGEST_LINE:
                raise Fault(Verdict.INVALID_MOVE, f"The bot sent a line of more than {LONGEST_LINE:,} bytes.")
            if newline:
                self._buffer = rest
                return as_text(line.strip() if self.stdio else line)
            self._buffer += self._receive()

    def _skip_log(self) -> None:
        if self._in_log_line:
            rest_of_line, newline, self._buffer = self._buffer.partition(b"\n")
            self.pipe.log.add(rest_of_line + newline)
            self._in_log_line = not newline
        skipped = _SKIPPED.match(self._buffer)
        assert skipped  # The pattern matches the empty string.
        if b"#" in skipped[0]:
            self.pipe.log.add(skipped[0].lstrip())
        self._buffer = self._buffer[skipped.end() :]
        if self._buffer.lstrip(b" \t\r").startswith(b"#"):
            # A log line may be of any length, so it is not held back until its end.
            self.pipe.log.add(self._buffer)
            self._buffer, self._in_log_line = b"", True

    def _receive(self) -> bytes:
        try:
            return self.pipe.receive()
        except Ended as ended:
            if self._buffer:
                return b"\n"  # The last line before an exit counts, even without its line end.
            raise self._exited(ended.code) from None
        except Fault as fault:
            if fault.idle and self.stdio:
                raise Fault(fault.verdict, fault.detail + _FLUSH_HINT, idle=True) from None
            raise

    def _exited(self, code: int) -> Fault:
        if code == 0:
            return Fault(Verdict.GAVE_UP, "The bot exited.")
        # The exit is a fact from outside. The log only picks between two names for it, which cost the same.
        log_tail = self.pipe.log.text()[-3000:]
        if any(re.search(pattern, log_tail) for pattern in self._program.language.out_of_memory):
            return Fault(Verdict.MEMORY_LIMIT, self.pipe.clock.out_of_memory)
        if 128 < code < 160:
            return Fault(Verdict.CRASHED, f"The bot was killed by {signal.Signals(code - 128).name}.")
        errors = _ERROR_LINE.findall(log_tail)
        return Fault(Verdict.CRASHED, f"The bot ended with {errors[-1] if errors else f'exit code {code}.'}")

    def _unexpected(self, line: str, wanted: str) -> Fault:
        if self.stdio:
            return Fault(Verdict.INVALID_MOVE, f"The bot printed {quote(line)} where {wanted} was due.")
        return Fault(Verdict.INVALID_MOVE, f"The bot wrote {quote(line)} to the harness's channel.")
