// Chat, over the picture so that it is there in full screen.

import { isForPage, make } from "../../lib/dom.js";
import { box, nameTag, span } from "./parts.js";
import { MAX_CHAT_BYTES, Scope, decodeChat, encodeChat } from "./wire.js";

/** @import { Context } from "../../lib/stage.js" */
/** @import { Scenery } from "./scenery.js" */
/** @import { Snapshot } from "./wire.js" */

const KEPT_LINES = 6;
/** @type {Record<string, number>} */
const OPENERS = { Enter: Scope.team, KeyT: Scope.team, KeyY: Scope.all };

export class Chat {
  #context;
  #scenery;
  #log = make("ol", { role: "log", ariaLabel: "Chat" });
  #input = make("input", { autocomplete: "off", ariaLabel: "Message", enterKeyHint: "send" });
  #form = make("form", { hidden: true }, this.#input);
  #scope = Scope.team;
  element = box("talk", this.#log, this.#form);

  /**
   * @param {Context} context
   * @param {Scenery} scenery
   */
  constructor(context, scenery) {
    this.#scenery = scenery;
    this.#context = context;
    if (context.mode !== "play") return;
    const input = this.#input;
    addEventListener("keydown", (event) => {
      if (event.key === "Escape") input.blur();
      const forButton = event.key === "Enter" && document.activeElement?.matches("a, button");
      if (!(event.code in OPENERS) || isForPage(event) || forButton) return;
      event.preventDefault();
      this.open(OPENERS[event.code]);
    }, { signal: context.signal });
    input.oninput = () => {
      const text = input.value.replace(/\p{Cc}/gu, " ");
      const fitting = text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(MAX_CHAT_BYTES)).read);
      if (fitting !== input.value) input.value = fitting;
    };
    input.onblur = () => (this.#form.hidden = true);
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      if (input.value.trim()) context.send(encodeChat(this.#scope, input.value.trim()));
      input.value = "";
      input.blur();
    };
  }

  /** @param {number} scope */
  open(scope) {
    this.#scope = scope;
    this.#form.hidden = false;
    this.#input.placeholder = scope === Scope.team ? "Say to your team" : "Say to everyone, between rounds";
    this.#input.focus();
  }

  /** @type {(message: Uint8Array, snapshot: Snapshot | undefined) => void} */
  receive(message, snapshot) {
    const { from, scope, text } = decodeChat(message);
    const speaker = nameTag(this.#context, from, snapshot?.roster[from].team ?? 0);
    const words = make("bdi", {}, snapshot?.roster[from].ai ? this.#namePlaces(text) : text);
    this.#log.append(make("li", {}, scope === Scope.all ? span("small", "All ") : "", speaker, " ", words));
    if (this.#log.childElementCount > KEPT_LINES) this.#log.firstElementChild?.remove();
  }

  /** Bots call a place by its key in the map, and people know it by its name. @param {string} text */
  #namePlaces(text) {
    const nameOf = (/** @type {string} */ word) => this.#scenery.areas?.find(({ key }) => key === word)?.name ?? word;
    return text.replace(/(?<= at )[^\s,]+/g, nameOf);
  }

  clear() {
    this.#log.replaceChildren();
  }
}
