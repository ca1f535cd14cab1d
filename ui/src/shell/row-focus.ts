/** Moves the focus along the page's rows: links of class `row`, and anything marked `data-row`. */
export function moveRowFocus(step: 1 | -1) {
  const rows = [...document.querySelectorAll<HTMLElement>("main :is(a.row, [data-row])")];
  const at = rows.findIndex((row) => row === document.activeElement);
  const next = at < 0 ? rows.find((row) => row.getBoundingClientRect().top > 0) : rows[at + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}
