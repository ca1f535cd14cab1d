// A browser opens six connections to a host, and two of them hold streams. Slow plugins must leave one free.
const MOST_AT_ONCE = 3;
const MOST_OF_ONE_PLUGIN = 2;

const running: string[] = [];
const waiting = new Set<{ plugin: string; go: () => void }>();

/** Makes a plugin's request when there is room for it. */
export async function inTurn<T>(plugin: string, request: () => Promise<T>) {
  await new Promise<void>((go) => {
    waiting.add({ plugin, go });
    admit();
  });
  try {
    return await request();
  } finally {
    running.splice(running.indexOf(plugin), 1);
    admit();
  }
}

function admit() {
  for (const next of waiting) {
    if (running.length === MOST_AT_ONCE) return;
    if (running.filter((plugin) => plugin === next.plugin).length === MOST_OF_ONE_PLUGIN) continue;
    waiting.delete(next);
    running.push(next.plugin);
    next.go();
  }
}
