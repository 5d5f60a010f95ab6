// The module of a game that draws with sprites and brings no script of its own.

import { SpriteViewer } from "./sprite-viewer.js";

/** @import { Control } from "./pad.js" */
/** @import { GameModule } from "./stage.js" */

/**
 * @param {Control[]} controls
 * @returns {Required<Pick<GameModule, "mount" | "caption">>}
 */
export const spriteGame = (controls) => ({
  mount: (root, context) => new SpriteViewer(root, context, controls),
  caption: ({ type, data }) => ({ text: typeof data === "string" ? data : type.replaceAll("_", " ") }),
});
