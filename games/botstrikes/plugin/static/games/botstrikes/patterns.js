// The surfaces of materials, computed when the viewer starts. Each tiles over 2 m.

import { TURN, clamp, ease, mix, scatter } from "./math.js";

export const PATTERN_TEXELS = 256;

/**
 * Gives how bright the material's colour is at a point (1 is unchanged), and how much mortar covers it.
 * @typedef {(u: number, v: number) => [brightness: number, mortar: number]} Pattern
 */

/**
 * Smooth noise from -0.5 to 0.5, with so many cells each way.
 * @type {(u: number, v: number, across: number, down?: number) => number}
 */
function noise(u, v, across, down = across) {
  const [x, y] = [Math.floor(u * across), Math.floor(v * down)];
  const [right, below] = [(x + 1) % across, (y + 1) % down];
  const share = ease(0, 1, u * across - x);
  return (
    mix(
      mix(scatter(x, y), scatter(right, y), share),
      mix(scatter(x, below), scatter(right, below), share),
      ease(0, 1, v * down - y),
    ) - 0.5
  );
}

/** @type {(u: number, v: number) => number} */
const grit = (u, v) => noise(u, v, 8) * 0.06 + noise(u, v, 32) * 0.06 + noise(u, v, 128) * 0.09;

/**
 * Blocks in staggered rows, each lit along its top.
 * @type {(columns: number, rows: number, variety: number, mortar: number) => Pattern}
 */
const masonry = (columns, rows, variety, mortar) => (u, v) => {
  const row = Math.floor(v * rows);
  const along = u * columns + (row % 2) / 2;
  const [x, y] = [along % 1, (v * rows) % 1];
  const inside = Math.min(Math.min(x, 1 - x) / columns, Math.min(y, 1 - y) / rows) + noise(u, v, 64) * 0.003;
  const joint = ease(0.007, 0.002, inside);
  const bevel = ease(0.018, 0.005, inside) * (y > 0.5 ? 0.08 : -0.1);
  return [
    mix(1 + (scatter(Math.floor(along) % columns, row) - 0.5) * variety + bevel, 0.72, joint) + grit(u, v),
    joint * mortar,
  ];
};

/** @type {Pattern} */
function boards(u, v) {
  const COUNT = 10;
  const board = Math.floor(u * COUNT);
  const gap = ease(0.09, 0.02, 0.5 - Math.abs(((u * COUNT) % 1) - 0.5));
  return [1 + (scatter(board) - 0.5) * 0.22 + noise(u, (v + scatter(board, 1)) % 1, 128, 4) * 0.2 - gap * 0.42, 0];
}

/** A site's letter, as paint. @type {(letter: string) => Pattern} */
function stencil(letter) {
  const size = PATTERN_TEXELS;
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(size, size).getContext("2d", { willReadFrequently: true })
  );
  Object.assign(pen, { font: `900 ${size * 0.68}px sans-serif`, textAlign: "center", lineWidth: size / 16 });
  pen.fillText(letter, size / 2, size * 0.73);
  pen.arc(size / 2, size / 2, size * 0.45, 0, TURN);
  pen.stroke();
  const { data } = pen.getImageData(0, 0, size, size);
  return (u, v) => [1 + grit(u, v), data[((size - 1 - v * size) * size + u * size) * 4 + 3] / 255];
}

/** @satisfies {Record<string, () => Pattern>} */
const patterns = {
  cloud: () => (u, v) => [
    1 + noise(u, v, 4) + noise(u, v, 8) / 2 + noise(u, v, 16) / 4 + noise(u, v, 32) / 8 + noise(u, v, 64) / 16,
    0,
  ],
  plaster: () => (u, v) => [1 + grit(u, v) * 0.55 + noise(u, v, 24, 2) * 0.035, 0],
  earth: () => (u, v) => [
    1 +
      grit(u, v) * 1.1 +
      Math.sin((v * 7 + u * 2 + noise(u, v, 4)) * TURN) * 0.018 -
      ease(0.4, 0.48, noise(u, v, 96)) * 0.14,
    0,
  ],
  brick: () => masonry(5, 12, 0.26, 0.6),
  stone: () => masonry(2, 4, 0.18, 0.1),
  paving: () => masonry(3, 4, 0.14, 0.15),
  wood: () => boards,
  metal: () => (u, v) => [
    1 + clamp(Math.sin(u * 12 * TURN) * 2, -1, 1) * 0.1 + grit(u, v) * 0.5,
    ease(0.3, 0.5, noise(u, v, 16, 4)) * 0.15,
  ],
  A: () => stencil("A"),
  B: () => stencil("B"),
};

/** The layers of the texture, in order. */
export const PATTERNS = Object.keys(patterns);

/** A material's pattern goes by the words in its name. @type {[string, RegExp][]} */
const NAMES = [
  ["brick", /brick/],
  ["stone", /stone|slate|rock|wall/],
  ["paving", /pav|tile|floor|cobble/],
  ["earth", /sand|dirt|earth|grass|ground|snow/],
  ["wood", /wood|timber|plank|crate/],
  ["metal", /metal|iron|steel|sheet|copper|moss/],
];

/** @type {(material: string) => string} */
export const patternFor = (material) => NAMES.find(([, words]) => words.test(material))?.[0] ?? "plaster";

/** @returns {Uint8Array} every layer, with half of the brightness and the mortar for each texel */
export function paintPatterns() {
  const texels = new Uint8ClampedArray(PATTERNS.length * PATTERN_TEXELS ** 2 * 2);
  let at = 0;
  for (const prepare of Object.values(patterns)) {
    const pattern = prepare();
    for (let y = 0; y < PATTERN_TEXELS; y++) {
      for (let x = 0; x < PATTERN_TEXELS; x++) {
        const [brightness, mortar] = pattern(x / PATTERN_TEXELS, y / PATTERN_TEXELS);
        texels[at++] = brightness * 128;
        texels[at++] = mortar * 255;
      }
    }
  }
  return new Uint8Array(texels.buffer);
}
