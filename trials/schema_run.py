"""The part of schema.py that runs inside the closed network."""

import contextlib
import functools
import re
import socket
import sys
import tempfile
import time
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import schemathesis
from history import Author, Size
from schema import ROOT, arguments
from schema_cases import Stage, is_recipe
from schemathesis import Case, HookContext, Response
from schemathesis.cli import schemathesis as command_line
from server import Server, database_from_environment, serve

HISTORY = Size(agents=3, projects=2, open_issues=12, closed_issues=8, comments=20, costs=20, runs=4, days=40)
LEFT_OUT = {
    "GET /api/companies/{companyId}/events": "its stream never ends",
    "GET /api/companies/{companyId}/plugin-streams": "its stream never ends",
}
if database_from_environment():
    LEFT_OUT["POST /api/backups"] = "Holdco backs up SQLite only"
ARCHIVES = ["application/zip", "application/gzip", "application/x-git-packed-objects"]


class Tally:
    def __init__(self) -> None:
        self.statuses = defaultdict[str, Counter[int]](Counter)
        self.took_generated = set[str]()

    def after_call(self, _: HookContext, case: Case[Any], response: Response) -> None:
        self.statuses[case.operation.label][response.status_code // 100] += 1
        if response.status_code < 300 and not is_recipe(case):
            self.took_generated.add(case.operation.label)

    def report(self, operations: list[str]) -> bool:
        unreached = [operation for operation in operations if not self.statuses[operation][2]]
        total = sum(self.statuses.values(), Counter[int]())
        for operation in unreached:
            print(f"{operation} never succeeded.")
        print(f"{total.total()} requests:", ", ".join(f"{total[kind]} {kind}xx" for kind in (2, 4, 5)))
        print(f"{len(operations) - len(unreached)} of {len(operations)} operations gave a 2xx,", end=" ")
        print(f"{len(self.took_generated)} of them to a generated request.")
        return not unreached


def add_hooks(*methods: Callable[..., None]) -> None:
    for method in methods:
        # Schemathesis sets attributes on a hook, which a bound method does not allow.
        schemathesis.hook(method.__name__)(functools.partial(method))


def chosen_operations(server: Server, pattern: str) -> list[str]:
    paths = server.call("GET", "/openapi.json")["paths"]
    labels = (f"{method.upper()} {path}" for path, methods in paths.items() for method in methods)
    chosen = [label for label in labels if re.search(pattern, label) and label not in LEFT_OUT]
    return chosen or sys.exit(f"No operation matches {pattern}.")


def run_schemathesis(server: Server, operations: list[str], options: Namespace) -> bool:
    phases = "examples,coverage,fuzzing" if options.boundaries else "examples,fuzzing"
    command = ["--config-file", f"{ROOT}/trials/schema.toml", "run", f"{ROOT}/openapi.yaml", "--url", server.origin]
    command += [f"--phases={phases}", f"--max-examples={options.examples}", f"--seed={options.seed}"]
    try:
        command_line([*command, *(f"--include-name={operation}" for operation in operations)])
    except SystemExit as end:
        return not end.code
    return True


def has_clean_log(server: Server) -> bool:
    """The log has the cause of each 500, and what failed after its request was answered."""
    # Schemathesis sends a header that is not HTTP on purpose, to learn what the server takes.
    errors = [
        line for line in (server.folder / "log").read_text().splitlines() if "Invalid Header provided" not in line
    ]
    if errors:
        print("The server logged:", *errors, sep="\n")
    return not errors


def main(options: Namespace) -> bool:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("This network reaches other hosts. Run trials/schema.py.")
    began, binary, tally = time.monotonic(), options.binary.resolve(), Tally()
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        serve(binary, Path(folder), **database_from_environment()) as server,
    ):
        # Or npm would try its registry for over a minute, for each generated package name.
        (server.folder / "home/.npmrc").write_text("offline=true\n")
        stage = Stage(server, Author(server, options.seed, HISTORY).add_history(HISTORY), options.seed)
        add_hooks(stage.before_add_examples, stage.before_call, stage.after_call, tally.after_call)
        schemathesis.serializer.alias(ARCHIVES, "application/octet-stream")
        operations = chosen_operations(server, options.only)
        verdicts = [run_schemathesis(server, operations, options), has_clean_log(server), tally.report(operations)]
    for operation, reason in LEFT_OUT.items():
        print(f"Left out {operation}: {reason}.")
    print(f"{'Passed' if all(verdicts) else 'Failed'} in {time.monotonic() - began:.0f} s, with seed {options.seed}.")
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(0 if main(arguments()) else 1)
