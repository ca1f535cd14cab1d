import type * as Sdk from "@paperclipai/plugin-sdk/ui";
import { useCallback, useEffect, useState } from "react";
import { resolveHref, type Results, type StreamNews } from "../protocol";
import { areStreamsConnected, ask, streamListeners, surroundings, tell, useSurroundings } from "./dashboard";

const MOST_EVENTS_KEPT = 1000;

/** Asks again when `params` change in value. Data stays while it is refreshed, and goes when the question changes. */
export function useAnswer<Method extends keyof Results>(method: Method, params: object = {}) {
  type Answer = { question: string; round: number; data: Results[Method] | null; error: Sdk.PluginBridgeError | null };
  const question = JSON.stringify(params);
  const [round, setRound] = useState(0);
  const [answer, setAnswer] = useState<Answer>();
  useEffect(() => {
    let isWanted = true;
    const keep = (data: Answer["data"], error: Answer["error"]) =>
      isWanted && setAnswer({ question, round, data, error });
    ask(method, JSON.parse(question) as object).then(
      (data) => keep(data ?? null, null),
      (error: Sdk.PluginBridgeError) => keep(null, error),
    );
    return () => void (isWanted = false);
  }, [method, question, round]);
  const current = answer?.question === question ? answer : undefined;
  return {
    data: current?.data ?? null,
    error: current?.error ?? null,
    loading: current?.round !== round,
    refresh: useCallback(() => setRound((before) => before + 1), []),
  };
}

export function usePluginData<T>(key: string, params?: Record<string, unknown>) {
  return useAnswer("data", { key, params }) as Sdk.PluginDataResult<T>;
}

export function usePluginAction(key: string): Sdk.PluginActionFn {
  return useCallback(async (params) => ask("action", { key, params }), [key]);
}

/** The stream is always that of the company on screen, so the SDK's `companyId` option has nothing to choose. */
export function usePluginStream<T>(channel: string): Sdk.PluginStreamResult<T> {
  const [heard, setHeard] = useState({ channel, events: [] as T[], isEnded: false });
  const [link, setLink] = useState(areStreamsConnected ? "connected" : "connecting");
  const [closed, setClosed] = useState<string>();
  if (heard.channel !== channel) setHeard({ channel, events: [], isEnded: false });
  const isClosed = closed === channel;
  useEffect(() => {
    if (isClosed) return;
    function hear(news: StreamNews) {
      setLink(news.type === "lost" ? "lost" : "connected");
      if (!("channel" in news) || news.channel !== channel) return;
      setHeard(({ events }) => ({
        channel,
        events: news.type === "event" ? [...events, news.event as T].slice(-MOST_EVENTS_KEPT) : events,
        isEnded: news.type === "close",
      }));
    }
    streamListeners.add(hear);
    tell("listen");
    return () => void streamListeners.delete(hear);
  }, [channel, isClosed]);
  return {
    events: heard.events,
    lastEvent: heard.events.at(-1) ?? null,
    connecting: !isClosed && link === "connecting",
    connected: !isClosed && !heard.isEnded && link === "connected",
    error: !isClosed && link === "lost" ? STREAM_LOST : null,
    close: useCallback(() => setClosed(channel), [channel]),
  };
}

const STREAM_LOST = new Error("The connection was lost. Reconnecting…");

export const useHostContext = () => useSurroundings().context;
export const useHostLocation = () => useSurroundings().location;

interface Click extends Pick<MouseEvent, "defaultPrevented" | "ctrlKey" | "metaKey" | "shiftKey"> {
  preventDefault: () => void;
}

/** A frame can open nothing by itself, so the dashboard follows its links. */
export function followLink(click: Click, to: string, { target, ...options }: Sdk.HostNavigationLinkOptions = {}) {
  if (click.defaultPrevented) return;
  click.preventDefault();
  tell("navigate", { to, ...options, newTab: target === "_blank" || click.ctrlKey || click.metaKey || click.shiftKey });
}

const navigation: Sdk.HostNavigation = {
  resolveHref: (to) => resolveHref(to, surroundings),
  navigate: (to, options) => tell("navigate", { to, ...options }),
  linkProps: (to, options) => ({
    href: resolveHref(to, surroundings),
    target: options?.target,
    rel: options?.rel,
    onClick: (click) => followLink(click, to, options),
  }),
};

export const useHostNavigation = () => navigation;

let toastCount = 0;

const toast: Sdk.PluginToastFn = (input) => {
  const id = input.id ?? input.dedupeKey ?? `toast-${++toastCount}`;
  tell("toast", { ...input, id });
  return id;
};

export const usePluginToast = () => toast;

export const copyTextToClipboard = (text: string) => ask("copy", { text });
