// The map from above, painted once. X runs right and z runs down.

import { penOf } from "./canvas.js";
import { clamp, sub } from "./math.js";
import { SUN, isBuilding } from "./scenery.js";
import { css } from "./teams.js";

/** @import { Pen } from "./canvas.js" */
/** @import { Box } from "./math.js" */
/** @import { Scenery, Solid } from "./scenery.js" */

const PLAN_PIXELS = 2048;
/** A solid that starts this far above the ground is a roof, and is seen through. */
const HEADROOM_METRES = 1.8;
export const NIGHT = 0x1b2132;

/** @type {(box: Box) => [x: number, z: number, width: number, depth: number]} */
export const footprint = ({ min, max }) => [min[0], min[2], max[0] - min[0], max[2] - min[2]];

/** @type {(scenery: Scenery) => HTMLCanvasElement} */
export function paintPlan({ bounds, solids, spawns }) {
  const size = sub(bounds.max, bounds.min);
  const zoom = PLAN_PIXELS / Math.max(size[0], size[2]);
  const canvas = Object.assign(document.createElement("canvas"), {
    width: Math.ceil(size[0] * zoom),
    height: Math.ceil(size[2] * zoom),
  });
  const pen = penOf(canvas);
  pen.setTransform(zoom, 0, 0, zoom, -bounds.min[0] * zoom, -bounds.min[2] * zoom);
  const ground = Math.min(...spawns.map(({ position }) => position[1]));
  const rising = solids.toSorted((a, b) => a.max[1] - b.max[1]);
  const raised = rising.filter((solid) => solid.max[1] > ground);
  const buildings = raised.filter((solid) => isBuilding(solid) && solid.min[1] < ground + HEADROOM_METRES);

  for (const floor of rising.filter((solid) => solid.max[1] <= ground)) paint(pen, floor, 0.42);
  paintGrid(pen, bounds);
  paintShadows(
    pen,
    raised.filter((solid) => solid.min[1] < ground + HEADROOM_METRES),
    ground,
  );
  for (const solid of raised.filter((solid) => !isBuilding(solid))) {
    const roof = solid.min[1] >= ground + HEADROOM_METRES;
    pen.globalAlpha = roof ? 0.45 : 1;
    paint(pen, solid, clamp(0.3 - 0.1 * (solid.max[1] - ground)));
    pen.setLineDash(roof ? [0.4, 0.3] : []);
    Object.assign(pen, { lineWidth: 0.09, strokeStyle: roof ? "#fff" : css(NIGHT, 0.8) }).strokeRect(
      ...footprint(solid),
    );
  }
  // Outlines go under all of the fills, so that buildings that touch are outlined as one.
  pen.setLineDash([]);
  Object.assign(pen, { globalAlpha: 1, lineWidth: 0.3, strokeStyle: "#e9dfc8" });
  for (const building of buildings) pen.strokeRect(...footprint(building));
  for (const building of buildings) paint(pen, building, 0.93);
  return canvas;
}

/** @type {(pen: Pen, solid: Solid, darkness: number) => void} */
function paint(pen, solid, darkness) {
  const SEAM = 0.02; // closes the hairline between neighbours
  const [x, z, width, depth] = footprint(solid);
  for (const fillStyle of [css(solid.color), css(NIGHT, darkness)]) {
    Object.assign(pen, { fillStyle }).fillRect(x - SEAM, z - SEAM, width + 2 * SEAM, depth + 2 * SEAM);
  }
}

/** @type {(pen: Pen, bounds: Box) => void} */
function paintGrid(pen, bounds) {
  const [left, top, width, depth] = footprint(bounds);
  pen.fillStyle = "#ffffff10";
  for (let x = left; x < left + width; x += 2) pen.fillRect(x, top, 0.06, depth);
  for (let z = top; z < top + depth; z += 2) pen.fillRect(left, z, width, 0.06);
}

/**
 * Shadows are shorter than in first person, so that they hide no street.
 * @type {(pen: Pen, solids: Solid[], ground: number) => void}
 */
function paintShadows(pen, solids, ground) {
  const STEPS = 12;
  pen.beginPath();
  for (const solid of solids) {
    const [x, z, width, depth] = footprint(solid);
    const reach = (solid.max[1] - ground) * 0.4;
    for (let step = 1; step <= STEPS; step++)
      pen.rect(x - (SUN[0] * reach * step) / STEPS, z - (SUN[2] * reach * step) / STEPS, width, depth);
  }
  Object.assign(pen, { fillStyle: css(NIGHT, 0.28) }).fill();
}
