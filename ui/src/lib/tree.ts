export interface Branch<T> {
  item: T;
  children: Branch<T>[];
}

/** Nests items under their parents. One whose parent is missing, or that is part of a cycle, becomes a root. */
export function nest<T>(items: T[], idOf: (item: T) => unknown, parentOf: (item: T) => unknown): Branch<T>[] {
  const ids = new Set(items.map(idOf));
  const placed = new Set<T>();
  const isRoot = (item: T) => parentOf(item) == null || !ids.has(parentOf(item));
  const grow = (item: T): Branch<T>[] => {
    if (placed.has(item)) return [];
    placed.add(item);
    const children = items.filter((other) => !isRoot(other) && parentOf(other) === idOf(item));
    return [{ item, children: children.flatMap(grow) }];
  };
  return [...items.filter(isRoot), ...items].flatMap(grow);
}
