// Chat, over the picture so that it is there in full screen.

import { isForPage, make } from "../../lib/dom.js";
import { recall, remember } from "../../lib/kept.js";
import { ChatBox } from "../../lib/match-chat.js";
import { box, nameTag, span } from "./parts.js";
import { MAX_CHAT_BYTES, Scope, decodeChat, encodeChat } from "./wire.js";

/** @import { Context } from "../../lib/stage.js" */
/** @import { Scenery } from "./scenery.js" */
/** @import { Snapshot } from "./wire.js" */
/** @typedef {{from: number, team: number, scope: number, text: string}} Line */

const KEPT_LINES = 6;
/** @type {Record<string, number>} */
const OPENERS = { Enter: Scope.team, KeyT: Scope.team, KeyY: Scope.all };

/** @param {string} typed */
function fit(typed) {
  const text = typed.replace(/\p{Cc}/gu, " ").trim();
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(MAX_CHAT_BYTES)).read);
}

export class Chat {
  #context;
  #scenery;
  #key;
  #log = make("ol", { role: "log", ariaLabel: "Chat" });
  /** @type {Line[]} */
  #lines = [];
  /** @type {{form: HTMLFormElement, draft: ChatBox}[]} by scope, so that words for the team stay in the team's box */
  #boxes = [];
  element = box("talk", this.#log);

  /**
   * @param {Context} context
   * @param {Scenery} scenery
   */
  constructor(context, scenery) {
    this.#context = context;
    this.#scenery = scenery;
    this.#key = `botstrikes chat ${context.matchId}`;
    if (context.mode !== "play") return;
    this.#addBox(Scope.team, "Say to your team");
    this.#addBox(Scope.all, "Say to everyone, between rounds");
    for (const line of recall(this.#key) ?? []) this.#add(line);
    addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.#close();
      const forButton = event.key === "Enter" && document.activeElement?.matches("a, button");
      if (!(event.code in OPENERS) || isForPage(event) || forButton) return;
      event.preventDefault();
      this.open(OPENERS[event.code]);
    }, { signal: context.signal });
  }

  /** @param {number} scope */
  open(scope) {
    this.#close();
    this.#boxes[scope].form.hidden = false;
    this.#boxes[scope].draft.input.focus();
  }

  /** @type {(message: Uint8Array, snapshot: Snapshot | undefined) => void} */
  receive(message, snapshot) {
    const { from, scope, text } = decodeChat(message);
    const speaker = snapshot?.roster[from];
    this.#add({ from, scope, team: speaker?.team ?? 0, text: speaker?.ai ? this.#namePlaces(text) : text });
    if (this.#context.mode === "play") remember(this.#key, this.#lines);
    for (const { draft } of this.#boxes) draft.heard(text);
  }

  /** Bots call a place by its key in the map, and people know it by its name. @param {string} text */
  #namePlaces(text) {
    const nameOf = (/** @type {string} */ word) => this.#scenery.areas?.find(({ key }) => key === word)?.name ?? word;
    return text.replace(/(?<= at )[^\s,]+/g, nameOf);
  }

  clear() {
    this.#lines = [];
    this.#log.replaceChildren();
  }

  /** @type {(scope: number, placeholder: string) => void} */
  #addBox(scope, placeholder) {
    const draft = new ChatBox(this.#context, { name: String(scope), fit, encode: (text) => encodeChat(scope, text) });
    const form = make("form", { hidden: true }, draft.input, draft.note);
    draft.input.placeholder = placeholder;
    // A refusal shows the box again, but leaves the keys to the game.
    draft.onChange = () => (form.hidden = !draft.refused && document.activeElement !== draft.input);
    draft.input.onblur = () => (form.hidden = !draft.refused);
    form.onsubmit = (event) => {
      event.preventDefault();
      draft.submit();
      draft.input.blur();
    };
    this.#boxes[scope] = { form, draft };
    this.element.append(form);
  }

  #close() {
    for (const { form, draft } of this.#boxes) {
      draft.input.blur();
      form.hidden = true;
    }
  }

  /** @param {Line} line */
  #add(line) {
    const { from, team, scope, text } = line;
    const audience = scope === Scope.all ? span("small", "All ") : "";
    this.#log.append(make("li", {}, audience, nameTag(this.#context, from, team), " ", make("bdi", {}, text)));
    this.#lines = [...this.#lines, line].slice(-KEPT_LINES);
    if (this.#log.childElementCount > KEPT_LINES) this.#log.firstElementChild?.remove();
  }
}
