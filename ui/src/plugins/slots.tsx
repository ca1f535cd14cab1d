// The places where plugins show. All that draws one is loaded only if a plugin has asked for such a place.

import { CatchBoundary, useSearch } from "@tanstack/react-router";
import { lazy, type ReactNode, Suspense } from "react";
import type { PluginSlot } from "@/api/types";
import { Section } from "@/components/layout";
import { usePluginSlots } from "@/shell/company";

const SlotFrame = lazy(() => import("./host/slot-frame"));
const Menu = lazy(() => import("./host/menu"));

/** The record that a slot is about. */
export interface Entity {
  type: "issue" | "agent" | "run" | "project" | "goal" | "comment";
  id: string;
  projectId?: string | null;
  /** A comment's issue. */
  parentId?: string;
}

interface Place {
  types: string[];
  entity?: Entity;
}

/** A slot that names no kind of record is for every kind. */
export function useSlots(types: string[], about?: Entity["type"]) {
  return usePluginSlots().filter(
    ({ type, entityTypes }) =>
      types.includes(type) && (!about || entityTypes.length === 0 || entityTypes.includes(about)),
  );
}

export const slotKey = ({ pluginKey, id }: PluginSlot) => `plugin:${pluginKey}:${id}`;

/** The address of a plugin's page, below the company's. */
export const pagePath = ({ routePath, pluginKey }: PluginSlot) => routePath ?? `plugins/${pluginKey}`;

const NotLoaded = () => <p className="text-muted">A plugin could not be loaded. Reload the page.</p>;

function Contained({ children }: { children: ReactNode }) {
  return (
    <CatchBoundary getResetKey={() => 0} errorComponent={NotLoaded}>
      <Suspense>{children}</Suspense>
    </CatchBoundary>
  );
}

export function Slot({ slot, entity }: { slot: PluginSlot; entity?: Entity }) {
  return (
    <Contained>
      <SlotFrame key={`${slot.entryUrl} ${slot.id} ${entity?.id}`} slot={slot} entity={entity} />
    </Contained>
  );
}

export function Slots({ types, entity }: Place) {
  return useSlots(types, entity?.type).map((slot) => <Slot key={slotKey(slot)} slot={slot} entity={entity} />);
}

/** Each slot in a card under its name. `plugin` keeps to the slots of one. */
export function SlotSections({ types, entity, plugin }: Place & { plugin?: string }) {
  return useSlots(types, entity?.type)
    .filter(({ pluginId }) => pluginId === (plugin ?? pluginId))
    .map((slot) => (
      <Section key={slotKey(slot)} title={slot.displayName}>
        <div className="card p-3">
          <Slot slot={slot} entity={entity} />
        </div>
      </Section>
    ));
}

export function SlotMenu(place: Place) {
  if (useSlots(place.types, place.entity?.type).length === 0) return null;
  return (
    <Contained>
      <Menu>
        <Slots {...place} />
      </Menu>
    </Contained>
  );
}

/** The tabs that plugins add to a kind of record, and the one that the address has open. */
export function useDetailTabs(about: Entity["type"] | undefined) {
  const slots = useSlots(about ? ["detailTab"] : [], about);
  const { tab } = useSearch({ strict: false });
  return {
    tabs: slots.map((slot) => ({ value: slotKey(slot), label: slot.displayName })),
    open: slots.find((slot) => slotKey(slot) === tab),
  };
}
