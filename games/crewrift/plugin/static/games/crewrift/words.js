// What the page says about a frame.

import { SKIP } from "./sight.js";

/** @import { Known, readRules } from "./memory.js" */
/** @import { Sight } from "./sight.js" */

const TICK_RATE = 24;

/** @param {number} ticks */
const seconds = (ticks) => Math.max(0, Math.ceil(ticks / TICK_RATE));

/** @param {number} ticks */
const clock = (ticks) => `${Math.floor(seconds(ticks) / 60)}:${String(seconds(ticks) % 60).padStart(2, "0")}`;

/** @param {string} text */
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(count: number | null, thing: string) => string} */
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

/** @param {ReturnType<typeof readRules>} rules */
export const briefing = ({ killTicks, imposters, tasks, voteTicks, gameTicks }) => [
  `${counted(imposters, "imposter")} aboard`,
  `${counted(tasks, "task")} each`,
  `${seconds(killTicks)} s between kills`,
  `${clock(voteTicks)} to vote`,
  gameTicks ? `${clock(gameTicks)} of play` : "No time limit",
];

/** @type {(sight: Sight, known: Known) => string} */
export function timeLeft({ phase, tick }, { rules, voteEndTick, playedTicks, missedPlay }) {
  if (voteEndTick !== null) return `${clock(voteEndTick - tick)} to vote`;
  if (phase !== "play" || !rules?.gameTicks) return "";
  return `${missedPlay ? "about " : ""}${clock(rules.gameTicks - playedTicks)} left`;
}

/** @type {(sight: Sight) => string} what is happening, as anybody may know it */
export function happening({ phase, texts, ejected, crewTasksLeft }) {
  return {
    lobby: "Waiting for the game to start.",
    info: "The crew win by finishing their tasks or voting the imposters out.",
    reveal: "The roles are being dealt, in secret.",
    play: `The crew have ${counted(crewTasksLeft, "task")} left. The ship is hidden until the game ends.`,
    call: `${texts.join(" ")}. A meeting begins.`,
    vote: "The living talk and vote.",
    verdict: ejected ? `${capital(ejected)} is voted out.` : "Nobody is voted out.",
    over: { "CREW WINS": "The crew win.", "IMPS WIN": "The imposters win." }[texts[0]] ?? "Nobody wins.",
  }[phase];
}

/**
 * What a player should do next.
 * @param {Sight} sight
 * @param {Known} known
 * @param {{room: string, arrived: boolean} | null} goal the next task
 * @returns {string}
 */
export function advice(sight, known, goal) {
  const use = matchMedia("(pointer: coarse)").matches ? "Use" : "Space";
  if (sight.phase === "vote") return adviceInVote(sight, known);
  if (sight.phase === "reveal" && known.role === "imposter") return "Kill the crew unseen, and do not get voted out.";
  if (sight.phase === "reveal") return "Do your tasks. Some of these players are imposters.";
  if (sight.phase !== "play") return happening(sight);
  if (!sight.at) return "You join the next game.";

  if (sight.killPercent !== null) {
    if (sight.killPercent === 100) return `Your kill is ready: press ${use} beside a crewmate, out of others' sight.`;
    const ticks = known.rules && (known.rules.killTicks * (100 - sight.killPercent)) / 100;
    return `Act like crew. You can kill ${ticks ? `in ${seconds(ticks)} s` : "when the dagger is red"}.`;
  }
  if (sight.taskPercent !== null) return `Keep holding ${use}…`;
  if (sight.body && !known.dead) return `${capital(sight.body)} is dead! Go to the body and press ${use} to report it.`;
  if (goal?.arrived) return `Stand still and hold ${use} to do this task.`;
  if (goal && known.dead) return `You are dead, but your tasks still count. Fly through the walls to ${goal.room}.`;
  if (goal) return `Follow the dots to your task in ${goal.room}.`;
  return known.dead ? "You are dead. You still win if your side does." : "Stay near others, and watch for bodies.";
}

/** @type {(sight: Sight, known: Known) => string} */
function adviceInVote({ choices }, { color, dead }) {
  if (dead) return "The dead can listen, but not talk or vote.";
  const vote = choices.find(({ voters }) => voters.includes(color))?.name;
  if (!vote) return "Say what you saw, then pick who to vote out. A vote is final.";
  return `You ${vote === SKIP ? "skipped" : `voted for ${vote}`}. Waiting for the others.`;
}
