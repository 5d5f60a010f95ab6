// The picture that bots get, with its figures for bots reworded and a guide around it.

import { make } from "../../lib/dom.js";
import { A, B } from "../../lib/pad.js";
import { SpriteViewer } from "../../lib/sprite-viewer.js";
import { Guide } from "./guide.js";
import { readRules } from "./memory.js";
import { filler } from "./parts.js";
import { Id, MIDDLE, choiceAt, look } from "./sight.js";
import { briefing } from "./words.js";

/** @import { SceneObject } from "../../lib/scene.js" */
/** @import { Context } from "../../lib/stage.js" */
/** @import { Point, Sight } from "./sight.js" */

const CONTROLS = [
  { label: "Use", button: A, keys: ["Space", "KeyZ", "KeyE"], gamepad: [0, 2] },
  { label: "Vent", button: B, keys: ["KeyX", "KeyQ"], gamepad: [1, 3] },
];
const INFO_LINES = 5;

export class Viewer extends SpriteViewer {
  #root;
  #context;
  #words = make("div", { className: "reworded" });
  #showWords = filler(this.#words, (/** @type {string[]} */ lines) => lines.map((line) => make("p", {}, line)));
  /** @type {Guide | undefined} */
  #guide;
  /** @type {Sight | undefined} */
  #sight;
  #seated = false;
  #showsDebug = true;

  /**
   * @param {HTMLElement} root
   * @param {Context} context
   */
  constructor(root, context) {
    super(root, context, CONTROLS);
    this.#root = root;
    this.#context = context;
    root.querySelector(".screen")?.append(this.#words);
  }

  /** @param {number} seat */
  begin(seat) {
    super.begin(seat);
    this.#seated = this.#context.mode === "play" || seat >= 0;
    this.#guide?.ballot.interrupt();
  }

  /** @param {Uint8Array} message */
  receive(message) {
    super.receive(message);
    // The all-seeing view, which is as large as the ship, explains itself.
    const sight = this.scene.layers.get(0)?.width === 2 * MIDDLE ? look(this.scene) : undefined;
    this.#sight = sight;
    this.#showWords(sight ? this.#reword(sight) : []);
    if (!sight || this.#context.mode === "replay" || this.#root.closest(".cabinet")) return;
    this.#guide ??= new Guide(this.#root, this.#context, this.scene);
    this.#guide.update(sight);
  }

  /** @param {boolean} shown */
  setDebug(shown) {
    this.#showsDebug = shown;
    this.redraw();
  }

  /** @param {SceneObject} object */
  hides({ id }) {
    if (id >= Id.debug) return !this.#showsDebug;
    if (id < Id.texts || id > Id.texts + INFO_LINES) return false;
    const title = this.scene.label(Id.texts);
    return title === "GAME INFO" ? id > Id.texts : title === "CREWMATE" && !this.#seated;
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawOver(pen) {
    this.#guide?.tasks.drawWay(pen);
  }

  /** @param {Point & {layer: number}} at */
  clicked(at) {
    if (this.#context.mode !== "play") super.clicked(at);
    else this.#guide?.ballot.point(choiceAt(this.scene, this.#sight?.choices ?? [], at));
  }

  /** @type {(sight: Sight) => string[]} what is written in place of the texts that are hidden */
  #reword({ phase, texts }) {
    this.#words.dataset.phase = phase;
    if (phase === "info") return briefing(readRules(texts));
    return phase === "reveal" && !this.#seated ? ["Who are the imposters?"] : [];
  }
}
