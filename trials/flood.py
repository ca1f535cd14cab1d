#!/usr/bin/env python3
"""One agent floods the API over many connections, and the board works beside it. Nothing may be refused.

    trials/flood.py BINARY [SECONDS]

The board's wait is counted in the flood's requests that were answered meanwhile, so it depends on no clock. Served in
the order of arrival, that would be one for each connection.
"""

import itertools
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from history import Author, Size
from server import Request, Server, database_from_environment, percentile_ms, serve

CONNECTIONS = 512
MOST_AHEAD = CONNECTIONS / 8


def flood(server: Server, key: str, request: Request, board: list[Request], seconds: int) -> bool:
    script = server.folder / "flood.lua"
    script.write_text(f"wrk.method, wrk.body = '{request.method}', [[{request.content().decode()}]]")
    command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}", "--timeout", "120", "-s", str(script)]
    command += ["-H", f"Authorization: Bearer {key}", "-H", "Content-Type: application/json"]
    with subprocess.Popen([*command, f"{server.origin}/api{request.path}"], stdout=subprocess.PIPE, text=True) as wrk:
        turns = itertools.takewhile(lambda _: wrk.poll() is None, itertools.cycle(board))
        waits = [server.send(turn).seconds for turn in turns]
        report = wrk.communicate()[0]
    rate = float(re.findall(r"Requests/sec: +([\d.]+)", report)[0])
    # Weighted by length, or the quick answers before and after the flood would outnumber the rest.
    ahead = statistics.fmean(waits, waits) * rate
    is_refused = "Non-2xx" in report or "Socket errors" in report
    print(
        f"{request.method} flood of {rate:.0f} a second{', some refused' * is_refused}: the board waits for {ahead:.0f}",
        f"of {CONNECTIONS} requests, a median of {percentile_ms(waits, 50):.0f} ms and a p99 of {percentile_ms(waits, 99):.0f} ms",
    )
    return not is_refused and 0 < ahead < MOST_AHEAD


def main(binary: Path, seconds: int) -> int:
    with tempfile.TemporaryDirectory() as folder, serve(binary, Path(folder), **database_from_environment()) as server:
        author = Author(server, 1, Size(3, 1, open_issues=100, closed_issues=0, comments=0, costs=0, runs=0))
        first, second = (f"/issues/{issue}" for issue in author.company.ids["issueId"][:2])
        board = [Request("GET", f"{author.path}/dashboard"), Request("POST", f"{first}/comments", {"body": "Stop."})]
        floods = [Request("GET", f"{author.path}/issues"), Request("POST", f"{second}/comments", {"body": "Again."})]
        verdicts = [flood(server, key, request, board, seconds) for key, request in zip(author.company.keys, floods)]
        return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 4))
