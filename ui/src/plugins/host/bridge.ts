// The dashboard's end of the bridge. A frame may send anything, at any rate.

import type { PluginBridgeError } from "@paperclipai/plugin-sdk/ui";
import runtime from "virtual:frame-runtime";
import { ApiError } from "@/api/client";
import { asObject, type JsonObject } from "@/lib/json";
import type { Results, Start, ToFrame } from "../protocol";
import { catchUpWith } from "./in-use";

const PING_MS = 2000;
const MOST_MISSED_PINGS = 5;
const MOST_MESSAGES_BETWEEN_PINGS = 1000;
const MOST_UNANSWERED = 200;

const CODES = [
  "WORKER_UNAVAILABLE",
  "CAPABILITY_DENIED",
  "INVOCATION_SCOPE_DENIED",
  "WORKER_ERROR",
  "TIMEOUT",
] as const;

export type Services = {
  [Method in Exclude<keyof Results, "pong">]: (params: JsonObject) => Results[Method] | Promise<Results[Method]>;
};

export type Send = (message: ToFrame) => void;

/** Starts the plugin in a frame that has loaded, and serves it until `signal` ends it. */
export function connect(frame: HTMLIFrameElement, start: Start, services: Services, signal: AbortSignal): Send {
  const { port1: port, port2: framePort } = new MessageChannel();
  const send: Send = (message) => port.postMessage(message);
  let [missedPings, messages, unanswered] = [0, 0, 0];
  let catchingUp: Promise<void> | undefined;
  const methods = new Map<unknown, (params: JsonObject) => unknown>(Object.entries(services));
  methods.set("pong", () => void (missedPings = 0));

  function stop(message?: string) {
    clearInterval(watch);
    port.close();
    if (message) void services.fail({ message });
  }

  const watch = setInterval(() => {
    messages = 0;
    if (missedPings++ === MOST_MISSED_PINGS) stop("It stopped responding.");
    else send({ type: "ping" });
  }, PING_MS);

  port.onmessage = async ({ data }) => {
    const { id, method, params, claimsUse } = asObject(data);
    if (++messages > MOST_MESSAGES_BETWEEN_PINGS || unanswered === MOST_UNANSWERED)
      return stop("It made too many calls.");
    unanswered++;
    if (claimsUse) catchingUp ??= catchUpWith(frame).finally(() => (catchingUp = undefined));
    // Every call waits, so that they stay in order.
    await catchingUp;
    if (signal.aborted) return;
    try {
      const serve = methods.get(method);
      if (!serve) throw new Error("The dashboard has no such method.");
      send({ type: "answer", id: Number(id), result: await serve(asObject(params)) });
    } catch (error) {
      send({ type: "answer", id: Number(id), error: describe(error as Error) });
    }
    unanswered--;
  };

  signal.addEventListener("abort", () => stop());
  // The frame has no origin to name.
  frame.contentWindow!.postMessage(runtime, "*", [framePort]);
  send({ type: "start", ...start });
  return send;
}

function describe(error: Error): PluginBridgeError {
  const { message } = error;
  if (!(error instanceof ApiError)) return { code: "UNKNOWN", message };
  const code = CODES.find((code) => code === error.code);
  return { code: code ?? (error.status === 403 ? "CAPABILITY_DENIED" : "UNKNOWN"), message };
}
