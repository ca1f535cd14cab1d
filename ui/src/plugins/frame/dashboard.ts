// The frame's end of the bridge.

import { useSyncExternalStore } from "react";
import type { Results, Start, StreamNews, Surroundings, ToFrame } from "../protocol";

/** Given by plugin-frame.html. */
declare const dashboardPort: MessagePort;

const waiting = new Map<number, PromiseWithResolvers<unknown>>();
const start = Promise.withResolvers<Start>();
const watchers = new Set<() => void>();
let lastId = 0;

export const started = start.promise;
export const streamListeners = new Set<(news: StreamNews) => void>();
export let surroundings: Surroundings;
export let areStreamsConnected = false;

/** It fails with an `Error` that is also a `PluginBridgeError`. */
export function ask<Method extends keyof Results>(method: Method, params: object = {}) {
  const answer = Promise.withResolvers<unknown>();
  waiting.set(++lastId, answer);
  // Through JSON, as a request would go: a port refuses a function or a DOM event among the parameters.
  const plain: unknown = JSON.parse(JSON.stringify(params));
  const claimsUse = document.hasFocus() && navigator.userActivation.isActive;
  dashboardPort.postMessage({ id: lastId, method, params: plain, claimsUse });
  return answer.promise as Promise<Results[Method]>;
}

/** For what has no result. A refusal goes to the console, where the plugin's author looks. */
export function tell(method: keyof Results, params?: object) {
  ask(method, params).catch(({ message }: Error) => console.warn(message));
}

function watch(watcher: () => void) {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

export function useSurroundings() {
  return useSyncExternalStore(watch, () => surroundings);
}

function follow(next: Surroundings) {
  // A plugin's effects depend on the context, so an equal one must stay the same object.
  const isSame = JSON.stringify(next.context) === JSON.stringify(surroundings?.context);
  surroundings = isSame ? { ...next, context: surroundings.context } : next;
  document.documentElement.dataset.theme = next.theme;
  document.documentElement.classList.toggle("dark", next.theme === "dark");
  for (const watcher of watchers) watcher();
}

dashboardPort.onmessage = ({ data: message }: MessageEvent<ToFrame>) => {
  switch (message.type) {
    case "start":
      follow(message.surroundings);
      return start.resolve(message);
    case "surroundings":
      return follow(message.surroundings);
    case "ping":
      return tell("pong");
    case "stream":
      areStreamsConnected = message.news.type !== "lost";
      return streamListeners.forEach((listener) => listener(message.news));
    case "answer": {
      const answer = waiting.get(message.id);
      waiting.delete(message.id);
      if (message.error) answer?.reject(Object.assign(new Error(), message.error));
      else answer?.resolve(message.result);
    }
  }
};
