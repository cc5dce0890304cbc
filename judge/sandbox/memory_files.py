"""Files that are in memory and have no path."""

import ctypes
import os

_LIBC = ctypes.CDLL(None, use_errno=True)
_CLOSE_ON_EXEC = 1


def memory_file(content: bytes = b"") -> int:
    """A descriptor, at the file's start. It calls the C library, since conda's Python has no `os.memfd_create`."""
    descriptor: int = _LIBC.memfd_create(b"tenguess", _CLOSE_ON_EXEC)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    with os.fdopen(descriptor, "wb", closefd=False) as file:
        file.write(content)
        file.seek(0)
    return descriptor
