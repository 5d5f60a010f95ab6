// One game of a final at normal speed. Unlike the replay viewer it shows no length, events or score beforehand.

import { find } from "./lib/dom.js";
import { Socket } from "./lib/socket.js";
import { Stage } from "./lib/stage.js";

const stage = await Stage.mount(() => {});
const toggle = find("#toggle");
let tick = 0;
let playing = false;

/** @type {Socket["onControl"]} */
function onControl(message) {
  if (message.t === "cut") return stage.viewer.begin(message.seat);
  tick = message.tick;
  stage.viewer.setSpeed?.(message.speed);
  showPlaying(message.speed > 0);
}

/** @param {boolean} now */
function showPlaying(now) {
  playing = now;
  toggle.textContent = now ? "Pause" : "Play";
}

function connect() {
  const onClose = () => showPlaying(false);
  const opened = Object.assign(new Socket(`/ws/replay/${stage.setting.matchId}`), {
    onGame: stage.receive,
    onControl,
    onClose,
  });
  opened.tell({ seek: tick, speed: 0 });
  return opened;
}

let socket = connect();
toggle.onclick = () => {
  if (socket.closed) socket = connect();
  socket.tell({ speed: playing ? 0 : 1 });
};
toggle.focus();
