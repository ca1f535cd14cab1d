import { createContext, type ReactNode, use } from "react";

/** The values of a route's `x-access`, from the least to the most. Viewers have only `person`. */
const RIGHTS = ["person", "member", "board", "owner", "instance"] as const;

export type Right = (typeof RIGHTS)[number];

export interface Guarded {
  /** Who is offered the control. It is the board unless this says otherwise. */
  needs?: Right;
}

/** The most that the reader may do. A page outside a company decides by itself what to offer. */
export const HeldRight = createContext<Right>("instance");

export function includesRight(held: Right, needed: Right) {
  return RIGHTS.indexOf(held) >= RIGHTS.indexOf(needed);
}

export function useMay(needs: Right = "board") {
  return includesRight(use(HeldRight), needs);
}

/** Hides its children from those whom the server would refuse. */
export function Only({ needs, children }: { needs: Right; children: ReactNode }) {
  return useMay(needs) && children;
}
