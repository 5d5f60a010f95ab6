// Vectors in metres, and angles in radians. Y is up; yaw 0 faces +x, and turns right toward +z.

/** @typedef {[number, number, number]} Vec */
/** @typedef {{min: Vec, max: Vec}} Box */

export const TURN = 2 * Math.PI;
export const DEGREE = Math.PI / 180;
/** @type {Vec} */
export const UP = [0, 1, 0];

/** @type {(x: number, low?: number, high?: number) => number} */
export const clamp = (x, low = 0, high = 1) => Math.min(high, Math.max(low, x));
/** @type {(a: number, b: number, share: number) => number} */
export const mix = (a, b, share) => a + (b - a) * share;
/** Goes from 0 to 1 as x goes from one bound to the other. @type {(from: number, to: number, x: number) => number} */
export function ease(from, to, x) {
  const t = clamp((x - from) / (to - from));
  return t * t * (3 - 2 * t);
}
/**
 * Mixes values that wrap round, by the short way.
 * @type {(a: number, b: number, share: number, period?: number) => number}
 */
export const mixAround = (a, b, share, period = TURN) => a + (b - a - period * Math.round((b - a) / period)) * share;

/** @type {(a: Vec, b: Vec, times?: number) => Vec} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
/** @type {(a: Vec, b: Vec) => Vec} */
export const sub = (a, b) => add(a, b, -1);
/** @type {(a: Vec, times: number) => Vec} */
export const scale = (a, times) => [a[0] * times, a[1] * times, a[2] * times];
/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vec) => number} */
export const length = (a) => Math.sqrt(dot(a, a));
/** @type {(a: Vec, b: Vec) => number} */
export const distance = (a, b) => length(sub(a, b));
/** @type {(a: Vec) => Vec} */
export const unit = (a) => scale(a, 1 / (length(a) || 1));
/** @type {(a: Vec, b: Vec, share: number) => Vec} */
export const between = (a, b, share) => add(a, sub(b, a), share);
/** @type {(direction: Vec) => number} */
export const yawOf = (direction) => Math.atan2(direction[2], direction[0]);
/** @type {(box: Box) => Vec} */
export const centre = (box) => between(box.min, box.max, 0.5);
/** @type {(box: Box, point: Vec, margin?: number) => boolean} */
export const holds = (box, point, margin = 0) =>
  point.every((x, axis) => x >= box.min[axis] - margin && x <= box.max[axis] + margin);

/**
 * A number from 0 to 1 that looks random, and is always the same for its arguments.
 * @type {(a: number, b?: number) => number}
 */
export function scatter(a, b = 0) {
  let x = Math.imul(a, 0x9e3779b1) ^ Math.imul(b + 1, 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 15), 0x2c1b3c6d);
  x = Math.imul(x ^ (x >>> 13), 0x297a2d39);
  return (x >>> 8) / (1 << 24);
}

/** Splits 0xRRGGBB. @type {(color: number) => Vec} */
export const rgb = (color) => [(color >> 16) / 255, ((color >> 8) & 255) / 255, (color & 255) / 255];

/** A place and the way that something there faces. Its methods return new frames. */
export class Frame {
  /**
   * @param {Vec} origin
   * @param {Vec} forward
   * @param {Vec} up
   */
  constructor(origin, forward = [1, 0, 0], up = UP) {
    this.origin = origin;
    this.forward = forward;
    this.up = up;
    this.right = cross(forward, up);
  }

  /** @type {(origin: Vec, direction: Vec) => Frame} */
  static facing(origin, direction) {
    const forward = unit(direction);
    const right = unit(cross(forward, Math.abs(forward[1]) > 0.999 ? [1, 0, 0] : UP));
    return new Frame(origin, forward, cross(right, forward));
  }

  /** @param {Vec} local ahead, up and to the right */
  at([ahead, up, right]) {
    return add(add(add(this.origin, this.forward, ahead), this.up, up), this.right, right);
  }

  /** @param {Vec} local */
  moved(local) {
    return new Frame(this.at(local), this.forward, this.up);
  }

  /** @param {number} angle to the right */
  turned(angle) {
    return new Frame(this.origin, swing(this.forward, this.right, angle), this.up);
  }

  /** @param {number} angle upward */
  pitched(angle) {
    return new Frame(this.origin, swing(this.forward, this.up, angle), swing(this.up, this.forward, -angle));
  }

  /** @param {number} angle clockwise, seen from behind */
  rolled(angle) {
    return new Frame(this.origin, this.forward, swing(this.up, this.right, angle));
  }
}

/** @type {(axis: Vec, toward: Vec, angle: number) => Vec} */
const swing = (axis, toward, angle) => add(scale(axis, Math.cos(angle)), toward, Math.sin(angle));
