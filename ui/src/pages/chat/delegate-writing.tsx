import { Sparkles } from "lucide-react";
import { useAction } from "@/api/use-action";
import { buttonClass } from "@/components/button";
import { Picker } from "@/components/picker";
import { agentOptions } from "@/records/agent";
import { useChatPartners, useStartChat } from "./use-start-chat";

/** Hands a rough sentence to an agent, which turns it into issues in a new chat. */
export function DelegateWriting({ rough, onSent }: { rough: string; onSent: () => void }) {
  const start = useStartChat();
  const options = agentOptions(useChatPartners());
  const send = useAction((agentId: string) => start({ agentId, body: rough, makeIssues: true }).then(onSent));
  if (!rough.trim() || options.length === 0) return null;
  return (
    <Picker label="Who should write it" options={options} onPick={send.mutate} className={buttonClass("quiet")}>
      <Sparkles /> Have an agent write it
    </Picker>
  );
}
