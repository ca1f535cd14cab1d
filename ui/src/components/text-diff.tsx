import { diffLines } from "diff";

/** Two texts as one, with the removed and added lines marked. */
export function TextDiff({ before, after }: { before: string; after: string }) {
  return (
    <div className="code-block">
      {diffLines(`${before}\n`, `${after}\n`).map(({ value, added, removed }, at) => {
        if (added)
          return (
            <ins key={at} className="block border-l-2 border-good bg-good/10 pl-2 no-underline">
              {value}
            </ins>
          );
        if (removed)
          return (
            <del key={at} className="block border-l-2 border-bad bg-bad/10 pl-2">
              {value}
            </del>
          );
        return (
          <span key={at} className="block pl-2.5 text-muted">
            {value}
          </span>
        );
      })}
    </div>
  );
}
