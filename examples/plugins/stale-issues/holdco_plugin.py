"""The worker's side of the plugin protocol: JSON-RPC 2.0 on stdin and stdout, one message a line."""

from __future__ import annotations

import itertools
import json
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Any

Json = dict[str, Any]
Handler = Callable[[Json], Any]

CALL_SECONDS = 30
WORKER_ERROR = -32002
NOT_IMPLEMENTED = -32004


class RpcError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class Plugin:
    """Register handlers with `on`, then call `run`. Each request is handled on a thread of its own."""

    def __init__(self) -> None:
        self._handlers: dict[str, dict[str, Handler]] = {
            kind: {} for kind in ("event", "job", "data", "action", "tool", "webhook")
        }
        self._pending: dict[int, Future[Json]] = {}
        self._ids = itertools.count(1)
        self._invocation: ContextVar[str | None] = ContextVar("invocation", default=None)
        self._writing = threading.Lock()
        self._out = sys.stdout

    def on(self, kind: str, key: str) -> Callable[[Handler], Handler]:
        """`kind` is event, job, data, action, tool or webhook. An event's key is its exact type."""

        def register(handler: Handler) -> Handler:
            self._handlers[kind][key] = handler
            return handler

        return register

    def call(self, method: str, **params: Any) -> Any:
        """Calls the host and waits for its answer. A refusal raises `RpcError`."""
        number = next(self._ids)
        self._pending[number] = Future()
        try:
            self.notify(method, params, id=number)
            answer = self._pending[number].result(CALL_SECONDS)
        finally:
            del self._pending[number]
        if "error" in answer:
            raise RpcError(answer["error"]["code"], answer["error"]["message"])
        return answer["result"]

    def notify(self, method: str, params: Json, **more: Any) -> None:
        # This id tells the host which company's request is being handled.
        if invocation := self._invocation.get():
            more["paperclipInvocationId"] = invocation
        self._send(method=method, params=params, **more)

    def log(self, message: str, level: str = "info") -> None:
        self.notify("log", {"level": level, "message": message})

    def run(self) -> None:
        # A stray print must not end up among the messages.
        sys.stdout = sys.stderr
        for line in sys.stdin.buffer:
            message = json.loads(line)
            if message.get("method") == "shutdown":
                self._send(id=message["id"], result=None)
                return
            if "method" in message:
                threading.Thread(target=self._answer, args=(message,), daemon=True).start()
            elif waiting := self._pending.get(message["id"]):
                waiting.set_result(message)

    def _send(self, **message: Any) -> None:
        line = json.dumps({"jsonrpc": "2.0", **message}, allow_nan=False)
        with self._writing:
            print(line, file=self._out, flush=True)

    def _answer(self, request: Json) -> None:
        self._invocation.set(request.get("paperclipInvocation", {}).get("id"))
        try:
            self._send(id=request.get("id"), result=self._handle(request["method"], request.get("params") or {}))
        except RpcError as error:
            self._send(id=request.get("id"), error={"code": error.code, "message": str(error)})
        except Exception as error:
            traceback.print_exc()
            self._send(id=request.get("id"), error={"code": WORKER_ERROR, "message": str(error)})

    def _handle(self, method: str, params: Json) -> Any:
        if method == "initialize":
            for event_type in self._handlers["event"]:
                self.call("events.subscribe", eventPattern=event_type, filter=None)
            return {"ok": True, "supportedMethods": []}
        if method == "health":
            return {"status": "ok"}
        if method == "configChanged":
            return None
        if method == "onEvent":
            return self._dispatch("event", params["event"]["eventType"], params["event"])
        if method == "runJob":
            return self._dispatch("job", params["job"]["jobKey"], params["job"])
        if method == "getData":
            return self._dispatch("data", params["key"], {**params["params"], "companyId": params["companyId"]})
        if method == "performAction":
            return self._dispatch("action", params["key"], params["params"])
        if method == "executeTool":
            return self._dispatch("tool", params["toolName"], params)
        if method == "handleWebhook":
            return self._dispatch("webhook", params["endpointKey"], params)
        raise RpcError(NOT_IMPLEMENTED, f"This plugin does not implement {method}.")

    def _dispatch(self, kind: str, key: str, params: Json) -> Any:
        if key not in self._handlers[kind]:
            raise RpcError(WORKER_ERROR, f"No {kind} handler registered for {key}.")
        return self._handlers[kind][key](params)
