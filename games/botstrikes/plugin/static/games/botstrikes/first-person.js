// The first-person picture: the scene in WebGL, and the marks over it.

import { Batch } from "./batch.js";
import { disc, fit, label, line, pixelDensity, saltire } from "./canvas.js";
import { drawLooseBomb, drawShots } from "./effects.js";
import { drawFigure, handlingOf } from "./figure.js";
import { Frame, UP, add, centre, clamp, distance, dot, mix, mixAround, sub, yawOf } from "./math.js";
import { LENS, Renderer } from "./renderer.js";
import { SITE_COLOR } from "./scenery.js";
import { TEAM_COLORS, css, playerName } from "./teams.js";
import { recent } from "./timeline.js";
import { FLASH_TICKS, drawInHand } from "./weapons.js";
import { BombState, EventType, NO_SEAT, TICK_RATE, Weapon, Zone } from "./wire.js";

/** @import { Pen } from "./canvas.js" */
/** @import { Vec } from "./math.js" */
/** @import { Scenery } from "./scenery.js" */
/** @import { Sight } from "./viewer.js" */
/** @import { Viewpoint } from "./viewpoint.js" */

/** The height of the picture in the units of the marks over it. */
export const OVERLAY_UNITS = 540;
/** The picture is drawn coarser while frames take longer than this, and finer again when they are quick. */
const SLOW_SECONDS = 1 / 28;
const QUICK_SECONDS = 1 / 55;
const LEAST_FINENESS = 0.5;

const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class FirstPerson {
  #canvas;
  #scenery;
  /** @type {Renderer} */
  #renderer;
  #fineness = 1;
  #meanSeconds = QUICK_SECONDS;
  /** What trails behind the viewpoint, to take the jolt out of stairs, crouching and turning. */
  #eased = { eyeHeight: 0, yaw: 0, pitch: 0, speed: 0 };
  #stride = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Scenery} scenery
   */
  constructor(canvas, scenery) {
    this.#canvas = canvas;
    this.#scenery = scenery;
    this.#renderer = new Renderer(canvas, scenery);
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault()); // asks for it back
    canvas.addEventListener("webglcontextrestored", () => (this.#renderer = new Renderer(canvas, scenery)));
  }

  /**
   * @param {Pen} pen over the picture
   * @param {Sight} sight
   * @param {Viewpoint} viewpoint
   * @param {number} seconds since the last frame
   */
  draw(pen, sight, viewpoint, seconds) {
    const { timeline, snapshot, bodies } = sight;
    const paused = timeline.speed === 0;
    this.#follow(viewpoint, paused ? Infinity : seconds);
    if (!paused) this.#keepPace(seconds);
    fit(this.#canvas, pixelDensity() * (paused ? 1 : this.#fineness));

    const { eye, yaw, pitch, held } = viewpoint;
    const camera = new Frame([eye[0], this.#eased.eyeHeight, eye[2]]).turned(yaw).pitched(pitch);
    const [world, hand] = [new Batch(camera), new Batch(camera)];
    let flash = [0, 0, 0, 0];
    for (const body of bodies) {
      // Players pass through each other, and nobody wants to see the inside of a head.
      if (body.seat === viewpoint.seat || (body.alive && distance(add(body.position, UP, 1.4), eye) < 0.9)) continue;
      drawFigure(world, body, snapshot.roster[body.seat].team, snapshot.bomb?.carrier === body.seat);
      if (flashes(handlingOf(body))) flash = [...new Frame(body.position).turned(body.yaw).at([1, 1.4, 0]), 1.5];
    }
    let muzzle = camera.at([1, -0.15, 0.15]);
    if (held) {
      muzzle = drawInHand(
        hand,
        this.#sway(camera, viewpoint, held.lowered),
        held,
        snapshot.roster[viewpoint.seat].team,
      );
      if (flashes(held)) flash = [...muzzle, 1.2];
    }
    drawShots(world, timeline, this.#scenery, muzzle);
    drawLooseBomb(world, timeline);
    this.#renderer.draw({ world, hand, sites: timeline.sites, flash, seconds: timeline.now / TICK_RATE });

    drawTags(pen, sight, camera, viewpoint.seat);
    // On a small screen the crosshair must not shrink with the picture.
    const enlarged = Math.max(1, OVERLAY_UNITS / pen.canvas.clientHeight);
    pen.scale(enlarged, enlarged);
    drawCrosshair(pen, sight, this.#eased.speed);
    if (snapshot.player.alive) drawWounds(pen, sight, viewpoint);
  }

  /** @type {(viewpoint: Viewpoint, seconds: number) => void} */
  #follow({ eye, yaw, pitch, speed }, seconds) {
    const [share, eased] = [1 - Math.exp(-22 * seconds), this.#eased];
    eased.eyeHeight = Math.abs(eye[1] - eased.eyeHeight) > 1.5 ? eye[1] : mix(eased.eyeHeight, eye[1], share);
    eased.yaw = mixAround(yaw, eased.yaw, 1 - share);
    eased.pitch = mix(eased.pitch, pitch, share);
    eased.speed = mix(eased.speed, Math.min(speed, 7), share);
    if (seconds < 1) this.#stride += eased.speed * seconds * 1.7;
  }

  /** @param {number} seconds */
  #keepPace(seconds) {
    this.#meanSeconds = mix(this.#meanSeconds, Math.min(seconds, 0.1), 0.05);
    const step = this.#meanSeconds > SLOW_SECONDS ? -0.125 : this.#meanSeconds < QUICK_SECONDS ? 0.125 : 0;
    if (step === 0) return;
    this.#fineness = clamp(this.#fineness + step, LEAST_FINENESS, 1);
    this.#meanSeconds = (SLOW_SECONDS + QUICK_SECONDS) / 2;
  }

  /** @type {(camera: Frame, viewpoint: Viewpoint, lowered: number) => Frame} */
  #sway(camera, { yaw, pitch }, lowered) {
    const drawn = camera.pitched(-0.6 * lowered);
    if (calm.matches) return drawn;
    const bob = this.#eased.speed * 0.0014;
    const lag = (/** @type {number} */ angle) => clamp(angle * 0.25, -0.06, 0.06);
    return drawn
      .moved([0, -Math.abs(Math.cos(this.#stride)) * bob, Math.sin(this.#stride) * bob])
      .turned(lag(this.#eased.yaw - yaw))
      .pitched(lag(this.#eased.pitch - pitch));
  }
}

/** @type {(handling: {weapon: number, attackTicks: number}) => boolean} */
const flashes = ({ weapon, attackTicks }) => weapon !== Weapon.knife && attackTicks < FLASH_TICKS;

/**
 * Names teammates, and points out the sites and the bomb.
 * @type {(pen: Pen, sight: Sight, camera: Frame, seat: number) => void}
 */
function drawTags(pen, { setting, timeline, snapshot, bodies }, camera, seat) {
  /** @type {(place: Vec, height: number, draw: (x: number, y: number, metres: number) => void) => void} */
  const tag = (place, height, draw) => {
    const way = sub(add(place, UP, height), camera.origin);
    const depth = dot(way, camera.forward);
    const zoom = OVERLAY_UNITS / 2 / LENS / depth;
    if (depth > 1) draw(dot(way, camera.right) * zoom, -dot(way, camera.up) * zoom, depth);
  };
  for (const site of timeline.sites) {
    tag(centre(site), 2.5, (x, y, metres) => {
      pen.globalAlpha = clamp((metres - 10) / 8) * 0.8;
      disc(pen, x, y, 8, css(SITE_COLOR, 0.8), "#fff");
      label(pen, site.name, x, y + 0.5, 10, "#fff");
      pen.globalAlpha = 1;
    });
  }
  const { bomb, roster } = snapshot;
  if (bomb?.state === BombState.dropped || bomb?.state === BombState.planted)
    tag(bomb.position, 0.6, (x, y) => label(pen, "BOMB", x, y, 10, "#ff6a55"));

  const { team } = roster[seat];
  for (const mate of team ? [...bodies.filter((body) => body.alive), ...snapshot.teammates] : []) {
    if (mate.seat === seat || roster[mate.seat].team !== team) continue;
    tag(mate.position, 2, (x, y, metres) => {
      label(pen, "▾", x, y, 13, css(TEAM_COLORS[team]));
      if (metres < 9 || Math.hypot(x, y) < 50) label(pen, playerName(setting, mate.seat), x, y - 11, 10, "#fff");
    });
  }
}

/** @type {(pen: Pen, sight: Sight, speed: number) => void} */
function drawCrosshair(pen, { timeline, snapshot }, speed) {
  const gap = 4 + speed * 1.3 + Math.min(snapshot.player.burst, 8) * 0.5;
  for (const [width, color] of /** @type {const} */ ([
    [4, "#000c"],
    [2, "#a4ff84"],
  ])) {
    for (const [x, y] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ])
      line(
        pen,
        [gap, gap + 6].map((reach) => [x * reach, y * reach]),
        width,
        color,
      );
  }
  const hits = timeline.events.filter(
    ({ type, other, unseen }) => type === EventType.shot && (other !== NO_SEAT || unseen),
  );
  for (const [hit, spent] of recent(hits, timeline.ownNow, 24).slice(-1)) {
    const color = css(
      hit.killed ? 0xff3b30 : hit.zone === Zone.head && !hit.unseen ? 0xffd23f : 0xffffff,
      1 - spent ** 2,
    );
    saltire(pen, 0, 0, 7 + 3 * spent, hit.killed ? 17 : 13, color);
    if (hit.damage > 0) label(pen, String(Math.round(hit.damage / 100)), 32, -18 - 10 * spent, 13, color);
  }
}

/**
 * Points to where a wound came from, as far as the seat saw or heard.
 * @type {(pen: Pen, sight: Sight, viewpoint: Viewpoint) => void}
 */
function drawWounds(pen, { timeline, bodies }, { eye, yaw }) {
  for (const [wound, spent] of recent(
    timeline.events.filter(({ type }) => type === EventType.hurt),
    timeline.ownNow,
    TICK_RATE,
  )) {
    const source =
      bodies.find(({ seat }) => seat === wound.other) ?? timeline.gunshots.find(({ tick }) => tick === wound.tick);
    if (!source) continue;
    const bearing = yawOf(sub(source.position, eye)) - yaw - Math.PI / 2;
    Object.assign(pen, { lineWidth: 7, strokeStyle: css(0xff2a1f, 0.8 * (1 - spent)) }).beginPath();
    pen.arc(0, 0, 95, bearing - 0.3, bearing + 0.3);
    pen.stroke();
  }
}
