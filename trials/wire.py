"""Requests that may be refused, or cut off."""

import http.client
import json
import re
import select
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from server import Client, Request, bearer

CHUNK = 1 << 16


@dataclass(frozen=True)
class Answer:
    status: int
    """0 if none came."""
    text: str
    seconds: float

    def is_success(self) -> bool:
        return 200 <= self.status < 300

    def __str__(self) -> str:
        return f"{self.status or 'no answer'} {re.sub('[0-9a-f]{32}', '…', self.text[:240])}"


def attempt(port: int, request: Request, prefix: str = "/api", is_chunked: bool = False) -> Answer:
    """Like curl, it stops sending once the server answers."""
    pieces, began = as_sent(request, prefix, is_chunked), time.perf_counter()
    try:
        with socket.create_connection(("127.0.0.1", port)) as connection:
            with suppress(ConnectionError):
                for piece in pieces:
                    if select.select([connection], [connection], [], connection.gettimeout())[0]:
                        break
                    connection.sendall(piece)
            with http.client.HTTPResponse(connection) as response:
                response.begin()
                status, text = response.status, response.read().decode(errors="replace")
    except (OSError, http.client.HTTPException) as error:
        status, text = 0, repr(error)
    return Answer(status, text, time.perf_counter() - began)


def as_sent(request: Request, prefix: str, is_chunked: bool) -> Iterator[bytes]:
    content = request.content()
    framing = {"Transfer-Encoding": "chunked"} if is_chunked else {"Content-Length": str(len(content))}
    fields = {"Host": "127.0.0.1"} | framing | request.headers
    lines = [f"{request.method} {prefix}{request.path} HTTP/1.1", *(f"{n}: {v}" for n, v in fields.items()), "", ""]
    yield "\r\n".join(lines).encode()
    for start in range(0, len(content), CHUNK):
        piece = content[start : start + CHUNK]
        yield b"%x\r\n%s\r\n" % (len(piece), piece) if is_chunked else piece
    if is_chunked:
        yield b"0\r\n\r\n"


def typed(path: str, content: bytes, content_type: str) -> Request:
    return Request("POST", path, content, bearer() | {"Content-Type": content_type})


def form(path: str, field: str, filename: str, content: bytes) -> Request:
    edge = "the-edge-of-this-form"
    head = f'--{edge}\r\nContent-Disposition: form-data; name="{field}"; filename="{filename}"\r\n\r\n'
    return typed(
        path, head.encode() + content + f"\r\n--{edge}--\r\n".encode(), f"multipart/form-data; boundary={edge}"
    )


def whole_list(client: Client, path: str) -> list[Any]:
    rows = list[Any]()
    while True:
        reply = client.send(Request("GET", path))
        rows += json.loads(reply.content)
        if not (following := re.match("</api(.*)>", reply.headers.get("Link", ""))):
            return rows
        path = following[1]
