#!/usr/bin/env python3
"""Times every operation of the API, and the commonest pages, CLI commands and MCP tools, on one of the companies.

    bench/operations.py time BINARY FOLDER small|large    on the database that the environment names
    bench/operations.py compare FOLDER

FOLDER is what companies.py made. One call is made at a time, and lists are asked for 50 rows.
"""

import json
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from cases import cases
from companies import opened
from history import RARE_WORD, Company
from server import BOARD_TOKEN, Refused, Request, Server, bearer, database_from_environment, percentile_ms

CALLS = 100
# What a write makes is left there, and a company may have only 50 of some things.
WRITES = 20
PAGE = 50
SECONDS_PER_CASE = 0.5
MOST_MS = 25
MOST_RATIO = 3
# A package cannot hold the large company, and PostgreSQL has its own backups.
EXPECTED_REFUSALS = re.compile("A package (holds|may have) at most|back it up with pg_dump")


def within_time(seconds: Iterable[float]) -> list[float]:
    """A call that is slow, or slow to prepare, is made fewer times."""
    taken, deadline = list[float](), time.monotonic() + SECONDS_PER_CASE
    for one in seconds:
        taken.append(one)
        if time.monotonic() > deadline:
            break
    return taken


def command_times(server: Server, company: Company, command: str) -> Iterator[float]:
    env = {"HOLDCO_URL": server.origin, "HOLDCO_TOKEN": BOARD_TOKEN, "HOME": str(server.folder / "home")}
    for _ in range(CALLS):
        began = time.perf_counter()
        subprocess.run(
            [str(server.binary), "-C", company.id, *command.split()], env=env, capture_output=True, check=True
        )
        yield time.perf_counter() - began


def tool_times(server: Server, company: Company, tool: str, arguments: dict[str, object]) -> Iterator[float]:
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    headers = bearer(company.keys[0]) | {"Accept": "application/json, text/event-stream"}
    for _ in range(CALLS):
        reply = server.send(Request("POST", "/mcp", call, headers), prefix="")
        if b'"isError":false' not in reply.content:
            raise RuntimeError(reply.content[:400])
        yield reply.seconds


def page_times(server: Server) -> dict[str, list[float]]:
    pages = ["", "/issues", "/issues?view=board", "/issues/BEN-1", "/agents", "/goals", "/runs", "/costs", "/activity"]
    script = Path(__file__).parent.parent / "ui/e2e/page-times.js"
    command = [
        "node",
        str(script),
        str(shutil.which("chromium")),
        server.origin,
        BOARD_TOKEN,
        *(f"/BEN{page}" for page in pages),
    ]
    return {f"(page) {path}": times for path, times in json.loads(subprocess.check_output(command)).items()}


def measure(server: Server, company: Company) -> dict[str, list[float]]:
    issue, times = company.ids["issueId"][0], page_times(server)
    for command in [
        "status",
        "issue list --limit 50",
        "issue get BEN-1",
        "comment add BEN-1 Noted",
        "agent list --limit 50",
        "cost summary",
    ]:
        times[f"holdco {command}"] = within_time(command_times(server, company, command))
    tools: dict[str, dict[str, object]] = {
        "get_issue": {"issueId": issue},
        "list_issues": {"q": RARE_WORD},
        "add_comment": {"issueId": issue, "body": "Noted."},
    }
    for tool, arguments in tools.items():
        times[f"MCP {tool}"] = within_time(tool_times(server, company, tool, arguments))
    peaks = {"the pages, commands and tools": server.megabytes("VmHWM")}
    for case in cases(server):
        calls = CALLS if case.operation.startswith("GET") else WRITES
        name, count = (str(case), calls) if case.is_interactive() else (f"(bulk) {case}", 1)
        try:
            times[name] = within_time(reply.seconds for reply in case.replies(server, company, count, PAGE))
        except Refused as refusal:
            if not EXPECTED_REFUSALS.search(str(refusal)):
                raise
            print(f"Not timed: {name}: {refusal}", flush=True)
        peaks[name] = server.megabytes("VmHWM")
    steps = {name: peak - earlier for earlier, (name, peak) in zip([0.0, *peaks.values()], peaks.items())}
    print(f"The server's peak memory is {max(peaks.values()):.0f} MB. It rose most in:")
    for name in sorted(steps, key=lambda name: -steps[name])[:3]:
        print(f"{steps[name]:9.0f} MB  {name}", flush=True)
    return times


def compare(database: str, small: dict[str, list[float]], large: dict[str, list[float]]) -> None:
    print(f"\n{database}, in ms: median on the small company, median and p99 on the large one, and the medians' ratio")
    slow, steep, medians = 0, 0, list[float]()
    for name in sorted(large.keys() & small.keys(), key=lambda name: -percentile_ms(large[name], 50)):
        before, after, p99 = (
            percentile_ms(small[name], 50),
            percentile_ms(large[name], 50),
            percentile_ms(large[name], 99),
        )
        is_judged = not name.startswith("(")
        is_slow, is_steep = is_judged and p99 >= MOST_MS, is_judged and after > before * MOST_RATIO
        slow, steep, medians = slow + is_slow, steep + is_steep, medians + [after] * is_judged
        print(
            f"{before:9.2f} {after:9.2f} {p99:9.2f} {after / before:7.1f}  {name}{'  SLOW' * is_slow}{'  STEEP' * is_steep}"
        )
    print(
        f"{len(medians)} interactive cases, median {statistics.median(medians):.2f} ms: {slow} have a p99 of {MOST_MS} ms or more, and {steep} take over {MOST_RATIO} times as long."
    )


def main(step: str, *arguments: str) -> None:
    if step == "time":
        binary, folder, name = Path(arguments[0]), Path(arguments[1]), arguments[2]
        with opened(binary, folder, name) as (server, company):
            times = measure(server, company)
        (folder / f"{name}.{'postgres' if database_from_environment() else 'sqlite'}.times").write_text(
            json.dumps(times)
        )
        return
    for large in sorted(Path(arguments[0]).glob("large.*.times")):
        small = large.with_name(large.name.replace("large", "small"))
        compare(large.suffixes[0][1:], json.loads(small.read_text()), json.loads(large.read_text()))


if __name__ == "__main__":
    main(*sys.argv[1:])
