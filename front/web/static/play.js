// The page of a seat, reached by a pass or by a reload.

import { playSeat } from "./lib/seat.js";

await playSeat(null, []);
