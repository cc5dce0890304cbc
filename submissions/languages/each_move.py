"""The args style's harness for a language that has none of its own: it starts a process for each move.

    python3 -S each_move.py COMMAND...

It runs inside the sandbox, under the system's Python, and talks to the judge on descriptors 3 and 4
(docs/entrants/protocol.md).
"""

import os
import select
import signal
import sys

SEED_VARIABLE = b"TENGUESS_SEED"
MOST_BYTES = 256
_CHUNK = 1 << 16
# Python ignores these, and its children would inherit that.
_IGNORED_SIGNALS = (signal.SIGPIPE, signal.SIGXFSZ)


def main(command: list[bytes]) -> None:
    for channel in (3, 4):
        os.set_inheritable(channel, False)
    exits = _watch_exits()
    with open(3, "rb") as requests, open(4, "wb", buffering=0) as reports:
        for line in requests:
            kind, *fields = line.split()
            if kind == b"tenguess":
                reports.write(b"ready\n")
            elif kind == b"run":
                code, printed = _run([*command, *fields[1:]], fields[0], exits)
                reports.write(f"exit {code} {printed.hex()}\n".encode())


def _watch_exits() -> int:
    """A descriptor that becomes readable when a child ends."""
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    signal.set_wakeup_fd(writing, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    return reading


def _run(command: list[bytes], seed: bytes, exits: int) -> tuple[int, bytes]:
    output, writing = os.pipe()
    child = os.posix_spawnp(
        command[0],
        command,
        {**os.environb, SEED_VARIABLE: seed},
        file_actions=[(os.POSIX_SPAWN_DUP2, writing, 1)],
        setsigdef=_IGNORED_SIGNALS,
    )
    # The move ends with the program, not with its output, which a child that it left behind may hold open.
    printed, ended = b"", 0
    while not ended:
        ready = select.select([output, exits], [], [])[0]
        if output in ready:
            printed = _kept(printed, output)
        if exits in ready:
            os.read(exits, _CHUNK)
            ended, status = os.waitpid(child, os.WNOHANG)
    while len(printed) < MOST_BYTES and select.select([output], [], [], 0)[0]:
        printed = _kept(printed, output)
    os.close(output)
    os.close(writing)  # Only now, or `output` would be readable for ever once the program had closed its end.
    code = os.waitstatus_to_exitcode(status)
    return code if code >= 0 else 128 - code, printed


def _kept(printed: bytes, output: int) -> bytes:
    return (printed + os.read(output, _CHUNK)).lstrip()[:MOST_BYTES]


if __name__ == "__main__":
    main([os.fsencode(argument) for argument in sys.argv[1:]])
