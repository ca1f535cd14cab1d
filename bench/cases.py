"""The requests that are measured: every operation of the API, and the lists again with each of their filters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from history import RARE_WORD, Company
from recipes import Scene
from server import Reply, Server

MEASURED_ELSEWHERE = {
    "GET ~/events": "never ends; see loads.py",
    "GET ~/plugin-streams": "never ends",
    "POST /demo": "starts agents that go on working",
    "POST /adapter-detections": "takes as long as the installed CLIs take to start",
}
# runners.py times it as a whole.
RUNNERS_PROTOCOL = "/api/runner/"
# Nobody waits for these as for a click: they move or check a whole company, install a program, or hash a password on purpose.
NOT_INTERACTIVE = re.compile(
    r"POST .*(export|import|snapshot|backups|erasures|/auth/join|/test$|/install|/upgrade)|/audit/|/fidelity|/auth/password"
)

ISSUE_FILTERS = [
    "status=todo,in_progress",
    "status=done",
    "status=blocked",
    "priority=low",
    "assigneeAgentId={agentId}",
    "assigneeAgentId={agentId}&status=todo,in_progress,blocked",
    "assigneeAgentId=null",
    "assigneeUserId={nobody}",
    "assigneeSquadId={nobody}",
    "participantAgentId={agentId}",
    "touchedByUserId={nobody}",
    "parentId={issueId}",
    "parentId=null",
    "descendantOf={issueId}",
    "projectId={projectId}",
    "projectId={projectId}&status=todo",
    "goalId={goalId}",
    "milestoneId={nobody}",
    "labelId={labelId}",
    "originKind=routine_execution",
    "originId={nobody}",
    "updatedSince={late}",
    "q={rareWord}",
    "q={commonWord}",
    "q={middlingWord}",
    "sortField=updated",
    "sortField=id",
    "sortField=updated&status=todo",
    "sortField=updated&projectId={projectId}",
]
FILTERS = {
    "GET ~/issues": ISSUE_FILTERS,
    "GET ~/search": ["q={commonWord}", "q={middlingWord}"],
    "GET ~/activity": [
        "agentId={agentId}",
        "issueId={issueId}",
        "entityId={issueId}",
        "entityType=label",
        "action=label.created",
        "actorType=system",
    ],
    "GET ~/heartbeat-runs": ["agentId={agentId}", "issueId={issueId}", "status=failed"],
    "GET ~/approvals": ["status=pending"],
    "GET /issues/{issueId}": ["asOf={late}"],
    "GET /agents/{agentId}": ["asOf={late}"],
    **{
        f"GET ~/costs/{report}": ["from={monthAgo}"]
        for report in ["summary", "by-agent", "by-project", "by-day", "by-issue"]
    },
}


@dataclass(frozen=True)
class Case:
    operation: str
    query: str
    is_paged: bool

    def __str__(self) -> str:
        return f"{self.operation}?{self.query}" if self.query else self.operation

    def is_interactive(self) -> bool:
        return not NOT_INTERACTIVE.search(self.operation)

    def replies(self, server: Server, company: Company, count: int, page: int) -> Iterator[Reply]:
        """A read is of the history's records. A write gets new ones each time, which are removed after it."""
        is_read = self.operation.startswith("GET")
        named = {
            name: value for name, value in given(company).items() if f"{{{name}}}" in str(self) or name == "agentKey"
        }
        for _ in range(1 if is_read else count):
            scene = Scene(server, company, **(named if is_read else {}))
            request = scene.request(self.operation)
            path, _mark, query = request.path.partition("?")
            parts = [scene.path(self.query) or query, f"limit={page}" if self.is_paged else ""]
            request = replace(request, path=f"{path}?{'&'.join(filter(None, parts))}")
            try:
                yield from (server.send(request) for _ in range(count if is_read else 1))
            finally:
                scene.clear()


def given(company: Company) -> dict[str, str]:
    return {kind: ids[0] for kind, ids in company.ids.items()} | {
        "agentKey": company.keys[0],
        "late": company.late,
        "monthAgo": (datetime.now(UTC) - timedelta(days=30)).strftime("%F"),
        "nobody": "00000000-0000-7000-8000-000000000001",
        "commonWord": company.words[0],
        "middlingWord": company.words[100],
        "rareWord": RARE_WORD,
    }


def cases(server: Server) -> list[Case]:
    """The reads come first, before the writes have changed the company."""
    found = []
    for path, methods in server.call("GET", "/openapi.json")["paths"].items():
        for method, description in methods.items():
            operation = f"{method.upper()} {path.removeprefix('/api').replace('/companies/{companyId}', '~')}"
            is_paged = any(parameter["name"] == "limit" for parameter in description.get("parameters", []))
            if operation not in MEASURED_ELSEWHERE and not path.startswith(RUNNERS_PROTOCOL):
                found += [Case(operation, query, is_paged) for query in ["", *FILTERS.get(operation, [])]]
    return sorted(found, key=lambda case: not case.operation.startswith("GET"))
