// Voting by a click. The wire has only buttons, so the page moves the cursor and then presses Use.

import { make } from "../../lib/dom.js";
import { A, LEFT, RIGHT } from "../../lib/pad.js";
import { packets } from "../../lib/scene.js";
import { suit } from "./parts.js";
import { SKIP } from "./sight.js";

/** @import { Context } from "../../lib/stage.js" */
/** @import { Known } from "./memory.js" */
/** @import { Choice, Sight } from "./sight.js" */

/** A step that has not shown after this long is given up, with its click. */
const STEP_TICKS = 120;

export class Ballot {
  #choices = make("div", { className: "choices" });
  #note = make("p", { className: "chat-note refusal", role: "status" });
  element = make("section", { className: "card ballot" }, make("h2", {}, "Votes"), this.#choices, this.#note);

  #context;
  /** @type {{name: string, cast: boolean} | null} where the cursor is to go, and whether to vote there */
  #wish = null;
  /** @type {{from: string, tick: number} | null} a press whose effect has yet to show */
  #step = null;
  #cursor = "";
  #open = false;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
    // Space on a choice picks that one. As Use it would vote for whoever has the cursor.
    this.#choices.onkeydown = (event) => {
      if (event.code === "Space") event.stopPropagation();
    };
  }

  /**
   * A click on the picture may be a slip, so the first selects and the second votes.
   * @param {string} name
   */
  point(name) {
    if (name) this.#choose(name, name === this.#cursor);
  }

  /** Presses that were on their way may have been lost with the last connection. */
  interrupt() {
    if (this.#wish?.cast) this.#note.textContent = "Your vote did not arrive. Pick again.";
    this.#wish = null;
    this.#step = null;
  }

  /** @type {(sight: Sight, known: Known) => void} */
  update(sight, { color, dead }) {
    const { choices, cursor } = sight;
    const voted = choices.some(({ voters }) => voters.includes(color));
    this.element.hidden = choices.length === 0;
    this.#cursor = cursor;
    this.#open = cursor !== "" && !dead && !voted;
    if (this.#open) {
      this.#steer(sight);
    } else {
      this.interrupt();
      this.#note.textContent = "";
    }
    this.#show(choices, color);
  }

  /** @type {(name: string, cast: boolean) => void} */
  #choose(name, cast) {
    if (!this.#open) return;
    this.#wish = { name, cast };
    this.#note.textContent = "";
  }

  /**
   * Each press waits until the last has shown, so that no delay can make the vote land on another.
   * @param {Sight} sight
   */
  #steer({ choices, cursor, tick }) {
    if (this.#step?.from === cursor) {
      if (tick > this.#step.tick + STEP_TICKS) this.interrupt();
      return;
    }
    this.#step = null;
    const ring = choices.filter(({ dead }) => !dead).map(({ name }) => name);
    const wish = this.#wish;
    if (!wish) return;
    if (!ring.includes(wish.name) || (wish.name === cursor && !wish.cast)) {
      this.#wish = null;
      return;
    }
    const ahead = (ring.indexOf(wish.name) - ring.indexOf(cursor) + ring.length) % ring.length;
    const button = ahead === 0 ? A : ahead <= ring.length / 2 ? RIGHT : LEFT;
    this.#context.send(Uint8Array.from([0, button, 0].flatMap((mask) => [...packets.buttons(mask)])));
    this.#step = { from: cursor, tick };
  }

  /**
   * The buttons are kept, since one that was replaced under a finger would lose its click.
   * @param {Choice[]} choices
   * @param {string} me
   */
  #show(choices, me) {
    const names = choices.map(({ name }) => name).join();
    if (this.#choices.dataset.names !== names) {
      this.#choices.dataset.names = names;
      this.#choices.replaceChildren(...choices.map(({ name }) => {
        const onclick = () => this.#choose(name, true);
        return make("button", { value: name, onclick }, name === SKIP ? "Skip" : suit(name), make("small"));
      }));
    }
    for (const [i, button] of this.#choices.querySelectorAll("button").entries()) {
      const { name, dead, voters } = choices[i];
      const count = voters.length > 0 ? `×${voters.length}` : "";
      const remark = dead ? "dead" : name === me ? `you ${count}` : count;
      const small = /** @type {Element} */ (button.lastElementChild);
      if (small.textContent !== remark) small.textContent = remark;
      button.disabled = dead || !this.#open;
      button.title = voters.length > 0 ? `Votes from ${voters.join(", ")}` : "";
      button.ariaPressed = String(voters.includes(me) || (this.#wish?.cast === true && this.#wish.name === name));
      button.classList.toggle("dead", dead);
      button.classList.toggle("cursor", this.#open && name === this.#cursor);
    }
  }
}
