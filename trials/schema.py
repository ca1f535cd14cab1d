#!/usr/bin/env python3
"""Runs Schemathesis against openapi.yaml, and fails on a 5xx or on a reply that breaks the schema.

It also fails if an operation never succeeds, since its reply would then go unchecked. Generated requests hold URLs and
commands, so everything runs on a network that has only loopback. No outside database can be reached from there: where
HOLDCO_DATABASE_URL is set, a throwaway PostgreSQL is started inside.
"""

import argparse
import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON = ROOT / "trials/.venv/bin/python"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--examples", type=int, default=10, help="random requests for each operation")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--boundaries", action="store_true", help="also try each field's limits and wrong types in turn"
    )
    parser.add_argument("--only", default="", metavar="REGEX", help="operations, such as 'POST /api/issues'")
    parser.add_argument("--postgres", action="store_true", default="HOLDCO_DATABASE_URL" in os.environ)
    return parser.parse_args()


def main() -> None:
    database = [f"{ROOT}/.ci/with-postgres"] if arguments().postgres else []
    if not PYTHON.exists():
        sys.exit("Schemathesis is not installed. Run `make trials/.venv`.")
    trial = ["env", f"PYTHONPATH={ROOT}/bench", str(PYTHON), f"{ROOT}/trials/schema_run.py", *sys.argv[1:]]
    os.execv(ROOT / ".ci/on-loopback", ["on-loopback", *database, *trial])


if __name__ == "__main__":
    main()
