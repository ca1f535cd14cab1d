import { type ComponentType, createElement, lazy, Suspense } from "react";
import { NewIssue } from "@/pages/issues/new-issue";
import { type Overlay, showOverlay, useOverlay } from "./overlays";
import { Palette } from "./palette";
import { PhoneMenu } from "./phone-menu";
import { ShortcutHelp } from "./shortcut-help";

/** A layer that a key opens is not loaded lazily, because people type on at once. */
const LAYERS: Record<Overlay, ComponentType<{ onClose: () => void }>> = {
  palette: Palette,
  shortcuts: ShortcutHelp,
  menu: PhoneMenu,
  newIssue: NewIssue,
  newAgent: lazy(() => import("@/pages/agents/new-agent")),
};

export function OpenOverlay() {
  const overlay = useOverlay();
  return <Suspense>{overlay && createElement(LAYERS[overlay], { onClose: () => showOverlay(undefined) })}</Suspense>;
}
