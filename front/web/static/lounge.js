// The lounge. It speaks the bot protocol, and becomes the play page when a match starts, so that the
// socket keeps the seat.

import { fetchPage, find, findAll, followLog, make } from "./lib/dom.js";
import { AGAIN, playSeat } from "./lib/seat.js";
import { TURNED_AWAY, playSocket } from "./lib/socket.js";

/** @import { Control, Socket } from "./lib/socket.js" */
/** @typedef {{id: string, name: string, elo: number | null, eloMargin?: number, provisional?: boolean, isBot: boolean, hosted?: boolean, game: string}} Member */

const OFFER_BOT_MS = 8000;
const RECONNECT_MS = 2000;
const START_ELO = 1200;
const NOTICE_MS = 5000;
/** Notices for what this page shows in its own way. */
const SHOWN_ALREADY = /^(TAB SWITCHES|MESSAGE SENT|CHALLENGE SENT|CANCELLED|DECLINED)|CHALLENGED YOU$/;

const setup = find("#setup", HTMLFormElement);
const say = find("#say input", HTMLInputElement);
const waiting = find("#waiting", HTMLDialogElement);
const challenge = find("#challenge", HTMLDialogElement);
const me = find("#me");

/** @type {Socket} */
let socket;
let queueing = false;
/** A match has been asked for, so the session may have left the lounge. */
let seeking = false;
let lastSaid = "";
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
  for (const t of ["dequeue", "leaveLounge"]) socket.tell({ t });
  socket.tell({ t: "joinLounge", ...ticket() });
}

/** @param {{queue?: string, challenge?: string}} way into a match: an opponent pool, or somebody's id */
function seek(way) {
  sessionStorage.setItem("way", JSON.stringify(way));
  seeking = true;
  if (way.queue) {
    queueing = true;
    socket.tell({ t: "leaveLounge" });
    socket.tell({ t: "queue", ...ticket(), opponents: way.queue });
  } else {
    if (waiting.open) join();
    socket.tell({ t: "challenge", targetId: way.challenge, game: game() });
  }
}

/** @param {HTMLElement} button one that challenges, and that is to say what is at stake */
function askStakes({ dataset }) {
  if (seeking || dataset.asked) return;
  dataset.asked = "yes";
  socket.tell({ t: "stakes", targetId: dataset.challenge, game: dataset.only ?? game() });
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
  if (isBot) button.dataset.only = theirs;
  const href = `/players/${encodeURIComponent(name)}${hosted ? `/bots?game=${theirs}` : ""}`;
  const link = make("a", { className: "name", ...((hosted || elo !== null) && { href }) }, name);
  const kind = isBot ? "bot" : elo === null ? "guest" : "human";
  const rating = eloMargin ? `${elo} ±${eloMargin}` : elo;
  const facts = make("span", { className: "quiet" }, [title(theirs), rating, provisional && "provisional"].filter(Boolean).join(" · "));
  return make("li", {}, make("span", {}, link, " ", make("span", { className: `tag ${kind}` }, hosted ? "hosted" : kind), facts), button);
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
    if (sessionStorage.getItem(AGAIN)) {
      sessionStorage.removeItem(AGAIN);
      const way = JSON.parse(sessionStorage.getItem("way") ?? "{}");
      if (way.queue || way.challenge) seek(way);
    }
  },
  joinedLounge() {
    find("#lounge").dataset.state = "open";
    waiting.close();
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
  lounge({ roster, chat }) {
    // Building it again for each line of chat would take the keyboard's focus off a button.
    const members = arrange(roster);
    if (rosterShown !== (rosterShown = JSON.stringify(members))) find("#roster").replaceChildren(...members.map(rosterRow));
    const lines = chat.map((/** @type {{username: string, message: string}} */ { username, message }) =>
      make("li", { className: username === me.textContent ? "mine" : "" }, make("strong", {}, username), message));
    followLog(find("#chat"), () => find("#chat").replaceChildren(...lines));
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
    if (!incoming && !outgoing) return challenge.close();
    find("#challenge-text").textContent = incoming
      ? `${incoming.name} challenges you to ${title(name)}.`
      : `Waiting for ${outgoing.name} to accept ${title(name)}.`;
    find("#challenge-stakes").textContent = stakes ? `${stakes.text}.` : "";
    for (const button of findAll("[data-send]")) button.hidden = (button.dataset.send === "cancelChallenge") === Boolean(incoming);
    if (incoming) sessionStorage.setItem("way", JSON.stringify({ challenge: incoming.id }));
    challenge.showModal();
    challenge.focus(); // and not a button, which somebody who is typing would press
  },
  notice({ message }) {
    if (!SHOWN_ALREADY.test(message)) notify(message);
  },
  error({ code, msg }) {
    if (code === "stakes_rate_limited") return;
    if (code.includes("chat")) say.value ||= lastSaid;
    const text = `${msg[0].toUpperCase()}${msg.slice(1)}.`;
    if (TURNED_AWAY.includes(code)) {
      socket.close();
      find("#lounge").replaceChildren(make("p", { className: "empty", role: "alert" }, text));
      return;
    }
    if (queueing || code === "match_failed") join();
    notify(text);
  },
  async matchStart(start) {
    const backlog = /** @type {(Control | Uint8Array)[]} */ ([start]);
    socket.onControl = socket.onGame = (/** @type {Control | Uint8Array} */ message) => void backlog.push(message);
    socket.onClose = () => {};
    const url = `/play?match=${start.mid}`;
    const page = await fetchPage(url);
    if (!page?.getElementById("leave")) return location.assign(url);
    history.pushState(null, "", url);
    addEventListener("popstate", () => location.pathname === "/play" || location.reload());
    document.title = page.title;
    find("#main").replaceChildren(...findAll("#main > *", page));
    scrollTo(0, 0);
    await playSeat(socket, backlog);
  },
};

function connect() {
  socket = playSocket("");
  socket.onControl = (message) => handlers[message.t]?.(message);
  socket.onClose = () => {
    if (find("#lounge").dataset.state === "open") notify("The connection is lost. Trying again…");
    find("#lounge").dataset.state = "connecting";
    waiting.close();
    challenge.close();
    setTimeout(connect, RECONNECT_MS);
  };
}

find("#lounge").addEventListener("click", ({ target }) => {
  const way = /** @type {Element} */ (target).closest("button")?.dataset ?? {};
  if (way.only && way.only !== game()) {
    choose(radios("game"), way.only);
    setup.dispatchEvent(new Event("change"));
  }
  if (way.send) socket.tell({ t: way.send });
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
find("#say").addEventListener("submit", (event) => {
  event.preventDefault();
  if (say.value.trim()) socket.tell({ t: "chat", message: (lastSaid = say.value) });
  say.value = "";
});
find("#dequeue").addEventListener("click", join);
waiting.addEventListener("cancel", join);
challenge.addEventListener("cancel", () => find("[data-send]:not([hidden])").click());

const asked = new URLSearchParams(location.search);
for (const { dataset } of findAll(".game-panel")) choose(radios(`pick-${dataset.game}`), localStorage.getItem(`pick-${dataset.game}`));
choose(radios("game"), asked.get("game") ?? localStorage.getItem("game"));
choose(picks(), asked.get("pick"));
showChoice();
connect();
// A page that comes back from the browser's cache has lost its socket, and perhaps its match.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("pagehide", () => socket.close());
