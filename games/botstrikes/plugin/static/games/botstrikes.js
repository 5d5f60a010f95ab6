// BotStrikes: first person for a player, and from above or through anybody's eyes for a spectator.

import { make } from "../lib/dom.js";
import { TEAM_COLORS, css, playerName, teamName } from "./botstrikes/teams.js";
import { Viewer } from "./botstrikes/viewer.js";

/** @import { GameModule } from "../lib/stage.js" */

/** @type {GameModule["mount"]} */
export const mount = async (root, context) => {
  const styles = make("link", { rel: "stylesheet", href: new URL("botstrikes/style.css", import.meta.url).href });
  const styled = new Promise((resolve) => (styles.onload = styles.onerror = resolve));
  document.head.append(styles);
  const [response] = await Promise.all([fetch(`${context.mapUrl}?scenery`), styled]);
  if (!response.ok) throw new Error(await response.text());
  return new Viewer(root, context, await response.json());
};

/** @type {Record<string, string>} */
const REASONS = {
  exploded: "the bomb went off", defused: "the bomb is defused", eliminated: "no enemy is left", time: "time ran out",
};

/** @type {GameModule["caption"]} */
export const caption = ({ type, data }, setting) => {
  const [who, attacker, victim] = [data.seat, data.attacker, data.victim].map((seat) => playerName(setting, seat));
  const [winner, score] = [teamName(setting, data.winner), data.score?.join("–")];
  const how = `${data.weapon}${data.zone === "head" ? ", head" : ""}`;
  /** @type {Record<string, [text: string, major?: boolean] | false>} */
  const captions = {
    round_start: [`Round ${data.round}: ${teamName(setting, data.attackers)} attacks`, true],
    round_end: [`${winner} wins, as ${REASONS[data.reason]} (${score})`, true],
    match_end: [data.winner ? `${winner} wins the match ${score}` : "The match is over", true],
    side_swap: ["The teams swap sides"],
    kill: [data.attacker === undefined ? `${victim} dies` : `${attacker} kills ${victim} (${how})`],
    plant: [`${who} plants the bomb at ${data.site}`],
    defuse: [`${who} defuses the bomb`],
    explosion: [`The bomb goes off at ${data.site}`],
    // Bots call out every enemy, which would bury the rest.
    chat: ["human", "guest"].includes(setting.seats?.[data.seat]?.kind ?? "") && [`${who}: “${data.text}”`],
  };
  const found = captions[type];
  return found ? { text: found[0], major: found[1] } : null;
};

/** @type {GameModule["seatColor"]} */
export const seatColor = (seat, { seats, sides }) => {
  const side = seats?.[seat].side ?? -1;
  return sides.length === 2 && side in sides ? { name: sides[side], css: css(TEAM_COLORS[side + 1]) } : null;
};

/** @type {GameModule["unsupported"]} */
export const unsupported = () =>
  make("canvas").getContext("webgl2") ? "" : "BotStrikes needs WebGL 2, which this browser lacks or has turned off.";
