"""The system calls that a bot may not make, compiled to a filter by libseccomp."""

import ctypes
import errno
import os
import socket
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from judge.sandbox.memory_files import memory_file

_ALLOW = 0x7FFF0000
_ERRNO = 0x00050000
_NOT_EQUAL, _MASKED_EQUAL = 1, 7
_PRETEND = 0  # As an errno, this makes a call succeed without doing anything.

_ABSENT = (
    # Not separated by namespaces.
    "add_key keyctl request_key io_uring_setup io_uring_enter io_uring_register syslog "
    # Large parts of the kernel that no bot needs.
    "bpf perf_event_open userfaultfd fanotify_init modify_ldt "
    # Watching a file that another sandbox also sees would be a channel between the two.
    "inotify_init inotify_init1 "
    # Reaching into the sandbox's first process.
    "ptrace process_vm_readv process_vm_writev pidfd_getfd "
    # Changing the view of the system. These would fail anyway, for want of capabilities.
    "mount umount2 pivot_root chroot unshare setns fsopen fsmount fspick move_mount open_tree mount_setattr "
    "open_by_handle_at "
    # Memory that belongs to no process, and so would escape the limit where there is no cgroup.
    "memfd_create memfd_secret shmget msgget semget mq_open"
)
_IGNORED = (
    # A lock on a file that another sandbox also sees would be a channel between the two.
    "flock "
    # A bot that starved itself of CPU would hold its worker while hardly using its own time.
    "setpriority sched_setscheduler sched_setattr sched_setaffinity ioprio_set"
)
# F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW, F_SETLEASE and F_NOTIFY: locks and watches again.
_IGNORED_FCNTL = (6, 7, 37, 38, 1024, 1026)


class _Comparison(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    )


class _Rule(NamedTuple):
    call: str
    errno: int
    when: _Comparison | None = None


def _rules() -> Iterator[_Rule]:
    yield from (_Rule(call, errno.ENOSYS) for call in _ABSENT.split())
    yield from (_Rule(call, _PRETEND) for call in _IGNORED.split())
    # The kernel reads only the low half of this argument, so only that half may be compared.
    yield from (_Rule("fcntl", _PRETEND, _Comparison(1, _MASKED_EQUAL, 0xFFFFFFFF, code)) for code in _IGNORED_FCNTL)
    # The network namespace is empty, but it does not cover every family: vsock reaches the hypervisor.
    for call in ("socket", "socketpair"):
        yield _Rule(call, errno.EAFNOSUPPORT, _Comparison(0, _NOT_EQUAL, socket.AF_UNIX, 0))


@cache
def compiled_filter() -> bytes:
    """The filter as bubblewrap takes it. Calls of another architecture kill the caller. Raises OSError."""
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(_ALLOW))
    try:
        for rule in _rules():
            number = library.seccomp_syscall_resolve_name(rule.call.encode())
            if number == -1:
                raise OSError(f"libseccomp is too old to know the system call {rule.call}")
            comparisons = (1, ctypes.byref(rule.when)) if rule.when else (0, None)
            _check(library.seccomp_rule_add_array(context, _ERRNO | rule.errno, number, *comparisons))
        with os.fdopen(memory_file(), "rb") as exported:
            _check(library.seccomp_export_bpf(context, exported.fileno()))
            exported.seek(0)
            return exported.read()
    finally:
        library.seccomp_release(context)


def _check(result: int) -> None:
    if result < 0:
        raise OSError(-result, f"libseccomp: {os.strerror(-result)}")
