"""A Holdco process on a data folder of its own, and a client for it."""

import http.client
import json
import math
import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

BOARD_TOKEN = "the-token-of-this-benchmark"


def bearer(token: str = BOARD_TOKEN) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}


@dataclass
class Request:
    method: str
    path: str
    """Without `/api`."""
    body: Any = None
    """Bytes are sent as they are, and anything else as JSON."""
    headers: dict[str, str] = field(default_factory=bearer)

    def content(self) -> bytes:
        return (
            self.body if isinstance(self.body, bytes) else b"" if self.body is None else json.dumps(self.body).encode()
        )


@dataclass
class Reply:
    status: int
    content: bytes
    headers: http.client.HTTPMessage
    seconds: float


class Refused(Exception):
    pass


class Client:
    def __init__(self, port: int) -> None:
        self.port = port
        self.origin = f"http://127.0.0.1:{port}"
        self.connection = http.client.HTTPConnection("127.0.0.1", port)
        self.last_use = time.monotonic()

    def send(self, request: Request, prefix: str = "/api") -> Reply:
        # The server closes a connection that has been idle for five seconds.
        if time.monotonic() - self.last_use > 2:
            self.connection.close()
        content, began = request.content(), time.perf_counter()
        self.connection.request(request.method, prefix + request.path, content or None, request.headers)
        response = self.connection.getresponse()
        reply = Reply(response.status, response.read(), response.headers, time.perf_counter() - began)
        self.last_use = time.monotonic()
        if reply.status >= 300:
            raise Refused(f"{request.method} {request.path}: {reply.status} {reply.content[:400].decode()}")
        return reply

    def call(self, method: str, path: str, body: Any = None, token: str = BOARD_TOKEN) -> Any:
        return json.loads(self.send(Request(method, path, body, bearer(token))).content or "null")


class Server(Client):
    def __init__(self, binary: Path, folder: Path, port: int, process: "subprocess.Popen[bytes]") -> None:
        super().__init__(port)
        self.binary, self.folder, self.process = binary, folder, process

    def megabytes(self, measure: str = "VmRSS") -> float:
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(measure)) / 1024

    def cpu_seconds(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def launch(binary: Path, folder: Path, log: str = "error", **settings: str) -> Server:
    """Does not wait for it. Its log is `folder/log`. A setting is named as in `holdco.toml`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "home").mkdir(parents=True, exist_ok=True)
    settings |= {"data_dir": str(folder / "data"), "port": str(port), "log": log, "board_token": BOARD_TOKEN}
    env = {f"HOLDCO_{name.upper()}": value for name, value in settings.items()}
    env |= {"PATH": "/usr/bin:/bin", "HOME": str(folder / "home")}
    with open(folder / "log", "wb") as output:
        process = subprocess.Popen([binary.resolve(), "serve"], env=env, stdout=subprocess.DEVNULL, stderr=output)
    return Server(binary.resolve(), folder, port, process)


@contextmanager
def serve(binary: Path, folder: Path, log: str = "error", **settings: str) -> Iterator[Server]:
    server = launch(binary, folder, log, **settings)
    process, port = server.process, server.port

    def is_up() -> bool:
        if process.poll() is not None:
            raise RuntimeError((folder / "log").read_text())
        try:
            return bool(Client(port).call("GET", "/health"))
        except ConnectionError:
            return False

    try:
        wait_for("the server", is_up)
        yield server
    finally:
        process.terminate()
        process.wait()


def database_from_environment() -> dict[str, str]:
    """The setting that `.ci/with-postgres` asks for, if any."""
    return {"database_url": url} if (url := os.environ.get("HOLDCO_DATABASE_URL")) else {}


def wait_for(what: str, look: Callable[[], Any], patience: float = 120) -> Any:
    deadline = time.monotonic() + patience
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.005)
    return found


def percentile_ms(seconds: Sequence[float], percent: int) -> float:
    return sorted(seconds)[math.ceil(len(seconds) * percent / 100) - 1] * 1000
