import { createContext, use } from "react";
import type { Agent, Company, Directory, Role } from "@/api/types";
import { type Right, useMay } from "@/components/rights";

interface Scope {
  company: Company;
  /** Missing only while it loads, when no page is shown yet. */
  directory: Directory | undefined;
  /** By id, with those who were terminated, whose names history still needs. */
  everyAgent: Map<string, Agent>;
}

export const CompanyScope = createContext<Scope | undefined>(undefined);

function useScope() {
  const scope = use(CompanyScope);
  if (!scope) throw new Error("This component belongs on a company's page.");
  return scope;
}

export function useCompany() {
  return useScope().company;
}

/** The agents who work here now. */
export function useAgents() {
  return [...useScope().everyAgent.values()].filter(({ status }) => status !== "terminated");
}

export function useAgentLookup() {
  const { everyAgent } = useScope();
  return (id: string | null | undefined) => (id ? everyAgent.get(id) : undefined);
}

export function useAgent(id: string | null | undefined) {
  return useAgentLookup()(id);
}

export function useMembers() {
  return useScope().directory?.members ?? [];
}

export function useSquads() {
  return useScope().directory?.squads ?? [];
}

export function usePluginSlots() {
  return useScope().directory?.pluginSlots ?? [];
}

export function useMember(id: string | null | undefined) {
  return useMembers().find(({ userId }) => userId === id);
}

const RIGHT_OF_ROLE: Record<Role, Right> = { viewer: "person", member: "member", admin: "board", owner: "owner" };

export function rightIn(directory: Directory | undefined): Right {
  const me = directory?.members.find(({ userId }) => userId === directory.userId);
  return me?.isInstanceOwner ? "instance" : RIGHT_OF_ROLE[me?.role ?? "viewer"];
}

/** The person who is signed in, and what their role lets them do here. */
export function useMe() {
  const { directory } = useScope();
  const me = useMember(directory?.userId);
  return {
    ...me,
    isBoard: useMay("board"),
    canWrite: useMay("member"),
    unreadCount: directory?.unreadCount ?? 0,
  };
}
