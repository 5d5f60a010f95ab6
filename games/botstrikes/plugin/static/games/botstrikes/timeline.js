// The latest snapshots, and a clock that runs smoothly a little behind them. Times are in ticks.

import { DEGREE, between, clamp, distance, mix, mixAround, scale, sub } from "./math.js";
import { BombState, EventType, TICK_RATE, inRadians } from "./wire.js";

/** @import { Box, Vec } from "./math.js" */
/** @import { Remote, Snapshot, WireEvent } from "./wire.js" */

/**
 * @typedef {Remote & {pitch: number, velocity: Vec}} Body with its angles in radians
 * @typedef {Box & {name: string}} Site
 * @typedef {{before: Snapshot, after: Snapshot, share: number}} Moment
 */
/**
 * @template T
 * @typedef {T & {tick: number}} Dated
 */

/** Others are shown this late, so that there is a snapshot on either side even if one is held up. */
const DELAY_TICKS = 3;
/** Each time that snapshots run out the delay grows, up to this, and then it slowly shrinks again. */
const MOST_DELAY_TICKS = 8;
const SHRINK_TICKS_PER_SECOND = 0.2;
const CATCH_UP_PER_SECOND = 2;
/** What happens to the seat itself is shown this much sooner, as its lateness is what a player feels. */
const OWN_LEAD_TICKS = 2;
const KEPT_SNAPSHOTS = 48;
const MEMORY_TICKS = 10 * TICK_RATE;
/** A body that moves further than this in a tick has been put there. */
const LEAP_METRES = 1;

export class Timeline {
  /** The moment on the screen. */
  now = 0;
  /** 0 is paused. */
  speed = 1;
  /** @type {Snapshot[]} */
  snapshots = [];
  /** @type {Dated<WireEvent>[]} */
  events = [];
  /** The seat's own, from the moment that they are predicted if they are. @type {Dated<WireEvent>[]} */
  attacks = [];
  /** The seat's player, if it is predicted. @type {Snapshot["player"] | undefined} */
  predicted;
  /** @type {Dated<{start: Vec, end: Vec}>[]} */
  tracers = [];
  /** @type {Dated<{position: Vec, weapon: number}>[]} */
  gunshots = [];
  /** @type {Site[]} */
  sites = [];
  /** When the bomb came into its present state, if that was seen. */
  bombSince = -Infinity;
  /** What the seat's weapon timer began from, which turns it into progress. */
  weaponTimerStart = 0;
  /** @type {number | null} */
  #lastEventId = null;
  #weaponTimer = 0;
  #delay = DELAY_TICKS;

  /** @returns {Snapshot | undefined} */
  get latest() {
    return this.snapshots.at(-1);
  }

  /**
   * @param {Snapshot} snapshot
   * @returns {WireEvent[]} those of its events that are new
   */
  add(snapshot) {
    const { tick } = snapshot.player;
    const { bomb } = snapshot;
    if (!this.latest) this.now = tick - this.#delay * this.speed;
    else if ((bomb?.state ?? BombState.none) !== (this.latest.bomb?.state ?? BombState.none)) this.bombSince = tick;
    if (!this.predicted) this.#timeWeapon(snapshot.player);
    if (this.snapshots.push(snapshot) > KEPT_SNAPSHOTS) this.snapshots.shift();
    if (bomb && bomb.sites.length !== this.sites.length) {
      this.sites = bomb.sites.map(({ id, min, max }) =>
        ({ name: siteName(id), min: scale(min, 0.1), max: scale(max, 0.1) }));
    }

    // Events are repeated until they are acknowledged.
    const fresh = snapshot.events.slice(snapshot.events.findIndex(({ id }) => id === this.#lastEventId) + 1);
    this.#lastEventId = fresh.at(-1)?.id ?? this.#lastEventId;
    remember(this.events, fresh, tick);
    if (!this.predicted) remember(this.attacks, fresh.filter(({ type }) => type === EventType.shot), tick);
    remember(this.tracers, snapshot.tracers, tick);
    remember(this.gunshots, snapshot.gunshots.map((shot) => ({ ...shot, position: scale(shot.position, 0.25) })), tick);
    return fresh;
  }

  /** @param {Snapshot["player"] | undefined} player */
  predict(player) {
    this.predicted = player;
    if (player) this.#timeWeapon(player);
  }

  /** @param {WireEvent} attack */
  predictAttack(attack) {
    remember(this.attacks, [attack], this.ownNow);
  }

  /** @param {Snapshot["player"]} player */
  #timeWeapon({ weaponTimer }) {
    if (weaponTimer > 0) this.weaponTimerStart = Math.max(weaponTimer, this.#weaponTimer && this.weaponTimerStart);
    this.#weaponTimer = weaponTimer;
  }

  /** @param {number} seconds since the last frame */
  advance(seconds) {
    const newest = this.latest?.player.tick ?? 0;
    this.now += seconds * TICK_RATE * this.speed;
    const shortfall = Math.max(0, this.now - newest);
    this.#delay = clamp(this.#delay + shortfall - seconds * SHRINK_TICKS_PER_SECOND, DELAY_TICKS, MOST_DELAY_TICKS);
    const delay = this.#delay * this.speed;
    this.now = mix(this.now, newest - delay, clamp(seconds * CATCH_UP_PER_SECOND));
    this.now = clamp(this.now, newest - 3 * delay, newest);
  }

  /** The moment at which the seat's own events are shown, and its body unless that is predicted. */
  get ownNow() {
    return Math.min(this.now + OWN_LEAD_TICKS, this.latest?.player.tick ?? 0);
  }

  /**
   * @param {number} time
   * @returns {Moment}
   */
  at(time) {
    const next = this.snapshots.findIndex(({ player }) => player.tick >= time);
    const index = next < 0 ? this.snapshots.length - 1 : next;
    const [before, after] = [this.snapshots[Math.max(0, index - 1)], this.snapshots[index]];
    const ticks = after.player.tick - before.player.tick;
    return { before, after, share: ticks > 0 ? clamp((time - before.player.tick) / ticks) : 1 };
  }

  /** @returns {Body[]} the players in sight now */
  bodies() {
    const moment = this.at(this.now);
    const ticks = Math.max(1, moment.after.player.tick - moment.before.player.tick);
    return moment.after.remotes.map((to) => {
      const from = moment.before.remotes.find(({ seat, position }) =>
        seat === to.seat && !leaps(moment, position, to.position)) ?? to;
      return {
        ...to,
        position: between(from.position, to.position, moment.share),
        velocity: scale(sub(to.position, from.position), TICK_RATE / ticks),
        yaw: mixViews({ yaw: from.yaw, pitch: 0 }, { yaw: to.yaw, pitch: 0 }, moment.share).yaw,
        pitch: mix(from.pitchDegrees, to.pitchDegrees, moment.share) * DEGREE,
        motionPhase: from.motion === to.motion
          ? mixAround(from.motionPhase, to.motionPhase, moment.share, 256)
          : to.motionPhase,
      };
    });
  }
}

/** @type {(id: number) => string} */
export const siteName = (id) => " AB"[id];

/** @type {(moment: Moment, from: Vec, to: Vec) => boolean} */
const leaps = ({ before, after }, from, to) =>
  distance(from, to) > LEAP_METRES * (after.player.tick - before.player.tick);

/**
 * Where something is at a moment, given its place in each of the two snapshots.
 * @type {(moment: Moment, from: Vec, to: Vec) => Vec}
 */
export const glide = (moment, from, to) => (leaps(moment, from, to) ? to : between(from, to, moment.share));

/**
 * @param {{yaw: number, pitch: number}} from as on the wire
 * @param {{yaw: number, pitch: number}} to
 * @param {number} share
 * @returns {{yaw: number, pitch: number}} in radians
 */
export const mixViews = (from, to, share) =>
  inRadians({ yaw: mixAround(from.yaw, to.yaw, share, 65536), pitch: mix(from.pitch, to.pitch, share) });

/**
 * @template T
 * @param {Dated<T>[]} list
 * @param {T[]} fresh
 * @param {number} tick
 */
function remember(list, fresh, tick) {
  list.push(...fresh.map((item) => ({ ...item, tick })));
  while (list.length > 0 && list[0].tick < tick - MEMORY_TICKS) list.shift();
}

/**
 * What happened lately, each with the share of its life that has passed.
 * @template {{tick: number}} T
 * @param {T[]} list
 * @param {number} now
 * @param {number} lifeTicks
 * @returns {[item: T, spent: number][]}
 */
export const recent = (list, now, lifeTicks) =>
  list.filter(({ tick }) => tick <= now && now < tick + lifeTicks).map((item) => [item, (now - item.tick) / lifeTicks]);
