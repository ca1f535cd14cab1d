import * as Popover from "@radix-ui/react-popover";
import { Ellipsis } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/button";

/** Its items start only when it opens. */
export default function Menu({ children }: { children: ReactNode }) {
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button icon={Ellipsis} label="More from plugins" className="ml-auto" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="More from plugins"
          align="end"
          sideOffset={4}
          collisionPadding={8}
          className="card z-40 flex min-h-10 w-64 flex-col gap-1 p-1.5 shadow-float"
        >
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
