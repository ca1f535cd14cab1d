"""What every trial shares: its arguments, and the faults that decide its exit status."""

import argparse
import signal
import socket
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from processes import adopting_orphans
from server import wait_for

PATIENCE = 60
"""Seconds. Only a fault uses them up."""
FAULTS: list[str] = []


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--quick", action="store_true", help="the size for CI")
    return parser


def expect(holds: object, fault: str) -> bool:
    """The trial goes on after a fault, so that one run shows them all."""
    if not holds and fault not in FAULTS:
        FAULTS.append(fault)
        print(f"FAULT: {fault}", flush=True)
    return bool(holds)


def eventually(look: Callable[[], Any], patience: float = PATIENCE) -> bool:
    """For `expect`, which goes on where `wait_for` would end the trial."""
    try:
        return bool(wait_for("a condition", look, patience))
    except TimeoutError:
        return False


@contextmanager
def trial() -> Iterator[Path]:
    """Gives a folder to work in, leaves no process behind, and exits with 1 after a fault."""
    # The server gives npm almost three minutes.
    socket.setdefaulttimeout(4 * PATIENCE)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="holdco-trial-") as folder, adopting_orphans():
        yield Path(folder)
    if FAULTS:
        sys.exit(f"{len(FAULTS)} faults")
