// The match from above: the whole map for spectators, and a seat's radar. Both show what the
// snapshot holds, so a seat's shows no more than the seat knows.

import { disc, freshPen, label, line, saltire } from "./canvas.js";
import { BLAST_TICKS, blinks } from "./effects.js";
import { centre, clamp, sub } from "./math.js";
import { NIGHT, footprint, paintPlan } from "./plan.js";
import { SITE_COLOR } from "./scenery.js";
import { TEAM_COLORS, css, playerName } from "./teams.js";
import { recent } from "./timeline.js";
import { BombState, EventType, TICK_RATE, Weapon } from "./wire.js";

/** @import { Pen } from "./canvas.js" */
/** @import { Box, Vec } from "./math.js" */
/** @import { Scenery } from "./scenery.js" */
/** @import { Thought } from "./thoughts.js" */
/** @import { Sight } from "./viewer.js" */
/** @import { Viewpoint } from "./viewpoint.js" */

/**
 * @typedef {(place: Vec) => [x: number, y: number]} Projection
 * @typedef {{seat: number, position: Vec, yaw?: number, alive?: boolean}} Marker
 */

const RADAR_UNITS = 170;
const RADAR_METRES = 56;
const CLOSE_METRES = 34;
const MARKER_RADIUS = 6.5;

export class Overview {
  #scenery;
  #plan;
  /** Where each player was last drawn on the whole map. @type {{seat: number, x: number, y: number}[]} */
  #drawn = [];

  /** @param {Scenery} scenery */
  constructor(scenery) {
    this.#scenery = scenery;
    this.#plan = paintPlan(scenery);
  }

  /**
   * @param {Pen} pen
   * @param {Sight} sight
   * @param {Vec | undefined} focus a place to close in on
   * @param {Thought | undefined} thought of the player whose viewpoint it is
   */
  draw(pen, sight, focus, thought) {
    const { bounds, areas = [] } = this.#scenery;
    const [width, height] = [pen.canvas.width, pen.canvas.height].map((pixels) => pixels / pen.getTransform().a);
    const [across, , down] = sub(bounds.max, bounds.min);
    // The score is above the map, and the teams are on either side.
    const zoom = focus ? height / CLOSE_METRES : Math.min((width * 0.62) / across, (height * 0.88) / down);
    const middle = focus
      ? keepInside(bounds, focus, [(width * 0.3) / zoom, 0, (height * 0.4) / zoom])
      : sub(centre(bounds), [0, 0, (height * 0.045) / zoom]);
    Object.assign(pen, { fillStyle: css(NIGHT) }).fillRect(-width / 2, -height / 2, width, height);
    const project = this.#drawGround(pen, sight, middle, zoom, 0);
    for (const area of areas) {
      const [, , wide, deep] = footprint(area);
      if (!sight.timeline.sites.some((site) => area.name.startsWith(`${site.name} site`)))
        drawAreaName(pen, area.name, project(centre(area)), deep > 1.5 * wide);
    }
    const markers = markersOf(sight);
    const thinker = markers.find(({ seat }) => seat === sight.viewpoint?.seat);
    if (thought && thinker) drawThought(pen, project, thinker.position, thought);
    drawTracers(pen, sight, project);
    drawAction(pen, sight, project, markers, 0);

    this.#drawn = markers
      .filter(({ alive = true }) => alive)
      .map(({ seat, position }) => {
        const [x, y] = project(position);
        if (seat === thinker?.seat) label(pen, playerName(sight.setting, seat), x, y - 14, 10, "#fff");
        return { seat, x, y };
      });
  }

  /** The player drawn at a point, in the pen's units. @type {(x: number, y: number) => number | undefined} */
  seatAt(x, y) {
    return this.#drawn.find((marker) => Math.hypot(marker.x - x, marker.y - y) < 2.5 * MARKER_RADIUS)?.seat;
  }

  /** @type {(canvas: HTMLCanvasElement, sight: Sight, viewpoint: Viewpoint) => void} */
  drawRadar(canvas, sight, { eye, yaw }) {
    const pen = freshPen(canvas, RADAR_UNITS);
    const turn = -yaw - Math.PI / 2; // so that ahead is up
    const project = this.#drawGround(pen, sight, eye, RADAR_UNITS / RADAR_METRES, turn);
    /** What is out of range stays on the rim. @type {Projection} */
    const pinned = (place) => {
      const [x, y] = project(place);
      const shrink = Math.min(1, (RADAR_UNITS / 2 - 8) / Math.hypot(x, y));
      return [x * shrink, y * shrink];
    };
    drawAction(pen, sight, pinned, markersOf(sight), turn);
  }

  /** @type {(pen: Pen, sight: Sight, middle: Vec, zoom: number, turn: number) => Projection} */
  #drawGround(pen, { timeline }, middle, zoom, turn) {
    const { a, b, c, d, e, f } = new DOMMatrix()
      .rotate((turn * 180) / Math.PI)
      .scale(zoom)
      .translate(-middle[0], -middle[2]);
    pen.save();
    pen.transform(a, b, c, d, e, f);
    pen.imageSmoothingQuality = "medium";
    pen.drawImage(this.#plan, ...footprint(this.#scenery.bounds));
    Object.assign(pen, { fillStyle: css(SITE_COLOR, 0.22), strokeStyle: css(SITE_COLOR), lineWidth: 1.2 / zoom });
    for (const site of timeline.sites) {
      pen.fillRect(...footprint(site));
      pen.strokeRect(...footprint(site));
    }
    pen.restore();
    return ([x, , z]) => [a * x + c * z + e, b * x + d * z + f];
  }
}

/**
 * Moves a point to at least a margin from a box's sides, or else to its middle.
 * @type {(box: Box, point: Vec, margin: Vec) => Vec}
 */
const keepInside = (box, point, margin) =>
  /** @type {Vec} */ (
    centre(box).map((middle, axis) =>
      clamp(
        point[axis],
        Math.min(middle, box.min[axis] + margin[axis]),
        Math.max(middle, box.max[axis] - margin[axis]),
      ),
    )
  );

/** @type {(pen: Pen, name: string, at: [number, number], upright: boolean) => void} */
function drawAreaName(pen, name, at, upright) {
  pen.save();
  pen.translate(...at);
  if (upright) pen.rotate(-Math.PI / 2);
  Object.assign(pen, { font: "600 7.5px system-ui, sans-serif", fillStyle: "#ffffff80" }).fillText(
    name.toUpperCase(),
    0,
    0,
  );
  pen.restore();
}

/** The dead come first, to lie under the living. @type {(sight: Sight) => Marker[]} */
function markersOf({ snapshot, bodies, viewpoint }) {
  const others = [
    ...bodies.filter(({ alive }) => !alive),
    ...snapshot.teammates,
    ...bodies.filter(({ alive }) => alive),
  ];
  if (!viewpoint) return others;
  const { seat, eye, yaw } = viewpoint;
  return [
    ...others.filter((other) => other.seat !== seat),
    { seat, position: eye, yaw, alive: snapshot.roster[seat].alive },
  ];
}

/** @type {(pen: Pen, sight: Sight, project: Projection, markers: Marker[], turn: number) => void} */
function drawAction(pen, sight, project, markers, turn) {
  const { timeline, snapshot, viewpoint } = sight;
  for (const site of timeline.sites) label(pen, site.name, ...project(centre(site)), 17, "#ffd9d2");
  for (const [shot, spent] of recent(timeline.gunshots, timeline.now, TICK_RATE * 0.6)) {
    disc(pen, ...project(shot.position), 4 + 9 * spent, "transparent", css(0xffe9a8, 0.6 * (1 - spent)));
  }

  for (const { seat, position, yaw, alive = true } of markers) {
    const [x, y] = project(position);
    const color = TEAM_COLORS[snapshot.roster[seat].team];
    if (!alive) {
      saltire(pen, x, y, 0, 3.5, css(color, 0.8));
      continue;
    }
    if (yaw !== undefined) drawGaze(pen, x, y, yaw + turn, color);
    disc(pen, x, y, MARKER_RADIUS, css(color), seat === viewpoint?.seat ? "#fff" : undefined);
    Object.assign(pen, { font: "800 8.5px system-ui, sans-serif", fillStyle: "#10131c" }).fillText(
      String(seat + 1),
      x,
      y + 0.5,
    );
    if (snapshot.bomb?.carrier === seat) disc(pen, x + 5, y + 5, 3, css(SITE_COLOR), "#fff");
  }
  drawBomb(pen, sight, project);
}

/** @type {(pen: Pen, x: number, y: number, bearing: number, color: number) => void} */
function drawGaze(pen, x, y, bearing, color) {
  const REACH = 34;
  const fade = pen.createRadialGradient(x, y, 0, x, y, REACH);
  fade.addColorStop(0, css(color, 0.65));
  fade.addColorStop(1, css(color, 0));
  Object.assign(pen, { fillStyle: fade }).beginPath();
  pen.moveTo(x, y);
  pen.arc(x, y, REACH, bearing - 0.5, bearing + 0.5);
  pen.fill();
  line(
    pen,
    [
      [x, y],
      [x + 11 * Math.cos(bearing), y + 11 * Math.sin(bearing)],
    ],
    2,
    "#fff",
  );
}

/** @type {(pen: Pen, sight: Sight, project: Projection) => void} */
function drawBomb(pen, { timeline, snapshot: { bomb } }, project) {
  if (!bomb || bomb.state < BombState.dropped) return;
  const at = project(bomb.position);
  const blast = (timeline.ownNow - timeline.bombSince) / BLAST_TICKS;
  if (bomb.state === BombState.exploded && blast >= 0 && blast < 1)
    disc(pen, ...at, 110 * blast ** 0.3, css(0xff8a24, 0.7 * (1 - blast)), "transparent");
  if (bomb.state === BombState.planted && blinks(bomb.fuseLeft))
    disc(pen, ...at, 11, css(SITE_COLOR, 0.5), "transparent");
  disc(pen, ...at, 4, bomb.state === BombState.defused ? "#5ad17e" : css(SITE_COLOR), "#fff");
}

/** @type {(pen: Pen, project: Projection, from: Vec, thought: Thought) => void} */
function drawThought(pen, project, from, { path, spots }) {
  for (const { position, cleared, next } of spots) {
    disc(
      pen,
      ...project(position),
      next ? 4.5 : 2.8,
      next ? "#ff5fd2" : cleared ? "#5ad17e" : "#b79cff",
      next ? "#fff" : undefined,
    );
  }
  if (path.length === 0) return;
  pen.setLineDash([5, 4]);
  line(pen, [from, ...path].map(project), 1.8, "#fff");
  pen.setLineDash([]);
  disc(pen, ...project(path[path.length - 1]), 3.5, "#fff");
}

/** A seat's own shots are events rather than tracers. @type {(pen: Pen, sight: Sight, project: Projection) => void} */
function drawTracers(pen, { timeline, viewpoint }, project) {
  const LIFE_TICKS = 14;
  const shots = timeline.events.filter(({ type, weapon }) => type === EventType.shot && weapon !== Weapon.knife);
  const own = viewpoint ? shots.map(({ tick, position }) => ({ tick, start: viewpoint.eye, end: position })) : [];
  for (const [{ start, end }, spent] of recent([...timeline.tracers, ...own], timeline.now, LIFE_TICKS)) {
    line(pen, [project(start), project(end)], 1.3, css(0xfff0b0, 1 - spent));
  }
}
