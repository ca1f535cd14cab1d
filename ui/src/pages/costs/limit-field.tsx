import type { ComponentProps } from "react";
import { TextField } from "@/components/fields";
import { unitOf } from "@/records/budget";

/** A budget's limit, in the unit of its metric. */
export function LimitField({ label, metric, ...field }: ComponentProps<typeof TextField> & { metric: unknown }) {
  const { sign, step } = unitOf(metric);
  return <TextField label={`${label} (${sign})`} type="number" inputMode="decimal" min={step} step={step} {...field} />;
}
