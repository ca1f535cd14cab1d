#!/usr/bin/env python3
"""Keeps many agents finishing issues while listeners come and go, and fails if the server's use of anything grows.

The first quarter is the warm-up. The last quarter must be level with the second. Set HOLDCO_DATABASE_URL for PostgreSQL.
"""

import os
import random
import socket
import statistics
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import processes
from books import FINISH, Books
from server import Client, Request, Server, bearer, database_from_environment, serve
from verdict import arguments, eventually, expect, trial
from wire import as_sent, whole_list


@dataclass(frozen=True)
class Size:
    seconds: float
    samples: int
    agents: int
    listeners: int
    work_seconds: float


FULL = Size(seconds=20 * 60, samples=200, agents=100, listeners=8, work_seconds=15)
QUICK = Size(seconds=6, samples=24, agents=8, listeners=3, work_seconds=0.1)


@dataclass(frozen=True)
class Gauge:
    name: str
    read: Callable[[Server], float]
    slack: float
    """How far it may rise, besides `slack_per_agent`: the number of runs that are live at one time varies."""
    slack_per_agent: float


def entries(server: Server, folder: str) -> int:
    return len(os.listdir(f"/proc/{server.process.pid}/{folder}"))


# The pages of the program itself are left out: the kernel loads and drops those as it likes.
GAUGES = [
    Gauge("memory (MB)", lambda server: server.megabytes("RssAnon"), 8, 0.02),
    Gauge("open files", lambda server: entries(server, "fd"), 24, 1),
    Gauge("threads", lambda server: entries(server, "task"), 12, 0.1),
    Gauge("processes", lambda server: len(processes.below(server.process.pid)), 12, 0.5),
]


class Soak:
    def __init__(self, server: Server, size: Size) -> None:
        self.server, self.size, self.books = server, size, Books(server)
        script = f"seq 50; sleep {size.work_seconds}; seq 50\n{FINISH}"
        self.agents = [self.books.hire(server, f"Agent {n}", script) for n in range(size.agents)]
        self.ending = threading.Event()

    def run(self) -> None:
        with ThreadPoolExecutor(self.size.listeners + 1) as pool:
            feeding = pool.submit(self.feed)
            listening = [pool.submit(self.come_and_go, seed) for seed in range(self.size.listeners)]
            try:
                samples = self.sample()
            finally:
                self.ending.set()
        heard = sum((listener.result() for listener in listening), Counter[str]())
        print(
            f"{self.size.agents} agents, {self.size.seconds:.0f} s: {feeding.result()} issues; "
            f"{heard['listeners']} listeners heard {heard['events']} events"
        )
        expect(heard["events"], "no listener heard anything")
        self.compare(samples)
        self.expect_rest()

    def feed(self) -> int:
        """Gives each agent an issue whenever it has none."""
        client, count = Client(self.server.port), 0
        while not self.ending.wait(self.size.work_seconds / 4):
            busy = {issue["assigneeAgentId"] for issue in self.books.open_work(client)}
            for agent in set(self.agents) - busy:
                client.send(self.books.assignment(agent))
                count += 1
        return count

    def come_and_go(self, seed: int) -> Counter[str]:
        """It resumes where it left off, and must miss nothing. Some visits read nothing before they hang up."""
        dice, heard, last = random.Random(seed), Counter[str](), 0
        while not self.ending.is_set():
            request = Request("GET", f"{self.books.path}/events", headers=bearer() | {"Last-Event-ID": str(last)})
            heard["listeners"] += 1
            with socket.create_connection(("127.0.0.1", self.server.port)) as connection:
                connection.sendall(b"".join(as_sent(request, "/api", is_chunked=False)))
                stay = dice.uniform(0.01, self.size.work_seconds)
                if dice.random() < 0.2:
                    self.ending.wait(stay)
                    continue
                leaving = time.monotonic() + stay
                connection.settimeout(stay)
                with connection.makefile("rb") as lines, suppress(TimeoutError):
                    for line in lines:
                        if line.startswith(b"id:"):
                            seq = int(line[3:])
                            expect(seq == last + 1, f"a listener heard event {seq} after {last}")
                            last, heard["events"] = seq, heard["events"] + 1
                        if time.monotonic() > leaving:
                            break
                    else:
                        expect(False, "the server ended a stream")
        return heard

    def sample(self) -> list[list[float]]:
        samples, began = list[list[float]](), time.monotonic()
        for number in range(1, self.size.samples + 1):
            time.sleep(max(0, began + self.size.seconds * number / self.size.samples - time.monotonic()))
            samples.append([gauge.read(self.server) for gauge in GAUGES])
        return samples

    def compare(self, samples: list[list[float]]) -> None:
        print(f"{'The median of each quarter':30}{''.join(f'{n:8}' for n in range(1, 5))}    peak")
        for gauge, values in zip(GAUGES, zip(*samples)):
            medians = [statistics.median(values[len(values) * n // 4 : len(values) * (n + 1) // 4]) for n in range(4)]
            print(f"{gauge.name:30}{''.join(f'{value:8.1f}' for value in [*medians, max(values)])}")
            most = medians[1] + gauge.slack + gauge.slack_per_agent * self.size.agents
            expect(medians[3] <= most, f"{gauge.name} rose from {medians[1]:.1f} to {medians[3]:.1f}")

    def expect_rest(self) -> None:
        server, books = self.server, self.books
        is_idle = eventually(lambda: not books.open_work(server) and not books.live_runs(server))
        expect(is_idle, f"work is left: {[issue['waitingFor'] for issue in books.open_work(server)][:5]}")
        expect(eventually(lambda: not processes.below(server.process.pid)), "processes are left after the last run")
        expect(not list(server.folder.glob("data/work/scratch/*")), "scratch folders are left after the last run")
        runs = whole_list(server, f"{books.path}/heartbeat-runs?limit=1000")
        failures = [run["error"] for run in runs if run["startedAt"] and run["status"] != "succeeded"]
        expect(not failures, f"{len(failures)} runs did not succeed: {failures[:3]}")
        expect(len(runs) > self.size.agents, f"only {len(runs)} runs were made")
        expect(not (logged := (server.folder / "log").read_text()), f"the server logged: {logged[:1000]}")
        print(f"At rest: {', '.join(f'{gauge.name} {gauge.read(server):.0f}' for gauge in GAUGES)}")


def main(binary: Path, size: Size) -> None:
    settings = database_from_environment() | {"max_runs": str(size.agents)}
    with trial() as scratch, serve(binary, scratch, **settings) as server:
        Soak(server, size).run()


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--minutes", type=float, help=f"{FULL.seconds / 60:.0f}, or {QUICK.seconds} s with --quick")
    given = parser.parse_args()
    chosen = QUICK if given.quick else FULL
    main(given.binary, replace(chosen, seconds=given.minutes * 60) if given.minutes else chosen)
