// The player's commands, and where they lead before the server has answered. Commands go out by this page's clock,
// and those that a snapshot has not acknowledged are played again on top of it.

import { add, between, distance, mix, scale, sub } from "./math.js";
import { TICK_RATE, decodeSnapshot, encodeCommand } from "./wire.js";

/** @import { Controls } from "./controls.js" */
/** @import { Vec } from "./math.js" */
/** @import { Predictor } from "./predictor.js" */
/** @import { Snapshot, WireEvent } from "./wire.js" */

/** A round trip of a second. */
const MOST_PENDING = 64;
/** A page that was held up makes up for no more ticks than this, since the server's queue has room for 8. */
const MOST_AT_ONCE = 5;
/** After this long without a snapshot the player stands still, as on the server. */
const SILENCE_MS = 500;
/** The server's queue should never run dry, and anything more in it is delay. Its depth is watched for this long. */
const WATCHED_TICKS = 2 * TICK_RATE;
const SPARE_COMMANDS = 1;
const CROWDED_DEPTH = 6;
/** A correction fades at this rate, unless it is so long that the player has been put elsewhere. */
const FADE_PER_SECOND = 12;
const LEAP_METRES = 2;

export class Prediction {
  /** Until the module has come, the player is where the server last said. @type {Predictor | undefined} */
  predictor;
  /** @type {(attack: WireEvent) => void} */
  onAttack = () => {};

  #controls;
  #send;
  /** @type {{message: Uint8Array, tick: number, heardMs: number} | undefined} */
  #latest;
  /** @type {{sequence: number, packet: Uint8Array}[]} */
  #pending = [];
  #sequence = 0;
  /** After every command that has been sent. @type {Snapshot["player"] | undefined} */
  #player;
  /** From there to where the player is shown. @type {Vec} */
  #offset = [0, 0, 0];
  /** @type {number[]} */
  #depths = [];
  #owedTicks = 0;
  #clockMs = 0;

  /**
   * @param {Controls} controls
   * @param {(message: Uint8Array) => unknown} send
   */
  constructor(controls, send) {
    this.#controls = controls;
    this.#send = send;
  }

  /** A new link knows nothing of the last one's commands. */
  restart() {
    this.#latest = this.#player = undefined;
    this.#pending = [];
    this.#depths = [];
  }

  /**
   * @param {Uint8Array} message
   * @param {Snapshot} snapshot the same, decoded
   * @returns {number} by how many metres it corrects the prediction
   */
  reconcile(message, snapshot) {
    const { tick, commandAck, inputDepth } = snapshot.player;
    const expected = this.#player;
    this.#latest = { message, tick, heardMs: performance.now() };
    this.#sequence = Math.max(this.#sequence, commandAck);
    this.#pending = this.#pending.filter(({ sequence }) => sequence > commandAck);
    if (commandAck > 0) this.#depths = [...this.#depths.slice(1 - WATCHED_TICKS), inputDepth];
    const { player } = this.#predict(message);
    this.#player = player;
    this.#controls.follow(snapshot, player.weapon);
    if (!expected || !this.predictor) return 0;
    const metres = distance(expected.position, player.position);
    this.#offset = metres > LEAP_METRES ? [0, 0, 0] : add(this.#offset, sub(expected.position, player.position));
    return metres;
  }

  /**
   * Sends the commands that are due. Snapshots call for this as well as frames, which a hidden tab lacks.
   * @param {number} viewTime the moment on the screen, which the server tests shots against
   */
  run(viewTime) {
    const nowMs = performance.now();
    const seconds = (nowMs - this.#clockMs) / 1000;
    this.#clockMs = nowMs;
    this.#offset = scale(this.#offset, Math.exp(-FADE_PER_SECOND * seconds));
    if (!this.#latest || nowMs > this.#latest.heardMs + SILENCE_MS) return;
    const mostTicks = this.#pending.length > 0 || this.#depths.length > 0 ? MOST_AT_ONCE : 1;
    this.#owedTicks = Math.min(this.#owedTicks + seconds * TICK_RATE * this.#pace(), mostTicks);
    for (; this.#owedTicks >= 1; this.#owedTicks--) {
      const sequence = ++this.#sequence;
      const packet = encodeCommand(this.#latest.tick, { ...this.#controls.take(), sequence, viewTime });
      this.#send(packet);
      this.#pending = [...this.#pending.slice(1 - MOST_PENDING), { sequence, packet }];
      const { player, events } = this.#predict(this.#latest.message);
      this.#player = player;
      if (this.predictor) events.forEach(this.onAttack);
    }
  }

  /**
   * The player between the last command and the next, which is made of the keys that are down now. So a key shows in
   * the very next frame.
   * @returns {Snapshot["player"] | undefined}
   */
  shown() {
    if (!this.predictor || !this.#latest || !this.#player) return undefined;
    const coming = encodeCommand(0, { ...this.#controls.peek(), sequence: this.#sequence + 1, viewTime: 0 });
    const [from, to, share] = [this.#player, this.#predict(this.#latest.message, coming).player, this.#owedTicks];
    return {
      ...from,
      position: add(between(from.position, to.position, share), this.#offset),
      recoilYaw: mix(from.recoilYaw, to.recoilYaw, share),
      recoilPitch: mix(from.recoilPitch, to.recoilPitch, share),
    };
  }

  /** @type {(message: Uint8Array, ...more: Uint8Array[]) => Snapshot} */
  #predict(message, ...more) {
    const packets = [...this.#pending.map(({ packet }) => packet), ...more];
    return this.predictor ? this.predictor(message, packets) : decodeSnapshot(message);
  }

  /** How fast this clock runs, as a share of the server's. */
  #pace() {
    if (this.#depths.length === 0) return 1;
    if (this.#depths[this.#depths.length - 1] >= CROWDED_DEPTH) return 0.85;
    const least = Math.min(...this.#depths);
    return least > SPARE_COMMANDS ? 0.98 : least < SPARE_COMMANDS ? 1.01 : 1;
  }
}
