"""An entry's files on a worker, which fetches them once and keeps them in its cache."""

import marshal
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import structlog

from judge.referee.cache import cached
from judge.store.database import Database
from judge.store.files import Manifest, open_files
from submissions.intake import Source
from submissions.languages import ENTRY_FOLDER

log = structlog.get_logger()


def fetch_files(database: Database, cache: Path, manifest: Manifest) -> dict[str, bytes]:
    if not manifest:
        return {}

    def fetch() -> bytes:
        log.info("An entry's files are fetched.", files=len(manifest))
        with database.read() as session:
            return marshal.dumps({path: member.read() for path, member in open_files(session, manifest).items()})

    key = sha256(repr((manifest, marshal.version)).encode()).hexdigest()
    return dict(marshal.loads(cached(cache, key, fetch)))


def without_files(program: Source, files: dict[str, bytes]) -> Source:
    """What has to be stored of a program, when `files` are stored already."""
    sent = _placed(files)
    return replace(program, files={path: data for path, data in program.files.items() if sent.get(path) != data})


def with_files(program: Source, files: dict[str, bytes]) -> Source:
    return replace(program, files={**_placed(files), **program.files})


def _placed(files: dict[str, bytes]) -> dict[str, bytes]:
    return {ENTRY_FOLDER + path: data for path, data in files.items()}
