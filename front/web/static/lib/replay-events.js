// A replay's list of events, and what they say about its seats.

import { find, findAll, make } from "./dom.js";

/** @import { Caption, GameEvent, Seat, Setting, Stage } from "./stage.js" */

/**
 * The seats at a tick. What a house bot does in the place of a player who has left is not that player's doing.
 * @type {(seats: Seat[], events: GameEvent[]) => (tick: number) => Seat[]}
 */
export function seatsOverTime(seats, events) {
  const first = [...seats];
  const changes = events.filter(({ type }) => type === "seat_replaced");
  return (at) => first.map((seat, number) => {
    const replaced = changes.some(({ tick, data }) => data.seat === number && tick < at);
    return replaced ? { ...seat, name: `Bot for ${seat.name}`, kind: "house" } : seat;
  });
}

/**
 * The events that the server adds are the same in every game.
 * @type {(stage: Stage, event: GameEvent, setting: Setting) => Caption | null}
 */
function captionOf({ game }, event, setting) {
  const who = setting.seats?.[event.data?.seat]?.name;
  switch (event.type) {
    case "seat_dropped":
      return { text: `${who} loses the connection` };
    case "seat_resumed":
      return { text: `${who} is back` };
    case "seat_left":
      return { text: `${who} leaves`, major: true };
    case "seat_replaced":
      return { text: `${who} leaves, and a house bot plays on`, major: true };
    case "match_forfeited":
      return { text: "The match ends by forfeit", major: true };
  }
  return game.caption ? game.caption(event, setting) : { text: event.type.replaceAll("_", " ") };
}

/** @type {(tick: number, tickRate: number) => string} */
export function clock(tick, tickRate) {
  const seconds = Math.floor(tick / tickRate);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * Lists the events.
 * @param {Stage} stage
 * @param {GameEvent[]} events
 * @param {(tick: number) => Seat[]} seatsAt
 * @param {(tick: number) => void} go
 * @returns {(tick: number) => void} marks the latest event at a tick
 */
export function listEvents(stage, events, seatsAt, go) {
  const list = find("#events");
  const rows = events.flatMap((event) => {
    const { tick } = event;
    const caption = captionOf(stage, event, { ...stage.setting, seats: seatsAt(tick) });
    if (!caption) return [];
    const time = make("time", {}, clock(tick, stage.setting.tickRate));
    const properties = { className: caption.major ? "major" : "", onclick: () => go(tick) };
    const button = make("button", properties, time, caption.text);
    list.append(make("li", {}, button));
    return { tick, button };
  });
  list.dataset.empty = "Nothing happened.";
  return marker(list, rows);
}

/**
 * Ties the log of the visitor's own bot, if the page has one, to the replay.
 * @param {(tick: number) => void} go
 * @returns {(tick: number) => void} marks the latest line at a tick
 */
export function followBotLog(go) {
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

/**
 * Shows each seat's colour in the scoreboard, and names it among the points of view.
 * @type {(stage: Stage, events: GameEvent[], choices: HTMLSelectElement) => void}
 */
export function showColors({ game, setting }, events, choices) {
  const rows = findAll("tr[data-side]");
  setting.seats?.forEach(({ side }, seat) => {
    // The rows of a side are in the order of its seats.
    const [row] = rows.splice(rows.findIndex(({ dataset }) => dataset.side === String(side)), 1);
    const color = game.seatColor?.(seat, setting, events);
    if (!color) return;
    const swatch = make("span", { className: "swatch", role: "img", ariaLabel: color.name, title: color.name });
    swatch.style.background = color.css;
    row?.firstElementChild?.prepend(swatch);
    choices.options[seat + 1].prepend(`${color.name} · `);
  });
}
