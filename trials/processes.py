"""The processes that a trial has started, directly or not."""

import ctypes
import os
import signal
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Process:
    id: int
    parent: int
    name: str
    is_zombie: bool
    start: int
    """Tells it from a later one with the same id."""


def read(id: int) -> Process | None:
    try:
        head, _, tail = Path(f"/proc/{id}/stat").read_text(errors="replace").rpartition(")")
    except (FileNotFoundError, ProcessLookupError):
        return None
    fields = tail.split()
    return Process(id, int(fields[1]), head.partition("(")[2], fields[0] in "ZX", int(fields[19]))


def below(root: int) -> list[Process]:
    """Its descendants, zombies included."""
    children = defaultdict[int, list[Process]](list)
    for name in filter(str.isdigit, os.listdir("/proc")):
        if process := read(int(name)):
            children[process.parent].append(process)
    found = children.pop(root, [])
    for process in found:
        found += children.pop(process.id, [])
    return found


def still_alive(processes: Iterable[Process]) -> list[Process]:
    return [old for old in processes if (now := read(old.id)) and now.start == old.start and not now.is_zombie]


def kill(processes: Iterable[Process]) -> None:
    for process in still_alive(processes):
        with suppress(ProcessLookupError):
            os.kill(process.id, signal.SIGKILL)


def reap() -> None:
    """Only while no `Popen` is waited for, since it would lose its exit status."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


@contextmanager
def adopting_orphans() -> Iterator[None]:
    """Whatever a server leaves behind stays below this process, where it is seen, and is killed at the end."""
    if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "cannot adopt orphans")
    try:
        yield
    finally:
        while left := below(os.getpid()):
            kill(left)
            reap()
