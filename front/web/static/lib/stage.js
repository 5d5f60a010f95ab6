// The interface between a page and a game's viewer, which is the module games/NAME.js.
// docs/play/web.md describes it.

import { find } from "./dom.js";

/**
 * @typedef {object} Seat
 * @property {string} name
 * @property {"human" | "bot" | "guest" | "house" | ""} kind
 * @property {number} side
 * @property {string} role
 *
 * @typedef {object} Setting What the server says about the match.
 * @property {"play" | "watch" | "replay"} mode
 * @property {string} game
 * @property {string} matchId
 * @property {number} tickRate
 * @property {string[]} sides
 * @property {Seat[] | null} seats null at a private table and in a demo
 *
 * @typedef {object} Hooks
 * @property {string} mapUrl the match's map file
 * @property {HTMLElement | null} beside a column next to the stage, for help and chat
 * @property {(message: Uint8Array) => boolean | void} send passes a wire message to this reader's link. It returns
 *   false while the connection is down
 * @property {AbortSignal} signal aborted when the viewer is to let go of everything
 *
 * @typedef {Setting & Hooks} Context
 *
 * @typedef {object} Viewer
 * @property {(seat: number) => void} begin A new link starts, for a seat or ALL_SEEING: first of all,
 *   after a reconnect, and after each seek. Its messages do not follow on from the last link's.
 * @property {(message: Uint8Array) => void} receive takes one wire message, which it may keep
 * @property {(speed: number) => void} [setSpeed] of a replay; 0 is paused
 * @property {(shown: boolean) => void} [setDebug] shows or hides what bots draw for debugging
 * @property {() => Record<string, string>} [camera] the viewer's own choices, for a replay's address
 * @property {(address: URLSearchParams) => void} [setCamera] takes them back, from text that anybody may have written
 * @property {() => void} [onCamera] set by the page, and called by the viewer when they change
 *
 * @typedef {{tick: number, type: string, data?: any}} GameEvent
 * @typedef {{text: string, major?: boolean}} Caption
 *
 * @typedef {object} GameModule
 * @property {(root: HTMLElement, context: Context) => Viewer | Promise<Viewer>} mount
 * @property {() => string} [unsupported] why this browser cannot play the game, or ""
 * @property {(event: GameEvent, setting: Setting) => Caption | null} [caption] for a replay's list of
 *   events; null leaves one out
 * @property {(seat: number, setting: Setting, events: GameEvent[]) => {name: string, css: string} | null} [seatColor]
 *   by which a seat is known in a replay's picture
 */

/** The seat of a reader who has none. */
export const ALL_SEEING = -2;

/** The page's #stage, with its game's viewer mounted. */
export class Stage {
  /**
   * @param {Hooks["send"]} send
   * @returns {Promise<Stage>}
   */
  static async mount(send) {
    const root = find("#stage");
    const note = find("#stage .stage-note");
    const stop = new AbortController();
    /** @type {Setting} */
    const setting = JSON.parse(root.dataset.setting ?? "");
    try {
      /** @type {GameModule} */
      const game = await import(`../games/${setting.game}.js`);
      const beside = document.getElementById("beside");
      const hooks = { mapUrl: `/matches/${setting.matchId}/map`, beside, send, signal: stop.signal };
      return new Stage(setting, game, await game.mount(root, { ...setting, ...hooks }), note, stop);
    } catch (error) {
      note.textContent = `This game cannot be shown here: ${/** @type {Error} */ (error).message}`;
      throw error;
    }
  }

  #note;
  #stop;

  /**
   * @param {Setting} setting
   * @param {GameModule} game
   * @param {Viewer} viewer
   * @param {HTMLElement} note
   * @param {AbortController} stop
   */
  constructor(setting, game, viewer, note, stop) {
    this.setting = setting;
    this.game = game;
    this.viewer = viewer;
    this.#note = note;
    this.#stop = stop;
  }

  /** @param {Uint8Array} message */
  receive = (message) => {
    this.say("");
    this.viewer.receive(message);
  };

  /** @param {string} text shown over the picture until the next message comes */
  say(text) {
    if (this.#note.textContent !== text) this.#note.textContent = text;
  }

  /** Has the viewer let go of the controls. Its last picture stays. */
  stop() {
    this.#stop.abort();
  }
}
