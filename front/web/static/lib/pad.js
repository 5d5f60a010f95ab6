// A keyboard, gamepads and a touch screen, as the one mask of buttons that Sprite v1 takes.

import { isForPage, make } from "./dom.js";

/** @import { Context } from "./stage.js" */

export const [UP, DOWN, LEFT, RIGHT, SELECT, A, B] = [1, 2, 4, 8, 16, 32, 64];

/**
 * @typedef {object} Control
 * @property {string} label
 * @property {number} button
 * @property {string[]} keys as KeyboardEvent.code, so that they are in the same place on any layout
 * @property {number[]} gamepad buttons of the standard layout
 */

const DIRECTIONS = [
  { button: UP, keys: ["ArrowUp", "KeyW"], gamepad: [12] },
  { button: DOWN, keys: ["ArrowDown", "KeyS"], gamepad: [13] },
  { button: LEFT, keys: ["ArrowLeft", "KeyA"], gamepad: [14] },
  { button: RIGHT, keys: ["ArrowRight", "KeyD"], gamepad: [15] },
];

/** A game looks at the buttons once a tick, so a press lasts at least this many. */
const SHORTEST_PRESS_TICKS = 1.3;
const DEAD_ZONE = 0.4;

/**
 * Listens until the context's signal, and adds touch controls to root and a legend beside it.
 * @param {HTMLElement} root
 * @param {Context} context
 * @param {Control[]} controls besides the four directions
 * @param {(mask: number) => void} send
 * @returns {() => void} sends the mask again, for a new link
 */
export function attachPad(root, { signal, beside, tickRate }, controls, send) {
  /** @type {Map<string, number>} what each key, finger and gamepad holds */
  const sources = new Map();
  /** @type {Map<number, number>} when each button may next come up */
  const heldUntil = new Map();
  let sent = 0;

  const update = () => {
    const now = performance.now();
    let mask = [...sources.values()].reduce((all, held) => all | held, 0);
    for (let button = UP; button <= B; button *= 2) {
      const until = heldUntil.get(button) ?? 0;
      if (mask & ~sent & button) {
        heldUntil.set(button, now + (SHORTEST_PRESS_TICKS * 1000) / tickRate);
      } else if (sent & ~mask & button && until > now) {
        mask |= button;
        setTimeout(update, until - now + 1);
      }
    }
    if (mask !== sent) send((sent = mask));
  };
  /** @type {Hold} */
  const hold = (source, mask) => {
    if (mask) sources.set(source, mask);
    else sources.delete(source);
    update();
  };

  const bindings = [...DIRECTIONS, ...controls];
  listenToKeys(bindings, hold, signal);
  pollGamepads(bindings, hold, signal);
  // The release of a key that is held while the window loses focus never comes.
  addEventListener("blur", () => [...sources.keys()].forEach((source) => hold(source, 0)), { signal });
  root.append(touchControls(controls, hold, signal));
  beside?.append(legend(controls));
  return () => send(sent);
}

/**
 * @typedef {(source: string, mask: number) => void} Hold
 * @typedef {Omit<Control, "label">} Binding
 */

/**
 * @param {Binding[]} bindings
 * @param {Hold} hold
 * @param {AbortSignal} signal
 */
function listenToKeys(bindings, hold, signal) {
  addEventListener(
    "keydown",
    (event) => {
      const binding = bindings.find(({ keys }) => keys.includes(event.code));
      if (!binding || isForPage(event)) return;
      event.preventDefault();
      hold(event.code, binding.button);
    },
    { signal },
  );
  addEventListener("keyup", (event) => hold(event.code, 0), { signal });
}

/**
 * @param {Binding[]} bindings
 * @param {Hold} hold
 * @param {AbortSignal} signal
 */
function pollGamepads(bindings, hold, signal) {
  if (signal.aborted) return;
  let mask = 0;
  for (const gamepad of navigator.getGamepads?.() ?? []) {
    if (!gamepad) continue;
    mask |= direction(gamepad.axes[0], gamepad.axes[1]);
    for (const binding of bindings) {
      if (binding.gamepad.some((index) => gamepad.buttons[index]?.pressed)) mask |= binding.button;
    }
  }
  hold("gamepads", mask);
  requestAnimationFrame(() => pollGamepads(bindings, hold, signal));
}

/**
 * One of eight directions, or none.
 * @param {number} x from -1 to 1
 * @param {number} y
 */
function direction(x, y) {
  const least = Math.max(DEAD_ZONE, Math.hypot(x, y) / 2);
  return (x < -least ? LEFT : x > least ? RIGHT : 0) | (y < -least ? UP : y > least ? DOWN : 0);
}

/**
 * @param {Control[]} controls
 * @param {Hold} hold
 * @param {AbortSignal} signal
 */
function touchControls(controls, hold, signal) {
  /**
   * @param {HTMLElement} element
   * @param {(event: PointerEvent) => number} read the buttons under a finger
   * @param {(mask: number) => void} show
   */
  const track = (element, read, show) => {
    /** @param {PointerEvent} event */
    const follow = (event) => {
      if (event.type === "pointerdown") element.setPointerCapture(event.pointerId);
      const mask = element.hasPointerCapture(event.pointerId) ? read(event) : 0;
      hold(`finger ${event.pointerId}`, mask);
      show(mask);
    };
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "lostpointercapture"]))
      element.addEventListener(type, follow, { signal });
    return element;
  };

  const arrows = DIRECTIONS.map(() => make("span"));
  const dpad = make("div", { className: "dpad" }, ...arrows);
  track(
    dpad,
    ({ clientX, clientY }) => {
      const { x, y, width, height } = dpad.getBoundingClientRect();
      return direction((2 * (clientX - x)) / width - 1, (2 * (clientY - y)) / height - 1);
    },
    (mask) => arrows.forEach((arrow, i) => arrow.classList.toggle("held", (mask & DIRECTIONS[i].button) !== 0)),
  );

  const actions = controls
    .filter(({ button }) => button >= SELECT)
    .map(({ label, button }) => {
      const element = make("button", { type: "button", tabIndex: -1 }, label);
      return track(
        element,
        () => button,
        (mask) => element.classList.toggle("held", mask !== 0),
      );
    });
  return make(
    "div",
    { className: "touch", oncontextmenu: () => false },
    dpad,
    make("div", { className: "actions" }, ...actions),
  );
}

/** @param {Control[]} controls */
function legend(controls) {
  /**
   * @param {string} label
   * @param {string[]} keys
   */
  const row = (label, keys) => [
    make("dt", {}, label),
    make(
      "dd",
      {},
      ...keys.flatMap((key, i) => [make("span", {}, i ? " or " : ""), make("kbd", {}, key.replace("Key", ""))]),
    ),
  ];
  const rows = [row("Move", ["← ↑ ↓ →", "W A S D"]), ...controls.map(({ label, keys }) => row(label, keys))];
  return make(
    "section",
    { className: "card legend" },
    make("h2", {}, "Controls"),
    make("dl", {}, ...rows.flat()),
    make("p", { className: "quiet" }, "A gamepad works too."),
  );
}
