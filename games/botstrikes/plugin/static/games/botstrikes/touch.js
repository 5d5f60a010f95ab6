// Play on a touch screen: the left thumb moves, and the right one looks and presses buttons.

import { box } from "./parts.js";

/** @import { Controls } from "./controls.js" */

const RADIANS_PER_POINT = 0.007;
const DEAD_POINTS = 14;
const KEYS = { Fire: "KeyF", Jump: "Space", Duck: "KeyC", Use: "KeyE", Load: "KeyR", Swap: "KeyQ", Score: "Tab" };

/**
 * Follows one finger at a time from where it lands on an element.
 * @param {HTMLElement} element
 * @param {{start?: () => void, drag?: (step: number[], total: number[]) => void, end?: () => void}} on
 * @returns {HTMLElement}
 */
function track(element, { start, drag, end }) {
  let [first, last] = [
    [0, 0],
    [0, 0],
  ];
  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    first = last = [event.clientX, event.clientY];
    start?.();
  };
  element.onpointermove = ({ pointerId, clientX, clientY }) => {
    if (!element.hasPointerCapture(pointerId)) return;
    drag?.([clientX - last[0], clientY - last[1]], [clientX - first[0], clientY - first[1]]);
    last = [clientX, clientY];
  };
  element.onlostpointercapture = () => end?.();
  return element;
}

/** @type {(controls: Controls, openChat: () => void) => HTMLElement} */
export function makeTouchControls(controls, openChat) {
  const look = (/** @type {number[]} */ [x, y]) => controls.turn(x * RADIANS_PER_POINT, -y * RADIANS_PER_POINT);
  const move = (/** @type {number[]} */ [x, y]) => {
    for (const [code, push] of Object.entries({ KeyW: -y, KeyS: y, KeyA: -x, KeyD: x })) {
      controls[push > Math.max(DEAD_POINTS, Math.hypot(x, y) * 0.4) ? "press" : "release"](code);
    }
  };
  const keys = Object.entries(KEYS).map(([name, code]) =>
    track(box(name.toLowerCase(), name), {
      start: () => controls.press(code),
      drag: look,
      end: () => controls.release(code),
    }),
  );
  return box(
    "thumbs",
    track(box("stick"), { drag: (_, total) => move(total), end: () => move([0, 0]) }),
    track(box(""), { drag: look }),
    box("keys", ...keys, Object.assign(box("", "Chat"), { onclick: openChat })),
  );
}
