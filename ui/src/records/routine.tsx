import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { api, withIds } from "@/api/client";
import type { Routine, RoutineFields, RoutineRun, RoutineTrigger } from "@/api/types";
import { Badge, type Tone } from "@/components/badge";

export const MODES: Record<Routine["mode"], string> = {
  create_issue: "Create an issue",
  run_agent: "Run the agent with no issue",
};

export const OVERLAP_POLICIES: Record<Routine["concurrencyPolicy"], string> = {
  coalesce_if_active: "Join that work",
  skip_if_active: "Skip",
  always_enqueue: "Start more work",
};

export const CATCH_UP_POLICIES: Record<Routine["catchUpPolicy"], string> = {
  skip_missed: "Skip missed slots",
  enqueue_missed_with_cap: "Fire the last 25 missed slots",
};

const FIRING_STATUSES: Record<RoutineRun["status"], [string, Tone]> = {
  received: ["Under way", "accent"],
  issue_created: ["Issue created", "accent"],
  coalesced: ["Joined earlier work", "neutral"],
  skipped: ["Skipped", "warn"],
  completed: ["Completed", "good"],
  failed: ["Failed", "bad"],
};

export const updateRoutine = (routineId: string, body: RoutineFields) =>
  api.PATCH("/api/routines/{routineId}", { ...withIds({ routineId }), body });

export function RoutineLink({ id, ...link }: { id: string; className?: string; children: ReactNode }) {
  return <Link from="/$company" to="/$company/routines/$routine" params={{ routine: id }} {...link} />;
}

export function RoutineStatusBadge({ routine: { status, pauseReason, consecutiveFailures } }: { routine: Routine }) {
  if (pauseReason && consecutiveFailures > 0) return <Badge tone="bad">Paused itself</Badge>;
  if (status === "active") return null;
  return status === "paused" ? <Badge tone="warn">Paused</Badge> : <Badge>Archived</Badge>;
}

export function FiringBadge({ firing }: { firing: RoutineRun }) {
  const [label, tone] = FIRING_STATUSES[firing.status];
  return <Badge tone={tone}>{label}</Badge>;
}

export function describeTrigger({ kind, cronExpression, timezone }: RoutineTrigger) {
  return { schedule: `${cronExpression} in ${timezone}`, webhook: "Webhook", api: "API" }[kind];
}

/** A slot, in the reader's time zone unless another is named. */
export function formatSlot(time: string, timeZone?: string) {
  return new Date(time).toLocaleString(undefined, {
    weekday: "short",
    month: "short",
    day: "numeric",
    year: new Date(time).getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
    timeZone,
  });
}
