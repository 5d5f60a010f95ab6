// The scoreboard, which is also where a spectator picks a player.

import { make } from "../../lib/dom.js";
import { box, nameTag, panel, span } from "./parts.js";
import { playerName, teamName } from "./teams.js";

/** @import { Setting } from "../../lib/stage.js" */
/** @import { Sight } from "./viewer.js" */

/**
 * @param {Setting} setting
 * @param {(seat: number) => void} pick
 * @returns {{element: HTMLElement, update: (sight: Sight | null) => void}}
 */
export function makeRoster(setting, pick) {
  const { element, show } = panel(box("roster"), (/** @type {ReturnType<typeof rowsOf>} */ rows) =>
    [...new Set(rows.map(({ team }) => team))].sort().map((team) => box(
      `squad team-${team}`,
      box("small heading", span("called", teamName(setting, team)), span("", "K"), span("", "D")),
      ...rows.filter((row) => row.team === team).map(({ seat, alive, kills, deaths, carrier, picked }) => make(
        "button",
        {
          className: alive ? "" : "dead", ariaPressed: String(picked), disabled: setting.mode === "play",
          onclick: () => pick(seat),
        },
        span(carrier ? "seat carrier" : "seat", String(seat + 1)), nameTag(setting, seat, team),
        span("", String(kills)), span("", String(deaths)),
      )),
    )));
  return {
    element,
    update(sight) {
      // Rebuilding the rows must not take the keyboard's place away.
      const buttons = () => [...element.querySelectorAll("button")];
      const focused = buttons().findIndex((button) => button === document.activeElement);
      show(sight && rowsOf(sight));
      if (focused >= 0 && !element.contains(document.activeElement)) buttons()[focused]?.focus();
    },
  };
}

/** @param {Sight} sight */
function rowsOf({ setting, snapshot: { roster, bomb }, chosen }) {
  // The name is here so that the rows are rebuilt when it changes.
  const rows = roster.map((entry, seat) => ({
    ...entry, seat, name: playerName(setting, seat), carrier: bomb?.carrier === seat, picked: seat === chosen,
  })).filter(({ active }) => active);
  return setting.mode === "play" ? rows.sort((a, b) => b.kills - a.kills || a.deaths - b.deaths) : rows;
}
