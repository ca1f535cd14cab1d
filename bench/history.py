"""Gives a company a random history, through the API."""

import asyncio
import itertools
import json
import random
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from server import Client, Refused, Request, bearer

CONNECTIONS = 64
SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
# In the titles of ten issues.
RARE_WORD = "heliotrope"
PRIORITIES = ["critical", "high", "high", "medium", "medium", "medium", "medium", "low"]
# It is never woken.
IDLE_AGENT = {"adapterConfig": {"command": "true"}, "runtimeConfig": {"heartbeat": {"wakeOnDemand": False}}}


@dataclass(frozen=True)
class Size:
    agents: int
    projects: int
    open_issues: int
    closed_issues: int
    comments: int
    costs: int
    runs: int
    days: int = 730
    """How far back the costs go."""


SMALL = Size(agents=50, projects=5, open_issues=200, closed_issues=1800, comments=10_000, costs=10_000, runs=600)
LARGE = Size(1000, 50, 4000, 196_000, 1_000_000, 1_000_000, 60_000)


@dataclass
class Company:
    """The ids of its records. The first of each kind is as busy as any other."""

    id: str
    words: list[str]
    """The commonest first."""
    ids: dict[str, list[str]] = field(default_factory=dict)
    keys: list[str] = field(default_factory=list)
    """One for each agent."""
    late: str = ""
    """A time near the end of the history."""


def send_all(client: Client, requests: Iterable[Request], keep: Callable[[Any], str] | None = None) -> list[str]:
    """Sends them side by side, and gives what `keep` takes from each reply, in the order of the requests."""
    numbered, kept = enumerate(requests), dict[int, str]()

    # Bare streams, because an HTTP client in Python is slower than the server.
    async def send() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", client.port)
        for number, request in numbered:
            content = request.content()
            fields = request.headers | {"Host": "127.0.0.1", "Content-Length": str(len(content))}
            head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
            writer.write(f"{request.method} /api{request.path} HTTP/1.1\r\n{head}\r\n".encode() + content)
            headers = await reader.readuntil(b"\r\n\r\n")
            reply = await reader.readexactly(int(re.findall(rb"content-length: (\d+)", headers)[0]))
            if not headers.startswith(b"HTTP/1.1 2"):
                raise Refused(f"{request.method} {request.path}: {reply.decode()}")
            if keep:
                kept[number] = keep(json.loads(reply))
        writer.close()

    async def send_side_by_side() -> None:
        await asyncio.gather(*(send() for _ in range(CONNECTIONS)))

    asyncio.run(send_side_by_side())
    return [kept[number] for number in sorted(kept)]


class Author:
    def __init__(self, client: Client, seed: int, size: Size) -> None:
        """Founds the company, with its staff and its open work."""
        self.client, self.random = client, random.Random(seed)
        words = list(dict.fromkeys("".join(self.random.choices(SYLLABLES, k=3)) for _ in range(20_000)))
        self.word_weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
        self.company = Company(
            client.call("POST", "/companies", {"name": "Bench", "budgetUnlimited": True})["id"], words
        )
        self.path = f"/companies/{self.company.id}"
        self.hire(size.agents)
        self.create("goalId", "goals", ({"title": self.text(4)} for _ in range(size.projects)))
        self.create(
            "projectId", "projects", ({"name": self.text(3), "goalId": goal} for goal in self.company.ids["goalId"])
        )
        self.create("labelId", "labels", ({"name": word, "color": "#336699"} for word in words[:20]))
        statuses = ["backlog", "backlog", "todo", "todo", "in_progress", "in_review"]
        self.create("issueId", "issues", (self.issue(n, statuses[n % 6]) for n in range(size.open_issues)))

    def text(self, length: int) -> str:
        return " ".join(self.random.choices(self.company.words, cum_weights=self.word_weights, k=length))

    def pick(self, kind: str) -> str:
        return self.random.choice(self.company.ids[kind])

    def create(self, kind: str, collection: str, bodies: Iterable[Any]) -> list[str]:
        requests = (Request("POST", f"{self.path}/{collection}", body) for body in bodies)
        made = send_all(self.client, requests, lambda record: str(record["id"]))
        self.company.ids.setdefault(kind, []).extend(made)
        return made

    def hire(self, count: int) -> None:
        def agents(numbers: range, managers: list[str]) -> Iterator[Any]:
            for n in numbers:
                yield {
                    "name": f"Agent {n}",
                    "reportsTo": managers[n % len(managers)] if managers else None,
                    **IDLE_AGENT,
                }

        leads = self.create("agentId", "agents", agents(range(1, count // 10 + 2), []))
        self.create("agentId", "agents", agents(range(len(leads) + 1, count + 1), leads))
        requests = (Request("POST", f"/agents/{agent}/keys", {}) for agent in self.company.ids["agentId"])
        self.company.keys = send_all(self.client, requests, lambda key: str(key["token"]))

    def issue(self, number: int, status: str) -> Any:
        return {
            "title": f"{self.text(5)} {RARE_WORD}"
            if number < 10 and status not in ("done", "cancelled")
            else self.text(6),
            "description": self.text(50),
            "status": status,
            "priority": self.random.choice(PRIORITIES),
            "assigneeAgentId": None if status == "backlog" and number % 4 else self.pick("agentId"),
            "projectId": self.pick("projectId"),
            "labelIds": [self.pick("labelId")] if number % 3 == 0 else [],
        }

    def add_history(self, size: Size) -> Company:
        """Adds closed issues, and comments, costs and runs on all issues."""
        parents = self.create("issueId", "issues", (self.issue(n, "done") for n in range(size.closed_issues * 3 // 4)))
        children = (
            self.issue(n, "done" if n % 5 else "cancelled") | {"parentId": self.random.choice(parents)}
            for n in range(size.closed_issues - len(parents))
        )
        self.create("issueId", "issues", children)
        send_all(self.client, (self.cost(n / size.costs, size.days) for n in range(size.costs)))
        send_all(self.client, (self.comment() for _ in range(size.comments)))
        self.add_runs(size.runs)
        self.company.late = datetime.now(UTC).strftime("%FT%T.%fZ")
        return self.company

    def add_history_elsewhere(self, size: Size) -> Company:
        """Like `add_history`, but none of it is about the first agent, project, label, issue or run."""
        whole, keys = self.company.ids, self.company.keys
        self.company.ids, self.company.keys = {kind: ids[1:] for kind, ids in whole.items()}, keys[1:]
        self.add_history(size)
        self.company.ids, self.company.keys = whole, keys
        return self.company

    def comment(self) -> Request:
        return Request(
            "POST",
            f"/issues/{self.pick('issueId')}/comments",
            {"body": self.text(30)},
            bearer(self.random.choice(self.company.keys)),
        )

    def cost(self, progress: float, days: int) -> Request:
        """Each issue has its costs at about one time."""
        issues, ago = self.company.ids["issueId"], timedelta(days=days) * (1 - progress)
        cost = {
            "agentId": self.pick("agentId"),
            "issueId": issues[max(int(progress * len(issues)) - self.random.randrange(20), 0)],
            "provider": "bench",
            "model": f"model-{self.random.randrange(6)}",
            "costCents": self.random.randint(1, 80),
            "inputTokens": self.random.randrange(50_000),
            "occurredAt": (datetime.now(UTC) - ago).isoformat(),
        }
        return Request("POST", f"{self.path}/cost-events", cost)

    def add_runs(self, count: int) -> None:
        """They are woken while the company is paused, and cancelled, so that no process has to start."""
        self.allow_wakes(True)
        for start in range(0, count, 200):
            issues = self.random.sample(self.company.ids["issueId"], min(200, count - start))
            wakes = (
                Request("POST", f"/agents/{self.pick('agentId')}/wakeup", {"payload": {"issueId": id}}) for id in issues
            )
            runs = send_all(self.client, wakes, lambda run: str(run["id"]))
            send_all(self.client, (Request("POST", f"/heartbeat-runs/{run}/cancel") for run in runs))
            self.company.ids.setdefault("runId", []).extend(runs)
        self.allow_wakes(False)

    def allow_wakes(self, allowed: bool) -> None:
        self.client.call("PATCH", self.path, {"status": "paused" if allowed else "active"})
        change = {"runtimeConfig": {"heartbeat": {"wakeOnDemand": allowed}}}
        send_all(self.client, (Request("PATCH", f"/agents/{agent}", change) for agent in self.company.ids["agentId"]))
