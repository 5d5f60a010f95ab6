// Tracers, impacts and the bomb. Each is a function of its age, so a paused replay holds them still.

import { glow, veil } from "./batch.js";
import { Frame, UP, add, between, distance, ease, scatter, unit } from "./math.js";
import { surfaceAt } from "./scenery.js";
import { Shape } from "./shaders.js";
import { recent } from "./timeline.js";
import { drawBomb } from "./weapons.js";
import { BombState, EventType, NO_SEAT, TICK_RATE, Weapon } from "./wire.js";

/** @import { Batch } from "./batch.js" */
/** @import { Vec } from "./math.js" */
/** @import { Scenery } from "./scenery.js" */
/** @import { Timeline } from "./timeline.js" */

const TRACER_TICKS = 7;
const DEBRIS_TICKS = 26;
const HOLE_TICKS = 9 * TICK_RATE;
export const BLAST_TICKS = 3 * TICK_RATE;

/** The face that each impact is on, which is looked for once. @type {WeakMap<Vec, Vec | undefined>} */
const surfaces = new WeakMap();

/** @type {(seed: number, i: number) => Vec} */
const someWay = (seed, i) =>
  unit([scatter(seed, 3 * i) - 0.5, scatter(seed, 3 * i + 1) - 0.5, scatter(seed, 3 * i + 2) - 0.5]);

/**
 * @param {Batch} batch
 * @param {Timeline} timeline
 * @param {Scenery} scenery
 * @param {Vec} muzzle of the weapon in hand
 */
export function drawShots(batch, timeline, scenery, muzzle) {
  const ownShots = timeline.events.filter(({ type }) => type === EventType.shot);
  for (const [{ position, other, tick }, spent] of recent(ownShots, timeline.ownNow, HOLE_TICKS)) {
    if (other === NO_SEAT) drawImpact(batch, scenery, position, tick, spent * HOLE_TICKS);
    else drawDebris(batch, position, UP, tick, (spent * HOLE_TICKS) / DEBRIS_TICKS, 0xb3141c, 0xd42020);
  }
  for (const [{ end, tick }, spent] of recent(timeline.tracers, timeline.now, HOLE_TICKS)) {
    drawImpact(batch, scenery, end, tick, spent * HOLE_TICKS);
  }

  for (const [{ position, weapon }, spent] of recent(timeline.attacks, timeline.ownNow, TRACER_TICKS)) {
    if (weapon !== Weapon.knife) drawTracer(batch, muzzle, position, spent);
  }
  for (const [{ start, end }, spent] of recent(timeline.tracers, timeline.now, TRACER_TICKS)) {
    // A bullet leaves from the eye, but looks right from the gun.
    drawTracer(batch, distance(start, batch.camera.origin) < 0.7 ? muzzle : add(start, UP, -0.2), end, spent);
  }
}

/** @type {(batch: Batch, from: Vec, to: Vec, spent: number) => void} */
function drawTracer(batch, from, to, spent) {
  const [tail, head] = [between(from, to, spent ** 2), between(from, to, Math.min(1, 0.45 + spent))];
  batch.streak(tail, head, 0.026, glow(0xff9a30, 0.7 * (1 - spent)), Shape.puff);
  batch.streak(tail, head, 0.008, glow(0xfff2c0, 1 - spent), Shape.disc);
}

/** @type {(batch: Batch, scenery: Scenery, at: Vec, seed: number, ageTicks: number) => void} */
function drawImpact(batch, scenery, at, seed, ageTicks) {
  if (!surfaces.has(at)) surfaces.set(at, surfaceAt(scenery, at));
  const normal = surfaces.get(at);
  if (!normal) return;
  const face = Frame.facing(add(at, normal, 0.02), normal).rolled(seed);
  const fade = ease(HOLE_TICKS, HOLE_TICKS - TICK_RATE, ageTicks);
  batch.decal(face, 0.13, veil(0x1a1410, 0.55 * fade), Shape.star);
  batch.decal(face, 0.03, veil(0x080606, 0.9 * fade), Shape.disc);
  drawDebris(batch, at, normal, seed, ageTicks / DEBRIS_TICKS, 0xd9ccb4, 0xffd27a);
}

/** @type {(batch: Batch, at: Vec, way: Vec, seed: number, spent: number, cloud: number, specks: number) => void} */
function drawDebris(batch, at, way, seed, spent, cloud, specks) {
  if (spent >= 1) return;
  const size = 0.16 + 0.4 * Math.sqrt(spent);
  batch.spot(add(at, way, 0.08 + 0.3 * spent), size, veil(cloud, 0.65 * (1 - spent)), Shape.puff);
  for (let i = 0; i < 6; i++) {
    const thrown = add(at, add(someWay(seed, i), way), 0.7 * spent);
    batch.spot(add(thrown, UP, -0.8 * spent ** 2), 0.018, veil(specks, 1 - spent), Shape.disc);
  }
}

/** Whether the bomb's light is on. It blinks faster as the fuse burns. @type {(fuseLeft: number) => boolean} */
export const blinks = (fuseLeft) => (Math.sqrt(fuseLeft) * 1.5) % 1 < 0.3;

/** @type {(batch: Batch, timeline: Timeline) => void} */
export function drawLooseBomb(batch, { latest, ownNow, bombSince }) {
  const bomb = latest?.bomb;
  if (!bomb || bomb.state < BombState.dropped) return;
  const lit = bomb.state === BombState.planted && blinks(bomb.fuseLeft);
  if (bomb.state !== BombState.exploded) return drawBomb(batch, new Frame(bomb.position).turned(0.5), lit);
  batch.decal(Frame.facing(add(bomb.position, UP, 0.03), UP), 5, veil(0x0a0808, 0.9), Shape.puff);
  const spent = Math.max(0, ownNow - bombSince) / BLAST_TICKS;
  for (let i = 0; i < 20 && spent < 1; i++) {
    const at = add(add(bomb.position, someWay(bombSince, i), 7 * spent ** 0.3), UP, 2 + 9 * spent * scatter(i));
    batch.spot(at, 3 + 4 * spent, veil(0x2a2420, 0.7 * ease(1, 0.5, spent)), Shape.puff);
    batch.spot(at, 2 + 6 * spent, glow(0xff7a1c, ease(0.55, 0, spent)), Shape.puff);
  }
}
