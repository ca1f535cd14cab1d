const MOST_LAG_MS = 2000;
const LOOK_AGAIN_MS = 10;

/** Whether the reader has just clicked or typed in this frame. */
export function isInUse(frame: HTMLIFrameElement) {
  return document.activeElement === frame && navigator.userActivation.isActive;
}

/**
 * Gives the page time to learn of a click in a frame. That news goes through the browser's own process, and the frame's
 * messages do not, so they can overtake it. No event announces it.
 */
export async function catchUpWith(frame: HTMLIFrameElement) {
  const deadline = performance.now() + MOST_LAG_MS;
  while (!isInUse(frame) && performance.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_AGAIN_MS));
  }
}
