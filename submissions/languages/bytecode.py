"""Compiles a harness's Python modules once, or each sandbox would spend a quarter of its start on that."""

import marshal
import sys
from functools import cache
from importlib.util import MAGIC_NUMBER, source_hash

_CHECK_THE_HASH = (0b11).to_bytes(4, "little")


@cache
def bytecode(name: str, source: bytes) -> tuple[str, bytes]:
    """The path and content of the module's cache file (PEP 552). A Python of another version ignores it."""
    code = compile(source, name, "exec", dont_inherit=True, optimize=0)
    path = f"__pycache__/{name.removesuffix('.py')}.{sys.implementation.cache_tag}.pyc"
    return path, MAGIC_NUMBER + _CHECK_THE_HASH + source_hash(source) + marshal.dumps(code)
