// What moves in a picture, gathered afresh for each frame.

import { Frame, between, cross, distance, rgb, scale, sub, unit } from "./math.js";

/** @import { Vec } from "./math.js" */
/** @typedef {[r: number, g: number, b: number, a: number]} Tint premultiplied */

/** Floats in an instance, as the shaders read them. */
export const BLOCK_LAYOUT = [3, 3, 3, 4, 3];
export const SPRITE_LAYOUT = [3, 3, 3, 4, 1];

/** Light that adds to what is behind it. @type {(color: number, strength: number) => Tint} */
export const glow = (color, strength) => [...scale(rgb(color), strength), 0];
/** Matter that covers it. @type {(color: number, opacity: number) => Tint} */
export const veil = (color, opacity) => [...scale(rgb(color), opacity), opacity];

export class Batch {
  /** @type {number[]} */
  blocks = [];
  /** @type {number[]} */
  sprites = [];

  /** @param {Frame} camera */
  constructor(camera) {
    this.camera = camera;
  }

  /**
   * @param {Frame} frame
   * @param {Vec} offset of the block's middle
   * @param {Vec} size
   * @param {number} color
   * @param {number} [roundness] 1 makes a cube a ball
   */
  block(frame, offset, size, color, roundness = 0.35) {
    this.blocks.push(
      ...frame.at(offset),
      ...frame.forward,
      ...frame.up,
      ...size,
      (Math.min(...size) / 2) * roundness,
      ...rgb(color),
    );
  }

  /** A rounded rod. @type {(from: Vec, to: Vec, width: number, color: number) => void} */
  rod(from, to, width, color) {
    this.block(
      Frame.facing(between(from, to, 0.5), sub(to, from)),
      [0, 0, 0],
      [distance(from, to) + width * 0.7, width, width],
      color,
      0.85,
    );
  }

  /**
   * A sprite that lies across a frame's forward axis.
   * @type {(frame: Frame, radius: number, tint: Tint, shape: number) => void}
   */
  decal(frame, radius, tint, shape) {
    this.sprites.push(...frame.origin, ...scale(frame.right, radius), ...scale(frame.up, radius), ...tint, shape);
  }

  /**
   * A sprite that faces the camera.
   * @type {(at: Vec, radius: number, tint: Tint, shape: number, spin?: number) => void}
   */
  spot(at, radius, tint, shape, spin = 0) {
    this.decal(new Frame(at, this.camera.forward, this.camera.up).rolled(spin), radius, tint, shape);
  }

  /**
   * A sprite stretched between two points.
   * @type {(from: Vec, to: Vec, radius: number, tint: Tint, shape: number) => void}
   */
  streak(from, to, radius, tint, shape) {
    const along = scale(sub(to, from), 0.5);
    const across = scale(unit(cross(along, sub(from, this.camera.origin))), radius);
    this.sprites.push(...between(from, to, 0.5), ...across, ...along, ...tint, shape);
  }
}
