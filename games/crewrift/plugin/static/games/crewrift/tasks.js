// A player's tasks, and the way to them on a plan of the ship and on the picture.

import { make } from "../../lib/dom.js";
import { filler } from "./parts.js";
import { Ship, centre, distanceTo } from "./ship.js";
import { MIDDLE } from "./sight.js";
import { counted } from "./words.js";

/** @import { Scene } from "../../lib/scene.js" */
/** @import { Point, Sight } from "./sight.js" */

const PLAN_WIDTH = 640;
const DOT_SPACING = 8;
const YELLOW = "#ffec27";

export class Tasks {
  #heading = make("h2");
  #plan = make("canvas", { role: "img", ariaLabel: "A plan of the ship", width: PLAN_WIDTH });
  #list = make("div", { className: "row" });
  #caption = make("p", { className: "quiet" });
  element = make("section", { className: "card tasks" }, this.#heading, this.#plan, this.#list, this.#caption);
  /** @type {{room: string, arrived: boolean} | null} */
  goal = null;

  #scene;
  /** @type {Ship | undefined} */
  #ship;
  /** The room that the player asked the way to. Without one, the way is to the nearest task. */
  #chosen = "";
  /** @type {Point[]} */
  #way = [];
  /** @type {string[]} by station */
  #rooms = [];

  #showRooms = filler(this.#list, (/** @type {{rooms: string[], next: string}} */ { rooms, next }) =>
    [...new Set(rooms)].map((room) => {
      const count = rooms.filter((other) => other === room).length;
      const onclick = () => (this.#chosen = room);
      const text = count > 1 ? `${room} ×${count}` : room;
      return make("button", { className: "small", ariaPressed: String(room === next), onclick }, text);
    }));

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
  }

  /** @param {Sight} sight */
  update(sight) {
    const { at, tasks, dead } = sight;
    this.element.hidden = !at;
    this.#way = [];
    this.goal = null;
    if (!at) return;
    const ship = (this.#ship ??= new Ship(this.#scene));
    const roomOf = (/** @type {number} */ n) => (this.#rooms[n] ??= ship.nearestRoom(centre(ship.stations[n])));
    const chosen = tasks.filter((n) => roomOf(n) === this.#chosen);
    const wanted = chosen.length > 0 ? chosen : tasks;
    const stationAt = (/** @type {Point} */ point) => tasks.find((n) => distanceTo(ship.stations[n], point) === 0);
    if (wanted.length > 0) this.#way = dead ? ship.fly(at, wanted) : ship.walk(at, wanted);
    const next = stationAt(at) ?? stationAt(this.#way.at(-1) ?? at);
    if (next !== undefined) this.goal = { room: roomOf(next), arrived: stationAt(at) !== undefined };

    const imposter = sight.killPercent !== null;
    const key = `You are the white dot${imposter ? ", and vents are red" : ""}.`;
    this.#heading.textContent = tasks.length > 0 ? `Your tasks: ${tasks.length} left` : "The ship";
    this.#caption.textContent = `${key} The crew have ${counted(sight.crewTasksLeft, "task")} left.`;
    this.#showRooms({ rooms: tasks.map(roomOf), next: this.goal?.room ?? "" });
    this.#drawPlan(ship, at, tasks, imposter);
  }

  /**
   * Dots the way on the player's picture.
   * @param {CanvasRenderingContext2D} pen
   */
  drawWay(pen) {
    const way = this.#way;
    // Counted from the goal, the dots stay put as the player walks.
    for (let i = way.length - 1; i > DOT_SPACING; i -= DOT_SPACING) {
      const x = way[i].x - way[0].x + MIDDLE;
      const y = way[i].y - way[0].y + MIDDLE;
      pen.fillStyle = "#000";
      pen.fillRect(x, y + 1, 2, 2);
      pen.fillStyle = YELLOW;
      pen.fillRect(x, y, 2, 2);
    }
  }

  /** @type {(ship: Ship, at: Point, tasks: number[], withVents: boolean) => void} */
  #drawPlan({ picture, stations, vents }, at, tasks, withVents) {
    const pen = this.#plan.getContext("2d");
    if (!picture || !pen) return;
    const scale = PLAN_WIDTH / picture.width;
    const height = Math.round(picture.height * scale);
    if (this.#plan.height !== height) this.#plan.height = height;
    /** @type {(point: Point, radius: number, color: string) => void} */
    const dot = ({ x, y }, radius, color) => {
      pen.beginPath();
      pen.arc(x * scale, y * scale, radius, 0, 2 * Math.PI);
      pen.fillStyle = color;
      pen.fill();
    };
    pen.drawImage(picture, 0, 0, PLAN_WIDTH, height);
    pen.fillStyle = "#0006";
    pen.fillRect(0, 0, PLAN_WIDTH, height);
    for (let i = this.#way.length - 1; i > 0; i -= 2 * DOT_SPACING) dot(this.#way[i], 2, YELLOW);
    for (const task of tasks) dot(centre(stations[task]), 6, YELLOW);
    for (const vent of withVents ? vents : []) dot(centre(vent), 6, "#ff4d4d");
    dot(at, 11, "#000");
    dot(at, 8, "#fff");
  }
}
