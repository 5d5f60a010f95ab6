// A socket that notices when it has gone silent, and connects again for as long as it takes.

import { ENDED, Socket } from "./socket.js";

/** @import { Control } from "./socket.js" */

// Silence is counted in beats of a timer and not by the clock, so that a page which was busy or asleep reads its
// messages before it judges.
const BEAT_MS = 500;
const PING_AFTER = 2;
const GIVE_UP_AFTER = 7;
const MOST_FOR_A_HANDSHAKE = 20;
const RETRY_AFTER = 1;

/** The codes of errors after which connecting again is not welcome. */
export const TURNED_AWAY = ["access_blocked", "kicked", "too_many_connections", "signed_out"];

export class Connection {
  /** @type {(message: Control) => void} */
  onControl = () => {};
  /** @type {(message: Uint8Array) => void} */
  onGame = () => {};
  /** @type {(up: boolean) => void} told ahead of a new socket's first message, and of every failure */
  onState = () => {};
  /** @type {(() => void) | null} if set, a socket that comes to its proper end is not opened again */
  onEnd = null;
  up = false;

  /** @type {Socket | null} */
  #socket = null;
  #silentBeats = 0;
  #failures = 0;
  #timer;

  /** @param {string} path may be changed, for the next socket */
  constructor(path) {
    this.path = path;
    this.#timer = setInterval(() => this.#beat(), BEAT_MS);
    this.#open();
  }

  #open() {
    const socket = (this.#socket = new Socket(this.path));
    this.#silentBeats = 0;
    socket.onControl = (message) => {
      this.#heard();
      if (message.t !== "pong") this.onControl(message);
    };
    socket.onGame = (message) => {
      this.#heard();
      this.onGame(message);
    };
    socket.onClose = ({ code }) => {
      if (code !== ENDED || !this.onEnd) return this.#drop();
      this.close();
      this.onEnd();
    };
  }

  #heard() {
    this.#silentBeats = 0;
    if (this.up) return;
    this.up = true;
    this.#failures = 0;
    this.onState(true);
  }

  #drop() {
    this.#socket?.close();
    this.#socket = null;
    this.#silentBeats = 0;
    this.#failures++;
    this.up = false;
    this.onState(false);
  }

  #beat() {
    this.#silentBeats++;
    if (!this.#socket) {
      if (this.#silentBeats >= RETRY_AFTER + Math.min(this.#failures >> 3, 4)) this.#open();
      return;
    }
    // A handshake takes several round trips, so each try at one is given longer.
    const patience = this.up ? GIVE_UP_AFTER : Math.min(GIVE_UP_AFTER + 2 * this.#failures, MOST_FOR_A_HANDSHAKE);
    if (this.#silentBeats === PING_AFTER) this.#socket.tell({ t: "ping" });
    else if (this.#silentBeats >= patience) this.#drop();
  }

  /**
   * @param {Uint8Array} message one of the game's own
   * @returns {boolean} false if it was not sent, since the connection is down
   */
  send(message) {
    if (this.up) this.#socket?.send(message);
    return this.up;
  }

  /**
   * @param {object} message
   * @returns {boolean} as for send
   */
  tell(message) {
    if (this.up) this.#socket?.tell(message);
    return this.up;
  }

  /** Closes it for good, without calling any handler again. */
  close() {
    clearInterval(this.#timer);
    this.#socket?.close();
    this.#socket = null;
    this.up = false;
  }
}
