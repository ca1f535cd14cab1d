#!/usr/bin/env python3
"""Times an assignment until its process starts on a runner, and weighs 500 idle runners. Usage: bench/runners.py BINARY"""

import secrets
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from pathlib import Path

from server import Client, Server, database_from_environment, percentile_ms, serve, wait_for

ROUNDS = 100
IDLE_RUNNERS = 500
POLL_SECONDS = 20
WATCH_SECONDS = 60
# The time is taken by the agent's own second process, so the figure includes the start of a shell.
SCRIPT = 'date +%s.%N; holdco issue update "$PAPERCLIP_TASK_ID" --status done >/dev/null'


def time_starts(server: Server, company: str, agent: str) -> str:
    delays = []
    for _ in range(ROUNDS):
        began = time.time()
        issue = server.call("POST", f"{company}/issues", {"title": "Work", "assigneeAgentId": agent})
        # Asking any sooner would compete with what is measured.
        time.sleep(0.1)
        run = server.call("GET", f"/issues/{issue['id']}/runs")[0]["id"]
        printed = wait_for("the run", lambda: server.call("GET", f"/heartbeat-runs/{run}")["stdoutExcerpt"])
        delays.append(float(printed) - began)
    return f"median {percentile_ms(delays, 50):.1f} ms, p95 {percentile_ms(delays, 95):.1f} ms"


def idle(port: int, join_token: str, delay: float) -> None:
    """Speaks as `holdco runner` does when it has no work."""
    time.sleep(delay)
    client, token, session = Client(port), f"hc_runner_{secrets.token_hex(24)}", str(uuid.uuid4())
    runtime = {"adapterType": "claude_local", "usable": True, "isSignedOut": False, "detail": "Found /usr/bin/claude."}
    offer = {"version": "0", "system": "simulated", "maxRuns": 4, "adapters": ["claude_local"], "runtimes": [runtime]}
    offer |= {"allowsCommands": False, "variables": [], "folders": [], "isSandboxed": True}
    client.call("POST", "/runner/join", {"token": token}, join_token)
    hello = {"protocol": 1, "session": session, "earlierSessions": [], "held": [], "offer": offer}
    lease = client.call("POST", "/runner/hello", hello, token)["leaseSeconds"]
    poll = {"protocol": 1, "session": session, "leaseSeconds": lease, "running": [], "ending": []}
    try:
        while True:
            client.call("POST", "/runner/poll", poll, token)
    except Exception:
        # The server has stopped. Any earlier end shows in the count of those that are online.
        return


def weigh_idle_runners(server: Server, company: str) -> None:
    def rows_logged() -> int:
        return sum(server.call("GET", f"{log}/activity?limit=1")[0]["seq"] for log in [company, "/instance"])

    memory = server.megabytes()
    for number in range(IDLE_RUNNERS):
        token = server.call("POST", f"{company}/runners", {"name": f"Idle {number}"})["joinToken"]
        threading.Thread(
            target=idle, args=(server.port, token, POLL_SECONDS * number / IDLE_RUNNERS), daemon=True
        ).start()
    time.sleep(POLL_SECONDS + 5)
    rows, cpu = rows_logged(), server.cpu_seconds()
    time.sleep(WATCH_SECONDS)
    share = (server.cpu_seconds() - cpu) / WATCH_SECONDS
    runners = [runner for runner in server.call("GET", f"{company}/runners?limit=1000") if runner["name"] != "Real"]
    online = sum(runner["status"] == "online" for runner in runners)
    print(
        f"{online} of {IDLE_RUNNERS} idle runners online: {share:.1%} of a core, {server.megabytes() - memory:.0f} MB more"
    )
    commits = len({runner["lastSeenAt"] for runner in runners})
    print(
        f"  activity rows in {WATCH_SECONDS} s: {rows_logged() - rows}; commits that hold their last signs of life: {commits}"
    )


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as name,
        serve(Path(sys.argv[1]), Path(name), **database_from_environment()) as server,
    ):
        company = f"/companies/{server.call('POST', '/companies', {'name': 'Bench'})['id']}"
        runner = server.call("POST", f"{company}/runners", {"name": "Real", "labels": ["bench"]})
        config = {"command": "sh", "args": ["-c", SCRIPT]}
        agent = server.call(
            "POST", f"{company}/agents", {"name": "Ann", "runnerPool": "bench", "adapterConfig": config}
        )
        command = [str(server.binary), "runner", "--url", server.origin, "--dir", f"{name}/runner", "--log", "error"]
        env = {"PATH": "/usr/bin:/bin", "HOME": f"{name}/home", "HOLDCO_RUNNER_JOIN_TOKEN": runner["joinToken"]}
        with subprocess.Popen([*command, "--allow-commands", "--adapters", "process"], env=env) as process:
            try:
                wait_for("the runner", lambda: server.call("GET", f"/runners/{runner['id']}")["status"] == "online")
                print(f"assignment to process start: {time_starts(server, company, agent['id'])}")
                weigh_idle_runners(server, company)
                print(f"assignment to process start, beside them: {time_starts(server, company, agent['id'])}")
            finally:
                process.terminate()


if __name__ == "__main__":
    main()
