/** A ref that scrolls the nearest box marked `data-scrolls` sideways, until the element is in its middle. */
export function centreSideways(element: HTMLElement | null) {
  const box = element?.closest("[data-scrolls]");
  if (!element || !box) return;
  const middleOf = (one: Element) => one.getBoundingClientRect().left + one.clientWidth / 2;
  box.scrollLeft += middleOf(element) - middleOf(box);
}
