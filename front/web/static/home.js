// The front page's screen: the featured match while it lasts, and then the house bots' demo.

import { find, make } from "./lib/dom.js";
import { Socket } from "./lib/socket.js";
import { spectate } from "./lib/spectate.js";
import { Stage } from "./lib/stage.js";

const SKIP_SECONDS = 3; // of the countdown

const stage = await Stage.mount(() => {});
const { mode, game, tickRate } = stage.setting;
if (mode === "watch") {
  await spectate(stage);
  find(".cabinet figcaption").replaceChildren(
    make("span", { className: "tag" }, "demo"),
    " The house bots are sparring",
  );
}

const still = matchMedia("(prefers-reduced-motion: reduce)");
const speed = () => (document.hidden || still.matches ? 0 : 1);
const socket = new Socket(`/ws/replay/demo-${game}`);
const rewind = () => socket.tell({ seek: SKIP_SECONDS * tickRate, speed: speed() });
socket.onGame = stage.receive;
/** @param {import("./lib/socket.js").Control} message */
socket.onControl = (message) => {
  if (message.t === "cut") stage.viewer.begin(message.seat);
  else if (message.speed === 0 && speed() > 0) rewind();
};
document.addEventListener("visibilitychange", () => socket.tell({ speed: speed() }));
rewind();
