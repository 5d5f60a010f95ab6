// How players and teams are named and coloured. Team 0 is a free-for-all's.

/** @import { Setting } from "../../lib/stage.js" */

export const TEAM_COLORS = [0xf0648c, 0xffab2e, 0x25d0c0];

/** @type {(color: number, opacity?: number) => string} */
export const css = (color, opacity = 1) => `rgb(${color >> 16} ${(color >> 8) & 255} ${color & 255} / ${opacity})`;

/** @type {(setting: Setting, seat: number) => string} */
export const playerName = ({ seats }, seat) => seats?.[seat]?.name ?? `player${seat + 1}`;

/** @type {(setting: Setting, team: number) => string} */
export const teamName = ({ sides }, team) => sides[team - 1] ?? "Everyone";
