/** A message from the server, which puts names and commands between backticks. */
export function ServerText({ children }: { children: string }) {
  return children.split(/`([^`\n]+)`/).map((part, at) =>
    at % 2 ? (
      <code key={at} className="text-xs">
        {part}
      </code>
    ) : (
      part
    ),
  );
}
