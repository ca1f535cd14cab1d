import { useQuery } from "@tanstack/react-query";
import { useRouter } from "@tanstack/react-router";
import clsx from "clsx";
import { CircleAlert, X } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { api, reply } from "@/api/client";
import type { PluginSlot } from "@/api/types";
import { Button } from "@/components/button";
import { Notice } from "@/components/notice";
import { asNumber, asText } from "@/lib/json";
import type { Fit, Size } from "../protocol";
import type { Entity } from "../slots";
import { connect, type Send, type Services } from "./bridge";
import { browserServices, storedBy } from "./browser";
import { isInUse } from "./in-use";
import { recordServices } from "./records";
import { listen } from "./streams";
import { useSurroundings } from "./use-surroundings";

interface Room {
  fit: Fit;
  /** In pixels. Taller content scrolls in the frame. */
  tallest?: number;
  /** It is too small to hold a dialog, or to say why it failed. */
  isTight?: boolean;
}

const BUTTON: Room = { fit: "inline", tallest: 36, isTight: true };
const ITEM: Room = { fit: "block", tallest: 160, isTight: true };
const PANEL: Room = { fit: "block", tallest: 480 };
const SECTION: Room = { fit: "block", tallest: 5000 };

const ROOMS: Record<string, Room> = {
  page: { fit: "fill" },
  routeSidebar: { fit: "fill" },
  toolbarButton: BUTTON,
  globalToolbarButton: BUTTON,
  sidebar: ITEM,
  sidebarPanel: { ...ITEM, tallest: 320 },
  contextMenuItem: ITEM,
  commentContextMenuItem: ITEM,
  commentAnnotation: PANEL,
  dashboardWidget: PANEL,
};
const WIDEST_BUTTON = 240;
const ROOM_FOR_A_DIALOG = 440;
const MOST_MESSAGE_CHARACTERS = 300;

interface Props {
  slot: PluginSlot;
  entity?: Entity;
}

/** One slot of a plugin. Whatever goes wrong in it shows here, and nowhere else. */
export default function SlotFrame({ slot, entity }: Props) {
  const room = ROOMS[slot.type] ?? SECTION;
  const [attempt, setAttempt] = useState(0);
  const [failure, setFailure] = useState<string>();
  const bundle = useQuery({
    queryKey: ["plugin-bundle", slot.entryUrl],
    // The address changes with the plugin's files.
    staleTime: "static",
    queryFn: () => reply<string>(api.GET(slot.entryUrl as never, { parseAs: "text" } as never)),
  });
  const problem = failure ?? bundle.error?.message;

  function restart() {
    if (bundle.error) void bundle.refetch();
    setFailure(undefined);
    setAttempt(attempt + 1);
  }

  if (problem !== undefined) {
    const text = `${slot.pluginName} failed. ${problem}`;
    return room.isTight ? (
      <Button
        look="quiet"
        icon={CircleAlert}
        title={`${text} Click to try again.`}
        onClick={restart}
        className="max-w-full justify-start"
      >
        <span className="truncate">{slot.displayName} failed</span>
      </Button>
    ) : (
      <Notice tone="bad" action={<Button onClick={restart}>Try again</Button>}>
        {text}
      </Notice>
    );
  }
  if (bundle.isPending || bundle.isError) return null;
  return (
    <Frame key={attempt} {...{ slot, entity, room }} bundle={bundle.data ?? ""} onFail={setFailure} onClose={restart} />
  );
}

interface FrameProps extends Props {
  room: Room;
  bundle: string;
  onFail: (message: string) => void;
  /** The reader has closed what the plugin had opened over the page. */
  onClose: () => void;
}

function Frame({ slot, entity, room: { fit, tallest, isTight }, bundle, onFail, onClose }: FrameProps) {
  const { history } = useRouter();
  const surroundings = useSurroundings(entity);
  const [frame, setFrame] = useState<HTMLIFrameElement>();
  const [size, setSize] = useState<Size>();
  const [isLifted, setLifted] = useState(false);
  const box = useRef<HTMLDivElement>(null);
  const send = useRef<Send>(undefined);
  const now = useEffectEvent(() => surroundings);

  const start = useEffectEvent((frame: HTMLIFrameElement, signal: AbortSignal) => {
    const companyId = surroundings.context.companyId!;
    let isListening = false;
    const services: Services = {
      ...recordServices(slot, companyId, signal),
      ...browserServices(slot, frame, history, () => now()),
      listen() {
        if (!isListening)
          listen({ ...slot, companyId, hear: (news) => send.current?.({ type: "stream", news }) }, signal);
        isListening = true;
      },
      resize({ width, height, floats }) {
        setSize({ width: asNumber(width) || 0, height: asNumber(height) || 0, floats: !!floats });
        // Only the reader's own click lets a plugin out of its place.
        const mayLift = !!isTight && isInUse(frame);
        setLifted((was) => !!floats && (was || mayLift));
      },
      fail: ({ message }) => onFail(asText(message)?.slice(0, MOST_MESSAGE_CHARACTERS) ?? ""),
    };
    const { exportName, type: slotType } = slot;
    const first = { bundle, exportName, slotType, fit, stored: storedBy(slot, surroundings), surroundings };
    send.current = connect(frame, first, services, signal);
  });

  useEffect(() => {
    const life = new AbortController();
    if (frame) start(frame, life.signal);
    return () => life.abort();
  }, [frame]);
  useEffect(() => send.current?.({ type: "surroundings", surroundings }), [surroundings]);
  // The top layer takes the frame out of any menu or scrolling box without loading it again.
  useEffect(() => void (isLifted && box.current?.showPopover()), [isLifted]);

  const height = Math.min(Math.max(size?.height ?? 0, size?.floats && !isTight ? ROOM_FOR_A_DIALOG : 0), tallest ?? 0);
  const width = fit === "inline" ? Math.min(size?.width ?? 0, WIDEST_BUTTON) : undefined;
  return (
    <div
      ref={box}
      popover={isLifted ? "manual" : undefined}
      onKeyDown={({ key }) => isLifted && key === "Escape" && onClose()}
      className={clsx(
        "flex flex-col",
        fit === "fill" && "min-h-0 min-w-0 flex-1",
        isLifted && "card m-auto h-[min(34rem,85dvh)] w-[min(42rem,94vw)] text-ink shadow-float backdrop:bg-[#0008]",
      )}
    >
      {isLifted && (
        <p className="flex items-center justify-between border-b py-1 pr-1.5 pl-3 font-medium">
          {slot.pluginName} (a plugin)
          <Button icon={X} label="Close" onClick={onClose} />
        </p>
      )}
      <iframe
        src="/plugin-frame.html"
        title={`${slot.pluginName}: ${slot.displayName}`}
        // Without `allow-same-origin`, it has neither the dashboard's cookie nor its storage nor its page.
        sandbox="allow-scripts allow-forms"
        referrerPolicy="no-referrer"
        loading={slot.type === "commentAnnotation" ? "lazy" : undefined}
        onLoad={({ currentTarget }) => (frame ? onFail("It tried to load another page.") : setFrame(currentTarget))}
        tabIndex={fit === "fill" || height > 0 ? undefined : -1}
        style={fit === "fill" || isLifted ? undefined : { width, height }}
        className={clsx("w-full", (fit === "fill" || isLifted) && "min-h-0 flex-1", !size && "opacity-0")}
      />
    </div>
  );
}
