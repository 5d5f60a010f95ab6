// Pieces of the page that lie over the picture.

import { make } from "../../lib/dom.js";
import { playerName } from "./teams.js";

/** @import { Setting } from "../../lib/stage.js" */

/** @typedef {Node | string} Child */

/** @type {(className: string, ...children: Child[]) => HTMLElement} */
export const box = (className, ...children) => make("div", { className }, ...children);
/** @type {(className: string, ...children: Child[]) => HTMLElement} */
export const span = (className, ...children) => make("span", { className }, ...children);
/** @type {(setting: Setting, seat: number, team: number) => HTMLElement} */
export const nameTag = (setting, seat, team) => span(`called team-${team}`, playerName(setting, seat));

/**
 * An element that is rebuilt only when what it shows has changed, and is hidden while that is null.
 * @template State
 * @param {HTMLElement} element
 * @param {(state: State) => Child[]} build
 * @returns {{element: HTMLElement, show: (state: State | null) => void}}
 */
export function panel(element, build) {
  let shown = "null";
  element.hidden = true;
  return {
    element,
    show(state) {
      const text = JSON.stringify(state);
      if (text === shown) return;
      shown = text;
      element.hidden = state === null;
      element.replaceChildren(...(state === null ? [] : build(state)));
    },
  };
}
