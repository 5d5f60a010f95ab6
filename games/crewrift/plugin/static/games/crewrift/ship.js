// The ship as every seat's first frame gives it, and the way through it.

import { Id, labels } from "./sight.js";

/** @import { Scene } from "../../lib/scene.js" */
/** @import { Point } from "./sight.js" */
/** @typedef {Point & {width: number, height: number, label: string}} Area */

const MAP_SPRITE = 1;
const FLOOR_SPRITE = 5007;
const ROOM = "Room ";

/** @type {(area: Area) => Point} */
export const centre = ({ x, y, width, height }) => ({ x: x + (width >> 1), y: y + (height >> 1) });

/** @type {(area: Area, at: Point) => number} 0 inside it */
export const distanceTo = ({ x, y, width, height }, at) =>
  Math.hypot(Math.max(x - at.x, 0, at.x - (x + width - 1)), Math.max(y - at.y, 0, at.y - (y + height - 1)));

export class Ship {
  #rooms;
  #floor;
  /** For each pixel, one more than the steps from it to a goal; 0 where there is no way. */
  #steps = new Int32Array();
  #goals = "";

  /** @param {Scene} scene */
  constructor(scene) {
    /** @type {Area[]} */
    const areas = labels(scene, Id.markers).map((label, i) => {
      const { x = 0, y = 0, sprite = -1 } = scene.objects.get(Id.markers + i) ?? {};
      const { width = 0, height = 0 } = scene.sprites.get(sprite) ?? {};
      return { x, y, width, height, label };
    });
    this.stations = areas.filter(({ label }) => label === "task");
    this.vents = areas.filter(({ label }) => label.startsWith("vent"));
    this.picture = scene.sprites.get(MAP_SPRITE)?.image;
    this.#rooms = areas.filter(({ label }) => label.startsWith(ROOM));
    this.#floor = scene.sprites.get(FLOOR_SPRITE)?.pixels() ?? new ImageData(1, 1);
  }

  /** @param {Point} at */
  nearestRoom(at) {
    const [room] = this.#rooms.toSorted((a, b) => distanceTo(a, at) - distanceTo(b, at));
    return room?.label.slice(ROOM.length) ?? "the ship";
  }

  /**
   * The way on foot to the nearest of some stations, a pixel at a time. It is empty if there is none.
   * @param {Point} from
   * @param {number[]} stations
   * @returns {Point[]}
   */
  walk(from, stations) {
    if (this.#goals !== stations.join()) this.#flood(stations);
    const { width } = this.#floor;
    const steps = this.#steps;
    const around = [1, -1, width, -width, width + 1, width - 1, 1 - width, -1 - width];
    const way = [];
    for (let here = from.y * width + from.x; steps[here] > 0;) {
      way.push({ x: here % width, y: Math.floor(here / width) });
      const open = around.map((offset) => here + offset).filter((next) => steps[next] > 0);
      const best = open.reduce((a, b) => (steps[b] < steps[a] ? b : a), here);
      if (best === here) break;
      here = best;
    }
    return way;
  }

  /**
   * A ghost's way to the nearest of some stations, through the walls.
   * @param {Point} from
   * @param {number[]} stations at least one
   * @returns {Point[]}
   */
  fly(from, stations) {
    const [nearest] = stations.map((n) => this.stations[n]).sort((a, b) => distanceTo(a, from) - distanceTo(b, from));
    const to = centre(nearest);
    const length = Math.max(1, Math.abs(to.x - from.x), Math.abs(to.y - from.y));
    return Array.from({ length: length + 1 }, (_, i) => ({
      x: Math.round(from.x + ((to.x - from.x) * i) / length),
      y: Math.round(from.y + ((to.y - from.y) * i) / length),
    }));
  }

  /** @param {number[]} stations */
  #flood(stations) {
    const { width, height, data } = this.#floor;
    const steps = new Int32Array(width * height);
    const queue = new Int32Array(width * height);
    let queued = 0;
    /** @type {(pixel: number, count: number) => void} */
    const reach = (pixel, count) => {
      if (steps[pixel] !== 0 || data[4 * pixel + 3] === 0) return;
      steps[pixel] = count;
      queue[queued++] = pixel;
    };
    for (const station of stations.map((n) => this.stations[n])) {
      for (let y = station.y; y < station.y + station.height; y++) {
        for (let x = station.x; x < station.x + station.width; x++) reach(y * width + x, 1);
      }
    }
    for (let next = 0; next < queued; next++) {
      const pixel = queue[next];
      const count = steps[pixel] + 1;
      if (pixel % width > 0) reach(pixel - 1, count);
      if (pixel % width < width - 1) reach(pixel + 1, count);
      reach(pixel - width, count);
      reach(pixel + width, count);
    }
    this.#steps = steps;
    this.#goals = stations.join();
  }
}
