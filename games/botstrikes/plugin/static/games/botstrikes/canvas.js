// Drawing on flat canvases.

/** @typedef {CanvasRenderingContext2D} Pen */

/** @type {(canvas: HTMLCanvasElement) => Pen} */
export const penOf = (canvas) => /** @type {Pen} */ (canvas.getContext("2d"));

/**
 * Sizes a canvas's pixels to its box on the page.
 * @type {(canvas: HTMLCanvasElement, pixelsPerPoint: number) => void}
 */
export function fit(canvas, pixelsPerPoint) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((points) =>
    Math.max(1, Math.round(points * pixelsPerPoint)),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

export const pixelDensity = () => Math.min(devicePixelRatio, 2);

/**
 * Clears a canvas, and puts the origin at its middle.
 * @param {HTMLCanvasElement} canvas
 * @param {number} height of the canvas in the units to be drawn in, so that a drawing grows with it
 * @returns {Pen}
 */
export function freshPen(canvas, height) {
  fit(canvas, pixelDensity());
  const pen = penOf(canvas);
  pen.reset();
  pen.setTransform(canvas.height / height, 0, 0, canvas.height / height, canvas.width / 2, canvas.height / 2);
  return Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineCap: "round" });
}

const OUTLINE = "#0b0d14d0";

/** @type {(pen: Pen, text: string, x: number, y: number, size: number, color: string) => void} */
export function label(pen, text, x, y, size, color) {
  Object.assign(pen, {
    font: `700 ${size}px system-ui, sans-serif`,
    lineWidth: size / 4,
    strokeStyle: OUTLINE,
    fillStyle: color,
  });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** @type {(pen: Pen, points: number[][], width: number, color: string) => void} */
export function line(pen, points, width, color) {
  Object.assign(pen, { lineWidth: width, strokeStyle: color }).beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

/** @type {(pen: Pen, x: number, y: number, radius: number, fill: string, rim?: string) => void} */
export function disc(pen, x, y, radius, fill, rim = OUTLINE) {
  Object.assign(pen, { fillStyle: fill, strokeStyle: rim, lineWidth: 1.5 }).beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
}

/**
 * An X with a gap at its middle.
 * @type {(pen: Pen, x: number, y: number, inner: number, outer: number, color: string) => void}
 */
export function saltire(pen, x, y, inner, outer, color) {
  for (const [dx, dy] of [
    [1, 1],
    [1, -1],
    [-1, 1],
    [-1, -1],
  ])
    line(
      pen,
      [inner, outer].map((reach) => [x + dx * reach, y + dy * reach]),
      2,
      color,
    );
}
