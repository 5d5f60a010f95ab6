// What a house bot had in mind during a replay, which the server works out on request.

/** @import { Vec } from "./math.js" */

/**
 * @typedef {{position: Vec, cleared?: boolean, next?: boolean}} Spot
 * @typedef {{title: string, running: string[], path: Vec[], spots: Spot[]}} Thought
 * @typedef {{tree: string, skill: string, until: number,
 *   running: Track<string>, path: Track<Vec>, spots: Track<Spot>}} Mind
 */
/**
 * @template T
 * @typedef {{tick: number, list: T[] | null}[] | null} Track
 */

/** @type {<T>(track: Track<T>, tick: number) => T[]} */
const listAt = (track, tick) => track?.findLast((change) => change.tick <= tick)?.list ?? [];

/** @type {(title: string) => Thought} */
const blank = (title) => ({ title, running: [], path: [], spots: [] });

export class Thoughts {
  /** By seat. Text stands for one that cannot be shown. @type {Map<number, Mind | string>} */
  #minds = new Map();
  #matchId;
  #onLoad;

  /**
   * @param {string} matchId
   * @param {() => void} onLoad
   */
  constructor(matchId, onLoad) {
    this.#matchId = matchId;
    this.#onLoad = onLoad;
  }

  /** @type {(seat: number, tick: number) => Thought | undefined} */
  at(seat, tick) {
    const mind = this.#minds.get(seat);
    if (mind === undefined) this.#load(seat);
    if (typeof mind !== "object") return blank(mind ?? "");
    if (mind.until === 0) return undefined;
    if (tick > mind.until + 4) return blank("From here on, today's tree would play otherwise.");
    return {
      title: `${mind.tree} · ${mind.skill}`,
      running: listAt(mind.running, tick),
      path: listAt(mind.path, tick),
      spots: listAt(mind.spots, tick),
    };
  }

  /** @param {number} seat */
  async #load(seat) {
    const RETRY_MS = 5000;
    this.#minds.set(seat, "Reading its mind…");
    try {
      const response = await fetch(`/matches/${this.#matchId}/thoughts/${seat}`);
      if (!response.ok) throw new Error(await response.text());
      this.#minds.set(seat, await response.json());
    } catch (error) {
      this.#minds.set(seat, /** @type {Error} */ (error).message);
      setTimeout(() => this.#minds.delete(seat), RETRY_MS);
    }
    this.#onLoad();
  }
}
