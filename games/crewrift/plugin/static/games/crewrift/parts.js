// Small pieces of the page.

import { make } from "../../lib/dom.js";

/** @type {Record<string, string>} as picture/art.go paints them */
export const SUITS = {
  red: "#c51111", blue: "#132ed1", green: "#117f2d", pink: "#ed54ba", orange: "#ef7d0d", yellow: "#f5f557",
  purple: "#6b2fbb", cyan: "#38fedc", lime: "#50ef39", brown: "#71491e", beige: "#f0d7b7", navy: "#1b2148",
  teal: "#38a9a5", rose: "#f4a6c8", maroon: "#6b2b3a", gray: "#282a30",
};

/**
 * A colour's name beside a patch of it.
 * @param {string} color
 */
export function suit(color) {
  const name = make("strong", { className: "suit" }, color);
  name.style.setProperty("--suit", SUITS[color]);
  return name;
}

/**
 * Makes a function that fills an element from a value, and leaves it alone while the value stays the same.
 * @template T
 * @param {HTMLElement} element
 * @param {(value: T) => (Node | string)[]} build
 * @returns {(value: T) => void}
 */
export function filler(element, build) {
  let shown = "";
  return (value) => {
    const wanted = JSON.stringify(value);
    if (wanted !== shown) element.replaceChildren(...build(value));
    shown = wanted;
  };
}
