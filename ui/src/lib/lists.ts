/** Whether every typed word is in one of the texts. */
export function matchesWords(typed: string, ...texts: string[]) {
  const text = texts.join(" ").toLowerCase();
  return typed
    .toLowerCase()
    .split(" ")
    .every((word) => text.includes(word));
}

/** The list with `value` added, or removed if it was there. */
export function toggled<T>(list: readonly T[], value: T) {
  return list.includes(value) ? list.filter((other) => other !== value) : [...list, value];
}

export function sum<T>(rows: T[], amountOf: (row: T) => number) {
  return rows.reduce((total, row) => total + amountOf(row), 0);
}
