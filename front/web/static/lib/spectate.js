// Watching a match in play.

import { Connection } from "./connection.js";
import { fetchPage } from "./dom.js";
import { ALL_SEEING } from "./stage.js";

/** @import { Stage } from "./stage.js" */

const HELD_MS = 1000;

/**
 * Shows the stage's match, through any loss of the connection, until it is over.
 * @param {Stage} stage
 * @returns {Promise<void>}
 */
export function spectate(stage) {
  const { matchId } = stage.setting;
  const connection = new Connection(`/ws/watch/${matchId}`);
  const awaited = document.querySelector("#stage[data-late]") ? "the round in play to end" : "the arena";
  let held = 0;
  const expectMore = () => {
    clearTimeout(held);
    held = setTimeout(() => stage.say(`Waiting for ${awaited}…`), HELD_MS);
  };
  connection.onGame = (message) => {
    stage.receive(message);
    expectMore();
  };
  return new Promise((resolve) => {
    const end = () => {
      connection.close();
      clearTimeout(held);
      resolve();
    };
    connection.onEnd = end;
    connection.onState = async (up) => {
      if (up) {
        stage.viewer.begin(ALL_SEEING);
        return expectMore();
      }
      clearTimeout(held);
      stage.say("Reconnecting…");
      // The socket of a match that has ended is refused, and a browser does not say why.
      if ((await fetchPage(`/matches/${matchId}`))?.getElementById("transport")) end();
    };
  });
}
