import { SUITS } from "./crewrift/parts.js";
import { Viewer } from "./crewrift/viewer.js";

/** @import { GameModule } from "../lib/stage.js" */

/** @type {GameModule["mount"]} */
export const mount = (root, context) => new Viewer(root, context);

/** @type {GameModule["seatColor"]} */
export const seatColor = (seat, _setting, events) => {
  const name = events.find(({ data }) => data?.seat === seat && data.color)?.data.color;
  return name ? { name, css: SUITS[name] } : null;
};

/** @type {GameModule["caption"]} */
export const caption = ({ type, data }, { seats }) => {
  const who = `${seats?.[data.seat]?.name} (${data.color})`;
  const target = seats?.[data.target]?.name;
  const where = data.room ? ` in ${data.room}` : "";
  /** @type {Record<string, [text: string, major?: boolean] | false>} */
  const captions = {
    deal: data.role === "imposter" && [`${who} is an imposter`, true],
    kill: [`${who} kills ${target}${where}`, true],
    report: [`${who} reports ${target}'s body${where}`, true],
    button: [`${who} calls a meeting`, true],
    eject: [`${who} is ejected, and was ${data.role}`, true],
    game_over: [data.role ? `The ${data.role} side wins` : "It is a draw", true],
    chat: [`${who}: “${data.text}”`],
    vote: [`${who} votes for ${target}`],
    skip: [`${who} skips`],
    vent: [`${who} takes a vent${where}`],
    forfeit: [`${seats?.[data.seat]?.name} forfeits`],
  };
  const found = captions[type];
  return found ? { text: found[0], major: found[1] } : null;
};
