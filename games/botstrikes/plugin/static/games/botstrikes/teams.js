// How players and teams are named and coloured. Team 0 is a free-for-all's.

/** @import { Setting } from "../../lib/stage.js" */

export const TEAM_COLORS = [0xf0648c, 0xffab2e, 0x25d0c0];
/** By team. Uniforms are darker than the map's walls, and the team's colour is on the head and arms. */
export const UNIFORMS = [
  { cloth: 0x54465a, vest: 0x2f2833 },
  { cloth: 0x66513a, vest: 0x382c22 },
  { cloth: 0x35495e, vest: 0x1f2b38 },
];

/** @type {(color: number, opacity?: number) => string} */
export const css = (color, opacity = 1) => `rgb(${color >> 16} ${(color >> 8) & 255} ${color & 255} / ${opacity})`;

/**
 * House bots go without the prefix that they share, as there is little room.
 * @type {(setting: Setting, seat: number) => string}
 */
export function playerName({ seats }, seat) {
  const { name = `player${seat + 1}`, kind } = seats?.[seat] ?? {};
  return kind === "house" ? name.replace(/^house-/i, "") : name;
}

/** @type {(setting: Setting, team: number) => string} */
export const teamName = ({ sides }, team) => sides[team - 1] ?? "Everyone";
