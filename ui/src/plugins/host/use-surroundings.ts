import { useLocation } from "@tanstack/react-router";
import { useMemo, useSyncExternalStore } from "react";
import { useTheme } from "@/lib/theme";
import { useCompany, useMe } from "@/shell/company";
import type { Surroundings } from "../protocol";
import type { Entity } from "../slots";

const systemDark = matchMedia("(prefers-color-scheme: dark)");

function watchSystem(notify: () => void) {
  systemDark.addEventListener("change", notify);
  return () => systemDark.removeEventListener("change", notify);
}

/** All that a frame is told about where it is. */
export function useSurroundings(entity: Entity | undefined) {
  const { id: companyId, issuePrefix: companyPrefix } = useCompany();
  const { userId = null } = useMe();
  const { pathname, searchStr: search, hash, state } = useLocation();
  const [chosen] = useTheme();
  const isSystemDark = useSyncExternalStore(watchSystem, () => systemDark.matches);
  const theme = (chosen === "system" ? isSystemDark : chosen === "dark") ? "dark" : "light";
  const {
    type: entityType = null,
    id: entityId = null,
    projectId = null,
    parentId: parentEntityId = null,
  } = entity ?? {};
  return useMemo(
    (): Surroundings => ({
      context: {
        companyId,
        companyPrefix,
        userId,
        entityType,
        entityId,
        projectId,
        parentEntityId,
        renderEnvironment: null,
      },
      location: { pathname, search, hash: hash && `#${hash}`, state: state.plugin },
      theme,
    }),
    [
      companyId,
      companyPrefix,
      userId,
      entityType,
      entityId,
      projectId,
      parentEntityId,
      pathname,
      search,
      hash,
      state,
      theme,
    ],
  );
}
