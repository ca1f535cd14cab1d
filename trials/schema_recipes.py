"""Requests that succeed, for the operations that bench/recipes.py has none for: those of a runner."""

import json
import secrets
import uuid

from recipes import Recipe, Scene, sent
from repository import git, repository
from server import Request, wait_for

OFFER = {
    "version": "0",
    "system": "simulated",
    "maxRuns": 1,
    "adapters": ["process"],
    "runtimes": [],
    "allowsCommands": True,
    "variables": [],
    "folders": [],
    "isSandboxed": True,
}
ENTRY = {"at": "2027-01-01T00:00:00Z", "message": {"type": "text", "text": "Working."}}
RESULT = {
    "finished": {"outcome": {"exitCode": 0}},
    "heard": dict.fromkeys(["stdoutExcerpt", "stderrExcerpt", "said", "printed"], ""),
}


def join(scene: Scene) -> Request:
    runner = scene.do("POST ~/runners")
    scene.known.update(runnerId=runner["id"], runnerToken=f"hc_runner_{secrets.token_hex(24)}")
    scene.known["session"] = str(uuid.uuid4())
    scene.made.append("runnerId")
    return sent({"token": scene["runnerToken"]}, runner["joinToken"])


def hello(scene: Scene) -> Request:
    scene.do("POST /runner/join")
    body = {"protocol": 1, "session": scene["session"], "earlierSessions": [], "held": [], "offer": OFFER}
    return sent(body, scene["runnerToken"])


def poll(scene: Scene) -> Request:
    """A run waits for the runner, so the poll is answered at once."""
    scene.do("POST /runner/hello")
    scene.known["agentId"] = scene.do("POST ~/agents", runnerId=scene["runnerId"], runtimeConfig={})["id"]
    scene.made.append("agentId")
    scene.do("PUT /agents/{agentId}/skills/{key}")
    checkout = repository(scene.client.folder / scene.name, files=1)
    scene.known["commit"] = git(checkout, "rev-parse", "HEAD").strip()
    scene.do("POST /projects/{projectId}/workspaces", cwd=str(checkout))
    scene.do("PATCH /issues/{issueId}", projectId=scene["projectId"], assigneeAgentId=scene["agentId"])
    body = {"protocol": 1, "session": scene["session"], "leaseSeconds": 9, "running": [], "ending": []}
    orders = wait_for(
        "a run", lambda: scene.client.call("POST", "/runner/poll", body, scene["runnerToken"])["start"], 20
    )
    scene.known["runId"] = orders[0]
    return sent(body, scene["runnerToken"])


def claim(scene: Scene) -> Request:
    poll(scene)
    return sent({"url": scene.client.origin}, scene["runnerToken"])


def once_claimed(body: Recipe, **options: str) -> Recipe:
    def recipe(scene: Scene) -> Request:
        scene.do("POST /runner/runs/{runId}/claim")
        return sent(body(scene), scene["runnerToken"], **options)

    return recipe


RUNNERS_RECIPES: dict[str, Recipe] = {
    "POST /runner/join": join,
    "POST /runner/hello": hello,
    "POST /runner/poll": poll,
    "POST /runner/leave": lambda s: s.do("POST /runner/hello") and sent({"session": s["session"]}, s["runnerToken"]),
    "POST /runner/runs/{runId}/claim": claim,
    "POST /runner/runs/{runId}/messages": once_claimed(lambda _: {"after": 0, "entries": [ENTRY]}),
    "POST /runner/runs/{runId}/commits": once_claimed(lambda s: {"wanted": [s["commit"]], "present": []}),
    "POST /runner/runs/{runId}/work": once_claimed(
        lambda _: b"",
        content_type="application/x-git-packed-objects",
        taken=json.dumps({"changed": False, "hasWork": False}),
    ),
    "POST /runner/runs/{runId}/result": once_claimed(lambda _: RESULT),
    "GET /runner/runs/{runId}/skills/{key}": once_claimed(lambda _: None),
    "POST /runner/spent-trees": once_claimed(
        lambda s: {"places": [{name: s[name] for name in ("companyId", "projectId", "issueId")}]}
    ),
}
