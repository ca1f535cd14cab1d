#!/usr/bin/env python3
"""Fills the data folder's disk, and makes it read-only, both at a start and under a running server.

No acknowledged write is lost, nothing is left behind, each message names the cause, reads go on, and all recovers by
itself. The disk is a small tmpfs in a mount namespace. With HOLDCO_DATABASE_URL it holds the files, and not the database.
"""

import errno
import json
import os
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import processes
from books import FINISH, KINDS, LARGE, Batch, Books
from plugin import write_plugin
from server import Request, Server, database_from_environment, serve, wait_for
from verdict import PATIENCE, arguments, eventually, expect, trial
from wire import Answer, attempt, typed

DISK_MEGABYTES = 64
# Longer than the server's retries of a write, and than three tries of a run.
OUTAGE_SECONDS = 90
WRITERS, WRITES_EACH = 8, 8
LONG_COMMENTS = 24
LINES = 20_000
# It waits for the trial, at a pipe in its home, once.
GATED = f"""if mkfifo gate; then read -r _ <gate; fi
seq {LINES}"""


@dataclass(frozen=True)
class Trouble:
    name: str
    words: str
    """A pattern for the ways to name it."""
    strike: Callable[[Path], AbstractContextManager[None]]

    def is_named_in(self, text: str) -> bool:
        return bool(re.search(self.words, text, re.IGNORECASE))


@contextmanager
def mounted(folder: Path, *how: str) -> Iterator[None]:
    subprocess.run(["mount", *how, folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(data: Path, room: int = 0) -> Iterator[None]:
    ballast = data / "ballast"
    with open(ballast, "wb", buffering=0) as file:
        try:
            while True:
                file.write(bytes(1 << 20))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
        file.truncate(file.tell() - room)
    try:
        yield
    finally:
        ballast.unlink()


def read_only(data: Path) -> AbstractContextManager[None]:
    """Linux refuses a remount while a file is open for writing, so this covers the folder. Open files stay writable."""
    return mounted(data, "--bind", "--options", "ro", str(data))


FULL = Trouble("full", r"no space left|\bfull\b", filled)
READ_ONLY = Trouble("read-only", "read.?only", read_only)


class Disk:
    def __init__(self, binary: Path, folder: Path, outage_seconds: float) -> None:
        self.binary, self.folder, self.data = binary, folder, folder / "data"
        self.outage_seconds = outage_seconds
        self.settings = database_from_environment()
        self.dice = random.Random(1)
        self.counts = Counter[str]()

    def serve(self) -> AbstractContextManager[Server]:
        return serve(self.binary, self.folder, **self.settings)

    def run(self) -> None:
        for trouble in (READ_ONLY, FULL):
            self.expect_no_start(trouble, "the first start")
        with self.serve() as server:
            # Until the owner has one, each start writes a sign-in link.
            server.call("PUT", "/auth/password", {"password": "a password for this trial"})
            self.books = Books(server)
            self.snapshot = server.send(Request("POST", f"{self.books.path}/snapshots")).content
            for trouble in (FULL, READ_ONLY):
                self.strike_while_running(server, trouble)
            agent, _ = self.gated_run(server, "Crashed")
            server.process.kill()
        self.expect_no_start(READ_ONLY, "a start after a crash")
        self.start_with_least_room(agent)
        for name, count in self.counts.items():
            print(f"{count:6} {name}")

    def try_to_start(self, stack: ExitStack, trouble: Trouble, when: str) -> Server | None:
        try:
            return stack.enter_context(self.serve())
        except RuntimeError as printed:
            self.counts["starts refused"] += 1
            expect(
                trouble.is_named_in(str(printed)) and str(self.data) in str(printed),
                f"{when} on a {trouble.name} disk does not name both the cause and the folder: {str(printed).strip()}",
            )
            return None

    def expect_no_start(self, trouble: Trouble, when: str) -> None:
        with trouble.strike(self.data), ExitStack() as stack:
            expect(not self.try_to_start(stack, trouble, when), f"{when} on a {trouble.name} disk saw no trouble")

    def start_with_least_room(self, agent: str) -> None:
        """Each step of the start meets the full disk in turn. Then the crashed run must go on, with no other start."""
        for room in (0, *(4096 << step for step in range(12))):
            with ExitStack() as stack:
                with filled(self.data, room):
                    server = self.try_to_start(stack, FULL, "a start after a crash")
                if server:
                    print(f"After a crash, it started with {room >> 10} KiB free.")
                    self.expect_recovery(server, "after a start with little room")
                    statuses = [run["status"] for run in self.runs_of(server, agent)]
                    expect(statuses == ["succeeded", "interrupted"], f"the crashed agent's runs are {statuses}")
                    return
        expect(False, f"it does not start with {room >> 20} MiB free")

    def runs_of(self, server: Server, agent: str) -> Any:
        return server.call("GET", f"{self.books.path}/heartbeat-runs?agentId={agent}")

    def gated_run(self, server: Server, name: str) -> tuple[str, Path]:
        agent = self.books.hire(server, name, GATED)
        server.call("POST", f"/agents/{agent}/wakeup")
        gate = self.data / "work" / self.books.id / agent / "gate"
        wait_for("a run", gate.exists, PATIENCE)
        return agent, gate

    def strike_while_running(self, server: Server, trouble: Trouble) -> None:
        when, batch = f"on a {trouble.name} disk", self.books.new_batch(server)
        for kind in KINDS:
            expect(batch.write(server.port, kind, self.dice).is_success(), f"a sound disk took no {kind}")
        agent, gate = self.gated_run(server, f"Ends {when}")
        newcomer = self.books.hire(server, f"Begins {when}", FINISH)
        with trouble.strike(self.data):
            began = time.monotonic()
            self.write_in_trouble(server, trouble, batch)
            gate.write_text("go\n")
            expect(eventually(lambda: not processes.below(server.process.pid)), f"{when}: a run's process hangs")
            self.judge(trouble, "an assignment", attempt(server.port, self.books.assignment(newcomer)))
            health = attempt(server.port, Request("GET", "/health"))
            expect(trouble.is_named_in(health.text), f"{when}: health does not name the cause: {health}")
            liveness = attempt(server.port, Request("GET", "/health/live"))
            expect(liveness.is_success(), f"{when}: a restart is asked for, which would not help: {liveness}")
            time.sleep(max(0, began + self.outage_seconds - time.monotonic()))
            self.books.check(server, when)
        began = time.monotonic()
        self.expect_recovery(server, f"after a {trouble.name} disk")
        print(f"After a {trouble.name} disk, all was done and checked in {time.monotonic() - began:.1f} s.")
        self.expect_whole_run(server, agent, when)
        health = attempt(server.port, Request("GET", "/health"))
        expect(not trouble.is_named_in(health.text), f"health still says that the disk is {trouble.name}")

    def write_in_trouble(self, server: Server, trouble: Trouble, batch: Batch) -> None:
        def write(writer: int) -> None:
            dice, kind = random.Random(writer), KINDS[writer % len(KINDS)]
            for _ in range(WRITES_EACH):
                self.judge(trouble, f"a new {kind}", batch.write(server.port, kind, dice))

        def write_much(writer: int) -> None:
            self.judge(trouble, "a long comment", batch.write(server.port, "comment", random.Random(writer), LARGE))

        # Side by side, so that they share commits. One that outgrows SQLite's cache meets the disk before its end.
        with ThreadPoolExecutor(LONG_COMMENTS) as pool:
            list(pool.map(write, range(WRITERS)))
            if trouble is FULL and not self.settings:
                list(pool.map(write_much, range(LONG_COMMENTS)))
        large = batch.write(server.port, "attachment", self.dice, LARGE)
        expect(not self.judge(trouble, "a large upload", large), f"a {trouble.name} disk took a large upload")
        plugin = {"packageName": str(write_plugin(self.folder / "sample")), "isLocalPath": True}
        requests = {
            "a snapshot": Request("POST", f"{self.books.path}/snapshots"),
            "an import": typed("/snapshot-imports", self.snapshot, "application/gzip"),
            "a plugin": Request("POST", "/plugins/install", plugin),
        }
        for what, request in requests.items():
            self.judge(trouble, what, attempt(server.port, request))
        if not self.settings:
            before = server.call("GET", "/backups")["backups"]
            self.judge(trouble, "a backup", attempt(server.port, Request("POST", "/backups")), status=409)
            after = server.call("GET", "/backups")
            expect(after["backups"] == before, f"a {trouble.name} disk changed the list of good backups")
            expect(trouble.is_named_in(after["failure"] or ""), f"the backup's failure is {after['failure']}")

    def judge(self, trouble: Trouble, what: str, answer: Answer, status: int = 503) -> bool:
        """A write may still find room. Says whether it did."""
        self.counts[f"writes {'taken' if answer.is_success() else 'refused'} on a {trouble.name} disk"] += 1
        is_honest = answer.is_success() or (answer.status == status and trouble.is_named_in(answer.text))
        expect(is_honest, f"{what} on a {trouble.name} disk gets no {status} that names the cause: {answer}")
        return answer.is_success()

    def expect_recovery(self, server: Server, when: str) -> None:
        books = self.books
        if not eventually(lambda: not books.open_work(server) and not books.live_runs(server)):
            waits = [issue["waitingFor"] for issue in books.open_work(server)]
            runs = [run["status"] for run in books.live_runs(server)]
            expect(False, f"{when}: work does not go on by itself. Issues wait for {waits}, and runs are {runs}")
        batch = books.new_batch(server)
        for kind in KINDS:
            answer = batch.write(server.port, kind, self.dice)
            expect(answer.is_success(), f"{when}: a new {kind} is refused: {answer}")
        books.check(server, when)
        if not self.settings:
            backup = attempt(server.port, Request("POST", "/backups"))
            expect(backup.is_success(), f"{when}: no backup is made: {backup}")
        drafts = ["private/backups/.partial-*", "private/*.draft", "work/scratch/*", "work/*/toolboxes/*/.tmp*"]

        def strays() -> list[str]:
            files = books.stray_files(server, self.data) + [file for draft in drafts for file in self.data.glob(draft)]
            return [str(file.relative_to(self.data)) for file in files]

        expect(eventually(lambda: not strays(), patience=10), f"{when}: files are left behind: {strays()}")

    def expect_whole_run(self, server: Server, agent: str, when: str) -> None:
        runs = self.runs_of(server, agent)
        statuses = [run["status"] for run in runs]
        expect(statuses == ["succeeded"], f"a run that succeeded {when} is on record as {statuses}")
        log = server.call("GET", f"/heartbeat-runs/{runs[-1]['id']}/log?limitBytes={4 << 20}")["content"]
        printed = "".join(json.loads(line)["chunk"] for line in log.splitlines()).split()
        is_whole = printed == [str(number + 1) for number in range(LINES)]
        expect(is_whole, f"a run that ended {when} has {len(printed)} of its {LINES} lines")


def enter_mount_namespace() -> None:
    """Anyone but root needs a user namespace for it."""
    if os.environ.get("HOLDCO_TRIAL_MOUNTS") != str(os.getpid()):
        os.environ["HOLDCO_TRIAL_MOUNTS"] = str(os.getpid())
        as_root = ["--map-root-user"] if os.getuid() else []
        os.execvp("unshare", ["unshare", *as_root, "--mount", sys.executable, *sys.argv])


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--outage", type=float, help=f"in seconds: {OUTAGE_SECONDS}, or no wait with --quick")
    given = parser.parse_args()
    enter_mount_namespace()
    with trial() as scratch:
        (scratch / "data").mkdir()
        with mounted(scratch / "data", "--types", "tmpfs", "--options", f"size={DISK_MEGABYTES}m", "disk"):
            Disk(given.binary, scratch, given.outage or (0 if given.quick else OUTAGE_SECONDS)).run()
