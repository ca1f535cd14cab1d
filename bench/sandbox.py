#!/usr/bin/env python3
"""Times a wake until the agent's first line, with the sandbox on and off in turns. Usage: bench/sandbox.py BINARY"""

import sys
import tempfile
import time
from pathlib import Path

from server import Server, percentile_ms, serve, wait_for

ROUNDS = 60


def hire(server: Server) -> str:
    company = server.call("POST", "/companies", {"name": "Bench"})["id"]
    config = {"command": "bash", "args": ["-c", "echo $EPOCHREALTIME"]}
    return str(server.call("POST", f"/companies/{company}/agents", {"name": "Probe", "adapterConfig": config})["id"])


def wake(server: Server, agent: str) -> float:
    sent = time.time()
    run = server.call("POST", f"/agents/{agent}/wakeup")["id"]
    # Asking sooner would slow what is being timed.
    time.sleep(0.05)
    return float(wait_for("a run", lambda: server.call("GET", f"/heartbeat-runs/{run}")["stdoutExcerpt"])) - sent


with (
    tempfile.TemporaryDirectory() as folder,
    serve(Path(sys.argv[1]), Path(folder, "off"), sandbox="off") as unconfined,
    serve(Path(sys.argv[1]), Path(folder, "on")) as confined,
):
    agents = {server: hire(server) for server in (unconfined, confined)}
    rounds = [[wake(server, agent) for server, agent in agents.items()] for _ in range(ROUNDS)]
    for name, times in zip(("off", "on"), zip(*rounds)):
        print(f"sandbox {name:3}: median {percentile_ms(times, 50):.1f} ms from a wake to its process")
