// All that only somebody in a seat needs: controls, prediction, sound, and their settings.

import { make } from "../../lib/dom.js";
import { Controls } from "./controls.js";
import { box } from "./parts.js";
import { Prediction } from "./prediction.js";
import { loadPredictor } from "./predictor.js";
import { Sound } from "./sound.js";
import { makeTouchControls } from "./touch.js";
import { Scope } from "./wire.js";

/** @import { Context } from "../../lib/stage.js" */
/** @import { Chat } from "./chat.js" */
/** @import { Scenery } from "./scenery.js" */

/**
 * @param {HTMLElement} screen
 * @param {Scenery} scenery
 * @param {Context} context
 * @param {Chat} chat
 * @returns {{controls: Controls, prediction: Prediction, sound: Sound}}
 */
export function seatPlayer(screen, scenery, context, chat) {
  const { signal, beside } = context;
  const [controls, sound] = [new Controls(screen, scenery, context), new Sound()];
  const prediction = new Prediction(controls, context.send);
  // The seat is not kept waiting for a download.
  loadPredictor(context.mapUrl).then(
    (predictor) => (prediction.predictor = predictor),
    (error) => console.warn("Playing without prediction:", error),
  );
  const words = make("span", {}, "Click to aim with the mouse");
  const prompt = make("button", { className: "take-mouse", onclick: () => controls.lock() }, words);
  screen.append(prompt, makeTouchControls(controls, () => chat.open(Scope.team)));
  document.addEventListener("pointerlockchange", () => (prompt.hidden = controls.locked), { signal });
  signal.addEventListener("abort", () => prompt.remove());
  for (const type of ["click", "keydown"]) addEventListener(type, () => sound.start(), { signal });

  beside?.append(box(
    "card dials",
    dial("Mouse speed", 0.1, 3, controls.sensitivity, (value) => (controls.sensitivity = value)),
    dial("Volume", 0, 1, sound.volume, (value) => (sound.volume = value)),
  ));
  return { controls, prediction, sound };
}

/**
 * A slider whose value the browser keeps.
 * @type {(name: string, min: number, max: number, usual: number, set: (value: number) => void) => HTMLElement}
 */
function dial(name, min, max, usual, set) {
  const key = `botstrikes ${name}`;
  const value = localStorage.getItem(key) ?? String(usual);
  const slider = make("input", { type: "range", min: String(min), max: String(max), step: "0.05", value });
  slider.oninput = () => {
    set(slider.valueAsNumber);
    localStorage.setItem(key, slider.value);
  };
  set(slider.valueAsNumber);
  return make("label", {}, name, slider);
}
