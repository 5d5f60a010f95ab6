// Playing a seat, from matchStart to the result screen.

import { Connection, TURNED_AWAY } from "./connection.js";
import { fetchPage, find, findAll } from "./dom.js";
import { Stage } from "./stage.js";

/** @import { Control } from "./socket.js" */

/** The key in sessionStorage that has the lounge repeat its last way into a match. */
export const AGAIN = "again";

/** The codes of errors that end a page's hold on its seat. */
const UNSEATING = ["no_seat", "seat_replaced", "server_shutdown", ...TURNED_AWAY];

/**
 * What is known of a result without asking the server, which may have gone.
 * @param {Record<string, any>} result as in matchEnd
 * @returns {string}
 */
function describe({ youWon, draw, endReason, unratedReason, rating, ratingPending }) {
  const why = endReason.replaceAll("_", " ");
  if (!youWon && !draw && unratedReason === endReason) return `The match is void (${why}), and counts for nothing.`;
  const outcome = youWon ? "You won." : draw ? "It is a draw." : "You lost.";
  if (ratingPending) return `${outcome} The result is safe, and will be rated as soon as the database is back.`;
  return rating ? `${outcome} Your rating goes from ${rating.before} to ${rating.after}.` : `${outcome} It is unrated.`;
}

/**
 * @param {Control} error
 * @returns {string}
 */
function explain({ code, msg }) {
  if (code === "no_seat") return `Your seat is gone: ${find("#ending").dataset.kept}`;
  if (code === "server_shutdown") return "The arena has stopped. A match that was not decided is void.";
  if (code === "seat_replaced") return "You are playing this match on another page.";
  return `You are out of the match: ${msg}.`;
}

/** One seat on the page's stage. The page's address says which to take after a drop. */
class Seat {
  /** @type {Stage | null} null if this browser cannot show the game */
  stage = null;
  #connection;
  #matchId = JSON.parse(find("#stage").dataset.setting ?? "").matchId;
  #number = -1;
  #leaving = false;
  #finished = false;

  /** @param {Connection | null} connection */
  constructor(connection) {
    this.#connection = connection;
    const dialog = find("#leaving", HTMLDialogElement);
    find("#leave").onclick = () => (this.#connection ? dialog.showModal() : location.assign("/lounge"));
    dialog.addEventListener("close", () => {
      if (dialog.returnValue === "leave") this.#leave();
      dialog.returnValue = "";
      find("#main").focus();
    });
    const fullscreen = find("#fullscreen");
    fullscreen.hidden = !document.fullscreenEnabled;
    fullscreen.onclick = () => find("#stage").requestFullscreen();
  }

  /**
   * @param {Uint8Array} message
   * @returns {boolean} whether it was sent
   */
  send = (message) => this.#connection?.send(message) ?? false;

  /** @param {(Control | Uint8Array)[]} backlog */
  listen(backlog) {
    const connection = (this.#connection ??= new Connection(`/ws/play${location.search}`));
    connection.onControl = (message) => this.#hear(message);
    connection.onGame = (message) => this.stage?.receive(message);
    connection.onState = (up) => up || this.#lost();
    for (const message of backlog) {
      if (message instanceof Uint8Array) connection.onGame(message);
      else connection.onControl(message);
    }
  }

  /** @param {Control} message */
  #hear(message) {
    switch (message.t) {
      case "matchStart":
        this.#number = message.seat;
        for (const help of findAll("[data-seat]")) help.hidden = help.dataset.seat !== String(message.seat);
        this.stage?.viewer.begin(message.seat);
        if (this.#leaving) this.#leave();
        break;
      case "matchEnd":
        this.#finish(describe(message.result));
        break;
      case "left":
        this.#finish(`You have left, and the others play on. ${find("#leaving").dataset.cost}`);
        break;
      case "error":
        if (UNSEATING.includes(message.code)) this.#finish(explain(message));
    }
  }

  /** It is said again on each new connection, until the arena has answered. */
  #leave() {
    this.#leaving = true;
    if (!this.#connection?.tell({ t: "leave" })) this.#lost();
  }

  async #lost() {
    this.stage?.say(this.#leaving ? "Reconnecting, to leave the match…" : "Reconnecting…");
    // A socket for a match that has ended may be refused, and a browser does not say why.
    if (await this.#fetchResult()) this.#finish("The match is over.");
  }

  async #fetchResult() {
    if (this.#number < 0) return null;
    return (await fetchPage(`/matches/${this.#matchId}/result?seat=${this.#number}`))?.getElementById("result");
  }

  /** @param {string} text shown unless the server has a result for the seat */
  async #finish(text) {
    if (this.#finished) return;
    this.#finished = true;
    this.#connection?.close();
    this.stage?.stop();
    this.stage?.say("");
    if (document.fullscreenElement) await document.exitFullscreen();
    const ending = find("#ending", HTMLDialogElement);
    find("#ending-text").textContent = text;
    const result = await this.#fetchResult();
    if (result) ending.replaceChildren(result);
    document.getElementById("again")?.addEventListener("click", () => sessionStorage.setItem(AGAIN, "yes"));
    find("#leaving", HTMLDialogElement).close();
    Object.assign(find("#leave"), { textContent: "Result", onclick: () => ending.showModal() });
    ending.showModal();
  }
}

/**
 * Plays the match of the page's stage.
 * @param {Connection | null} seated the lounge's connection, if it holds the seat already
 * @param {(Control | Uint8Array)[]} backlog what that has had since its matchStart, with that first
 */
export async function playSeat(seated, backlog) {
  const seat = new Seat(seated);
  seat.stage = await Stage.mount(seat.send).catch(() => null); // it has said why
  // A seat that is never taken costs nothing.
  if (seat.stage || seated) seat.listen(backlog);
}
