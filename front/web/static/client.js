// A private table's page, on the game's bare wire.

import { find } from "./lib/dom.js";
import { Socket } from "./lib/socket.js";
import { ALL_SEEING, Stage } from "./lib/stage.js";

/** @type {Socket | undefined} */
let socket;
const stage = await Stage.mount((message) => socket?.send(message));
let admitted = false;

socket = new Socket(find("#client").dataset.socket + location.search);
stage.viewer.begin(ALL_SEEING);
socket.onGame = (message) => {
  admitted = true;
  stage.receive(message);
};
socket.onClose = ({ reason }) => {
  // A browser does not tell a page why a WebSocket was refused.
  const why = admitted
    ? "The table has closed the connection"
    : "The table is full, has begun, or wants another name, token or key";
  stage.say(`${why}${reason ? `: ${reason}` : ""}. Reload to try again.`);
};
