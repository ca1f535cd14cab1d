import { Link } from "@tanstack/react-router";
import { CirclePause, type LucideIcon, Play, WifiOff } from "lucide-react";
import type { ReactNode } from "react";
import { api, inCompany } from "@/api/client";
import { ActionButton } from "@/components/action-button";
import { buttonClass } from "@/components/button";
import { useCompany } from "./company";

function Banner({ icon: Icon, action, children }: { icon: LucideIcon; action?: ReactNode; children: ReactNode }) {
  return (
    <div role="status" className="flex min-h-10 shrink-0 items-center gap-2 border-b bg-warn/10 px-4 py-1.5">
      <Icon className="text-warn" />
      <p className="flex-1">{children}</p>
      {action}
    </div>
  );
}

export function ConnectionBanner() {
  return <Banner icon={WifiOff}>Connection lost. What you see may be out of date. Reconnecting…</Banner>;
}

export function StoppedBanner() {
  const { id, status, pauseReason } = useCompany();
  if (status === "active") return null;
  if (pauseReason === "budget") {
    const raise = (
      <Link from="/$company" to="/$company/costs" className={buttonClass()}>
        See budgets
      </Link>
    );
    return (
      <Banner icon={CirclePause} action={raise}>
        The company has used up its budget. No agent runs.
      </Banner>
    );
  }
  const resume = () => api.PATCH("/api/companies/{companyId}", { ...inCompany(id), body: { status: "active" } });
  return (
    <Banner
      icon={CirclePause}
      action={
        <ActionButton icon={Play} action={resume}>
          Resume company
        </ActionButton>
      }
    >
      The company is {status === "archived" ? "archived" : "stopped"}. No agent runs.
    </Banner>
  );
}
