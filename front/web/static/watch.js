// The page of a match in play, which becomes its replay at the end.

import { fetchPage } from "./lib/dom.js";
import { spectate } from "./lib/spectate.js";
import { Stage } from "./lib/stage.js";

const RETRY_MS = 1500;

const stage = await Stage.mount(() => {});
await spectate(stage);
stage.say("The match is over. Here comes the replay…");
do {
  await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
} while (!(await fetchPage(location.href))?.getElementById("transport"));
location.reload();
