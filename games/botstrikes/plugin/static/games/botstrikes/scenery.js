// A map as the server has parsed it, and the triangles that show it.

import { Frame, UP, add, between, centre, clamp, cross, distance, dot, holds, rgb, sub, unit } from "./math.js";
import { PATTERNS, patternFor } from "./patterns.js";

/** @import { Box, Vec } from "./math.js" */
/** @import { Site } from "./timeline.js" */

/**
 * @typedef {Box & {slope: Vec, thin?: boolean, material: string, color: number}} Solid
 *
 * @typedef {object} Scenery
 * @property {Box} bounds
 * @property {Solid[]} solids
 * @property {(Box & {name: string, key: string})[]} [areas]
 * @property {{position: Vec, yaw: number}[]} spawns with the yaw in degrees
 * @property {number} standEye metres above the feet
 * @property {number} crouchEye
 *
 * @typedef {[Vec, Vec, Vec, Vec]} Quad anticlockwise from the bottom left, seen from outside
 */

/** The way to the sun. */
export const SUN = unit([0.52, 0.74, -0.42]);
export const SITE_COLOR = 0xe23b2e;

/** What the shader draws on a face besides its pattern. */
export const Trim = { none: 0, crate: 1, building: 2, stencil: 3 };

/** @type {(solid: Solid) => boolean} */
export const isBuilding = (solid) => solid.max[1] - solid.min[1] >= 3.5 && !isRamp(solid);
/** @type {(solid: Solid) => boolean} */
const isRamp = ({ slope }) => slope[0] !== 0 || slope[2] !== 0;

/**
 * @param {Solid} solid
 * @returns {Quad[]} its four sides, then its top and bottom
 */
function facesOf(solid) {
  const { min, max, slope } = solid;
  const middle = centre(solid);
  /** @type {Vec[]} */
  const low = [[min[0], min[1], max[2]], [max[0], min[1], max[2]], [max[0], min[1], min[2]], min];
  const SLIVER = 0.001; // keeps a ramp's low end a true quad
  /** @type {Vec[]} */
  const high = low.map((p) => [p[0], isRamp(solid) ? middle[1] + dot(slope, sub(p, middle)) + SLIVER : max[1], p[2]]);
  const sides = low.map((_, i) => [low[i], low[(i + 1) % 4], high[(i + 1) % 4], high[i]]);
  return /** @type {Quad[]} */ ([...sides, high, low.toReversed()]);
}

/** @type {(quad: Quad) => Vec} */
const normalOf = ([a, b, c, d]) => unit(cross(sub(c, a), sub(d, b)));

/** Floats in a vertex: position, normal, colour, place on the face and the face's size, pattern and trim. */
export const VERTEX_LAYOUT = [3, 3, 3, 4, 2];

/** @type {(vertices: number[], quad: Quad, color: number, pattern: string, trim: number) => void} */
function addQuad(vertices, quad, color, pattern, trim) {
  const [width, height] = [distance(quad[0], quad[1]), distance(quad[0], quad[3])];
  const [normal, paint, layer] = [normalOf(quad), rgb(color), PATTERNS.indexOf(pattern)];
  for (const i of [0, 1, 2, 0, 2, 3]) {
    const corner = [i === 1 || i === 2 ? width : 0, i > 1 ? height : 0];
    vertices.push(...quad[i], ...normal, ...paint, ...corner, width, height, layer, trim);
  }
}

/** @type {(scenery: Scenery) => Float32Array} */
export function buildSolids({ solids }) {
  /** @type {number[]} */
  const vertices = [];
  for (const solid of solids) {
    const pattern = patternFor(solid.material);
    const framed = (pattern === "wood" || pattern === "metal") && !isRamp(solid) && !solid.thin;
    const trim = isBuilding(solid) ? Trim.building : framed ? Trim.crate : Trim.none;
    for (const face of facesOf(solid)) addQuad(vertices, face, solid.color, pattern, trim);
  }
  return new Float32Array(vertices);
}

/** A rectangle that faces along a frame. @type {(frame: Frame, width: number, height: number) => Quad} */
const plaque = (frame, width, height) =>
  /** @type {Quad} */ ([[-1, 1], [-1, -1], [1, -1], [1, 1]].map(([up, right]) =>
    frame.at([0.015, (up * height) / 2, (right * width) / 2])));

/**
 * Paints each site's edge and letter on its floor, and its letter on the walls around it.
 * @type {(scenery: Scenery, sites: Site[]) => Float32Array}
 */
export function buildMarkings({ solids }, sites) {
  const [LINE, SIGN, SIGN_RANGE] = [0.22, 2, 13];
  /** @type {number[]} */
  const vertices = [];
  for (const site of sites) {
    const [x, , z] = centre(site);
    const [width, depth] = [site.max[0] - site.min[0], site.max[2] - site.min[2]];
    const floor = new Frame([x, site.min[1], z], UP, [0, 0, 1]);
    for (const side of [-0.5, 0.5]) {
      const across = plaque(floor.moved([0, side * depth, 0]), width + LINE, LINE);
      const along = plaque(floor.moved([0, 0, side * width]), LINE, depth - LINE);
      for (const edge of [across, along]) addQuad(vertices, edge, SITE_COLOR, "plaster", Trim.none);
    }
    addQuad(vertices, plaque(floor.moved([0, -depth * 0.28, 0]), 3.4, 3.4), SITE_COLOR, site.name, Trim.stencil);

    for (const solid of solids.filter(isBuilding)) {
      for (const wall of facesOf(solid).slice(0, 4)) {
        const [left, right] = wall;
        const span = distance(left, right);
        const nearest = clamp(dot(sub(floor.origin, left), unit(sub(right, left))), SIGN, span - SIGN);
        const sign = Frame.facing(add(between(left, right, nearest / span), UP, 2), normalOf(wall));
        if (span < 2 * SIGN || distance(sign.origin, floor.origin) > SIGN_RANGE) continue;
        if (dot(sub(floor.origin, left), sign.forward) <= 0) continue;
        const color = dot(rgb(solid.color), UP) > 0.6 ? SITE_COLOR : 0xfff4dc;
        addQuad(vertices, plaque(sign, SIGN, SIGN), color, site.name, Trim.stencil);
      }
    }
  }
  return new Float32Array(vertices);
}

export const RELIEF_TEXELS = 384;

/**
 * How high the map stands around each point, seen from above: whatever is lower than its
 * surroundings gets less of the sky's light.
 * @param {Scenery} scenery
 * @returns {Uint8Array} for each texel, the share of the bounds' height near by and further around
 */
export function buildRelief({ bounds, solids }) {
  const size = sub(bounds.max, bounds.min);
  /** @type {(point: Vec, axis: number) => number} */
  const texel = (point, axis) => Math.round(((point[axis] - bounds.min[axis]) / size[axis]) * RELIEF_TEXELS);
  const heights = new Float32Array(RELIEF_TEXELS ** 2);
  const topOf = (/** @type {Solid} */ solid) => (isRamp(solid) ? solid.min[1] : solid.max[1]);
  for (const solid of solids.toSorted((a, b) => topOf(a) - topOf(b))) {
    for (let row = texel(solid.min, 2); row < texel(solid.max, 2); row++) {
      const top = (topOf(solid) - bounds.min[1]) / size[1];
      heights.fill(top, row * RELIEF_TEXELS + texel(solid.min, 0), row * RELIEF_TEXELS + texel(solid.max, 0));
    }
  }
  const blurred = (/** @type {number} */ metres) => {
    const radius = clamp(Math.round((metres / size[0]) * RELIEF_TEXELS), 1, 16);
    return [0, 1, 2, 3].reduce((image) => blurAndFlip(image, radius), heights);
  };
  const layers = [blurred(0.25), blurred(1.4)];
  return new Uint8Array(2 * heights.length).map((_, i) => Math.round(255 * layers[i % 2][i >> 1]));
}

/**
 * Blurs rows and swaps them with columns, so that twice blurs both ways.
 * @type {(image: Float32Array, radius: number) => Float32Array<ArrayBuffer>}
 */
function blurAndFlip(image, radius) {
  const out = new Float32Array(image.length);
  for (let row = 0; row < RELIEF_TEXELS; row++) {
    for (let column = 0; column < RELIEF_TEXELS; column++) {
      let sum = 0;
      for (let i = column - radius; i <= column + radius; i++) {
        sum += image[row * RELIEF_TEXELS + clamp(i, 0, RELIEF_TEXELS - 1)];
      }
      out[column * RELIEF_TEXELS + row] = sum / (2 * radius + 1);
    }
  }
  return out;
}

/**
 * The normal of the face that a point lies on, if it does.
 * @type {(scenery: Scenery, point: Vec) => Vec | undefined}
 */
export function surfaceAt({ solids }, point) {
  const SLACK = 0.02;
  const faces = solids.filter((solid) => holds(solid, point, SLACK)).flatMap(facesOf);
  const face = faces.find((quad) => Math.abs(dot(sub(point, quad[0]), normalOf(quad))) < SLACK);
  return face && normalOf(face);
}
