import { useState } from "react";

type KeysOf<T, Value> = { [K in keyof T]: T[K] extends Value ? K : never }[keyof T];

export type Draft<T> = ReturnType<typeof useDraft<T>>;

/**
 * A form's edits, laid over the saved values. A live update changes only the fields that were not touched, and a
 * save that sends `edits` cannot undo what someone else changed meanwhile.
 */
export function useDraft<T>(saved: T) {
  const [edits, setEdits] = useState<Partial<T>>({});
  const values: T = { ...saved, ...edits };
  const set = (change: Partial<T>) => setEdits((before) => ({ ...before, ...change }));
  const put = (name: keyof T, value: unknown) => set({ [name]: value } as Partial<T>);
  const bind = (name: keyof T, blank: "" | null) => ({
    value: (values[name] ?? "") as string,
    onChange: (event: { target: { value: string } }) => put(name, event.target.value || blank),
  });
  return {
    values,
    edits,
    set,
    isChanged: Object.keys(edits).length > 0,
    reset: () => setEdits({}),
    /** Props for an input, a text area or a select. */
    text: (name: KeysOf<T, string>) => bind(name, ""),
    /** The same, for a field that is `null` when left empty. */
    optional: (name: KeysOf<T, string | null | undefined>) => bind(name, null),
    flag: (name: KeysOf<T, boolean>) => ({
      checked: values[name] as boolean,
      onChange: (event: { target: { checked: boolean } }) => put(name, event.target.checked),
    }),
  };
}
