import { useEffect, useState } from "react";
import { readStored, writeStored } from "@/lib/use-stored";

/** A shorter absence is part of the same visit, so a reload does not empty the digest. */
const VISIT_GAP_MS = 30 * 60_000;

/** When this browser's previous visit to the company's home page ended. It is empty during the first. */
export function useLastVisit(company: string) {
  const [lastVisit, setLastVisit] = useState(() => endOfLastVisit(company));
  useEffect(() => {
    const markSeen = () => writeStored(`lastSeen.${company}`, new Date().toISOString());

    function onVisibilityChange() {
      if (!document.hidden) setLastVisit(endOfLastVisit(company));
      markSeen();
    }

    writeStored(`lastVisit.${company}`, lastVisit);
    markSeen();
    document.addEventListener("visibilitychange", onVisibilityChange);
    return () => {
      document.removeEventListener("visibilitychange", onVisibilityChange);
      markSeen();
    };
  }, [company, lastVisit]);
  return lastVisit;
}

function endOfLastVisit(company: string) {
  const lastSeen = readStored(`lastSeen.${company}`);
  return Date.now() - Date.parse(lastSeen) > VISIT_GAP_MS ? lastSeen : readStored(`lastVisit.${company}`);
}
