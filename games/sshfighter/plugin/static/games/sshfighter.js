import { A, B, SELECT, UP } from "../lib/pad.js";
import { SpriteViewer } from "../lib/sprite-viewer.js";

/** @import { GameModule } from "../lib/stage.js" */

/**
 * The names that players see, by fighter and then by the name in events. Only a replay needs them.
 * @type {Record<string, Record<string, string>>}
 */
let specials = {};

/** @type {GameModule["mount"]} */
export const mount = async (root, context) => {
  if (context.mode === "replay") specials = await (await fetch("/fighters/specials.json")).json();
  return new SpriteViewer(root, context, [
    { label: "Jump", button: UP, keys: ["Space"], gamepad: [] },
    { label: "Punch", button: A, keys: ["KeyZ", "KeyJ"], gamepad: [2, 3] },
    { label: "Kick", button: B, keys: ["KeyX", "KeyK"], gamepad: [0, 1] },
    { label: "Throw", button: SELECT, keys: ["KeyC", "KeyL"], gamepad: [4, 5] },
  ]);
};

/** @type {GameModule["caption"]} */
export const caption = ({ type, data }, { seats, sides }) => {
  const { name: who, role = "" } = seats?.[sides.indexOf(data.by ?? data.winner)] ?? {};
  switch (type) {
    case "hit":
      return { text: `${who} hits for ${data.dmg}${data.combo > 1 ? `, combo ×${data.combo}` : ""}` };
    case "special":
      return { text: `${who}: ${specials[role]?.[data.kind] ?? data.kind}` };
    case "round":
      return { text: `${who} takes the round, ${data.aWins}–${data.bWins}`, major: true };
    case "round_drawn":
      return { text: `The round is drawn, ${data.aWins}–${data.bWins}`, major: true };
    default:
      return null;
  }
};
