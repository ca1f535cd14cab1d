"""How to make a request that succeeds, for every operation of the API.

An operation with no recipe is sent with no body, for records that a `Scene` makes as its path names them.
"""

import io
import itertools
import json
import re
import zipfile
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from history import IDLE_AGENT, RARE_WORD, Company
from plugin import write_plugin
from repository import WORKER, repository
from server import BOARD_TOKEN, Refused, Request, Server, bearer, wait_for

NUMBERS = itertools.count()
PASSWORD = "a password for the benchmark"
Recipe = Callable[["Scene"], Any]


class Scene:
    """The records that one request is about. Each is made when it is first named."""

    def __init__(self, client: Server, company: Company, **given: str) -> None:
        self.client, self.company = client, company
        self.name = f"sample-{next(NUMBERS)}"
        self.known = {"companyId": company.id, "key": self.name, **given}
        self.made: list[str] = []

    def __getitem__(self, parameter: str) -> str:
        if parameter not in self.known:
            maker = MAKERS[parameter]
            self.known[parameter] = self.do(maker)["id"] if isinstance(maker, str) else maker(self)
            self.made.append(parameter)
        return self.known[parameter]

    def path(self, template: str) -> str:
        return re.sub(
            r"\{(\w+)\}", lambda parameter: self[parameter[1]], template.replace("~", "/companies/{companyId}")
        )

    def request(self, operation: str) -> Request:
        """`operation` is such as `POST ~/issues`, where `~` is the company."""
        method, template = operation.split()
        for part, prepare in PREPARATIONS.items():
            if part in template and part not in self.known and operation not in FIRST_STEPS:
                self.known[part] = ""
                prepare(self)
        recipe = RECIPES.get(operation, {} if method in ("PATCH", "PUT") else None)
        made = recipe(self) if callable(recipe) else recipe
        request = made if isinstance(made, Request) else Request("", "", made)
        return Request(method, self.path(template) + request.path, request.body, request.headers)

    def do(self, operation: str, **more: Any) -> Any:
        request = self.request(operation)
        request.body = (request.body or {}) | more if more else request.body
        return json.loads(self.client.send(request).content or "null")

    def after(self, operation: str, body: Any = None, **more: Any) -> Any:
        self.do(operation, **more)
        return body

    def clear(self) -> None:
        """Removes what would make the company larger with each request."""
        for parameter in reversed(self.made):
            if parameter in REMOVALS:
                try:
                    self.client.call(*self.path(REMOVALS[parameter]).split())
                except Refused:
                    pass  # The request removed it, or it is in use.


def sent(body: Any = None, token: str = BOARD_TOKEN, content_type: str = "application/json", **query: str) -> Request:
    return Request("", f"?{urlencode(query)}" if query else "", body, bearer(token) | {"Content-Type": content_type})


def agent(scene: Scene) -> Any:
    return {"name": f"{scene.name}-{next(NUMBERS)}", **IDLE_AGENT}


def wakeable(scene: Scene) -> Any:
    """Paused, so that a wake is kept and no process starts."""
    scene.do("POST /agents/{agentId}/pause")
    scene.do("PATCH /agents/{agentId}", runtimeConfig={"heartbeat": {"wakeOnDemand": True}})


def webhook_run(scene: Scene) -> Request:
    """Starts a run, and gives the request that finishes it."""

    class Webhook(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            call = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            scene.known.update(runId=call["runId"], runToken=call["token"])
            self.wfile.write(b'HTTP/1.0 202 Accepted\r\n\r\n{"status": "running"}')

    with HTTPServer(("127.0.0.1", 0), Webhook) as webhook:
        config = {"url": f"http://127.0.0.1:{webhook.server_port}"}
        agent = scene.do("POST ~/agents", adapterType="http", adapterConfig=config, runtimeConfig={})
        scene.known["agentId"] = agent["id"]
        scene.made.append("agentId")
        scene.client.call("POST", f"/agents/{agent['id']}/wakeup")
        webhook.handle_request()
    return sent({"status": "succeeded"}, scene["runToken"])


def member_session(scene: Scene) -> Request:
    cookie = scene.client.send(scene.request("POST /auth/join")).headers["set-cookie"].split(";")[0]
    return Request("", "", headers={"Cookie": cookie, "Origin": scene.client.origin})


def webhook_delivery(scene: Scene) -> Request:
    made = scene.do("POST /routines/{routineId}/triggers")
    scene.known["triggerId"] = made["trigger"]["publicId"]
    return sent({}, made["secretMaterial"]["webhookSecret"])


def snapshot(scene: Scene) -> Request:
    """Of a new company. The large one's is timed by itself."""
    other_company(scene)
    return sent(scene.client.send(scene.request("POST ~/snapshots")).content, content_type="application/gzip")


def news(scene: Scene) -> None:
    scene.do("PUT /issues/{issueId}/subscription")
    scene.client.call("POST", scene.path("/issues/{issueId}/comments"), {"body": "News."}, scene["agentKey"])


def skill(scene: Scene) -> dict[str, str]:
    return {"SKILL.md": f"---\nname: {scene.name}\ndescription: A sample.\n---\n{next(NUMBERS)}\n"}


def skill_archive(scene: Scene) -> Request:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("SKILL.md", skill(scene)["SKILL.md"])
    return sent(content.getvalue(), content_type="application/octet-stream")


def skill_folder(scene: Scene) -> Any:
    (folder := scene.client.folder / scene.name).mkdir()
    (folder / "SKILL.md").write_text(skill(scene)["SKILL.md"])
    return {"folder": str(folder), "replace": True}


def routine(scene: Scene) -> Any:
    return {"title": scene.name, "assigneeAgentId": scene["agentId"]}


def cost(scene: Scene) -> Any:
    return {"agentId": scene["agentId"], "provider": "bench", "model": "model-0", "costCents": 85}


def incident(scene: Scene) -> str:
    scene.do("PATCH /agents/{agentId}/budgets")
    scene.do("POST ~/cost-events")
    incidents = scene.do("GET ~/budgets/overview")["activeIncidents"]
    return str(next(found["id"] for found in incidents if found["scopeId"] == scene["agentId"]))


def question(scene: Scene) -> Any:
    asked = {"id": "q", "prompt": "Which?", "selectionMode": "single", "options": [{"id": "a", "label": "A"}]}
    payload = {"version": 1, "questions": [asked]}
    scene.known["interactionId"] = scene.do(
        "POST /issues/{issueId}/interactions", kind="ask_user_questions", payload=payload
    )["id"]
    return {"answers": [{"questionId": "q", "optionIds": ["a"]}]}


def upload(_: Scene) -> Request:
    part = 'Content-Disposition: form-data; name="file"; filename="a.txt"\r\nContent-Type: text/plain\r\n\r\nA file.'
    return sent(f"--edge\r\n{part}\r\n--edge--\r\n".encode(), content_type="multipart/form-data; boundary=edge")


def token_in(link: str) -> str:
    parts = urlsplit(link)
    return parse_qs(parts.fragment or parts.query)["token"][0]


def invitation(scene: Scene) -> Any:
    return {"token": token_in(scene.do("POST ~/invitations")["url"])}


def person(scene: Scene) -> str:
    scene.do("POST /auth/join")
    return str(next(member["userId"] for member in scene.do("GET ~/members") if member["name"] == scene.name))


def package(scene: Scene) -> Any:
    files = {
        "COMPANY.md": f"---\nname: {scene.name}\n---\n",
        f"agents/{scene.name}/AGENTS.md": f"---\nname: {scene.name}\n---\nWork.",
    }
    return {"source": {"type": "inline", "files": files}}


def in_review(scene: Scene) -> Any:
    return scene.after("PATCH /issues/{issueId}", {"decision": "approve"}, status="in_review")


def checkout(scene: Scene) -> Request:
    return sent({"agentId": scene["agentId"], "expectedStatuses": ["todo"]}, scene["agentKey"])


def plan(scene: Scene) -> Any:
    wakeable(scene)
    agent = scene["agentId"]
    return {"goal": scene.name, "projectId": scene["projectId"], "plannerAgentId": agent, "workerAgentIds": [agent]}


def merge(scene: Scene, is_blocked: bool = False) -> str:
    """Of the scene's issue. While the repository's branch is locked, the merge is put off."""
    checkout = repository(scene.client.folder / scene.name, files=1)
    if is_blocked:
        (checkout / ".git/refs/heads/main.lock").touch()
    scene.do("POST /projects/{projectId}/workspaces", cwd=str(checkout))
    scene.known["agentId"] = scene.do("POST ~/agents", **WORKER)["id"]
    scene.made.append("agentId")
    scene.do("PATCH /issues/{issueId}", projectId=scene["projectId"], assigneeAgentId=scene["agentId"])

    def found() -> Any:
        merges = scene.client.call("GET", scene.path("~/merges?issueId={issueId}"))
        return [merge["id"] for merge in merges if merge["notBefore"] or merge["status"] == "landed"]

    return str(wait_for("a merge", found)[0])


def with_work(scene: Scene) -> None:
    scene.known.pop("issueId", None)
    merge(scene)


def put_off_merge(scene: Scene) -> None:
    scene.known["mergeId"] = merge(scene, is_blocked=True)


def plugin_source(scene: Scene, *changes: Any) -> Any:
    return {"packageName": str(write_plugin(scene.client.folder / scene.name, *changes)), "isLocalPath": True}


def installed_plugin(scene: Scene) -> Any:
    installed = scene.do("POST /plugins/install")
    scene.known.update(pluginId=installed["id"], digest=installed["request"]["digest"])
    scene.known.update(dict.fromkeys(["key", "jobKey", "endpointKey"], "sample"))
    scene.made.append("pluginId")
    return {"digest": installed["request"]["digest"]}


def running_plugin(scene: Scene) -> str:
    scene.do("POST /plugins/{pluginId}/accept")
    scene.do("POST ~/plugins/{pluginId}/enable")
    wait_for("a worker", lambda: scene.do("GET /plugins/{pluginId}/health")["worker"] == "running")
    return scene["pluginId"]


def waiting_upgrade(scene: Scene) -> None:
    scene.client.call(
        "POST", scene.path("/plugins/{pluginId}/upgrade"), plugin_source(scene, "1.1.0", ("issues.read",))
    )


def other_company(scene: Scene) -> None:
    scene.known["companyId"] = scene.do("POST /companies")["id"]


def set_key(operation: str) -> Recipe:
    return lambda scene: scene.known.update(keyId=scene.do(operation)["id"])


# The operation whose reply has the `id`, or a function that gives it.
MAKERS: dict[str, str | Recipe] = {
    "agentId": "POST ~/agents",
    "agentKey": lambda scene: scene.do("POST /agents/{agentId}/keys")["token"],
    "approvalId": "POST ~/approvals",
    "attachmentId": "POST ~/issues/{issueId}/attachments",
    "chatId": "POST ~/chats",
    "commentId": "POST /issues/{issueId}/comments",
    "destinationId": "POST ~/destinations",
    "goalId": "POST ~/goals",
    "incidentId": incident,
    "interactionId": "POST /issues/{issueId}/interactions",
    "invitationId": "POST ~/invitations",
    "issueId": "POST ~/issues",
    "labelId": "POST ~/labels",
    "mergeId": merge,
    "milestoneId": "POST /projects/{projectId}/milestones",
    "noteId": "POST /projects/{projectId}/notes",
    "pluginId": running_plugin,
    "policyId": "POST ~/budgets/policies",
    "projectId": "POST ~/projects",
    "providerAccountId": "POST ~/provider-accounts",
    "revisionId": lambda scene: scene.do("GET /issues/{issueId}/documents/{key}")["latestRevisionId"],
    "routineId": "POST ~/routines",
    "routineRunId": "POST /routines/{routineId}/run",
    "runId": "POST /agents/{agentId}/wakeup",
    "runnerId": "POST ~/runners",
    "secretId": "POST ~/secrets",
    "squadId": "POST ~/squads",
    "triggerId": lambda scene: scene.do("POST /routines/{routineId}/triggers")["trigger"]["id"],
    "userId": person,
    "workspaceId": "POST /projects/{projectId}/workspaces",
}

REMOVALS = {
    "agentId": "DELETE /agents/{agentId}",
    "destinationId": "DELETE /destinations/{destinationId}",
    "goalId": "DELETE /goals/{goalId}",
    "issueId": "DELETE /issues/{issueId}",
    "labelId": "DELETE /labels/{labelId}",
    "milestoneId": "DELETE /milestones/{milestoneId}",
    "pluginId": "DELETE /plugins/{pluginId}",
    "projectId": "DELETE /projects/{projectId}",
    "routineId": "DELETE /routines/{routineId}",
    "runnerId": "DELETE /runners/{runnerId}",
    "squadId": "DELETE /squads/{squadId}",
}

# What a path with this part needs to exist, unless the operation is what makes it.
PREPARATIONS: dict[str, Recipe] = {
    "/documents/{key}": lambda scene: scene.do("PUT /issues/{issueId}/documents/{key}"),
    "/skills/{key}": lambda scene: scene.do("POST ~/skills"),
    "/adapters/{key}": lambda scene: scene.known.update(key="process"),
    "/keys/{keyId}": set_key("POST /agents/{agentId}/keys"),
    "/board-tokens/{keyId}": set_key("POST /board-tokens"),
}
FIRST_STEPS = {"PUT /issues/{issueId}/documents/{key}"}

# The body, or a function that gives it or a whole `sent(...)`.
RECIPES: dict[str, Any] = {
    "PATCH /account": lambda s: {"name": s.name},
    "POST /adapters/{key}/test": {"adapterConfig": {"command": "true"}},
    "GET /agents/me": lambda s: sent(token=s["agentKey"]),
    "GET /agents/me/inbox-lite": lambda s: sent(token=s["agentKey"]),
    "GET /agents/me/inbox/mine": lambda s: sent(token=s["agentKey"]),
    "PATCH /agents/{agentId}": lambda s: {"title": s.name},
    "POST /agents/{agentId}/approve": lambda s: s.known.update(agentId=s.do("POST ~/agent-hires")["agent"]["id"]),
    "PATCH /agents/{agentId}/budgets": {"budgetMonthlyCents": 100},
    "POST /agents/{agentId}/heartbeat/invoke": wakeable,
    "POST /agents/{agentId}/resume": lambda s: s.after("POST /agents/{agentId}/pause"),
    "POST /agents/{agentId}/wakeup": wakeable,
    "POST /approvals/{approvalId}/comments": {"body": "A remark."},
    "POST /approvals/{approvalId}/resubmit": lambda s: s.after("POST /approvals/{approvalId}/request-revision"),
    "POST /auth/invitation": invitation,
    "POST /auth/join": lambda s: (
        invitation(s) | {"name": s.name, "email": f"{s.name}@example.com", "password": PASSWORD}
    ),
    "PUT /auth/password": {"currentPassword": PASSWORD, "password": PASSWORD},
    "POST /auth/sign-in": lambda s: {"linkToken": token_in(s.do("POST /auth/sign-in-links")["url"])},
    "POST /auth/sign-out": member_session,
    "PATCH /chats/{chatId}": lambda s: {"title": s.name},
    "POST /chats/{chatId}/messages": {"body": "And then?"},
    "POST /companies": lambda s: {"name": s.name},
    "POST /companies/import": lambda s: package(s) | {"target": {"mode": "new_company"}},
    "POST /companies/import/preview": lambda s: package(s) | {"target": {"mode": "new_company"}},
    "DELETE ~": other_company,
    "PATCH ~": lambda s: {"description": s.name},
    "POST ~/agent-hires": agent,
    "POST ~/agents": agent,
    "POST ~/approvals": {"type": "request_board_approval", "payload": {}},
    "POST ~/archive": other_company,
    "POST ~/audit/erasures": {"text": "a text that nobody wrote"},
    "PATCH ~/branding": lambda s: {"description": s.name},
    "POST ~/budget-incidents/{incidentId}/resolve": {"action": "raise_budget_and_resume", "amount": 1000},
    "PATCH ~/budgets": lambda _: {"budgetMonthlyCents": 1_000_000_000 + next(NUMBERS)},
    "POST ~/budgets/policies": lambda s: {"scopeType": "agent", "scopeId": s["agentId"], "amount": 1_000_000},
    "POST ~/chats": lambda s: wakeable(s) or {"agentId": s["agentId"], "body": "Hello."},
    "POST ~/cost-events": cost,
    # Its one event is past, so only its test is sent, and that goes to the server itself.
    "POST ~/destinations": lambda s: {
        "name": s.name,
        "url": s.client.origin,
        "attention": False,
        "events": ["company.created"],
    },
    "GET ~/digest": lambda s: sent(since=s.company.late),
    "POST ~/goals": lambda s: {"title": s.name},
    "POST ~/imports/apply": package,
    "POST ~/imports/preview": package,
    "PUT ~/inbox/settings": {"mutedKinds": []},
    "POST ~/issues": lambda s: {"title": s.name, "status": "todo"},
    "POST ~/issues/{issueId}/attachments": upload,
    "POST ~/labels": lambda s: {"name": s.name, "color": "#336699"},
    "POST ~/leave": member_session,
    "PATCH ~/members/{userId}": {"role": "admin"},
    "POST ~/plans": plan,
    "POST ~/plugin-tools/execute": lambda s: s["pluginId"] and sent({"tool": f"{s.name}:sample"}, s["agentKey"]),
    "PUT ~/plugins/{pluginId}/config": {"configJson": {}},
    "POST ~/plugins/{pluginId}/config/test": {"configJson": {}},
    "GET ~/plugins/{pluginId}/ui": lambda s: s["pluginId"] and sent(digest=s["digest"], file="index.js"),
    "POST ~/projects": lambda s: {"name": s.name},
    "POST ~/provider-accounts": lambda s: {"provider": "openai", "key": s.name, "baseUrl": s.client.origin},
    "POST ~/ready-issues/take": lambda s: s["issueId"] and sent(token=s["agentKey"]),
    "POST ~/routine-proposals": lambda s: sent(routine(s), s["agentKey"]),
    "POST ~/routines": routine,
    "POST ~/runners": lambda s: {"name": s.name},
    "GET ~/search": sent(q=RARE_WORD),
    "POST ~/secrets": lambda s: {"name": s.name, "value": "A value."},
    "POST ~/skills": lambda s: {"files": skill(s)},
    "PATCH ~/skills/{key}": lambda s: {"files": skill(s)},
    "GET ~/skills/{key}/file": sent(path="SKILL.md"),
    "POST ~/skill-imports": skill_folder,
    "POST ~/skill-imports/archive": skill_archive,
    "POST ~/skills/{key}/refresh": lambda s: s.after("POST ~/skill-imports", {}),
    "POST ~/squads": lambda s: {"name": s.name, "leaderAgentId": s["agentId"]},
    "PATCH /destinations/{destinationId}": lambda s: {"name": f"{s.name}-new"},
    "POST /destinations/{destinationId}/skip": {"all": True},
    "PATCH /goals/{goalId}": {"title": "Changed"},
    "POST /heartbeat-runs/{runId}/finish": webhook_run,
    "GET /heartbeat-runs/{runId}/log": lambda s: s.known.update(
        runId=Scene(s.client, s.company).do("POST /heartbeat-runs/{runId}/finish")["id"]
    ),
    "POST /heartbeat-runs/{runId}/retry": lambda s: s.after("POST /heartbeat-runs/{runId}/cancel"),
    "PATCH /issues/{issueId}": {"title": "Changed"},
    "POST /issues/{issueId}/approvals": lambda s: {"approvalId": s["approvalId"]},
    "DELETE /issues/{issueId}/approvals/{approvalId}": lambda s: s.after("POST /issues/{issueId}/approvals"),
    "GET /issues/{issueId}/changes": with_work,
    "GET /issues/{issueId}/diff": with_work,
    "POST /issues/{issueId}/checkout": checkout,
    "POST /issues/{issueId}/children": lambda s: {"title": s.name},
    "POST /issues/{issueId}/comments": {"body": "A remark."},
    "PUT /issues/{issueId}/documents/{key}": {"body": "A plan."},
    "POST /issues/{issueId}/interactions": {
        "kind": "request_confirmation",
        "payload": {"version": 1, "prompt": "Ship it?"},
    },
    "POST /issues/{issueId}/interactions/{interactionId}/respond": question,
    "DELETE /issues/{issueId}/read": news,
    "POST /issues/{issueId}/release": lambda s: s.after("POST /issues/{issueId}/checkout", sent(token=s["agentKey"])),
    "POST /issues/{issueId}/review": in_review,
    "PUT /issues/{issueId}/subscription": {"state": "following"},
    "POST /merges/{mergeId}/retry": put_off_merge,
    "POST /merges/{mergeId}/skip": put_off_merge,
    "PATCH /milestones/{milestoneId}": {"name": "Changed"},
    "PATCH /notes/{noteId}": {"body": "Changed"},
    "POST /password-resets": lambda s: s["userId"] and {"email": f"{s.name}@example.com"},
    "POST /plugins/install": plugin_source,
    "POST /plugins/{pluginId}/accept": installed_plugin,
    "DELETE /plugins/{pluginId}/upgrade": waiting_upgrade,
    "POST /plugins/{pluginId}/upgrade": lambda s: s["pluginId"] and plugin_source(s, "1.1.0"),
    "PATCH /projects/{projectId}": {"description": "Changed"},
    "POST /projects/{projectId}/milestones": lambda s: {"name": s.name},
    "POST /projects/{projectId}/notes": lambda s: {"body": s.name},
    "POST /projects/{projectId}/workspaces": {"checkCommand": "true"},
    "PATCH /projects/{projectId}/workspaces/{workspaceId}": {"checkCommand": "false"},
    "POST /routine-triggers/public/{triggerId}/fire": webhook_delivery,
    "PATCH /routine-triggers/{triggerId}": {"label": "Changed"},
    "PATCH /routines/{routineId}": {"title": "Changed"},
    "POST /routines/{routineId}/proposals": lambda s: sent({"title": "Changed"}, s["agentKey"]),
    "POST /routines/{routineId}/triggers": {"kind": "webhook"},
    "GET /schedule-preview": sent(cronExpression="0 9 * * 1-5"),
    "PATCH /secrets/{secretId}": {"description": "Changed"},
    "POST /secrets/{secretId}/rotate": {"value": "Another value."},
    "POST /snapshot-imports": snapshot,
    "PATCH /squads/{squadId}": {"description": "Changed"},
}
