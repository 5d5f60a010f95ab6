// The lounge's chat. A line is kept until the arena has taken it, or goes back to the box with the reason why not.

import { find, followLog, make } from "./dom.js";

/** @import { Connection } from "./connection.js" */
/** @typedef {{username: string, message: string}} Line */

const DRAFT = "lounge-draft";
const NEXT_LINE_MS = 750; // the arena takes one line in 700 ms

export class LoungeChat {
  #connection;
  #box = find("#say input", HTMLInputElement);
  #refusal = find("#say-refusal");
  /** @type {Line[]} */
  #log = [];
  /** @type {string[]} lines that the arena has yet to take */
  #waiting = [];
  /** How often the first of them was in the log when it was sent, or -1 if it has not been. */
  #copiesWhenSent = -1;
  #inLounge = false;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    this.#box.value ||= sessionStorage.getItem(DRAFT) ?? "";
    this.#box.addEventListener("input", () => this.#keep());
    find("#say").addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.#box.value.trim()) return;
      this.#waiting.push(this.#box.value.trim());
      this.#box.value = "";
      this.#refusal.replaceChildren();
      this.#sendNext();
    });
  }

  /** @param {Line[]} log */
  show(log) {
    this.#log = log;
    const me = find("#me").textContent ?? "";
    /** @type {(name: string, text: string, className: string) => HTMLElement} */
    const row = (name, text, className) => make("li", { className }, make("strong", {}, name), make("bdi", {}, text));
    const said = log.map(({ username, message }) => row(username, message, username === me ? "mine" : ""));
    const unsent = this.#inLounge ? [] : this.#waiting.map((text) => row(me, `${text} (not sent yet)`, "mine quiet"));
    followLog(find("#chat"), () => find("#chat").replaceChildren(...said, ...unsent));
  }

  /** The session is in the lounge, and has been shown its log. */
  joined() {
    // A line that was on its way when the connection went may have arrived.
    const arrived = this.#copiesWhenSent >= 0 && this.#copies() > this.#copiesWhenSent;
    if (!this.#inLounge && arrived) this.#waiting.shift();
    if (!this.#inLounge) this.#copiesWhenSent = -1;
    this.#inLounge = true;
    this.#sendNext();
  }

  lost() {
    this.#inLounge = false;
    this.show(this.#log);
  }

  taken() {
    this.#waiting.shift();
    this.#keep();
    if (this.#waiting.length === 0) this.#copiesWhenSent = -1;
    else setTimeout(() => this.#resume(), NEXT_LINE_MS);
  }

  /** @param {string} why */
  refused(why) {
    this.#box.value = [...this.#waiting.splice(0), this.#box.value].join(" ").trim();
    this.#copiesWhenSent = -1;
    this.#refusal.textContent = why;
    this.#keep();
  }

  #resume() {
    this.#copiesWhenSent = -1;
    this.#sendNext();
  }

  #sendNext() {
    if (this.#inLounge && this.#waiting.length > 0 && this.#copiesWhenSent < 0) {
      this.#copiesWhenSent = this.#copies();
      this.#connection.tell({ t: "chat", message: this.#waiting[0] });
    }
    this.#keep();
    this.show(this.#log);
  }

  #copies() {
    const [me, text] = [find("#me").textContent, this.#waiting[0]?.normalize()];
    return this.#log.filter(({ username, message }) => username === me && message === text).length;
  }

  /** Words that have not been taken are in the box again after a reload. */
  #keep() {
    sessionStorage.setItem(DRAFT, [...this.#waiting, this.#box.value].join(" ").trim());
  }
}
