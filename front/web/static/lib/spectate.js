// Watching a match in play.

import { ENDED, Socket } from "./socket.js";
import { ALL_SEEING } from "./stage.js";

/** @import { Stage } from "./stage.js" */

const HELD_MS = 1000;

/**
 * Shows the stage's match until its stream closes.
 * @param {Stage} stage
 * @returns {Promise<boolean>} whether it was shown to its end
 */
export function spectate(stage) {
  const socket = new Socket(`/ws/watch/${stage.setting.matchId}`);
  const late = document.querySelector("#stage[data-late]") !== null;
  let held = 0;
  stage.viewer.begin(ALL_SEEING);
  socket.onGame = (message) => {
    stage.receive(message);
    clearTimeout(held);
    held = setTimeout(() => stage.say(`Waiting for ${late ? "the round in play to end" : "the arena"}…`), HELD_MS);
  };
  return new Promise((resolve) => {
    socket.onClose = ({ code }) => {
      clearTimeout(held);
      resolve(code === ENDED);
    };
  });
}
