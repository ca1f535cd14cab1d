import type { ReactNode } from "react";
import { useTitle } from "@/lib/use-title";

/** The frame of the pages that come before any company. */
export function EntryFrame({
  title,
  lead,
  below,
  children,
}: {
  title: string;
  lead?: string;
  below?: ReactNode;
  children: ReactNode;
}) {
  useTitle(title);
  return (
    <main className="mx-auto flex max-w-lg flex-col gap-5 px-4 py-[8vh]">
      <header className="flex flex-col items-center gap-1 text-center">
        <img src="/icon.svg" alt="Holdco" className="mb-3 size-10" />
        <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
        <p className="text-base text-muted">{lead}</p>
      </header>
      <div className="card rounded-xl p-5">{children}</div>
      {below}
    </main>
  );
}
