#!/usr/bin/env python3
"""Holds the manual to the product: its links, the names that it uses, and its commands.

The getting-started page is run as it is written, to a merged change. So are the other pages' commands, each page in a new
company, unless they need more than a server. Those, and commands within sentences, must pass the binary's parser. Every
agent is given a script in place of its adapter, so no model is called.
"""

import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from manual_pages import ROOT, Page, check_links, pages
from server import BOARD_TOKEN, Server, serve
from verdict import PATIENCE, arguments, eventually, expect, trial

SCRIPTED = {"adapterType": "process", "adapterConfig": {"command": str(ROOT / "trials/manual-agent")}}
NEEDS_MORE = re.compile(
    r"""holdco\ (
        serve | demo | runner | restore | mcp   # It runs until it is stopped, or wants the server stopped.
      | login | skill | destination             # It reaches another host.
      | issue\ review | .*--reviewer-person     # It needs work that is handed in, or a second person.
      | audit\ erase | .*--head                 # It asks at a terminal, or shows a made-up hash.
      | .*--fallback                            # It needs an agent with a coding CLI.
    )\b""",
    re.VERBOSE,
)
FOUND_THEIR_OWN_COMPANY = {"cli.md", "getting-started.md", "moving-from-paperclip.md", "packages.md"}
FOR_OTHER_MACHINES = {"deployment.md", "install.md"}
UNDER_WAY = {"starting", "running", "merge", "agent_busy", "issue_busy", "worker"}
"""What an issue waits for that passes by itself."""


class Reader:
    """Someone at a shell on the server's machine, who waits for the agents before each command."""

    def __init__(self, server: Server) -> None:
        self.server, self.home = server, server.folder / "reader"
        programs = server.folder / "bin"
        programs.mkdir()
        (programs / "holdco").symlink_to(server.binary)
        self.env = {"PATH": f"{programs}:/usr/bin:/bin", "HOME": str(self.home)}
        self.env |= {"HOLDCO_URL": server.origin, "HOLDCO_TOKEN": BOARD_TOKEN}
        self.env["HOLDCO_DATA_DIR"] = str(server.folder / "data")

    def start_afresh(self) -> None:
        for company in self.server.call("GET", "/companies"):
            self.server.call("DELETE", f"/companies/{company['id']}")
        shutil.rmtree(self.home, ignore_errors=True)
        files = {
            ".gitconfig": "[user]\nname = Reader\nemail = reader@example.com\n",
            "acme/COMPANY.md": "---\nname: Acme\n---\n",
            "ann.md": "You write documents.",
            "wish.md": "Let customers export their invoices as CSV.",
        }
        for name, text in files.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(text)

    def type(self, command: str, place: str) -> str:
        """The standard input has a key, for the commands that ask for one."""
        done = subprocess.run(
            ["sh", "-ec", command],
            env=self.env,
            cwd=self.home,
            input="a-made-up-key",
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        expect(done.returncode == 0, f"{place}: `{command}` failed: {done.stderr.strip()}")
        return done.stdout

    def follow(self, page: Page, commands: list[str]) -> None:
        for command in commands:
            self.type(command, page.name)
            for agent in self.records("agents"):
                if agent["adapterType"] != SCRIPTED["adapterType"]:
                    self.server.call("PATCH", f"/agents/{agent['id']}", SCRIPTED)
            expect(eventually(self.is_quiet), f"{page.name}: the work did not come to rest after `{command}`")

    def records(self, kind: str) -> Iterator[Any]:
        for company in self.server.call("GET", "/companies"):
            yield from self.server.call("GET", f"/companies/{company['id']}/{kind}")

    def is_quiet(self) -> bool:
        waits = {issue["waitingFor"]["kind"] for issue in self.records("issues") if issue["waitingFor"]}
        return not waits & UNDER_WAY and all(run["status"] != "running" for run in self.records("live-runs"))

    def found_acme(self) -> None:
        """The company of the pages' examples."""
        call = self.server.call
        acme = f"/companies/{call('POST', '/companies', {'name': 'Acme'})['id']}"
        lead = call("POST", f"{acme}/agents", {"name": "Lead", **SCRIPTED})
        for name in ("Engineer", "Ann", "Bob", "Lea", "Rex"):
            call("POST", f"{acme}/agents", {"name": name, **SCRIPTED})
        shop = call("POST", f"{acme}/projects", {"name": "Shop", "leadAgentId": lead["id"]})
        self.type("git init code/shop && git -C code/shop commit --allow-empty --message Start", "Acme")
        call("POST", f"/projects/{shop['id']}/workspaces", {"cwd": str(self.home / "code/shop")})
        for number in range(1, 13):
            call("POST", f"{acme}/issues", {"title": f"Task {number}", "projectId": shop["id"], "status": "backlog"})


def get_started(reader: Reader, page: Page) -> None:
    reader.start_afresh()
    reader.follow(page, page.commands)
    issues = {issue["identifier"]: issue for issue in reader.records("issues")}
    for name in ("SOF-1", "SOF-2"):
        expect(issues.get(name, {}).get("status") == "done", f"{page.name}: {name} is not done")
    merges = [reader.server.call("GET", f"/merges/{merge['id']}") for merge in reader.records("merges")]
    landed = [merge for merge in merges if merge["status"] == "landed"]
    tip = reader.type("git -C shop rev-parse main", page.name).strip()
    expect([merge["resultCommit"] for merge in landed] == [tip], f"{page.name}: main is not at the one merge")
    expect(landed and "Ran 1 test" in landed[0]["checkOutput"], f"{page.name}: the check ran no test")
    expect((reader.home / "shop/basket.py").is_file(), f"{page.name}: the change is not in the reader's checkout")
    names = {agent["id"]: agent["name"] for agent in reader.records("agents")}
    runs = [run for run in reader.records("heartbeat-runs") if run["issueIdentifier"] == "SOF-2"]
    workers = sorted(names[run["agentId"]] for run in runs)
    expect(workers == ["Engineer", "Reviewer"], f"{page.name}: SOF-2 took runs of {workers}")


def run_examples(reader: Reader, page: Page) -> int:
    commands = [line for line in page.commands if re.match(r'holdco |curl .*"\$HOLDCO_URL', line)]
    commands = [line for line in commands if not NEEDS_MORE.match(line) and page.name not in FOR_OTHER_MACHINES]
    if commands:
        reader.start_afresh()
        if page.name not in FOUND_THEIR_OWN_COMPANY:
            reader.found_acme()
        reader.follow(page, commands)
    return len(commands)


def ask(binary: Path, *words: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([binary, *words], env={"NO_COLOR": "1"}, capture_output=True, text=True, timeout=PATIENCE)


def check_parsing(binary: Path, manual: list[Page]) -> int:
    """The parser refuses an unknown command, flag or choice before it comes to `--help`."""
    places = {text: page.name for page in manual for text in page.commands + page.spans if text.startswith("holdco ")}
    for command, name in places.items():
        done = ask(binary, *shlex.split(re.split(r" [|<>&]", command)[0], comments=True)[1:], "--help")
        expect(done.returncode == 0, f"{name}: `{command}` is refused: {done.stderr.strip()}")
    return len(places)


def check_settings(binary: Path, page: Page) -> None:
    flags = re.findall(r"^ +--([\w-]+) <", ask(binary, "serve", "--help").stdout, re.MULTILINE)
    table = page.text.partition("| Setting |")[2].partition("\n\n")[0]
    listed = {name for row in table.splitlines()[2:] for name in re.findall(r"`(\w+)`", row.split("|")[1])}
    odd = listed ^ {flag.replace("-", "_") for flag in flags}
    expect(not odd, f"{page.name}: these are not both in its table and flags of `holdco serve`: {sorted(odd)}")


def check_routes(binary: Path, manual: list[Page]) -> None:
    """A page may leave out `/api`, write an id as `:id` or `{id}`, and give only a path's end after `…`."""
    routes, path = [], ""
    for line in ask(binary, "openapi").stdout.splitlines():
        if found := re.match(r"  (/\S+):$", line):
            path = re.sub(r"\{\w+\}", ":", found[1])
        elif found := re.match(r"    (get|post|put|patch|delete):$", line):
            routes.append(f"{found[1].upper()} {path}")
    for page in manual:
        for span in page.spans:
            if found := re.match(r"(GET|POST|PUT|PATCH|DELETE) (?:/api)?([/…][^?\s]*)", span):
                pattern = re.sub(r":\w+|\{\w+\}", ":", found[2]).replace("…", ".*")
                is_known = any(re.fullmatch(f"{found[1]} /api{pattern}", route) for route in routes)
                expect(is_known, f"{page.name}: there is no route `{span}`")


def main() -> None:
    binary, manual = arguments(__doc__).parse_args().binary.resolve(), pages()
    by_name = {page.name: page for page in manual}
    first = by_name["getting-started.md"]
    with trial() as folder, serve(binary, folder / "first") as one, serve(binary, folder / "rest") as other:
        with ThreadPoolExecutor() as pool:
            started = pool.submit(get_started, Reader(one), first)
            parsed = pool.submit(check_parsing, binary, manual)
            links = check_links(manual)
            check_settings(binary, by_name["configuration.md"])
            check_routes(binary, manual)
            reader = Reader(other)
            ran = len(first.commands) + sum(run_examples(reader, page) for page in manual if page is not first)
            started.result()
            print(f"{len(manual)} pages: {links} links followed, {parsed.result()} commands parsed, {ran} run")


if __name__ == "__main__":
    main()
