#!/usr/bin/env python3
"""Prints the licences of the crates in this machine's binary, and of the npm packages in its dashboard."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
# These build the dashboard, and leave some of their own code in it.
EMBEDDED_TOOLS = {"node_modules/rolldown", "node_modules/tailwindcss", "node_modules/vite"}


class Package(NamedTuple):
    title: str
    licence: str
    source: str
    folder: Path


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, text=True)


def crates() -> Iterator[Package]:
    tree = cargo("tree", "--package", "holdco", "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    for crate in json.loads(cargo("metadata", "--format-version", "1"))["packages"]:
        title = f"{crate['name']} v{crate['version']}"
        if crate["source"] and title in linked:
            yield Package(title, crate["license"], crate["repository"] or "", Path(crate["manifest_path"]).parent)


def npm_packages() -> Iterator[Package]:
    for path, locked in json.loads((ROOT / "ui/package-lock.json").read_bytes())["packages"].items():
        if path in EMBEDDED_TOOLS or (path and not locked.keys() & {"dev", "devOptional", "optional"}):
            folder = ROOT / "ui" / path
            manifest = json.loads((folder / "package.json").read_bytes())
            title = f"{manifest['name']} v{manifest['version']}"
            yield Package(title, manifest["license"], manifest.get("homepage", ""), folder)


def licence_texts(folder: Path) -> Iterator[str]:
    for entry in sorted(folder.iterdir()):
        if LICENCE_FILE.match(entry.name):
            for file in sorted(entry.iterdir()) if entry.is_dir() else [entry]:
                yield file.read_text(encoding="utf-8", errors="replace").strip()


def notices() -> Iterator[str]:
    yield "Holdco contains these packages. The licence files that they come with follow, each text once.\n"
    users: dict[str, list[str]] = defaultdict(list)
    for package in sorted({*crates(), *npm_packages()}):
        yield f"{package.title} ({package.licence}) {package.source}".strip()
        for text in licence_texts(package.folder):
            users[text].append(package.title)
    for text, titles in users.items():
        yield f"\n{'=' * 80}\n{', '.join(titles)}\n\n{text}"


if __name__ == "__main__":
    sys.stdout.buffer.write("".join(f"{part}\n" for part in notices()).encode())
