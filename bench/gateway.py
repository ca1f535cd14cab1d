#!/usr/bin/env python3
"""Measures what the metering gateway adds to the first byte of a reply, and holds 200 streams open through it.

The model is a mock in this process. Set HOLDCO_DATABASE_URL for PostgreSQL. Usage: bench/gateway.py BINARY
"""

import asyncio
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from server import Server, database_from_environment, serve

CALLS, STREAMS, PIECES = 300, 200, 100
USAGE = {"input_tokens": 1000, "output_tokens": 100}
MICROS_PER_CALL = 1000 * 3 + 100 * 15
# As many calls begin together as a server has runs.
OPENING = asyncio.Semaphore(20)


def chunk(event: dict[str, Any]) -> bytes:
    data = f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()
    return b"%x\r\n%s\r\n" % (len(data), data)


class Model:
    """Answers at once. While there is a `crowd`, a stream goes on only when all of them are open."""

    crowd: asyncio.Barrier | None = None

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while head := (await reader.readuntil(b"\r\n\r\n")).lower():
                await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
                opening = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
                writer.write(opening + chunk({"type": "message_start", "message": {"usage": USAGE}}))
                if self.crowd:
                    await self.crowd.wait()
                    for _ in range(PIECES):
                        writer.write(chunk({"type": "content_block_delta", "delta": {"text": "word "}}))
                        await asyncio.sleep(0.02)
                writer.write(
                    chunk({"type": "message_delta", "usage": USAGE}) + chunk({"type": "message_stop"}) + b"0\r\n\r\n"
                )
        except (asyncio.IncompleteReadError, asyncio.CancelledError):
            writer.close()


async def call(base_url: str, key: str, kilobytes: int, times: int) -> tuple[list[float], int]:
    """The milliseconds to each reply's first event, and how many pieces of text came, over one connection."""
    url = urlsplit(base_url)
    messages = [{"role": "user", "content": [{"type": "text", "text": "Some words.\n" * 73}]}] * kilobytes
    body = json.dumps({"model": "claude-sonnet-4-6", "max_tokens": 32000, "stream": True, "messages": messages})
    head = (
        f"POST {url.path}/v1/messages HTTP/1.1\r\nhost: {url.netloc}\r\nx-api-key: {key}\r\ncontent-length: {len(body)}"
    )
    request = f"{head}\r\n\r\n{body}".encode()
    await OPENING.acquire()
    reader, writer = await asyncio.open_connection(url.hostname, url.port)
    waits, pieces = [], 0
    for _ in range(times):
        began = time.perf_counter()
        writer.write(request)
        status = await reader.readline()
        assert b" 200 " in status, status
        await reader.readuntil(b"message_start")
        waits.append((time.perf_counter() - began) * 1000)
        if len(waits) == 1:
            OPENING.release()
        pieces += (await reader.readuntil(b"\r\n0\r\n\r\n")).count(b"word ")
    writer.close()
    return waits, pieces


async def measure(server: Server, folder: Path) -> None:
    model = Model()
    listener = await asyncio.start_server(model.serve, "127.0.0.1", 0, backlog=1024)
    direct = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    company = (
        "/companies/" + server.call("POST", "/companies", {"name": "Bench", "budgetMonthlyCents": 1_000_000})["id"]
    )
    script = 'echo "$ANTHROPIC_BASE_URL $ANTHROPIC_API_KEY" >draft && mv draft gateway && sleep 600'
    env = {"ANTHROPIC_API_KEY": "the-key-of-the-mock", "ANTHROPIC_BASE_URL": direct}
    config = {"command": "sh", "args": ["-c", script], "cwd": str(folder), "env": env, "graceSec": 1}
    agent = server.call(
        "POST", f"{company}/agents", {"name": "Caller", "adapterConfig": config, "budgetMonthlyCents": 500_000}
    )
    server.call("POST", f"{company}/issues", {"title": "Call", "assigneeAgentId": agent["id"]})
    async with asyncio.timeout(30):
        while not (folder / "gateway").exists():
            await asyncio.sleep(0.05)
    gateway, token = (folder / "gateway").read_text().split()

    sizes = (1, 100, 500)
    for kilobytes in sizes:
        without, through = [
            statistics.quantiles((await call(url, token, kilobytes, CALLS))[0], n=100) for url in (direct, gateway)
        ]
        added = [through[at] - without[at] for at in (49, 98)]
        print(f"{kilobytes} kB request: adds {added[0]:.2f} ms to the first byte, {added[1]:.2f} ms at p99")

    model.crowd = asyncio.Barrier(STREAMS)
    began = time.perf_counter()
    async with asyncio.timeout(120):
        results = await asyncio.gather(*(call(gateway, token, 100, 1) for _ in range(STREAMS)))
    assert all(pieces == PIECES for _, pieces in results), "a stream lost some of its events"
    print(
        f"{STREAMS} streams of 2 s at once: slowest first byte {max(waits[0] for waits, _ in results):.0f} ms, "
        f"all ended after {time.perf_counter() - began:.1f} s, peak memory {server.megabytes('VmHWM'):.0f} MB"
    )
    booked = server.call("GET", f"{company}/costs/summary")["costMicros"]
    assert booked == (CALLS * len(sizes) + STREAMS) * MICROS_PER_CALL, f"{booked} micro-dollars were booked"


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as data,
        tempfile.TemporaryDirectory() as work,
        serve(Path(sys.argv[1]), Path(data), **database_from_environment()) as holdco,
    ):
        asyncio.run(measure(holdco, Path(work)))
