"""A request that passes each limit which the manual or the API's description states."""

import json
import os
import socket
import tarfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from bombs import (
    KIB,
    MIB,
    Files,
    aliases,
    crowd,
    echoes,
    front_matter,
    nested,
    padded,
    tarred,
    untarred,
    zip_that_understates,
    zipped,
)
from cases import MEASURED_ELSEWHERE, RUNNERS_PROTOCOL
from history import Company, send_all
from plugin import write_plugin
from recipes import Scene, other_company, wakeable
from server import Request, Server, bearer, wait_for
from wire import attempt, form, typed

VALUES = r"[\d,]+ values"
"""How a refusal names the limit on the values in JSON or YAML."""
Made = Request | Callable[[], Request]


@dataclass(frozen=True)
class Excess:
    name: str
    request: Made
    limit: str
    """A pattern for how the refusal names it."""
    fitting: Made | None = None
    """A request right at the limit, which must be taken."""
    prefix: str = "/api"
    is_chunked: bool = False
    is_slow: bool = False


def framings(name: str, request: Made, limit: str, **more: Any) -> Iterator[Excess]:
    yield Excess(name, request, limit, **more)
    yield Excess(f"{name}, chunked", request, limit, is_chunked=True, **more)


class Stage:
    """`server` is replaced if it dies."""

    def __init__(self, server: Server, company: Company, is_quick: bool) -> None:
        self.server, self.company, self.is_quick = server, company, is_quick
        self.path = f"/companies/{company.id}"

    def scene(self) -> Scene:
        return Scene(self.server, self.company)

    def request(self, operation: str, **fields: Any) -> Request:
        """One that would succeed without these fields."""
        request = self.scene().request(operation)
        request.body = (request.body or {}) | fields
        return request

    def counted(self, name: str, most: int, request: Callable[[int], Request], limit: str = "", **more: Any) -> Excess:
        return Excess(name, lambda: request(most + 1), limit or number(most), lambda: request(most), **more)


def number(most: int) -> str:
    return rf"\b{most:,}\b".replace(",", ",?")


def json_bodies(stage: Stage) -> Iterator[Excess]:
    def body(content: bytes, path: str = f"{stage.path}/approvals") -> Request:
        return Request("POST", path, content)

    approval = {"type": "request_board_approval", "payload": {}}
    too_long = padded(approval, 4 * MIB + 1)
    yield from framings("a JSON body", body(too_long), "4 MiB", fitting=body(padded(approval, 4 * MIB)))
    yield from framings("a stranger's JSON body", body(too_long, "/auth/sign-in"), "4 MiB")
    yield Excess(
        "a length that is only claimed", Request("POST", "/auth/sign-in", b"", {"Content-Length": "9" * 15}), "4 MiB"
    )

    def deep(depth: int) -> Request:
        return body(b'{"type": "request_board_approval", "payload": {"a": %s}}' % nested(depth - 1))

    yield stage.counted("JSON depth", 48, deep)
    yield Excess("JSON depth, by far", deep(MIB), number(48))
    yield Excess("a stranger's crowded JSON", body(b'{"a": %s}' % crowd(4 * MIB), "/auth/sign-in"), VALUES)


def heads(stage: Stage) -> Iterator[Excess]:
    """The HTTP library refuses these before any route sees them, with a status that names the limit and no body."""
    yield Excess("a header", Request("GET", "/health", headers={"X-Long": "x" * MIB}), "^431")
    yield Excess("many headers", Request("GET", "/health", headers={f"X-{n}": "x" for n in range(1000)}), "^431")
    yield Excess("an address", Request("GET", "/health?" + "x" * MIB), "^4(14|31)")


def described_fields(stage: Stage) -> Iterator[Excess]:
    """Each field of a body that has a `maxLength` or a `maximum`. The quick size takes one field of each type."""
    description, tried = stage.server.call("GET", "/openapi.json"), set[str]()
    schemas = description["components"]["schemas"]

    def bounds(schema: Any, trail: tuple[str, ...]) -> Iterator[tuple[str, str, int, Any]]:
        """The field's path, its type, its limit, and a value that passes the limit there."""
        if "$ref" in schema and schema["$ref"] not in trail:
            yield from bounds(schemas[schema["$ref"].split("/")[-1]], (*trail, schema["$ref"]))
        elif "maxLength" in schema and "pattern" not in schema:
            yield "", trail[-1], schema["maxLength"], "x" * (schema["maxLength"] + 1)
        elif "maximum" in schema:
            yield "", trail[-1], int(schema["maximum"]), int(schema["maximum"]) + 1
        for part in schema.get("allOf", []) + schema.get("oneOf", []):
            yield from bounds(part, trail)
        fields = schema.get("properties", {})
        tags = {name: part["enum"][0] for name, part in fields.items() if len(part.get("enum", ())) == 1}
        for name, part in fields.items():
            for at, kind, most, value in bounds(part, trail):
                yield f".{name}{at}", kind, most, tags | {name: value}
        if isinstance(schema.get("items"), dict):
            yield from ((f"[]{at}", kind, most, [value]) for at, kind, most, value in bounds(schema["items"], trail))

    for path, methods in description["paths"].items():
        for method, details in methods.items():
            operation = f"{method.upper()} {path.removeprefix('/api').replace('/companies/{companyId}', '~')}"
            body = details.get("requestBody", {}).get("content", {}).get("application/json")
            if not body or path.startswith(RUNNERS_PROTOCOL) or operation in MEASURED_ELSEWHERE:
                continue
            fitting = None
            for at, kind, most, fields in bounds(body["schema"], ()):
                if not (stage.is_quick and kind in tried):
                    tried.add(kind)
                    fitting = fitting or stage.request(operation)
                    # The field comes first, so that its refusal does.
                    content = fields | fitting.body | fields
                    request = Request(fitting.method, fitting.path, content, fitting.headers)
                    yield Excess(f"{operation} {at[1:]}", request, number(most))


def counts(stage: Stage) -> Iterator[Excess]:
    def asking(kind: str, field: str, item: Callable[[str], Any], **more: str) -> Callable[[int], Request]:
        return lambda count: stage.request(
            "POST /issues/{issueId}/interactions",
            kind=kind,
            payload={"version": 1, field: [item(f"n{n}") for n in range(count)], **more},
        )

    def strategy(count: int) -> Request:
        payload = {"title": "A plan", "issues": [{"title": f"Step {n}"} for n in range(count)]}
        return stage.request("POST ~/approvals", type="approve_ceo_strategy", payload=payload)

    def wake(size: int) -> Request:
        return stage.request("POST /agents/{agentId}/wakeup", payload={"a": "x" * (size - len('{"a":""}'))})

    def routine(field: str, item: Callable[[int], Any]) -> Callable[[int], Request]:
        return lambda count: stage.request("POST ~/routines", **{field: [item(n) for n in range(count)]})

    def made(operation: str, count: int) -> list[str]:
        requests = [stage.request(operation) for _ in range(count)]
        return send_all(stage.server, requests, lambda record: str(record["id"]))

    def blocked(count: int) -> Request:
        return stage.request("POST ~/issues", blockedByIssueIds=made("POST ~/issues", count))

    def squad(count: int) -> Request:
        return stage.request("POST ~/squads", members={"agentIds": made("POST ~/agents", count), "userIds": []})

    def one_more(operation: str, most: int) -> Request:
        scene = stage.scene()
        other_company(scene)
        requests = [
            Scene(stage.server, stage.company, companyId=scene["companyId"]).request(operation) for _ in range(most + 1)
        ]
        send_all(stage.server, requests[1:])
        return requests[0]

    def agent(**fields: Any) -> Request:
        return stage.request("POST ~/agents", **fields)

    yield stage.counted("a page", 1000, lambda count: Request("GET", f"{stage.path}/issues?limit={count}"))
    yield stage.counted("questions", 20, asking("ask_user_questions", "questions", lambda n: {"id": n, "prompt": n}))
    options = asking("request_checkbox_confirmation", "options", lambda n: {"id": n, "label": n}, prompt="Which?")
    yield stage.counted("options", 200, options)
    yield stage.counted("suggested tasks", 50, asking("suggest_tasks", "tasks", lambda n: {"clientKey": n, "title": n}))
    yield stage.counted("a strategy's issues", 200, strategy, is_slow=True)
    yield stage.counted("a wake's payload", 64 * KIB, wake, "64 KiB")
    yield stage.counted("a routine's variables", 50, routine("variables", lambda n: {"name": f"v{n}"}))
    yield stage.counted("a routine's triggers", 20, routine("schedules", lambda n: {"cronExpression": f"{n} 9 1 1 *"}))
    yield stage.counted("blockers", 500, blocked, is_slow=True)
    yield stage.counted("a squad's members", 50, squad, is_slow=True)
    yield stage.counted("runs at once", 50, lambda n: agent(runtimeConfig={"heartbeat": {"maxConcurrentRuns": n}}))
    yield stage.counted("a run's time", 7 * 24 * 3600, lambda n: agent(adapterConfig={"timeoutSec": n}))
    yield stage.counted("a run's grace", 3600, lambda n: agent(adapterConfig={"graceSec": n}))
    yield Excess("destinations", lambda: one_more("POST ~/destinations", 50), number(50), is_slow=True)


def uploads(stage: Stage) -> Iterator[Excess]:
    def attachment(size: int) -> Callable[[], Request]:
        return lambda: form(stage.scene().path("~/issues/{issueId}/attachments"), "file", "zeros", bytes(size))

    yield from framings(
        "an attachment", attachment(100 * MIB + 1), "100 MiB", fitting=attachment(100 * MIB), is_slow=True
    )


def archives(name: str, send: Callable[[bytes], Request]) -> Iterator[Excess]:
    """What holds for a package and for skills alike."""
    zeros = {f"{n}": bytes(13 * MIB) for n in range(5)}
    yield from framings(f"{name}: an archive", send(bytes(32 * MIB + 1)), "32 MiB")
    yield Excess(f"{name}: a zip bomb", lambda: send(zipped(zeros)), "64 MiB", is_slow=True)
    yield Excess(f"{name}: a gzip bomb", lambda: send(tarred(zeros)), "64 MiB", is_slow=True)
    slow: dict[str, tuple[Callable[[], bytes], str]] = {
        "a zip that understates": (lambda: zip_that_understates("zeros", 200 * MIB), "64 MiB|damaged"),
        "a zip's files": (lambda: zipped({f"{n}": b"" for n in range(20_001)}), number(20_000)),
        "a zip's files, by far": (lambda: zipped({f"{n}": b"" for n in range(350_000)}), number(20_000)),
        "a tar's files": (lambda: tarred({f"{n}": b"" for n in range(20_001)}), number(20_000)),
        "a tar's long path": (lambda: tarred({"a/" * 45 * MIB + "a": b""}), number(512)),
    }
    for what, (archive, limit) in slow.items():
        yield Excess(f"{name}: {what}", then(archive, send), limit, is_slow=True)


def then(make: Callable[[], Any], send: Callable[[Any], Request]) -> Callable[[], Request]:
    return lambda: send(make())


def yaml_bombs(name: str, send: Callable[[bytes], Request], size: int) -> Iterator[Excess]:
    yield Excess(f"{name}: YAML depth, by far", send(b"a: " + nested(50_000)), number(32))
    yield Excess(f"{name}: YAML depth behind quotes", send(b"a: " + b'["]",' * 50_000), number(32))
    yield Excess(f"{name}: crowded YAML", lambda: send(b"a: [" + b"0," * (size // 2) + b"]"), VALUES, is_slow=True)


def packages(stage: Stage) -> Iterator[Excess]:
    path = f"{stage.path}/imports/apply"

    def archive(content: bytes) -> Request:
        return typed(path, content, "application/zip")

    def package(files: Files) -> Request:
        return archive(zipped({"COMPANY.md": front_matter(b""), **files}))

    def many(file: str, count: int, yaml: bytes = b"") -> Callable[[], Request]:
        return lambda: package({f"records/{n}/{file}": front_matter(yaml) for n in range(count)})

    def listed(yaml: str, item: str, count: int) -> Callable[[], Request]:
        sidecar = yaml + "".join(item.format(n) for n in range(count))
        return lambda: package({".paperclip.yaml": sidecar.encode(), "tasks/one/TASK.md": front_matter(b"")})

    yield from archives("a package", archive)
    yield from yaml_bombs("a package", lambda yaml: package({"COMPANY.md": front_matter(yaml)}), 60 * MIB)
    yield Excess("a package: YAML depth", package({"COMPANY.md": front_matter(b"a: " + nested(40))}), number(32))
    yield Excess(
        "a package: YAML aliases",
        package({"COMPANY.md": front_matter(aliases(9))}),
        "48 MiB|repetition limit",
        is_slow=True,
    )
    yield from framings("a package in a form", form(path, "package", "a.zip", bytes(32 * MIB + 1)), "32 MiB")
    yield from framings("a package as JSON", Request("POST", path, padded({}, 64 * MIB + 1)), "64 MiB")
    yield Excess("a package: crowded JSON", lambda: Request("POST", path, b'{"a": %s}' % crowd(64 * MIB)), VALUES)
    yield Excess("a package: aliases in each file", many("AGENTS.md", 100, echoes(30 * MIB)), "48 MiB", is_slow=True)
    yield Excess("a package's tasks", many("TASK.md", 5001), number(5000), is_slow=True)
    for file in ("AGENTS.md", "TEAM.md", "PROJECT.md", "SKILL.md"):
        yield Excess(f"a package's {file}", many(file, 1001), number(1000), is_slow=file != "AGENTS.md")
    comments = listed("tasks:\n  one:\n    comments:\n", "      - body: Comment {}\n", 20_001)
    yield Excess("a package's comments", comments, number(20_000), is_slow=True)


def skills(stage: Stage) -> Iterator[Excess]:
    def archive(content: bytes) -> Request:
        return typed(f"{stage.path}/skill-imports/archive?replace=true", content, "application/octet-stream")

    def skill(files: Files) -> Request:
        return archive(zipped({"SKILL.md": front_matter(b""), **files}))

    def several(names: range) -> Request:
        return archive(zipped({f"s{n}/SKILL.md": b"---\ndescription: A sample.\n---\n" for n in names}))

    def fill_the_catalogue() -> Request:
        for start in range(0, 800, 200):
            stage.server.send(several(range(start, start + 200)))
        return several(range(800, 1000))

    yield from archives("skills", archive)
    yield from yaml_bombs("a skill", lambda yaml: skill({"SKILL.md": front_matter(yaml)}), 9 * MIB)
    yield stage.counted("a skill's files", 500, lambda count: skill({f"{n}": b"" for n in range(count - 1)}))
    yield Excess("a skill's size", lambda: skill({"zeros": bytes(10 * MIB)}), "10 MiB", is_slow=True)
    yield Excess("skills at once", several(range(201)), number(200))
    yield Excess("a company's skills", fill_the_catalogue, number(1000), is_slow=True)


def snapshots(stage: Stage) -> Iterator[Excess]:
    scene = stage.scene()
    other_company(scene)
    scene.do("POST ~/agents")
    real = untarred(stage.server.send(scene.request("POST ~/snapshots")).content)
    manifest, agents = real["manifest.json"], next(path for path in real if path.startswith("rows/agents/"))

    def snapshot(path: str, content: Callable[[], bytes]) -> Callable[[], Request]:
        return lambda: typed(
            "/snapshot-imports",
            tarred({"manifest.json": manifest} | (real if path in real else {}) | {path: content()}),
            "application/gzip",
        )

    def wide_row() -> bytes:
        return b"{%s}" % b",".join(b'"%x":0' % n for n in range(2_800_000))

    def crowded_column() -> bytes:
        return json.dumps(json.loads(real[agents]) | {"metadata": '{"a": %s}' % crowd(20 * MIB).decode()}).encode()

    rows = "rows/companies/1.jsonl"
    claimed = Request("POST", "/snapshot-imports", b"", bearer() | {"Content-Length": str((64 << 30) + 1)})
    yield Excess("a snapshot's claimed length", claimed, "64 GiB")
    yield Excess("a snapshot's part", snapshot(rows, lambda: bytes(32 * MIB + 1)), "32 MiB")
    attachment = snapshot(f"attachments/{stage.company.id}", lambda: bytes(100 * MIB + 1))
    yield Excess("a snapshot's attachment", attachment, "100 MiB", is_slow=True)
    yield Excess("a snapshot's many rows", snapshot(rows, lambda: b"{}\n" * MIB), "too many rows")
    yield Excess("a snapshot's nested row", snapshot(rows, lambda: b'{"id": %s}' % crowd(32 * MIB)), VALUES)
    yield Excess("a snapshot's wide row", snapshot(rows, wide_row), VALUES, is_slow=True)
    yield Excess("a snapshot's crowded column", snapshot(agents, crowded_column), VALUES, is_slow=True)
    crowded = snapshot("manifest.json", lambda: manifest.rstrip()[:-1] + b', "a": %s}' % crowd(31 * MIB))
    yield Excess("a snapshot's crowded manifest", crowded, VALUES, is_slow=True)


def plugins(stage: Stage) -> Iterator[Excess]:
    def install(name: str, size: int, is_packed: bool = False) -> Request:
        source = write_plugin(stage.server.folder / stage.scene().name)
        (source / "package.json").write_text(json.dumps({"name": source.name, "version": "1.0.0"}))
        (source / name).touch()
        os.truncate(source / name, size)
        if is_packed:
            with tarfile.open(source.with_suffix(".tgz"), "w:gz", compresslevel=1) as tarball:
                tarball.add(source, "package")
            source = source.with_suffix(".tgz")
        return Request("POST", "/plugins/install", {"packageName": str(source), "isLocalPath": True})

    def delivery(size: int) -> Request:
        return Request("POST", scene.path("/plugins/{pluginId}/webhooks/{endpointKey}"), padded({}, size))

    yield Excess("a plugin's folder", lambda: install("zeros", 512 * MIB), "512 MiB")
    bomb = partial(install, "zeros", 512 * MIB, is_packed=True)
    yield Excess("a plugin's gzip bomb", bomb, "512 MiB")
    yield Excess("a plugin's manifest", lambda: install("manifest.json", MIB + 1), "1 MiB")
    scene = stage.scene()
    yield from framings("a plugin's webhook", delivery(MIB + 1), "1 MiB", fitting=delivery(MIB))


def webhooks(stage: Stage) -> Iterator[Excess]:
    def delivery(policy: str, size: int = 0, after: int = 0) -> Request:
        scene = stage.scene()
        wakeable(scene)
        scene.known["routineId"] = scene.do("POST ~/routines", concurrencyPolicy=policy)["id"]
        request = scene.request("POST /routine-triggers/public/{triggerId}/fire")
        request.body = padded({}, size)
        send_all(stage.server, [request] * after)
        return request

    skip = "skip_if_active"
    yield from framings(
        "a routine's webhook", delivery(skip, 256 * KIB + 1), "256 KiB", fitting=delivery(skip, 256 * KIB)
    )
    yield Excess("deliveries in a minute", lambda: delivery(skip, after=60), f"^429.*{number(60)}")
    yield Excess("firings under way", lambda: delivery("always_enqueue", after=25), f"^429.*{number(25)}")


def mcp(stage: Stage) -> Iterator[Excess]:
    def call(arguments: bytes) -> Request:
        parameters = b'{"name": "list_issues", "arguments": {"q": %s}}' % arguments
        body = b'{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": %s}' % parameters
        return Request(
            "POST", "/mcp", body, bearer(stage.company.keys[0]) | {"Accept": "application/json, text/event-stream"}
        )

    yield from framings("MCP: a body", call(padded({}, 4 * MIB)), "4 MiB", fitting=call(b'"word"'), prefix="")
    yield Excess("MCP: JSON depth", call(nested(MIB)), number(48), prefix="")
    yield Excess("MCP: crowded JSON", call(crowd(4 * MIB)), VALUES, prefix="")


def gateway(stage: Stage) -> Iterator[Excess]:
    """The provider's port is held and never listened on, so a call that is carried is no refusal."""

    def call(messages: Callable[[], bytes], more: bytes = b"") -> Callable[[], Request]:
        def request() -> Request:
            script = 'echo "$ANTHROPIC_BASE_URL $ANTHROPIC_API_KEY" >draft && mv draft gateway && sleep 600'
            env = {
                "ANTHROPIC_API_KEY": "no-real-key",
                "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{provider.getsockname()[1]}",
            }
            config = {"command": "sh", "args": ["-c", script], "env": env, "graceSec": 0}
            agent = stage.scene().do("POST ~/agents", adapterConfig=config, runtimeConfig={})["id"]
            stage.server.call("POST", f"/agents/{agent}/wakeup")
            file = stage.server.folder / "data/work" / stage.company.id / agent / "gateway"
            wait_for("a run", file.exists)
            url, token = file.read_text().split()
            body = b'{"model": "claude-sonnet-4-6", "max_tokens": 10, %s"messages": %s}' % (more, messages())
            return Request("POST", f"{url.removeprefix(stage.server.origin)}/v1/messages", body, {"x-api-key": token})

        return request

    with socket.socket() as provider:
        provider.bind(("127.0.0.1", 0))
        yield from framings("a model call", call(lambda: b"[]".ljust(64 * MIB)), "64 MiB", prefix="")
        yield Excess("a model call's depth", call(lambda: nested(MIB)), r"\d+ deep", prefix="")
        yield Excess("a model call's crowded JSON", call(lambda: crowd(64 * MIB)), VALUES, prefix="")
        fallbacks = b'"fallbacks": %s, ' % json.dumps([{"model": "claude-haiku-4-5"}] * 9).encode()
        yield Excess("a model call's fallbacks", call(lambda: b"[]", fallbacks), number(8), prefix="")


def guesses(stage: Stage) -> Iterator[Excess]:
    def after_ten() -> Request:
        guess = Request("POST", "/auth/sign-in", {"email": "nobody@example.com", "password": "a wrong password"})
        for _ in range(10):
            if (answer := attempt(stage.server.port, guess)).status != 401:
                raise RuntimeError(f"a wrong password within the limit got {answer}")
        return guess

    yield Excess("wrong passwords", after_ten, f"^429.*{number(10)} ")


GROUPS = [
    json_bodies,
    heads,
    counts,
    described_fields,
    uploads,
    packages,
    skills,
    snapshots,
    plugins,
    webhooks,
    mcp,
    gateway,
    guesses,
]
