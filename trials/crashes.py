#!/usr/bin/env python3
"""Kills the server at seeded random moments, under load and while it starts, and checks what the next one finds.

No acknowledged write is lost, the log verifies, totals equal the ledger, no process of a run is left, no run is doubled,
every assigned issue gets done, and no stored file is without its record.
Set HOLDCO_DATABASE_URL for PostgreSQL.
"""

import itertools
import os
import random
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import processes
from books import FINISH, KINDS, LARGE, SMALL, Batch, Books
from server import Server, database_from_environment, launch, serve
from verdict import FAULTS, arguments, eventually, expect, trial
from wire import attempt, whole_list

ROUNDS, QUICK_ROUNDS = 200, 5
AGENTS = 3
LONGEST_LOAD = 0.7
# The grandchild has a session of its own and is deaf to SIGTERM. It holds the issue's lock for as long as it lives.
SCRIPT = f"""echo "$PAPERCLIP_RUN_ID" >>started
exec 9>"$PAPERCLIP_TASK_ID.lock"
flock -n 9 || echo "$PAPERCLIP_RUN_ID" >>overlapped
(trap '' TERM HUP; setsid tail -f /dev/null &)
echo working; sleep 0.3
{FINISH}"""


class Crashes:
    def __init__(self, binary: Path, folder: Path, seed: int) -> None:
        self.binary, self.folder, self.dice = binary, folder, random.Random(seed)
        self.settings = database_from_environment()
        self.start_seconds: list[float] = []
        self.counts = Counter[str]()
        self.orphans: list[processes.Process] = []

    def run(self, rounds: int) -> None:
        self.kill_while_starting(within=0.3)
        for number in range(rounds + 1):
            began = time.perf_counter()
            with serve(self.binary, self.folder, **self.settings) as server:
                self.start_seconds.append(time.perf_counter() - began)
                if number == 0:
                    self.books = Books(server)
                    self.agents = [self.books.hire(server, f"Agent {n}", SCRIPT) for n in range(AGENTS)]
                else:
                    self.check(server, f"after round {number}", batches=0 if number == rounds else 1)
                if number == rounds or FAULTS:
                    return self.report(server, number)
                self.kill_under_load(server, with_supervisors=number % 3 == 1)
            if number % 2 == 0:
                self.kill_while_starting(within=statistics.median(self.start_seconds) * 1.2)

    def kill_while_starting(self, within: float) -> None:
        server = launch(self.binary, self.folder, **self.settings)
        time.sleep(self.dice.uniform(0, within))
        expect(server.process.poll() is None, f"a server did not start: {(self.folder / 'log').read_text()}")
        self.kill(server, with_supervisors=False)
        self.counts["kills while starting"] += 1

    def kill_under_load(self, server: Server, with_supervisors: bool) -> None:
        batch, pid = self.books.new_batch(server), server.process.pid
        with ThreadPoolExecutor(len(KINDS) + 1) as pool:
            try:
                load = [pool.submit(self.assign, server.port)]
                has_grandchild = eventually(lambda: any(found.name == "tail" for found in processes.below(pid)))
                expect(has_grandchild, "no agent began to work")
                load += [pool.submit(write, batch, server.port, kind, self.dice.random()) for kind in KINDS]
                # So that a slow machine has something to lose too.
                expect(eventually(lambda: len(batch.acknowledged) >= len(KINDS)), "the writers got nowhere")
                time.sleep(self.dice.uniform(0, LONGEST_LOAD))
                expect(server.process.poll() is None, f"the server died: {(self.folder / 'log').read_text()}")
            finally:
                self.kill(server, with_supervisors)
        for work in load:
            work.result()
        self.counts["kills under load"] += 1
        self.counts["of them with the supervisors"] += with_supervisors

    def assign(self, port: int) -> None:
        for agent in itertools.cycle(self.agents):
            if not (answer := attempt(port, self.books.assignment(agent))).status:
                return
            expect(answer.is_success(), f"an assignment was refused: {answer}")
            time.sleep(0.12)

    def kill(self, server: Server, with_supervisors: bool) -> None:
        """A supervisor ends its run's processes at once. If it is killed too, that falls to the next server."""
        family = processes.below(server.process.pid)
        self.counts["processes alive at a kill"] += len(family)
        server.process.kill()
        if with_supervisors:
            processes.kill(member for member in family if member.parent == server.process.pid)
        server.process.wait()
        if with_supervisors:
            self.orphans = processes.below(os.getpid())
        elif not self.orphans:
            is_clean = eventually(lambda: not processes.still_alive(processes.below(os.getpid())))
            expect(is_clean, f"processes outlived their server: {processes.below(os.getpid())}")
        processes.reap()

    def check(self, server: Server, when: str, batches: int) -> None:
        if not eventually(lambda: self.has_caught_up(server)):
            waits = {issue["identifier"]: issue["waitingFor"] for issue in self.books.open_work(server)}
            expect(False, f"{when}: work has stalled: {waits}, with {len(self.books.live_runs(server))} live runs")

        def left() -> list[processes.Process]:
            return [found for found in processes.still_alive(processes.below(os.getpid())) if found.id != pid]

        pid, self.orphans = server.process.pid, []
        expect(eventually(lambda: not left()), f"{when}: processes outlived their runs: {left()}")
        self.books.check(server, when, batches)
        self.check_runs(server, when)

    def has_caught_up(self, server: Server) -> bool:
        """A run that is cut off twice backs off for a minute. A comment cuts that short."""
        open_work = self.books.open_work(server)
        for issue in open_work:
            if issue["waitingFor"]["kind"] == "backoff":
                last = server.call("GET", f"{self.books.path}/heartbeat-runs?issueId={issue['id']}&limit=1")[0]
                expect(last["failedAttempts"] > 1, f"{issue['identifier']} backs off after one crash")
                server.call("POST", f"/issues/{issue['id']}/comments", {"body": "Go on."})
                self.counts["retries that backed off"] += 1
        return not open_work and not self.books.live_runs(server)

    def check_runs(self, server: Server, when: str) -> None:
        runs = whole_list(server, f"{self.books.path}/heartbeat-runs?limit=1000")
        started = self.noted("started")
        retried = [run["retryOfRunId"] for run in runs if run["retryOfRunId"]]
        succeeded = [run["issueId"] for run in runs if run["status"] == "succeeded"]
        for problem, found in {
            "runs began beside a process of their issue's last run": self.noted("overlapped"),
            "runs were started twice": repeats(started),
            "runs were retried twice": repeats(retried),
            "issues were done twice": repeats(succeeded),
            "runs are not on record": sorted(set(started) - {run["id"] for run in runs}),
            "runs failed": [run["error"] for run in runs if run["status"] in ("failed", "timed_out")],
        }.items():
            expect(not found, f"{when}: {problem}: {found[:5]}")
        self.counts["runs"] = len(runs)
        self.counts["runs cut off"] = sum(run["errorCode"] == "server_died" for run in runs)

    def noted(self, name: str) -> list[str]:
        """What the agents wrote to this file in their homes."""
        files = self.folder.glob(f"data/work/{self.books.id}/*/{name}")
        return [line for file in files for line in file.read_text().split()]

    def report(self, server: Server, rounds: int) -> None:
        self.counts["acknowledged writes"] = self.books.acknowledged()

        def strays() -> list[Path]:
            return self.books.stray_files(server, self.folder / "data")

        expect(eventually(lambda: not strays()), f"{len(strays())} files of uploads that were cut off are left")
        expect(self.counts["runs cut off"] and self.books.acknowledged(), "no kill met both runs and writes")
        print(f"{rounds} rounds; a start took {statistics.median(self.start_seconds) * 1000:.0f} ms (median)")
        for name, count in self.counts.items():
            print(f"{count:8} {name}")


def write(batch: Batch, port: int, kind: str, seed: float) -> None:
    """Until the server is gone."""
    dice = random.Random(seed)
    while (answer := batch.write(port, kind, dice, LARGE if dice.random() < 0.01 else SMALL)).status:
        expect(answer.is_success(), f"a write was refused: {answer}")


def repeats(values: list[str]) -> list[str]:
    return [value for value, count in Counter(values).items() if count > 1]


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--rounds", type=int, help=f"{ROUNDS}, or {QUICK_ROUNDS} with --quick")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    with trial() as scratch:
        Crashes(given.binary, scratch, given.seed).run(given.rounds or (QUICK_ROUNDS if given.quick else ROUNDS))
