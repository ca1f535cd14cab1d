#!/usr/bin/env python3
"""Passes each stated limit of size, depth and rate, with the server under a memory cap.

Each request must get a 4xx that names its limit, and the server must go on answering. Set HOLDCO_DATABASE_URL for
PostgreSQL.
"""

import re
import resource
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from history import SMALL, Author
from server import Request, Server, database_from_environment, serve
from stated_limits import GROUPS, Excess, Made, Stage
from verdict import arguments, eventually, expect, trial
from wire import Answer, attempt

# Of heap and stacks, above what the server has reserved before the request.
CAP_MEGABYTES = 512


class Limits:
    def __init__(self, binary: Path, folder: Path, servers: ExitStack, is_quick: bool) -> None:
        self.binary, self.folder, self.servers = binary, folder, servers
        server = self.start()
        company = Author(server, 1, replace(SMALL, agents=2, projects=1, open_issues=1)).company
        self.stage = Stage(server, company, is_quick)
        self.figures: list[tuple[str, float, float]] = []

    def start(self) -> Server:
        return self.servers.enter_context(serve(self.binary, self.folder, **database_from_environment()))

    def run(self, pattern: str) -> None:
        for group in GROUPS:
            for excess in group(self.stage):
                if re.search(pattern, excess.name) and not (excess.is_slow and self.stage.is_quick):
                    self.expect_refusal(excess)
        print(f"{len(self.figures)} requests past a limit, each with {CAP_MEGABYTES} MB to spend.")
        for name, seconds, _ in sorted(self.figures, key=lambda figure: -figure[1])[:3]:
            print(f"Slowest: {seconds * 1000:6.0f} ms  {name}")
        for name, _, megabytes in sorted(self.figures, key=lambda figure: -figure[2])[:3]:
            print(f"Peak:    {megabytes:6.0f} MB  {name}")

    def expect_refusal(self, excess: Excess) -> None:
        answer, megabytes = self.send(excess, excess.request)
        if megabytes:
            self.figures.append((excess.name, answer.seconds, megabytes))
            is_named = re.search(excess.limit, f"{answer.status} {answer.text}")
            expect(400 <= answer.status < 500 and is_named, f"{excess.name}: no 4xx with /{excess.limit}/: {answer}")
        if excess.fitting:
            answer, _ = self.send(excess, excess.fitting)
            expect(answer.is_success(), f"{excess.name}: a request within the limit got {answer}")

    def send(self, excess: Excess, made: Made) -> tuple[Answer, float | None]:
        """Also gives the server's peak memory meanwhile, if it lives."""
        request, server = made() if callable(made) else made, self.stage.server
        cap = int(server.megabytes("VmData") + CAP_MEGABYTES) << 20
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, resource.RLIM_INFINITY))
        # This resets the peak.
        Path(f"/proc/{server.process.pid}/clear_refs").write_text("5")
        answer = attempt(server.port, request, excess.prefix, excess.is_chunked)
        if attempt(server.port, Request("GET", self.stage.path)).is_success():
            return answer, server.megabytes("VmHWM")
        eventually(lambda: server.process.poll() is not None, patience=1)
        expect(
            False, f"{excess.name}: the server no longer answers: {(self.folder / 'log').read_text()[-200:].strip()}"
        )
        server.process.kill()
        server.process.wait()
        self.stage.server = self.start()
        return answer, None


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--only", default="", metavar="PATTERN", help="only the limits whose name matches")
    given = parser.parse_args()
    with trial() as scratch, ExitStack() as stack:
        Limits(given.binary, scratch, stack, given.quick).run(given.only)
