"""Runs a command with no isolation, for an entrant's own bot on a machine that cannot make a sandbox."""

import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from judge.errors import JudgeFailure
from judge.sandbox.process import Command, Pipes, Process, Quota, tree_meter


class Unconfined:
    GIVES_UP = (
        "No sandbox: the bot can read and write your files, use the network and start any number of processes. "
        "Time and memory are watched, but less exactly. Use this only for bots that you trust."
    )

    def start(self, command: Command, quota: Quota) -> Process:
        try:
            with ExitStack() as cleanup, ExitStack() as until_started:
                folder = cleanup.enter_context(
                    tempfile.TemporaryDirectory(prefix="tenguess-", ignore_cleanup_errors=True)
                )
                for name, content in command.files.items():
                    Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                    Path(folder, name).write_bytes(content)
                    Path(folder, name).chmod(0o500)
                for name, path in command.shared_files.items():
                    Path(folder, name).symlink_to(path)
                for name, target in command.links.items():
                    if not Path(folder, name).exists():
                        Path(folder, name).symlink_to(target)
                pipes = Pipes(cleanup, until_started)
                child = self.spawn(pipes, command.arguments, {**os.environ, **command.environment}, folder)
                return Process(child, pipes, tree_meter(child.pid, quota), cleanup.pop_all())
        except OSError as error:
            raise JudgeFailure("start_failed", f"The bot's command could not be started: {error}") from error

    def spawn(
        self, pipes: Pipes, arguments: Sequence[str], environment: Mapping[str, str], folder: str
    ) -> subprocess.Popen[bytes]:
        return pipes.start(arguments, environment, folder)
