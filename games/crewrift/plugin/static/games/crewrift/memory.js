// What earlier frames showed and later ones do not repeat. It lasts through a reload.

import { recall, remember } from "../../lib/kept.js";
import { numberIn } from "./sight.js";

/** @import { Line, Sight } from "./sight.js" */

/** @typedef {{killTicks: number, voteTicks: number, gameTicks: number}} Timers */

/** A whole meeting may hide in a gap between frames of this many ticks. */
const LONG_GAP_TICKS = 120;
const SAVE_TICKS = 24;

const blank = () => ({
  tick: 0,
  phase: "",
  color: "",
  role: /** @type {"crew" | "imposter" | ""} */ (""),
  dead: false,
  /** Their colours, if the viewer is one. */
  imposters: /** @type {string[]} */ ([]),
  rules: /** @type {Timers | null} */ (null),
  playedTicks: 0,
  /** Whether frames were missed, so that playedTicks is an estimate. */
  missedPlay: false,
  voteEndTick: /** @type {number | null} */ (null),
  meetings: /** @type {Line[][]} */ ([]),
});

/** @typedef {ReturnType<typeof blank>} Known */

/**
 * The figures of the GAME INFO screen. Times are in ticks.
 * @param {string[]} texts
 */
export function readRules(texts) {
  const [, killTicks, imposters, tasks, voteTicks, gameTicks] = texts.map((text) => numberIn(text) ?? 0);
  return { killTicks, imposters, tasks, voteTicks, gameTicks };
}

export class Memory {
  /** @type {Known} */
  known;
  #key;

  /** @param {string} key */
  constructor(key) {
    this.#key = key;
    this.known = recall(key) ?? blank();
  }

  /**
   * @param {Sight} sight
   * @returns {Line[]} the chat that is new in it
   */
  add(sight) {
    const { phase, tick } = sight;
    const opening = (phase === "lobby" || phase === "info") && phase !== this.known.phase;
    if (opening || tick < this.known.tick) this.known = blank();
    const known = this.known;
    if (phase === "info") known.rules = readRules(sight.texts);
    this.#learnSelf(sight);
    this.#keepTime(sight);
    if (phase === "vote" && known.phase !== "vote") known.meetings.push([]);
    const said = known.meetings.at(-1) ?? [];
    const fresh = sight.chat.slice(overlap(said, sight.chat));
    said.push(...fresh);

    const worthSaving = fresh.length > 0 || phase !== known.phase || tick % SAVE_TICKS === 0;
    Object.assign(known, { phase, tick });
    if (worthSaving) remember(this.#key, known);
    return fresh;
  }

  /** Whether frames that the clocks need were missed. */
  get behind() {
    return this.known.missedPlay || (!this.known.rules && this.known.phase !== "lobby");
  }

  /** @param {Timers & {phase: string, tick: number, playedTicks: number}} summary the match's, from the API */
  catchUp({ phase, tick, playedTicks, killTicks, voteTicks, gameTicks }) {
    const known = this.known;
    known.rules = { killTicks, voteTicks, gameTicks };
    known.playedTicks = playedTicks + (phase === "Playing" ? known.tick - tick : 0);
    known.missedPlay = false;
  }

  /** @param {Sight} sight */
  #learnSelf({ phase, texts, color, dead, at, tasks, killPercent, revealed, ejected }) {
    const known = this.known;
    known.color = color || known.color;
    known.dead ||= dead || (ejected !== "" && ejected === known.color);
    if (phase === "reveal") known.role = texts[0] === "IMPS" ? "imposter" : "crew";
    if (phase === "reveal" && known.role === "imposter") known.imposters = revealed;
    if (killPercent !== null) known.role = "imposter";
    else if (at && (!dead || tasks.length > 0)) known.role = "crew";
  }

  /** @param {Sight} sight */
  #keepTime({ phase, tick, voteShareLeft }) {
    const known = this.known;
    const gap = tick - known.tick;
    if (known.phase === "play") known.playedTicks += gap;
    if (known.phase && gap > LONG_GAP_TICKS) {
      known.missedPlay = true;
      known.voteEndTick = null;
    }
    if (!known.rules || voteShareLeft === null) {
      known.voteEndTick = null;
      return;
    }
    // The bar moves in coarse steps, and each gives a latest possible end.
    known.voteEndTick = Math.min(known.voteEndTick ?? Infinity, tick + voteShareLeft * known.rules.voteTicks);
  }
}

/**
 * How many of the lines on the screen are the end of what has been logged. Any after those is new, even a repeat.
 * @param {Line[]} logged
 * @param {Line[]} shown
 */
function overlap(logged, shown) {
  for (let count = Math.min(logged.length, shown.length); count > 0; count--) {
    const end = logged.slice(-count);
    if (end.every(({ color, text }, i) => color === shown[i].color && text === shown[i].text)) return count;
  }
  return 0;
}
