// The meetings' chat, with all that was said: the screen has room for three lines.

import { followLog, isForPage, make } from "../../lib/dom.js";
import { ChatBox } from "../../lib/match-chat.js";
import { packets } from "../../lib/scene.js";
import { suit } from "./parts.js";

/** @import { Context } from "../../lib/stage.js" */
/** @import { Known } from "./memory.js" */
/** @import { Line } from "./sight.js" */

const MAX_CHAT_BYTES = 320;

/**
 * The nearest that the game's font has: printable ASCII.
 * @param {string} text
 */
function fit(text) {
  const plain = text.normalize("NFKD").replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\p{Pd}/gu, "-");
  return plain.replace(/\s/g, " ").replace(/[^ -~]/g, "").trim().slice(0, MAX_CHAT_BYTES);
}

export class Chat {
  #log = make("ol", { role: "log", tabIndex: 0, ariaLabel: "Meeting chat" });
  element = make("section", { className: "card chat" }, make("h2", {}, "Meeting chat"), this.#log);

  /** @type {ChatBox | undefined} */
  #box;
  /** @type {Known | undefined} */
  #known;
  #rows = 0;

  /** @param {Context} context */
  constructor(context) {
    this.#log.dataset.empty = "Nothing has been said yet.";
    if (context.mode !== "play") return;
    const box = new ChatBox(context, { name: "meeting", fit, encode: packets.chat, closed: () => this.#closed() });
    const { input } = box;
    input.id = "meeting-chat";
    this.#box = box;
    const form = make("form", { className: "say" }, input, make("button", {}, "Send"));
    form.onsubmit = (event) => {
      event.preventDefault();
      box.submit();
      input.blur(); // the keys vote again, and a phone puts its keyboard away
    };
    this.element.append(form, box.note);
    addEventListener("keydown", (event) => {
      if (event.key === "Escape") input.blur();
      const forControl = isForPage(event) || document.activeElement?.matches("a, button:enabled");
      if (event.key === "Enter" && this.#known?.phase === "vote" && !forControl) {
        event.preventDefault();
        input.focus();
      }
    }, { signal: context.signal });
  }

  /**
   * @param {Known} known
   * @param {Line[]} fresh the lines that this frame brought
   * @param {boolean} phaseChanged
   */
  update(known, fresh, phaseChanged) {
    if (known !== this.#known) {
      this.#log.replaceChildren();
      this.#rows = 0;
    }
    this.#known = known;
    if (phaseChanged || fresh.length > 0) this.#extendLog(known.meetings);
    const box = this.#box;
    if (!box) return;
    for (const { text } of fresh.filter(({ color }) => color === known.color)) {
      box.heard(text);
      // The game puts in quotes a line that a bot could take for one of its labels.
      box.heard(text.replace(/^"(.*)"$/, "$1"));
    }
    if (!phaseChanged) return;
    const meeting = known.phase === "vote";
    box.input.placeholder = !meeting ? "Chat opens in meetings" : known.dead ? "The dead cannot talk" : "Say something";
    if (!meeting) box.input.blur(); // or the keys for walking would type
  }

  /** @param {Line[][]} meetings */
  #extendLog(meetings) {
    const rows = meetings.flatMap((lines) => [{ color: "", text: "A meeting begins." }, ...lines]);
    const items = rows.slice(this.#rows).map(({ color, text }) =>
      (color ? make("li", {}, suit(color), text) : make("li", { className: "quiet" }, text)));
    this.#rows = rows.length;
    followLog(this.#log, () => this.#log.append(...items));
  }

  #closed() {
    if (this.#known?.dead) return "the dead cannot talk.";
    return this.#known?.phase === "vote" ? "" : "chat opens in meetings.";
  }
}
