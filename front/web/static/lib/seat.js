// Playing a seat, from matchStart to the result screen.

import { fetchPage, find, findAll } from "./dom.js";
import { TURNED_AWAY, playSocket } from "./socket.js";
import { Stage } from "./stage.js";

/** @import { Control, Socket } from "./socket.js" */

const RETRY_MS = 400;
const MAX_RETRIES = 75; // as long as any game keeps a seat

/** The key in sessionStorage that has the lounge repeat its last way into a match. */
export const AGAIN = "again";

/**
 * Plays the match of the page's stage. The page's address says which seat to take after a drop.
 * @param {Socket | null} seated the lounge's socket, if it holds the seat already
 * @param {(Control | Uint8Array)[]} backlog what that socket has had since its matchStart, with that first
 */
export async function playSeat(seated, backlog) {
  let socket = seated;
  const stage = await Stage.mount((message) => socket?.send(message));
  const matchUrl = `/matches/${stage.setting.matchId}`;
  let seat = -1;
  let retries = 0;

  /** @param {string} text shown unless the server has a result for the seat */
  const finish = async (text) => {
    socket?.close();
    stage.stop();
    stage.say("");
    if (document.fullscreenElement) await document.exitFullscreen();
    const ending = find("#ending", HTMLDialogElement);
    find("#ending-text").textContent = text;
    const result = (await fetchPage(`${matchUrl}/result?seat=${seat}`))?.getElementById("result");
    if (result) ending.replaceChildren(result);
    document.getElementById("again")?.addEventListener("click", () => sessionStorage.setItem(AGAIN, "yes"));
    find("#leaving", HTMLDialogElement).close();
    Object.assign(find("#leave"), { textContent: "Result", onclick: () => ending.showModal() });
    ending.showModal();
  };

  /** @param {Control} message */
  const onControl = (message) => {
    switch (message.t) {
      case "matchStart":
        [seat, retries] = [message.seat, 0];
        for (const help of findAll("[data-seat]")) help.hidden = help.dataset.seat !== String(seat);
        stage.viewer.begin(seat);
        break;
      case "matchEnd":
        finish("The match is over. Its result is safe, and will be rated as soon as the database is back.");
        break;
      case "left":
        finish("You have left the match.");
        break;
      case "error":
        if (["no_seat", "seat_replaced", "server_shutdown", ...TURNED_AWAY].includes(message.code)) finish(`You are out of the match: ${message.msg}.`);
    }
  };

  /** @param {Socket} next */
  const listen = (next) => {
    socket = Object.assign(next, { onControl, onGame: stage.receive, onClose: reconnect });
  };
  const connect = () => listen(playSocket(location.search));
  const reconnect = () => {
    stage.say("Reconnecting…");
    if (retries++ < MAX_RETRIES) setTimeout(connect, RETRY_MS);
    else finish("The connection to the arena is lost.");
  };

  const leaving = find("#leaving", HTMLDialogElement);
  find("#leave").onclick = () => leaving.showModal();
  leaving.addEventListener("close", () => {
    if (leaving.returnValue === "leave") socket?.tell({ t: "leave" });
    leaving.returnValue = "";
    find("#main").focus();
  });
  Object.assign(find("#fullscreen"), { hidden: !document.fullscreenEnabled, onclick: () => find("#stage").requestFullscreen() });

  if (seated && !seated.closed) listen(seated);
  else connect();
  for (const message of backlog) {
    if (message instanceof Uint8Array) stage.receive(message);
    else onControl(message);
  }
}
