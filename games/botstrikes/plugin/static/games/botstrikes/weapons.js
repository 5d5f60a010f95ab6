// The weapons and the bomb, and the hands that hold a weapon in first person.

import { glow } from "./batch.js";
import { Frame, between, distance, ease, scatter } from "./math.js";
import { Shape } from "./shaders.js";
import { TEAM_COLORS, UNIFORMS } from "./teams.js";
import { Weapon } from "./wire.js";

/** @import { Batch } from "./batch.js" */
/** @import { Vec } from "./math.js" */

/**
 * @typedef {object} Handling What is being done with a weapon.
 * @property {number} weapon
 * @property {number} attackTicks since the last attack began
 * @property {number} reload from 0 to 1
 *
 * @typedef {[offset: Vec, size: Vec, color: number, pitch?: number, roundness?: number]} Part
 *
 * @typedef {object} Model with its origin in the right hand
 * @property {Part[]} parts
 * @property {Part} [magazine]
 * @property {Vec} [muzzle]
 * @property {Vec} support where the left hand goes
 * @property {Vec} inView where the right hand is from the eye, in first person
 */

export const GLOVE = 0x55493f;
export const FLASH_TICKS = 3;
const [STEEL, DARK, WOOD, BLADE] = [0x555b66, 0x2b2e35, 0x7d4a2a, 0xd5dde6];

/** @type {Record<number, Model>} */
const MODELS = {
  [Weapon.rifle]: {
    parts: [
      [[0.08, 0.065, 0], [0.3, 0.062, 0.044], DARK],
      [[0.07, 0.098, 0], [0.27, 0.026, 0.038], STEEL, 0, 0.9],
      [[0.1, 0.078, -0.022], [0.1, 0.014, 0.006], STEEL],
      [[0.2, 0.118, 0], [0.035, 0.016, 0.022], DARK],
      [[0.33, 0.062, 0], [0.2, 0.052, 0.05], WOOD, 0, 0.6],
      [[0.32, 0.102, 0], [0.15, 0.028, 0.036], WOOD, 0, 0.9],
      [[0.425, 0.082, 0], [0.018, 0.074, 0.044], DARK],
      [[0.47, 0.1, 0], [0.1, 0.016, 0.016], STEEL, 0, 1],
      [[0.54, 0.072, 0], [0.26, 0.02, 0.02], STEEL, 0, 1],
      [[0.61, 0.104, 0], [0.014, 0.06, 0.01], DARK],
      [[0.67, 0.072, 0], [0.055, 0.03, 0.03], DARK, 0, 0.8],
      [[-0.01, -0.01, 0], [0.042, 0.11, 0.032], WOOD, -0.3],
      [[-0.18, 0.045, 0], [0.24, 0.07, 0.038], WOOD, 0.14, 0.6],
    ],
    magazine: [[0.17, -0.035, 0], [0.066, 0.18, 0.028], STEEL, 0.3],
    muzzle: [0.74, 0.072, 0],
    support: [0.31, 0.02, -0.008],
    inView: [0.36, -0.265, 0.22],
  },
  [Weapon.pistol]: {
    parts: [
      [[0.06, 0.075, 0], [0.2, 0.034, 0.03], 0x8d949e],
      [[0.055, 0.05, 0], [0.18, 0.024, 0.027], DARK],
      [[-0.028, 0.096, 0], [0.012, 0.01, 0.022], DARK],
      [[0.148, 0.096, 0], [0.01, 0.01, 0.005], DARK],
      [[0.04, 0.018, 0], [0.055, 0.006, 0.012], DARK],
      [[-0.005, 0, 0], [0.046, 0.11, 0.03], DARK, -0.22],
    ],
    magazine: [[-0.008, -0.015, 0], [0.036, 0.11, 0.022], STEEL, -0.22],
    muzzle: [0.2, 0.075, 0],
    support: [0.012, -0.032, -0.018],
    inView: [0.46, -0.215, 0.19],
  },
  [Weapon.knife]: {
    parts: [
      [[0, 0.005, 0], [0.032, 0.125, 0.024], DARK, 0, 0.8],
      [[0, 0.068, 0], [0.07, 0.012, 0.026], STEEL],
      [[0.002, 0.145, 0], [0.038, 0.15, 0.006], BLADE, 0, 1],
      [[-0.001, 0.226, 0], [0.022, 0.06, 0.005], BLADE, 0.4, 1],
    ],
    support: [-0.08, -0.14, -0.42],
    inView: [0.44, -0.2, 0.24],
  },
};

/**
 * Draws a weapon as it kicks, swings or is reloaded.
 * @param {Batch} batch
 * @param {Frame} rest where the right hand would be if nothing were going on
 * @param {Handling} handling
 * @returns {{grip: Frame, support: Vec, muzzle: Vec}}
 */
export function drawWeapon(batch, rest, { weapon, attackTicks, reload }) {
  const { parts, magazine, muzzle, support } = MODELS[weapon];
  const tilt = ease(0, 0.15, reload) * ease(1, 0.85, reload);
  const magazineOut = ease(0.18, 0.4, reload) * ease(0.75, 0.5, reload);
  let grip = rest
    .moved([0, 0.03 * tilt, 0])
    .pitched(0.35 * tilt)
    .turned(-0.3 * tilt)
    .rolled(0.5 * tilt);
  if (muzzle) {
    const kick = Math.exp(-attackTicks / 3.5);
    grip = grip.moved([-0.035 * kick, 0, 0]).pitched((weapon === Weapon.pistol ? 0.2 : 0.035) * kick);
  } else {
    const swing = ease(0, 8, attackTicks) * ease(16, 9, attackTicks);
    grip = grip
      .moved([0.22 * swing, 0.08 * swing, -0.2 * swing])
      .rolled(-0.35 - 0.8 * swing)
      .pitched(-0.5 - 0.7 * swing)
      .turned(-0.7);
  }

  /** @type {(frame: Frame, part: Part) => void} */
  const drawPart = (frame, [offset, size, color, pitch = 0, roundness]) =>
    batch.block(frame.moved(offset).pitched(pitch), [0, 0, 0], size, color, roundness);
  for (const part of parts) drawPart(grip, part);
  let leftHand = (muzzle ? grip : rest).at(support);
  if (magazine) {
    const pulled = grip.moved([0, -0.3 * magazineOut, 0]);
    drawPart(pulled, magazine);
    leftHand = between(leftHand, pulled.moved([0, -0.04, -0.02]).at(magazine[0]), tilt);
  }
  const tip = grip.at(muzzle ?? [0, 0, 0]);
  if (muzzle && attackTicks < FLASH_TICKS) {
    const [strength, spin] = [1 - attackTicks / FLASH_TICKS / 2, 6 * scatter(tip[0] * 1e4, tip[1] * 1e4)];
    const size = Math.min(1.3, 0.65 * distance(tip, batch.camera.origin)); // so that one's own hides no target
    batch.spot(tip, 0.28 * size, glow(0xff8a24, 0.5 * strength), Shape.puff);
    batch.spot(tip, 0.2 * size, glow(0xffc870, 1.8 * strength), Shape.star, spin);
  }
  return { grip, support: leftHand, muzzle: tip };
}

/**
 * Draws the weapon and arms of the player whose eyes these are.
 * @param {Batch} batch
 * @param {Frame} sway the camera, moved by the player's steps and turns
 * @param {Handling} handling
 * @param {number} team
 * @returns {Vec} the muzzle
 */
export function drawInHand(batch, sway, handling, team) {
  const [color, { cloth }] = [TEAM_COLORS[team], UNIFORMS[team]];
  const { grip, support, muzzle } = drawWeapon(
    batch,
    sway.moved(MODELS[handling.weapon].inView).turned(-0.04),
    handling,
  );
  /** @type {[hand: Vec, elbow: Vec][]} */
  const arms = [
    [grip.origin, sway.at([0.12, -0.39, 0.35])],
    [support, sway.at([0.3, -0.43, -0.06])],
  ];
  for (const [hand, elbow] of arms) {
    const palm = new Frame(hand, grip.forward, grip.up);
    batch.block(palm, [0, -0.005, 0], [0.085, 0.066, 0.06], GLOVE, 0.8);
    batch.rod(palm.at([-0.015, 0.012, -0.026]), palm.at([0.045, 0.022, -0.022]), 0.021, GLOVE);
    batch.rod(hand, between(hand, elbow, 0.15), 0.046, GLOVE);
    batch.rod(between(hand, elbow, 0.19), between(hand, elbow, 0.21), 0.066, color);
    batch.rod(between(hand, elbow, 0.25), elbow, 0.07, cloth);
    batch.rod(between(hand, elbow, 0.5), between(hand, elbow, 0.62), 0.078, color);
  }
  return muzzle;
}

/** @type {(batch: Batch, frame: Frame, lit: boolean) => void} */
export function drawBomb(batch, frame, lit) {
  for (const side of [-0.085, 0, 0.085]) batch.block(frame, [0, 0.045, side], [0.36, 0.085, 0.085], 0xc23a2a, 0.9);
  for (const end of [-0.12, 0.12]) batch.block(frame, [end, 0.045, 0], [0.04, 0.095, 0.27], DARK);
  batch.block(frame, [0, 0.1, 0], [0.15, 0.04, 0.13], STEEL);
  batch.block(frame, [0.02, 0.12, 0], [0.05, 0.008, 0.1], 0x9dff8a);
  if (lit) batch.spot(frame.at([-0.04, 0.16, 0]), 0.24, glow(0xff3020, 1.6), Shape.puff);
}
