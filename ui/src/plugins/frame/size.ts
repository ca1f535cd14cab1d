import type { Fit, Size } from "../protocol";
import { tell } from "./dashboard";

const GATHER_MS = 16;
/** A badge or a shadow may stick out of a button this far, and be no menu. */
const OVERHANG = 12;

/** Tells the dashboard how much room the plugin wants, now and whenever that changes. */
export function reportSize(root: HTMLElement, fit: Fit) {
  let reported = "";
  let timer: ReturnType<typeof setTimeout> | undefined;

  function report() {
    timer = undefined;
    const size = fit === "fill" ? { width: 0, height: 0, floats: false } : measure(root, fit);
    if (JSON.stringify(size) !== reported) tell("resize", size);
    reported = JSON.stringify(size);
  }

  const schedule = () => void (timer ??= setTimeout(report, GATHER_MS));
  new ResizeObserver(schedule).observe(root);
  // A browser tells a frame that is out of view, or still empty, of no resize.
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(schedule).observe(document.body, everything);
  schedule();
}

function measure(root: HTMLElement, fit: Fit): Size {
  const { width, height } = root.getBoundingClientRect();
  const isFixed = (element: Element) => getComputedStyle(element).position === "fixed" && element.checkVisibility();
  const hasMenu = fit === "inline" && root.scrollHeight > height + OVERHANG;
  return {
    width: Math.ceil(width),
    height: Math.max(Math.ceil(height), fit === "block" ? root.scrollHeight : 0),
    floats: hasMenu || [...document.body.querySelectorAll("*")].some(isFixed),
  };
}
