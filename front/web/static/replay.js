// The replay viewer. The server plays the match again, and this page tells it where and how fast.

import { Connection } from "./lib/connection.js";
import { find, isForPage } from "./lib/dom.js";
import { clock, followBotLog, listEvents, seatsOverTime, showColors } from "./lib/replay-events.js";
import { Stage } from "./lib/stage.js";

/** @import { GameEvent } from "./lib/stage.js" */
/** @import { Control } from "./lib/socket.js" */

const JUMP_SECONDS = 5;
/** An event is played from this long before it. */
const LEAD_SECONDS = 1;
/** Browsers limit how often the address may change. */
const ADDRESS_MS = 400;

const form = find("#transport");
const slider = find('[name="seek"]', HTMLInputElement);
const speeds = find('[name="speed"]', HTMLSelectElement);
const seats = find('[name="seat"]', HTMLSelectElement);

/** Undefined once the server has let go of a long pause. @type {Connection | undefined} */
let connection;
const stage = await Stage.mount((message) => connection?.send(message));
const { viewer, setting } = stage;
const { matchId, tickRate } = setting;

const response = await fetch(`/matches/${matchId}/index`);
if (!response.ok) {
  stage.say(await response.text());
  form.inert = true;
} else {
  show(await response.json());
}

/** @param {{ticks: number, events: GameEvent[], warning?: string}} index */
function show({ ticks, events, warning }) {
  let tick = 0;
  let playing = true;
  let dragging = false;
  /** The address's, until the viewer has begun its seat. @type {URLSearchParams | undefined} */
  let camera;
  let addressTimer = 0;
  const speed = () => (playing ? Number(speeds.value) : 0);
  const everything = () => ({ seek: tick, speed: speed(), seat: Number(seats.value) });

  /**
   * What is asked for is noted here as well, so that a new connection can be told.
   * @param {{seek?: number, step?: number, speed?: number, seat?: number}} cue
   */
  function tell(cue) {
    tick = Math.min(Math.max((cue.seek ?? tick) + (cue.step ?? 0), 0), ticks);
    showPlaying(cue.step ? false : (cue.speed ?? speed()) > 0);
    connection ??= connect();
    connection.tell(cue);
  }

  function connect() {
    const opened = new Connection(`/ws/replay/${matchId}`);
    opened.onGame = stage.receive;
    opened.onControl = (message) => (message.t === "cut" ? cut(message.seat) : showMoment(message));
    opened.onState = (up) => (up ? opened.tell(everything()) : stage.say("Reconnecting…"));
    opened.onEnd = () => (connection = undefined);
    return opened;
  }

  /** @param {number} seat */
  function cut(seat) {
    viewer.begin(seat);
    if (!camera || seat !== Number(seats.value)) return;
    viewer.setCamera?.(camera);
    camera = undefined;
  }

  /** @param {boolean} now */
  function showPlaying(now) {
    playing = form.classList.toggle("running", now);
    find('[name="toggle"]').ariaLabel = now ? "Pause" : "Play";
  }

  /** @param {Control} moment */
  function showMoment(moment) {
    tick = moment.tick;
    if (!dragging) slider.value = String(tick);
    slider.ariaValueText = clock(tick, tickRate);
    const exact = moment.speed ? "" : ` · tick ${tick}`;
    find('[name="time"]').textContent = `${clock(tick, tickRate)} / ${clock(ticks, tickRate)}${exact}`;
    showPlaying(moment.speed > 0);
    viewer.setSpeed?.(moment.speed);
    Object.assign(setting.seats ?? [], seatsAt(tick)); // in place, since the viewer has the same list
    mark(tick);
    markLog(tick);
    if (warning && tick === ticks) stage.say(warning);
    writeAddressSoon();
  }

  function writeAddressSoon() {
    addressTimer ||= setTimeout(() => {
      addressTimer = 0;
      if (camera) return; // the address is ahead of the picture
      const link = new URLSearchParams({ tick: String(tick), seat: seats.value, ...viewer.camera?.() });
      if (playing) link.set("speed", speeds.value);
      // A replay that has played to its end is shared from its start.
      if (tick === ticks) link.delete("tick");
      history.replaceState(null, "", `#${link}`);
    }, ADDRESS_MS);
  }

  function followAddress() {
    const link = new URLSearchParams(location.hash.slice(1));
    choose(seats, link.get("seat"), seats.options[0].value);
    choose(speeds, link.get("speed"), speeds.value);
    camera = link;
    playing = link.has("speed") || !link.has("tick");
    tick = Math.min(Math.max(Math.trunc(Number(link.get("tick"))) || 0, 0), ticks);
    tell(everything());
  }

  const seatsAt = seatsOverTime(setting.seats ?? [], events);
  const mark = listEvents(stage, events, seatsAt, (at) => tell({ seek: playing ? at - LEAD_SECONDS * tickRate : at }));
  const markLog = followBotLog((at) => tell({ seek: at, speed: 0 }));
  showColors(stage, events, seats);

  const play = () => tell({ speed: Number(speeds.value), ...(tick === ticks && { seek: 0 }) });
  const toggle = () => (playing ? tell({ speed: 0 }) : play());
  const step = (/** @type {number} */ by) => () => tell({ step: by });
  const jump = (/** @type {number} */ by) => () => tell({ seek: tick + by * JUMP_SECONDS * tickRate });
  listenToKeys({ " ": toggle, ",": step(-1), ".": step(1), ArrowLeft: jump(-1), ArrowRight: jump(1) });
  find('[name="toggle"]').onclick = toggle;
  find('[name="back"]').onclick = step(-1);
  find('[name="forward"]').onclick = step(1);
  Object.assign(slider, {
    max: ticks,
    oninput: () => tell({ seek: slider.valueAsNumber }),
    onpointerdown: () => (dragging = true),
  });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (dragging = false));
  speeds.onchange = () => tell({ speed: speed() });
  seats.onchange = () => tell({ seat: Number(seats.value) });
  const debug = find('[name="debug"]', HTMLInputElement);
  debug.onchange = () => viewer.setDebug?.(debug.checked);
  find("#debug").hidden = !viewer.setDebug;
  // Space is the box's only for somebody who came to it by keyboard.
  find("#debug").onpointerup = () => setTimeout(() => debug.blur());

  viewer.onCamera = writeAddressSoon;
  // A hash without settings is a link within the page.
  addEventListener("hashchange", () => location.hash.includes("=") && followAddress());
  followAddress();
}

/** @type {(select: HTMLSelectElement, value: string | null, otherwise: string) => void} */
function choose(select, value, otherwise) {
  select.value = value ?? otherwise;
  if (select.selectedIndex < 0) select.value = otherwise;
}

/**
 * The keys work whichever control has the focus. Enter still presses a button, and up and down still choose.
 * @param {Record<string, () => void>} keys by KeyboardEvent.key
 */
function listenToKeys(keys) {
  const isOurs = (/** @type {KeyboardEvent} */ event) => {
    const forBox = event.key === " " && document.activeElement?.matches("[type=checkbox]");
    return Object.hasOwn(keys, event.key) && !isForPage(event) && !forBox;
  };
  addEventListener("keydown", (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    keys[event.key]();
  });
  // Some browsers press a button when Space is let go.
  addEventListener("keyup", (event) => isOurs(event) && event.preventDefault());
}
