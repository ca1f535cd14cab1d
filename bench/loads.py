#!/usr/bin/env python3
"""Measures a server that is idle, one with many listeners, and one with many live runs.

bench/loads.py BINARY [idle|listeners|live_runs]...
"""

import multiprocessing
import re
import resource
import select
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

from history import Author, Size, send_all
from server import BOARD_TOKEN, Client, Request, Server, percentile_ms, serve, wait_for

SECONDS = 15
LISTENERS = 2000
WRITES_PER_SECOND = 200
LIVE_RUNS = 200
EVENT_ID = re.compile(rb"\nid: (\d+)\n")


def staffed(server: Server, agents: int) -> Author:
    return Author(server, 1, Size(agents, projects=5, open_issues=1000, closed_issues=0, comments=0, costs=0, runs=0))


def idle(binary: Path, folder: Path) -> None:
    with serve(binary, folder) as server:
        staffed(server, 1000)
    with serve(binary, folder) as server:
        before = server.cpu_seconds()
        time.sleep(2 * SECONDS)
        share = (server.cpu_seconds() - before) / (2 * SECONDS)
        print(f"Idle with 1,000 agents: {share:.2%} of a core, {server.megabytes():.0f} MB")


def ticks(per_second: int) -> Iterator[float]:
    """When each request is due. Times are taken from that, so a server that falls behind is charged for it."""
    began = time.monotonic()
    for number in range(SECONDS * per_second):
        due = began + number / per_second
        time.sleep(max(due - time.monotonic(), 0))
        yield due


def write_steadily(port: int, goal: str) -> list[float]:
    """Each write is one activity row, and none waits for the answer to the one before."""
    own = threading.local()

    def write(due: float) -> float:
        own.client = getattr(own, "client", None) or Client(port)
        own.client.call("PATCH", f"/goals/{goal}", {"title": str(due)})
        return due

    with ThreadPoolExecutor(32) as writers:
        return list(writers.map(write, ticks(WRITES_PER_SECOND)))


def listen(server: Server, company: str) -> socket.socket:
    listener = socket.create_connection(("127.0.0.1", server.port))
    listener.sendall(
        f"GET /api/companies/{company}/events HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {BOARD_TOKEN}\r\n\r\n".encode()
    )
    received = b""
    while b"connected" not in received:
        received += listener.recv(4096)
    return listener


def listeners(binary: Path, folder: Path) -> None:
    with serve(binary, folder) as server, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as writer:
        resource.setrlimit(resource.RLIMIT_NOFILE, (2 * LISTENERS, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
        company = staffed(server, 10).company
        first = server.call("GET", f"/companies/{company.id}/activity?limit=1")[0]["seq"] + 1
        stalled = listen(server, company.id)
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        sockets = {listener.fileno(): listener for listener in (listen(server, company.id) for _ in range(LISTENERS))}
        poller, awaited, arrivals = select.epoll(), dict.fromkeys(sockets, 0), []
        for descriptor in sockets:
            poller.register(descriptor, select.EPOLLIN)
        writing = writer.submit(write_steadily, server.port, company.ids["goalId"][0])
        while (ready := poller.poll(2)) or not writing.done():
            for descriptor, _ in ready:
                content = sockets[descriptor].recv(1 << 16)
                if found := EVENT_ID.match(content, max(content.rfind(b"\nid: "), 0)):
                    arrivals.append((awaited[descriptor], until := int(found[1]) - first + 1, time.monotonic()))
                    awaited[descriptor] = until
        due = writing.result()
        delays = [at - due[event] for start, until, at in arrivals for event in range(start, until)]
        print(
            f"{LISTENERS} listeners and a stalled one, {WRITES_PER_SECOND} writes a second: {len(delays)} of {LISTENERS * len(due)} events arrived,",
            f"median {percentile_ms(delays, 50):.0f} ms and p99 {percentile_ms(delays, 99):.0f} ms after the write was due; {server.megabytes('VmHWM'):.0f} MB",
        )


def live_runs(binary: Path, folder: Path) -> None:
    talker = {
        "command": "perl",
        "args": ["-e", '$| = 1; while (1) { print "x" x 200, "\\n"; select undef, undef, undef, 0.1 }'],
    }
    with serve(binary, folder, max_runs=str(LIVE_RUNS)) as server:
        author = staffed(server, 10)
        agents = author.create(
            "talkerId", "agents", ({"name": f"Talker {n}", "adapterConfig": talker} for n in range(LIVE_RUNS))
        )
        for run in send_all(
            server, (Request("POST", f"/agents/{agent}/wakeup") for agent in agents), lambda run: str(run["id"])
        ):
            wait_for("a run's output", lambda: server.call("GET", f"/heartbeat-runs/{run}/events"))
        issue = f"/issues/{author.company.ids['issueId'][0]}"
        mix = [
            Request("GET", issue),
            Request("GET", f"{author.path}/issues?limit=50"),
            Request("GET", f"{author.path}/dashboard"),
            Request("POST", f"{issue}/comments", {"body": "Noted."}),
        ]
        times = [time.monotonic() - due for number, due in enumerate(ticks(100)) if server.send(mix[number % len(mix)])]
        live = len(server.call("GET", f"{author.path}/live-runs"))
        print(
            f"{live} live runs, each printing 10 lines a second: API p99 {percentile_ms(times, 99):.1f} ms, {server.megabytes('VmHWM'):.0f} MB"
        )


if __name__ == "__main__":
    for load in (idle, listeners, live_runs):
        if load.__name__ in sys.argv[2:] or not sys.argv[2:]:
            with tempfile.TemporaryDirectory() as folder:
                load(Path(sys.argv[1]), Path(folder))
