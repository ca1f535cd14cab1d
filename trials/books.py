"""Writes to a company, remembers what the server answered, and holds it to that."""

import hashlib
import itertools
import random
from collections import Counter
from pathlib import Path
from typing import Any

from history import IDLE_AGENT
from server import Client, Request
from verdict import expect
from wire import Answer, attempt, form, whole_list

KINDS = ("issue", "comment", "cost", "attachment")
NUMBERS = itertools.count(1)
LONGEST_TEXT = 490_000
SMALL = 400
# An upload this large is stored in parts.
LARGE = 6 << 20
FINISH = """curl -fsS -o /dev/null -X PATCH "$PAPERCLIP_API_URL/api/issues/$PAPERCLIP_TASK_ID" \
  -H "Authorization: Bearer $PAPERCLIP_API_KEY" --json '{"status": "done", "comment": "Done."}'"""
"""The last line of an agent's script."""


class Books:
    def __init__(self, client: Client) -> None:
        self.id = client.call("POST", "/companies", {"name": "Trial", "budgetUnlimited": True})["id"]
        self.path = f"/companies/{self.id}"
        self.clerk = client.call("POST", f"{self.path}/agents", {"name": "Clerk", **IDLE_AGENT})["id"]
        self.batches: list[Batch] = []
        self.heads: dict[str, str] = {}

    def hire(self, client: Client, name: str, script: str) -> str:
        config = {"command": "sh", "args": ["-c", script], "graceSec": 0}
        return str(client.call("POST", f"{self.path}/agents", {"name": name, "adapterConfig": config})["id"])

    def assignment(self, agent: str) -> Request:
        return Request("POST", f"{self.path}/issues", {"title": f"Task {next(NUMBERS)}", "assigneeAgentId": agent})

    def open_work(self, client: Client) -> list[Any]:
        return whole_list(client, f"{self.path}/issues?status=todo,in_progress,in_review,blocked")

    def live_runs(self, client: Client) -> list[Any]:
        return whole_list(client, f"{self.path}/live-runs")

    def new_batch(self, client: Client) -> "Batch":
        self.batches.append(Batch(client, self))
        return self.batches[-1]

    def acknowledged(self) -> int:
        return sum(len(batch.acknowledged) for batch in self.batches)

    def check(self, client: Client, when: str, last: int = 0) -> None:
        """Checks the `last` batches, or all. Nothing may be writing."""
        ledger = whole_list(client, f"{self.path}/cost-events?limit=1000")
        issues = whole_list(client, f"{self.path}/issues?limit=1000")
        for batch in self.batches[-last:]:
            batch.check(client, when, issues, ledger)
        self.check_totals(client, when, issues, ledger)
        for log in (self.path, "/instance"):
            # With the last head, a log that was cut short does not verify either.
            found = client.call("GET", f"{log}/audit/verification{self.heads.get(log, '')}")
            if expect(not found["fault"], f"{when}: the log does not verify: {found['fault']}"):
                self.heads[log] = f"?head={found['head']}"

    def check_totals(self, client: Client, when: str, issues: list[Any], ledger: list[Any]) -> None:
        booked = sum(event["costMicros"] for event in ledger)
        for report in ("summary", "by-agent", "by-day"):
            rows = client.call("GET", f"{self.path}/costs/{report}")
            total = rows["costMicros"] if report == "summary" else sum(row["costMicros"] for row in rows)
            expect(total == booked, f"{when}: costs/{report} has {total} micro-dollars, and the ledger {booked}")
        done = sum(issue["status"] == "done" for issue in issues)
        counts = client.call("GET", f"{self.path}/dashboard")["tasks"]
        expect(
            (counts["done"], counts["open"]) == (done, len(issues) - done),
            f"{when}: the dashboard has {counts}, and {done} of {len(issues)} issues are done",
        )
        numbers = sorted(int(issue["identifier"].split("-")[1]) for issue in issues)
        expect(numbers == list(range(1, len(issues) + 1)), f"{when}: issue numbers have a gap or a repeat")

    def stray_files(self, client: Client, data: Path) -> list[Path]:
        """Those among the attachments that no record names."""
        known = {attachment["id"] for batch in self.batches for attachment in batch.attachments(client)}
        return [file for file in data.glob(f"private/attachments/{self.id}/*") if file.name not in known]


class Batch:
    """Writes that hang on one issue. Each has a mark of its own, by which it is found even if no answer came."""

    def __init__(self, client: Client, books: Books) -> None:
        self.books = books
        fields = {"title": f"Batch {next(NUMBERS)}", "status": "backlog"}
        self.issue = client.call("POST", f"{books.path}/issues", fields)["id"]
        self.sent: dict[str, str] = {}
        self.acknowledged: set[str] = set()
        self.refused: set[str] = set()

    def write(self, port: int, kind: str, dice: random.Random, size: int = SMALL) -> Answer:
        mark, company = f"{kind}-{next(NUMBERS)}", self.books.path
        content = dice.randbytes(min(size, LONGEST_TEXT) // 2).hex()
        if kind == "issue":
            fields = {"title": mark, "description": content, "status": "backlog", "parentId": self.issue}
            request = Request("POST", f"{company}/issues", fields)
        elif kind == "comment":
            request = Request("POST", f"/issues/{self.issue}/comments", {"body": f"{mark} {content}"})
        elif kind == "cost":
            content = str(dice.randint(1, 10**6))
            cost = {"agentId": self.books.clerk, "issueId": self.issue, "provider": "trial", "model": "trial"}
            request = Request(
                "POST", f"{company}/cost-events", cost | {"billingCode": mark, "costMicros": int(content)}
            )
        else:
            file = dice.randbytes(size)
            content = hashlib.sha256(file).hexdigest()
            request = form(f"{company}/issues/{self.issue}/attachments", "file", mark, file)
        self.sent[mark] = content
        answer = attempt(port, request)
        if answer.status:
            (self.acknowledged if answer.is_success() else self.refused).add(mark)
        return answer

    def attachments(self, client: Client) -> list[Any]:
        return whole_list(client, f"/issues/{self.issue}/attachments")

    def check(self, client: Client, when: str, issues: list[Any], ledger: list[Any]) -> None:
        own = (issue for issue in issues if issue["parentId"] == self.issue)
        whole = (client.call("GET", f"/issues/{it['id']}") if it["descriptionTruncated"] else it for it in own)
        stored = [(issue["title"], issue["description"]) for issue in whole]
        stored += [
            comment["body"].partition(" ")[::2] for comment in whole_list(client, f"/issues/{self.issue}/comments")
        ]
        stored += [(cost["billingCode"], str(cost["costMicros"])) for cost in ledger if cost["issueId"] == self.issue]
        for attachment in self.attachments(client):
            file = client.send(Request("GET", f"/attachments/{attachment['id']}/content")).content
            stored.append((attachment["originalFilename"], hashlib.sha256(file).hexdigest()))
        marks = Counter(mark for mark, _ in stored)
        for problem, found in {
            "acknowledged and lost": self.acknowledged - marks.keys(),
            "refused and stored": self.refused & marks.keys(),
            "stored twice": {mark for mark, count in marks.items() if count > 1},
            "not stored as sent": {mark for mark, content in stored if self.sent.get(mark) != content},
        }.items():
            expect(not found, f"{when}: {problem}: {sorted(found)[:5]}")
