// The replay viewer. The server plays the match again, and this page tells it where and how fast.

import { find, findAll, isForPage, make } from "./lib/dom.js";
import { Socket } from "./lib/socket.js";
import { Stage } from "./lib/stage.js";

/** @import { GameEvent } from "./lib/stage.js" */

const JUMP_SECONDS = 5;
/** An event is played from this long before it. */
const LEAD_SECONDS = 1;

const form = find("#transport");
const slider = find('[name="seek"]', HTMLInputElement);
const speeds = find('[name="speed"]', HTMLSelectElement);
const seats = find('[name="seat"]', HTMLSelectElement);
const list = find("#events");

/** @type {Socket | undefined} */
let socket;
const stage = await Stage.mount((message) => socket?.send(message));
const { matchId, tickRate } = stage.setting;

const response = await fetch(`/matches/${matchId}/reel`);
if (!response.ok) {
  stage.say(await response.text());
  form.inert = true;
} else {
  show(await response.json());
}

/** @param {number} tick */
function clock(tick) {
  const seconds = Math.floor(tick / tickRate);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * Lists the events.
 * @param {GameEvent[]} events
 * @param {(tick: number) => void} go
 * @returns {(tick: number) => void} marks the latest event at a tick
 */
function listEvents(events, go) {
  const rows = events.flatMap((event) => {
    const caption = stage.game.caption ? stage.game.caption(event, stage.setting) : { text: event.type.replaceAll("_", " ") };
    if (!caption) return [];
    const button = make("button", { className: caption.major ? "major" : "", onclick: () => go(event.tick) }, make("time", {}, clock(event.tick)), caption.text);
    list.append(make("li", {}, button));
    return { tick: event.tick, button };
  });
  list.dataset.empty = "Nothing happened.";
  return marker(list, rows);
}

/**
 * Ties the log of the visitor's own bot, if the page has one, to the replay.
 * @param {(tick: number) => void} go
 * @returns {(tick: number) => void} marks the latest line at a tick
 */
function followBotLog(go) {
  const log = document.getElementById("log");
  if (!log) return () => {};
  const rows = findAll("button", log).map((button) => ({ tick: Number(button.dataset.tick), button }));
  for (const { tick, button } of rows) button.onclick = () => go(tick);
  return marker(log, rows);
}

/**
 * @param {HTMLElement} list
 * @param {{tick: number, button: HTMLElement}[]} rows in the order of their ticks
 * @returns {(tick: number) => void} marks the latest row at a tick, and scrolls to it
 */
function marker(list, rows) {
  /** @type {HTMLElement | undefined} */
  let marked;
  return (tick) => {
    const latest = rows.findLast((row) => row.tick <= tick)?.button;
    if (latest === marked) return;
    marked?.removeAttribute("aria-current");
    (marked = latest)?.setAttribute("aria-current", "true");
    if (!list.matches(":hover, :focus-within")) list.scrollTop = (latest?.offsetTop ?? 0) - list.clientHeight / 2;
  };
}

/** @param {{ticks: number, events: GameEvent[], warning?: string}} reel */
function show({ ticks, events, warning }) {
  const linked = new URLSearchParams(location.hash.slice(1));
  let tick = Math.trunc(Number(linked.get("tick"))) || 0;
  let playing = !linked.has("tick");
  let dragging = false;

  /** @param {{seek?: number, step?: number, speed?: number, seat?: number}} cue */
  const tell = (cue) => {
    if (!socket || socket.closed) {
      socket = Object.assign(new Socket(`/ws/replay/${matchId}`), { onGame: stage.receive, onControl, onClose });
      socket.tell({ seek: tick, seat: Number(seats.value) });
    }
    socket.tell(cue);
  };
  const play = () => tell({ speed: Number(speeds.value), ...(tick === ticks && { seek: 0 }) });
  const toggle = () => (playing ? tell({ speed: 0 }) : play());
  const mark = listEvents(events, (at) => tell({ seek: playing ? at - LEAD_SECONDS * tickRate : at }));
  const markLog = followBotLog((at) => tell({ seek: at, speed: 0 }));

  /** @param {boolean} now */
  const showPlaying = (now) => {
    playing = form.classList.toggle("running", now);
    find('[name="toggle"]').ariaLabel = now ? "Pause" : "Play";
  };
  let linkTimer = 0;
  /** @type {Socket["onControl"]} */
  const onControl = (message) => {
    if (message.t === "cut") return stage.viewer.begin(message.seat);
    tick = message.tick;
    if (!dragging) slider.value = String(tick);
    slider.ariaValueText = clock(tick);
    find('[name="time"]').textContent = `${clock(tick)} / ${clock(ticks)}${message.speed ? "" : ` · tick ${tick}`}`;
    showPlaying(message.speed > 0);
    stage.viewer.setSpeed?.(message.speed);
    mark(tick);
    markLog(tick);
    if (warning && tick === ticks) stage.say(warning);
    // Browsers limit how often the address may change.
    clearTimeout(linkTimer);
    const hash = playing || tick === ticks ? "" : `#tick=${tick}&seat=${seats.value}`;
    if (hash !== location.hash) linkTimer = setTimeout(() => history.replaceState(null, "", location.pathname + hash), playing ? 0 : 300);
  };
  const onClose = () => {
    if (playing) stage.say("The connection is lost. Press play to go on.");
    showPlaying(false);
  };

  const step = (/** @type {number} */ by) => () => tell({ step: by });
  const jump = (/** @type {number} */ by) => () => tell({ seek: tick + by * JUMP_SECONDS * tickRate });
  /** @type {Record<string, () => void>} */
  const keys = { " ": toggle, ",": step(-1), ".": step(1), ArrowLeft: jump(-1), ArrowRight: jump(1) };
  addEventListener("keydown", (event) => {
    const forButton = event.key === " " && document.activeElement?.matches("button, [type=checkbox]");
    if (!keys[event.key] || isForPage(event) || forButton) return;
    event.preventDefault();
    keys[event.key]();
  });
  find('[name="toggle"]').onclick = toggle;
  find('[name="back"]').onclick = step(-1);
  find('[name="forward"]').onclick = step(1);
  Object.assign(slider, {
    max: ticks,
    oninput: () => tell({ seek: slider.valueAsNumber }),
    onpointerdown: () => (dragging = true),
  });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (dragging = false));
  speeds.onchange = play;
  seats.onchange = () => tell({ seat: Number(seats.value) });
  const debug = find('[name="debug"]', HTMLInputElement);
  debug.onchange = () => stage.viewer.setDebug?.(debug.checked);
  find("#debug").hidden = !stage.viewer.setDebug;

  seats.value = linked.get("seat") ?? "";
  seats.selectedIndex = Math.max(0, seats.selectedIndex);
  tell({ speed: playing ? 1 : 0 });
}
