#!/usr/bin/env python3
"""Times a wake until the agent's first line, with the sandbox on and off in turns. Usage: bench/sandbox.py BINARY"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path
from typing import Any

TOKEN = "the-token-of-this-benchmark"
ROUNDS = 60


class Server:
    def __init__(self, stack: ExitStack, sandbox: str) -> None:
        folder, work = (Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(2))
        command = [sys.argv[1], "serve", "--port", "0", "--log", "error", "--data-dir", str(folder), "--sandbox", sandbox]
        process = subprocess.Popen(command, env={**os.environ, "HOLDCO_BOARD_TOKEN": TOKEN}, stdout=subprocess.PIPE, text=True)
        stack.enter_context(process)
        stack.callback(process.terminate)
        assert process.stdout
        self.origin = process.stdout.readline().split()[3].rstrip(",")
        self.stamp = work / "stamp"
        company = self.call("/companies", {"name": "Bench"})["id"]
        config = {"command": "bash", "args": ["-c", "echo $EPOCHREALTIME > stamp"], "cwd": str(work)}
        self.agent = self.call(f"/companies/{company}/agents", {"name": "Probe", "adapterConfig": config})["id"]

    def call(self, path: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        with urllib.request.urlopen(urllib.request.Request(f"{self.origin}/api{path}", data, headers)) as reply:
            return json.load(reply)

    def wake_ms(self) -> float:
        sent = time.time()
        run = self.call(f"/agents/{self.agent}/heartbeat/invoke", {})["id"]
        status = "queued"
        while status in ("queued", "running"):
            time.sleep(0.05)
            status = self.call(f"/heartbeat-runs/{run}")["status"]
        assert status == "succeeded", status
        return (float(self.stamp.read_text().replace(",", ".")) - sent) * 1000


with ExitStack() as stack:
    servers = {sandbox: Server(stack, sandbox) for sandbox in ("off", "on")}
    rounds = [{sandbox: server.wake_ms() for sandbox, server in servers.items()} for _ in range(ROUNDS)]
    for sandbox in servers:
        times = [figures[sandbox] for figures in rounds]
        print(f"sandbox {sandbox:3}: median {statistics.median(times):.1f} ms, least {min(times):.1f} ms")
