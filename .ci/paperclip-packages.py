#!/usr/bin/env python3
"""Has the published Paperclip import what Holdco exports, and Holdco what Paperclip then exports.

    .ci/on-loopback .ci/paperclip-packages.py HOLDCO CHECKS PAPERCLIP

CHECKS is the folder of the black-box suites, which start both servers. PAPERCLIP is where that is installed.
"""

import sys
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[2])
from servers import Holdco, Paperclip, Server  # noqa: E402

ROOT = Path(__file__).resolve().parent.parent
EVERYTHING = dict.fromkeys(["company", "agents", "projects", "issues", "skills"], True)


def found(server: Server, source: dict[str, Any], **more: Any) -> str:
    request = {"source": source, "include": EVERYTHING, "target": {"mode": "new_company"}, **more}
    return f"/companies/{server.call('POST', '/companies/import', request)['company']['id']}"


def exported(server: Server, company: str) -> dict[str, Any]:
    return {"type": "inline", "files": server.call("POST", f"{company}/exports", {"include": EVERYTHING})["files"]}


def facts(server: Server, company: str) -> dict[str, list[Any]]:
    agents, projects, issues, routines = (
        server.call("GET", f"{company}/{kind}") for kind in ["agents", "projects", "issues", "routines"]
    )
    names = {None: "", **{record["id"]: record.get("name") or record["title"] for record in agents + projects + issues}}
    comments = {issue["id"]: sorted(it["body"] for it in server.call("GET", f"/issues/{issue['id']}/comments")) for issue in issues}
    return {
        "agents": sorted((it["name"], it["role"], names[it["reportsTo"]], it["adapterType"], it["budgetMonthlyCents"]) for it in agents),
        "projects": sorted((it["name"], it["description"], names[it["leadAgentId"]]) for it in projects),
        "issues": sorted(
            (it["title"], it["status"], it["priority"], names[it["assigneeAgentId"]], names[it["parentId"]], comments[it["id"]])
            for it in issues
        ),
        "routines": sorted(
            (it["title"], [(trigger["cronExpression"], trigger["timezone"]) for trigger in it["triggers"]]) for it in routines
        ),
    }


def main() -> int:
    holdco, paperclip = Holdco(Path(sys.argv[1])), Paperclip(Path(sys.argv[3]))
    failed = 0
    try:
        holdco.start()
        paperclip.start()
        for folder in [*sorted((ROOT / "starters").iterdir()), ROOT / "server/tests/packages/orchard"]:
            ours = found(holdco, {"type": "folder", "path": str(folder)})
            theirs = found(paperclip, exported(holdco, ours), pauseAutomations=True)
            back = found(holdco, exported(paperclip, theirs))
            seen = [facts(holdco, ours), facts(paperclip, theirs), facts(holdco, back)]
            is_same = seen[0] == seen[1] == seen[2]
            failed += not is_same
            print(f"ok {folder.name}" if is_same else "\n".join([f"FAILED {folder.name}", *map(str, seen)]))
    finally:
        paperclip.remove()
        holdco.remove()
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
