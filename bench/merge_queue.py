#!/usr/bin/env python3
"""Has 8 scripted agents land independent one-file issues on a repository of 2,000 files.

The check does nothing, so the time is Holdco's and git's. Usage: bench/merge_queue.py BINARY [ISSUES]
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from repository import WORKER, git, repository
from server import serve


def cpu_seconds(pid: int) -> tuple[float, float]:
    """Of a process, and of its children that have ended. Other work on the machine changes these less than the rate."""
    ticks = [int(field) for field in Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]]
    per_second = os.sysconf("SC_CLK_TCK")
    return sum(ticks[:2]) / per_second, sum(ticks[2:]) / per_second


issues = int(sys.argv[2]) if sys.argv[2:] else 200
with tempfile.TemporaryDirectory() as folder, serve(Path(sys.argv[1]), Path(folder)) as server:
    checkout = repository(Path(folder, "repository"), files=2000)
    company = "/companies/" + server.call("POST", "/companies", {"name": "Bench", "status": "paused"})["id"]
    workspace = {"cwd": str(checkout), "checkCommand": "true"}
    project = server.call("POST", f"{company}/projects", {"name": "Bench", "workspace": workspace})["id"]
    agents = [server.call("POST", f"{company}/agents", {"name": f"Agent {n}", **WORKER})["id"] for n in range(8)]
    for n in range(issues):
        server.call(
            "POST", f"{company}/issues", {"title": "Work", "projectId": project, "assigneeAgentId": agents[n % 8]}
        )

    began = time.monotonic()
    server.call("PATCH", company, {"status": "active"})
    while server.call("GET", f"{company}/issues?status=todo,in_progress,in_review&limit=1"):
        time.sleep(0.2)
    took, landed = time.monotonic() - began, int(git(checkout, "rev-list", "--count", "main")) - 1
    assert landed == issues, f"only {landed} of {issues} issues landed"
    print(f"{landed} issues landed in {took:.1f} s: {landed / took * 60:.0f} a minute")
    own, children = (seconds / landed * 1000 for seconds in cpu_seconds(server.process.pid))
    print(f"CPU time for each: {own:.0f} ms in the server, {children:.0f} ms in git and its other child processes")
