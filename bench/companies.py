#!/usr/bin/env python3
"""Builds a small company and a large one on SQLite, each in a data folder of its own and as a snapshot.

bench/companies.py BINARY FOLDER [SEED]
"""

import json
import random
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from history import LARGE, SMALL, Author, Company
from server import Request, Server, bearer, database_from_environment, serve

SIZES = {"small": SMALL, "large": LARGE}


def build(binary: Path, folder: Path, seed: int) -> None:
    for name, size in SIZES.items():
        with serve(binary, folder / name) as server:
            began = time.monotonic()
            company = Author(server, seed, size).add_history(size)
            rows = server.call("GET", f"/companies/{company.id}/activity?limit=1")[0]["seq"]
            print(f"{name}: {size}, {rows} activity rows, built in {time.monotonic() - began:.0f} s", flush=True)
            snapshot = server.send(Request("POST", f"/companies/{company.id}/snapshots"))
            print(f"{name}: a snapshot of {len(snapshot.content) / 1e6:.0f} MB in {snapshot.seconds:.1f} s", flush=True)
        (folder / f"{name}.tar.gz").write_bytes(snapshot.content)
        (folder / f"{name}.json").write_text(json.dumps(asdict(company)))


def as_imported(server: Server, company: Company, id: str) -> Company:
    """An import gives new ids, and leaves the company paused and its agents with no keys."""
    lists = {kind: f"{kind.removesuffix('Id')}s?" for kind in ["agentId", "goalId", "projectId", "labelId"]}
    lists |= {"issueId": "issues?sortField=id&sortDir=asc&", "runId": "heartbeat-runs?"}
    ids = {
        kind: [row["id"] for row in server.call("GET", f"/companies/{id}/{query}limit=50")]
        for kind, query in lists.items()
    }
    server.call("PATCH", f"/companies/{id}", {"status": "active"})
    return replace(company, id=id, ids=ids, keys=[server.call("POST", f"/agents/{ids['agentId'][0]}/keys")["token"]])


@contextmanager
def opened(binary: Path, folder: Path, name: str, **settings: str) -> Iterator[tuple[Server, Company]]:
    """A server with a copy of the company, on the database that the environment names."""
    company, copy, database = (
        Company(**json.loads((folder / f"{name}.json").read_text())),
        folder / "copy",
        database_from_environment(),
    )
    shutil.rmtree(copy, ignore_errors=True)
    if not database:
        shutil.copytree(folder / name, copy)
    with serve(binary, copy, **settings, **database) as server:
        if database:
            archive = Request(
                "POST",
                "/snapshot-imports",
                (folder / f"{name}.tar.gz").read_bytes(),
                bearer() | {"Content-Type": "application/gzip"},
            )
            imported = server.send(archive)
            print(f"{name}: imported in {imported.seconds:.1f} s", flush=True)
            company = as_imported(server, company, json.loads(imported.content)["company"]["id"])
        yield server, company


if __name__ == "__main__":
    seed = int(sys.argv[3]) if sys.argv[3:] else random.randrange(10**6)
    print("seed", seed)
    build(Path(sys.argv[1]), Path(sys.argv[2]), seed)
