// The lounge. It speaks the bot protocol, and becomes the play page when a match starts, so that the
// socket keeps the seat.

import { Connection, TURNED_AWAY } from "./lib/connection.js";
import { fetchPage, find, findAll, make } from "./lib/dom.js";
import { LoungeChat } from "./lib/lounge-chat.js";
import { AGAIN, playSeat } from "./lib/seat.js";

/** @import { Control } from "./lib/socket.js" */
/** @import { GameModule } from "./lib/stage.js" */
/** @typedef {{queue?: string, challenge?: string, name?: string}} Way an opponent pool, or somebody's id and name */
/**
 * @typedef {{id: string, name: string, elo: number | null, eloMargin?: number, provisional?: boolean,
 *   isBot: boolean, hosted?: boolean, game: string}} Member
 */

const OFFER_BOT_MS = 8000;
const START_ELO = 1200;
const NOTICE_MS = 5000;
/** Notices for what this page shows in its own way. */
const SHOWN_ALREADY = /^(TAB SWITCHES|CHALLENGE SENT|CANCELLED|DECLINED)|CHALLENGED YOU$|^FINISH YOUR/;

const setup = find("#setup", HTMLFormElement);
const waiting = find("#waiting", HTMLDialogElement);
const challenge = find("#challenge", HTMLDialogElement);
const me = find("#me");

const connection = new Connection("/ws/play");
const chat = new LoungeChat(connection);
let queueing = false;
/** A match has been asked for, so the session may have left the lounge. */
let seeking = false;
/** @type {Way | null} a person to challenge again, once back in the lounge */
let rematch = null;
/** The connection went while a match was sought, so one may start without this page. */
let cutOff = false;
let rosterShown = "";
let ownElo = 0;
let noticeTimer = 0;
let offerTimer = 0;

/** @param {string} name */
const radios = (name) => /** @type {RadioNodeList | null} */ (setup.elements.namedItem(name));
const game = () => radios("game")?.value ?? "";
const picks = () => radios(`pick-${game()}`);
const panel = () => find(`.game-panel[data-game="${game()}"]`);
/** @param {string} name */
const title = (name) => find(`[name="game"][value="${CSS.escape(name)}"]`).dataset.title;
const ticket = () => ({ game: game(), char: picks()?.value });

/**
 * @param {RadioNodeList | null} group
 * @param {string | null} value ignored unless the group has it
 */
function choose(group, value) {
  if (group && value) group.value = value;
}

function showChoice() {
  for (const each of findAll(".game-panel")) each.hidden = each.dataset.game !== game();
  for (const each of findAll("[data-pick]")) each.hidden = each.dataset.pick !== picks()?.value;
  localStorage.setItem("game", game());
  localStorage.setItem(`pick-${game()}`, picks()?.value ?? "");
}

/** Enters the lounge with the present choice, from wherever the session is. */
function join() {
  queueing = false;
  seeking = false;
  for (const t of ["dequeue", "leaveLounge"]) connection.tell({ t });
  connection.tell({ t: "joinLounge", ...ticket() });
}

/**
 * Says why this browser cannot play a game, if it cannot.
 * @param {string} name
 * @returns {Promise<boolean>}
 */
async function canPlay(name) {
  /** @type {GameModule | null} */
  const module = await import(`./games/${name}.js`).catch(() => null);
  const why = module ? module.unsupported?.() : "The game could not be loaded. Reload the page.";
  if (why) notify(why);
  return !why;
}

/** @param {Way} way into a match */
async function seek(way) {
  if (!connection.up) return notify("Not connected just now.");
  if (!(await canPlay(game()))) return;
  cutOff = false;
  sessionStorage.setItem("way", JSON.stringify(way));
  seeking = true;
  if (way.queue) {
    queueing = true;
    connection.tell({ t: "leaveLounge" });
    connection.tell({ t: "queue", ...ticket(), opponents: way.queue });
  } else {
    if (waiting.open) join();
    connection.tell({ t: "challenge", targetId: way.challenge, game: game() });
  }
}

/** @param {Way} way that of the last match */
function playAgain(way) {
  if (!/^(human|guest):/.test(way.challenge ?? "")) return way.queue || way.challenge ? seek(way) : undefined;
  rematch = way;
  find("#waiting-text").textContent = `Waiting for ${way.name} to come back for a rematch.`;
  find("#offer").hidden = true;
  waiting.showModal();
  offerRematch();
}

function offerRematch() {
  const listed = findAll("#roster button").some(({ dataset }) => dataset.challenge === rematch?.challenge);
  if (!rematch || !listed || seeking) return;
  waiting.close();
  seeking = true;
  seek(rematch);
}

function stopWaiting() {
  rematch = null;
  join();
}

/** @param {HTMLElement} button one that challenges, and that is to say what is at stake */
function askStakes({ dataset }) {
  if (seeking || dataset.asked) return;
  dataset.asked = "yes";
  connection.tell({ t: "stakes", targetId: dataset.challenge, game: dataset.only ?? game() });
}

/** @param {string} text */
function notify(text) {
  const notice = find("#notice");
  notice.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), NOTICE_MS);
}

/** @param {Member} member */
function rosterRow({ id, name, elo, eloMargin, provisional, isBot, hosted, game: theirs }) {
  const button = make("button", { className: "small", ariaLabel: `Challenge ${name}` }, "Challenge");
  button.dataset.challenge = id;
  button.dataset.name = name;
  if (isBot) button.dataset.only = theirs;
  const href = `/players/${encodeURIComponent(name)}${hosted ? `/bots?game=${theirs}` : ""}`;
  const link = make("a", { className: "name", ...((hosted || elo !== null) && { href }) }, name);
  const kind = isBot ? "bot" : elo === null ? "guest" : "human";
  const rating = eloMargin ? `${elo} ±${eloMargin}` : elo;
  const facts = make(
    "span",
    { className: "quiet" },
    [title(theirs), rating, provisional && "provisional"].filter(Boolean).join(" · "),
  );
  return make(
    "li",
    {},
    make("span", {}, link, " ", make("span", { className: `tag ${kind}` }, hosted ? "hosted" : kind), facts),
    button,
  );
}

/**
 * Puts those who are here first, and then the chosen game's hosted bots, the nearest first. One that the address
 * names is on top, even if the arena has too many to list it.
 * @param {Member[]} roster
 * @returns {Member[]}
 */
function arrange(roster) {
  const gap = (/** @type {Member} */ member) => Math.abs((member.elo ?? 0) - ownElo);
  const bots = roster.filter((member) => member.hosted && member.game === game()).sort((a, b) => gap(a) - gap(b));
  const listed = [...roster.filter((member) => !member.hosted), ...bots];
  const query = new URLSearchParams(location.search);
  const name = query.get("hosted");
  if (!name || query.get("game") !== game()) return listed;
  const id = `hosted:${name}`;
  const wanted = bots.find((bot) => bot.id === id) ?? { id, name, elo: null, isBot: true, hosted: true, game: game() };
  return [wanted, ...listed.filter((member) => member !== wanted)];
}

/** @type {Record<string, (message: Control) => void>} */
const handlers = {
  welcome({ name, elo }) {
    ownElo = elo ?? START_ELO;
    me.textContent = name;
    join();
  },
  joinedLounge() {
    find("#lounge").dataset.state = "open";
    if (!rematch) waiting.close();
    chat.joined();
    if (sessionStorage.getItem(AGAIN)) {
      sessionStorage.removeItem(AGAIN);
      playAgain(JSON.parse(sessionStorage.getItem("way") ?? "{}"));
    }
    for (const button of findAll("[data-asked]")) delete button.dataset.asked;
    for (const button of findAll(".house button", panel())) askStakes(button);
  },
  stakes({ targetId, game: name, win, loss, unratedReason, text }) {
    const brief = unratedReason && !loss ? "unrated" : `+${win} / −${-loss}`;
    for (const button of findAll("[data-asked]")) {
      if (button.dataset.challenge !== targetId || (button.dataset.only ?? game()) !== name) continue;
      button.title = text;
      button.querySelector(".stakes")?.remove();
      button.append(make("small", { className: "stakes" }, ` ${brief}`));
    }
  },
  lounge({ roster, chat: log }) {
    // Building it again for each line of chat would take the keyboard's focus off a button.
    const members = arrange(roster);
    if (rosterShown !== (rosterShown = JSON.stringify(members)))
      find("#roster").replaceChildren(...members.map(rosterRow));
    chat.show(log);
    offerRematch();
  },
  queued({ opponents }) {
    const whom = { humans: "people", bots: "bots" }[/** @type {string} */ (opponents)] ?? "anyone";
    find("#waiting-text").textContent = `Looking for ${whom} to play ${title(game())}.`;
    const [offer, bots] = [find("#offer"), findAll(".house button", panel())];
    find("#offer .row").replaceChildren(...bots.map((button) => button.cloneNode(true)));
    offer.hidden = true;
    clearTimeout(offerTimer);
    offerTimer = setTimeout(() => (offer.hidden = bots.length === 0), OFFER_BOT_MS);
    waiting.showModal();
  },
  challengeState({ incoming, outgoing, game: name, stakes }) {
    seeking = Boolean(incoming || outgoing);
    // Where both have asked for the rematch, the one who was second takes the other's challenge.
    const agreed = incoming && incoming.id === rematch?.challenge && name === game();
    rematch = null;
    if (!incoming && !outgoing) return challenge.close();
    if (agreed) return connection.tell({ t: "acceptChallenge" });
    waiting.close();
    challenge.dataset.game = name;
    find("#challenge-text").textContent = incoming
      ? `${incoming.name} challenges you to ${title(name)}.`
      : `Waiting for ${outgoing.name} to accept ${title(name)}.`;
    find("#challenge-stakes").textContent = stakes ? `${stakes.text}.` : "";
    for (const button of findAll("[data-send]"))
      button.hidden = (button.dataset.send === "cancelChallenge") === Boolean(incoming);
    if (incoming) sessionStorage.setItem("way", JSON.stringify({ challenge: incoming.id, name: incoming.name }));
    challenge.showModal();
    challenge.focus(); // and not a button, which somebody who is typing would press
  },
  notice({ message }) {
    if (message === "MESSAGE SENT") chat.taken();
    else if (!SHOWN_ALREADY.test(message)) notify(message);
  },
  error({ code, msg }) {
    if (code === "stakes_rate_limited") return;
    const text = `${msg[0].toUpperCase()}${msg.slice(1)}.`;
    if (code.includes("chat") || code === "muted") return chat.refused(text);
    if (code === "not_in_lounge") chat.lost();
    if (TURNED_AWAY.includes(code)) {
      connection.close();
      find("#lounge").replaceChildren(make("p", { className: "empty", role: "alert" }, text));
      return;
    }
    if (queueing || code === "match_failed") join();
    notify(text);
  },
  async matchStart(start) {
    const backlog = /** @type {(Control | Uint8Array)[]} */ ([start]);
    connection.onControl = connection.onGame = (/** @type {Control | Uint8Array} */ next) => void backlog.push(next);
    connection.onState = () => {};
    connection.path = `/ws/play?match=${start.mid}`;
    localStorage.setItem("game", start.game);
    document.getElementById("seats")?.remove();
    const url = `/play?match=${start.mid}`;
    const page = await fetchPage(url);
    if (!page?.getElementById("leave")) return location.assign(url);
    history.pushState(null, "", url);
    document.title = page.title;
    find("#main").replaceChildren(...findAll("#main > *", page));
    scrollTo(0, 0);
    await playSeat(connection, backlog);
  },
};

/** @param {Control} message */
connection.onControl = (message) => handlers[message.t]?.(message);
/** @param {boolean} up */
connection.onState = (up) => {
  find("#connection").textContent = up ? "" : "Reconnecting…";
  if (up) return;
  if (seeking) notify("The connection is lost, and with it your search or challenge.");
  cutOff ||= seeking;
  seeking = false;
  rematch = null;
  find("#lounge").dataset.state = "connecting";
  chat.lost();
  waiting.close();
  challenge.close();
};

document.getElementById("seats")?.addEventListener("change", ({ target }) => {
  if (cutOff) /** @type {Element} */ (target).querySelector("a")?.click();
});

find("#lounge").addEventListener("click", async ({ target }) => {
  const way = /** @type {Element} */ (target).closest("button")?.dataset ?? {};
  if (way.only && way.only !== game()) {
    choose(radios("game"), way.only);
    setup.dispatchEvent(new Event("change"));
  }
  if (way.send === "acceptChallenge" && !(await canPlay(challenge.dataset.game ?? ""))) return;
  if (way.send) connection.tell({ t: way.send });
  else if (way.queue || way.challenge) seek({ ...way });
});
for (const event of ["pointerover", "focusin"]) {
  find("#roster").addEventListener(event, ({ target }) => {
    const button = /** @type {Element} */ (target).closest("li")?.querySelector("button");
    if (button) askStakes(button);
  });
}
setup.addEventListener("change", () => {
  showChoice();
  join();
});
find("#dequeue").addEventListener("click", stopWaiting);
waiting.addEventListener("cancel", stopWaiting);
challenge.addEventListener("cancel", () => find("[data-send]:not([hidden])").click());

const asked = new URLSearchParams(location.search);
for (const { dataset } of findAll(".game-panel"))
  choose(radios(`pick-${dataset.game}`), localStorage.getItem(`pick-${dataset.game}`));
choose(radios("game"), asked.get("game") ?? localStorage.getItem("game"));
choose(picks(), asked.get("pick"));
showChoice();
addEventListener("pagehide", () => connection.close());
