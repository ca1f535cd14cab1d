#!/usr/bin/env python3
"""Fails if a request does more work in the database once the company has more history.

    bench/growth.py BINARY

Work is counted in statements, and in steps of SQLite's virtual machine, so the result depends on no clock. A plan
that scans or sorts a growing table takes more steps. A query for each row takes more statements.
"""

import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from cases import Case, cases
from history import Author, Company, Size
from server import Server, serve

PAGE = 5
FIRST = Size(agents=3, projects=2, open_issues=60, closed_issues=120, comments=200, costs=200, runs=40, days=1)
LATER = Size(agents=0, projects=0, open_issues=0, closed_issues=600, comments=600, costs=600, runs=200, days=1)
# Less than one step for each row of the later history. The rows of a page differ by this much.
SPARE_STEPS = 550
SPARE_STATEMENTS = 4

# The later history gives these more matches, and they read what matches.
KNOWN_TO_GROW = {
    "GET /agents/me/inbox/mine",
    "GET ~/costs/by-issue",
    "GET ~/costs/by-issue?from={monthAgo}",
    "GET ~/issues?q={middlingWord}",
    "GET ~/search?q={commonWord}",
    "GET ~/search?q={middlingWord}",
}

COLUMNS = r"^SELECT .*? FROM"
Statements = list[tuple[str, int]]


def work(server: Server, company: Company, measured: list[Case]) -> dict[Case, Statements]:
    """The SQL and the steps of each request's statements, from the server's log."""
    with open(server.folder / "log") as log:
        log.seek(0, 2)
        requests = {
            next(iter(list(case.replies(server, company, 1, PAGE)))).headers["x-request-id"]: case for case in measured
        }
        done = {case: Statements() for case in measured}
        for line in map(json.loads, (line for line in log if '"sql"' in line and line.endswith("\n"))):
            if case := requests.get(line.get("span", {}).get("request_id")):
                done[case].append((line["sql"], line["steps"]))
    return done


def steps(statements: Statements) -> Counter[str]:
    total = Counter[str]()
    for sql, count in statements:
        total[sql] += count
    return total


def complaint(before: Statements, after: Statements) -> str | None:
    if len(after) > len(before) + SPARE_STATEMENTS:
        return f"{len(before)} statements, then {len(after)}"
    if steps(after).total() <= steps(before).total() * 1.25 + SPARE_STEPS:
        return None
    sql = (steps(after) - steps(before)).most_common(1)[0][0]
    return f"{steps(before).total()} steps, then {steps(after).total()}, most of the rise in\n    {re.sub(COLUMNS, 'SELECT … FROM', sql)}"


def measure(binary: Path, later: Size | None) -> dict[Case, Statements]:
    with tempfile.TemporaryDirectory() as folder, serve(binary, Path(folder), log="trace") as server:
        author = Author(server, 1, FIRST)
        company = author.add_history(FIRST)
        if later:
            author.add_history_elsewhere(later)
        return work(server, company, [case for case in cases(server) if case.is_interactive()])


def main(binary: Path) -> int:
    before, after = (measure(binary, later) for later in (None, LATER))
    complaints = {str(case): found for case in before if (found := complaint(before[case], after[case]))}
    failures = [f"{case}: {found}" for case, found in complaints.items() if case not in KNOWN_TO_GROW]
    failures += [f"{case} no longer grows, or its work is not logged" for case in KNOWN_TO_GROW - complaints.keys()]
    print(
        *failures,
        f"{len(before) - len(complaints)} of {len(before)} requests do no more work on more history.",
        sep="\n",
    )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
