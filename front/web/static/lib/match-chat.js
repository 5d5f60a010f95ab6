// The box for chat in a match. A game's wire does not answer a line, so it stays here until it is heard.

import { make } from "./dom.js";
import { recall, remember } from "./kept.js";

/** @import { Context } from "./stage.js" */

/**
 * @typedef {object} Channel
 * @property {string} name which keeps its draft apart from any other channel's
 * @property {(text: string) => string} fit what the game can carry of a text
 * @property {(text: string) => Uint8Array} encode
 * @property {() => string} [closed] why no line would be taken now, or ""
 */

const ECHO_MS = 1500;
/** A line that goes unheard within this time of the last is taken to have met the game's limit. */
const RECENT_MS = 6000;

export class ChatBox {
  input = make("input", { autocomplete: "off", ariaLabel: "Message", enterKeyHint: "send" });
  note = make("p", { className: "chat-note", role: "status" });
  /** Called when the note has changed. */
  onChange = () => {};

  #context;
  #channel;
  #key;
  /** @type {{typed: string, sent: string} | null} the latest line, until it is heard */
  #unheard = null;
  #timer = 0;
  #heardMs = -Infinity;

  /**
   * @param {Context} context
   * @param {Channel} channel
   */
  constructor(context, channel) {
    this.#context = context;
    this.#channel = channel;
    this.#key = `draft ${context.matchId} ${channel.name}`;
    this.input.value = recall(this.#key) ?? "";
    this.input.addEventListener("input", () => this.#edited());
    this.#edited();
  }

  /** Whether the note says why a line was not sent. */
  get refused() {
    return this.note.classList.contains("refusal");
  }

  submit() {
    const typed = this.input.value;
    const sent = this.#channel.fit(typed).trim();
    if (!typed.trim() || (this.#timer && this.#unheard?.typed === typed)) return;
    const closed = this.#channel.closed?.();
    if (closed) return this.#refuse(closed);
    if (!sent) return this.#refuse("the game cannot show any of these characters.");
    const delivered = this.#context.send(this.#channel.encode(sent));
    if (delivered === false) return this.#refuse("the connection is down. Send it again when the game is back.");

    const recent = this.#timer !== 0 || performance.now() - this.#heardMs < RECENT_MS;
    const why = recent ? "too soon after your last line. Send it again." : "the game has not taken it.";
    this.#unheard = { typed, sent };
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      this.#refuse(this.#channel.closed?.() || why);
    }, ECHO_MS);
    this.#say("Sending…");
  }

  /**
   * Takes a line of the player's own that the game has shown, however late.
   * @param {string} text
   */
  heard(text) {
    if (text !== this.#unheard?.sent) return;
    const { typed } = this.#unheard;
    if (this.input.value.startsWith(typed)) this.input.value = this.input.value.slice(typed.length);
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#unheard = null;
    this.#heardMs = performance.now();
    this.#edited();
  }

  #edited() {
    const typed = this.input.value;
    const fitting = this.#channel.fit(typed).trim();
    remember(this.#key, typed);
    this.#say(fitting === typed.trim() ? "" : `Will be sent as: ${fitting || "(nothing)"}`);
  }

  /** @param {string} why */
  #refuse(why) {
    this.#say(`Not sent: ${why}`, true);
  }

  /** @param {string} text */
  #say(text, refused = false) {
    this.note.textContent = text;
    this.note.classList.toggle("refusal", refused);
    this.onChange();
  }
}
