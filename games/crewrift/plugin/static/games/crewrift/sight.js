// What one frame of a 128 x 128 screen shows. The page learns nothing in any other way, so it cannot tell a seat
// what its picture hides.

/** @import { Scene, SceneObject } from "../../lib/scene.js" */

/** Object ids, as docs/reference/sprite-protocol.md lists them. Most are the first of a range. */
export const Id = {
  map: 1, players: 1000, bodies: 2000, bubbles: 3000, counter: 4000, status: 5008, taskBar: 5009, tick: 5016,
  arrows: 7000, texts: 9000, speakers: 9200, candidates: 9300, revealed: 9500, ejected: 9600, cause: 9801,
  cursor: 10000, selfMarker: 10001, voteTimer: 10002, cooldownBar: 10004, votes: 10100, skips: 10400,
  markers: 20000, debug: 55000,
};
export const SKIP = "skip";
/** Where the viewer's own feet are on its screen. */
export const MIDDLE = 64;

const SEATS = 16;
const MOST_TASKS = 256;
const FEET = { x: 9, y: 13 };

/**
 * @typedef {"lobby" | "info" | "reveal" | "play" | "call" | "vote" | "verdict" | "over"} Phase
 * @typedef {{x: number, y: number}} Point
 * @typedef {{color: string, text: string}} Line
 * @typedef {{name: string, dead: boolean, voters: string[]}} Choice a colour, or SKIP
 * @typedef {ReturnType<typeof look>} Sight
 */

/** @type {Record<string, Phase>} by the screen's first text */
const PHASES = {
  "GAME INFO": "info", CREWMATE: "reveal", IMPS: "reveal", "GAME IN": "play", SKIP: "vote", "WAS KILLED": "verdict",
  "NO ONE": "verdict", DRAW: "over", "CREW WINS": "over", "IMPS WIN": "over",
};

/**
 * The labels from an id on, up to the first object that is missing.
 * @param {Scene} scene
 * @param {number} first
 */
export function labels(scene, first) {
  const found = [];
  while (scene.objects.has(first + found.length)) found.push(scene.label(first + found.length) ?? "");
  return found;
}

/** @type {(label: string | undefined) => string} of a figure, such as "player red left" */
const colorOf = (label) => label?.split(" ")[1] ?? "";

/** @type {(label: string | undefined) => number | null} */
export const numberIn = (label) => {
  const digits = label?.match(/\d+/);
  return digits ? Number(digits[0]) : null;
};

/** @type {(count: number) => number[]} */
const upTo = (count) => [...Array(count).keys()];

/** @param {Scene} scene */
export function look(scene) {
  const texts = labels(scene, Id.texts);
  const map = scene.objects.get(Id.map);
  /** @type {Phase} */
  const phase = map ? "play" : scene.objects.has(Id.cause) ? "call" : (PHASES[texts[0]] ?? "lobby");
  const speakers = labels(scene, Id.speakers).reverse();
  const choices = phase === "vote" ? readChoices(scene) : [];
  const color = scene.label(Id.selfMarker)?.split(" ").at(-1) ?? colorInMiddle(scene);
  return {
    phase,
    texts,
    tick: numberIn(scene.label(Id.tick)) ?? 0,
    /** The viewer's own, or "" where this frame does not tell. */
    color,
    dead: scene.label(Id.status) === "ghost icon" || choices.some(({ name, dead }) => dead && name === color),
    /** On the ship, in play. */
    at: map ? { x: MIDDLE - map.x, y: MIDDLE - map.y } : null,
    tasks: upTo(map ? MOST_TASKS : 0).filter((n) => [Id.bubbles, Id.arrows].some((id) => scene.objects.has(id + n))),
    crewTasksLeft: numberIn(scene.label(Id.counter)),
    taskPercent: numberIn(scene.label(Id.taskBar)),
    /** How far an imposter's kill has recharged. */
    killPercent: numberIn(scene.label(Id.cooldownBar)),
    body: upTo(SEATS).map((slot) => colorOf(scene.label(Id.bodies + slot))).find(Boolean),
    revealed: labels(scene, Id.revealed).map(colorOf),
    ejected: colorOf(scene.label(Id.ejected)),
    choices,
    cursor: readCursor(scene, choices),
    voteShareLeft: readVoteTimer(scene),
    /** @type {Line[]} oldest first */
    chat: speakers.map((speaker, i) => ({ color: colorOf(speaker), text: texts[i + 1] })),
  };
}

/** @param {Scene} scene */
function colorInMiddle(scene) {
  const there = upTo(SEATS).filter((slot) => {
    const figure = scene.objects.get(Id.players + slot);
    return figure?.x === MIDDLE - FEET.x && figure.y === MIDDLE - FEET.y;
  });
  return there.length === 1 ? colorOf(scene.label(Id.players + there[0])) : "";
}

/** @type {(scene: Scene) => Choice[]} in the order that the cursor takes */
function readChoices(scene) {
  const figures = labels(scene, Id.candidates);
  /** @param {number} first */
  const voters = (first) => figures.filter((_, voter) => scene.objects.has(first + voter)).map(colorOf);
  const players = figures.map((label, i) => (
    { name: colorOf(label), dead: label.startsWith("body"), voters: voters(Id.votes + SEATS * i) }
  ));
  return [...players, { name: SKIP, dead: false, voters: voters(Id.skips) }];
}

/** @type {(scene: Scene, choices: Choice[]) => string} */
function readCursor(scene, choices) {
  const cursor = scene.objects.get(Id.cursor);
  return cursor ? choiceAt(scene, choices, { x: cursor.x + 2, y: cursor.y + 2 }) : "";
}

/** @type {(scene: Scene, choices: Choice[], at: Point) => string} the choice that is drawn at a point, or "" */
export function choiceAt(scene, choices, { x, y }) {
  /** @param {SceneObject | undefined} object */
  const covers = (object) => {
    const sprite = object && scene.sprites.get(object.sprite);
    if (!object || !sprite) return false;
    return x >= object.x && y >= object.y && x < object.x + sprite.width && y < object.y + sprite.height;
  };
  const found = choices.find(({ name }, i) => covers(scene.objects.get(name === SKIP ? Id.texts : Id.candidates + i)));
  return found?.name ?? "";
}

/**
 * The share of the vote's bar that is lit, which the game rounds up.
 * @param {Scene} scene
 */
function readVoteTimer(scene) {
  const bar = scene.sprites.get(scene.objects.get(Id.voteTimer)?.sprite ?? -1)?.pixels();
  if (!bar) return null;
  const isLit = (/** @type {number} */ x) => bar.data[4 * x] > bar.data[4 * x + 2]; // orange on navy
  return upTo(bar.width).filter(isLit).length / bar.width;
}
