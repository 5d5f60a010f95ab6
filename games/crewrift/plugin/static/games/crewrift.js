import { followLog, isForPage, make } from "../lib/dom.js";
import { A, B } from "../lib/pad.js";
import { packets } from "../lib/scene.js";
import { SpriteViewer } from "../lib/sprite-viewer.js";

/** @import { Context, GameModule } from "../lib/stage.js" */
/** @import { Scene } from "../lib/scene.js" */

// Object ids, as docs/reference/sprite-protocol.md lists them.
const FIRST_CHAT_TEXT = 9001;
const FIRST_SPEAKER = 9200;
const CHAT_PANEL = 10003;
const FIRST_DEBUG = 55000;

/** @type {GameModule["mount"]} */
export const mount = (root, context) => {
  const viewer = new SpriteViewer(root, context, [
    { label: "Use", button: A, keys: ["Space", "KeyZ", "KeyE"], gamepad: [0, 2] },
    { label: "Vent", button: B, keys: ["KeyX", "KeyQ"], gamepad: [1, 3] },
  ]);
  if (context.mode === "play") viewer.onFrame = attachChat(viewer.scene, context);
  return Object.assign(viewer, {
    /** @param {boolean} shown */
    setDebug(shown) {
      viewer.hides = (object) => !shown && object.id >= FIRST_DEBUG;
      viewer.redraw();
    },
  });
};

/**
 * The chat on the screen, oldest first.
 * @param {Scene} scene
 * @returns {[speaker: string, text: string][]}
 */
function readChat(scene) {
  const speakers = [];
  for (let id = FIRST_SPEAKER; scene.label(id); id++) speakers.unshift(scene.label(id)?.split(" ")[1] ?? "");
  return speakers.map((speaker, i) => [speaker, scene.label(FIRST_CHAT_TEXT + i) ?? ""]);
}

/** @type {(name: string) => string} */
const suitColor = (name) => (CSS.supports("color", name) ? name : "palevioletred");

/** @type {GameModule["seatColor"]} */
export const seatColor = (seat, _setting, events) => {
  const name = events.find(({ data }) => data?.seat === seat && data.color)?.data.color;
  return name ? { name, css: suitColor(name) } : null;
};

/** @param {[speaker: string, text: string]} line */
function chatLine([speaker, text]) {
  const name = make("strong", { className: "suit" }, speaker);
  name.style.setProperty("--suit", suitColor(speaker));
  return make("li", {}, name, text);
}

/**
 * Adds the meeting's chat beside the stage, with all that was said: the screen has room for three lines.
 * @param {Scene} scene
 * @param {Context} context
 * @returns {() => void} to call after each frame
 */
function attachChat(scene, { beside, send, signal }) {
  const log = make("ol", { role: "log", tabIndex: 0, ariaLabel: "Meeting chat" });
  log.dataset.empty = "Nothing has been said yet.";
  const input = make("input", {
    id: "meeting-chat", maxLength: 200, autocomplete: "off", disabled: true, ariaLabel: "Message",
  });
  const button = make("button", { disabled: true }, "Send");
  const form = make("form", { className: "say" }, input, button);
  beside?.prepend(make("section", { className: "card chat" }, make("h2", {}, "Meeting chat"), log, form));

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim()) send(packets.chat(input.value));
    input.value = "";
    input.blur();
  }, { signal });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") input.blur();
    const forButton = document.activeElement?.matches("a, button");
    if (event.key === "Enter" && !input.disabled && !isForPage(event) && !forButton) {
      event.preventDefault();
      input.focus();
    }
  }, { signal });

  /** @type {string[]} */
  let shown = [];
  return () => {
    const meeting = scene.objects.has(CHAT_PANEL);
    if (input.disabled === meeting || !input.placeholder) {
      if (!meeting) input.blur();
      input.disabled = button.disabled = !meeting;
      input.placeholder = meeting ? "Press Enter to talk" : "Chat opens in meetings";
    }
    const lines = meeting ? readChat(scene) : [];
    const fresh = lines.filter((line) => !shown.includes(line.join()));
    shown = lines.map((line) => line.join());
    if (fresh.length > 0) followLog(log, () => log.append(...fresh.map(chatLine)));
  };
}

/** @type {GameModule["caption"]} */
export const caption = ({ type, data }, { seats }) => {
  const who = `${seats?.[data.seat]?.name} (${data.color})`;
  const target = seats?.[data.target]?.name;
  const where = data.room ? ` in ${data.room}` : "";
  /** @type {Record<string, [text: string, major?: boolean] | false>} */
  const captions = {
    deal: data.role === "imposter" && [`${who} is an imposter`, true],
    kill: [`${who} kills ${target}${where}`, true],
    report: [`${who} reports ${target}'s body${where}`, true],
    button: [`${who} calls a meeting`, true],
    eject: [`${who} is ejected, and was ${data.role}`, true],
    game_over: [data.role ? `The ${data.role} side wins` : "It is a draw", true],
    chat: [`${who}: “${data.text}”`],
    vote: [`${who} votes for ${target}`],
    skip: [`${who} skips`],
    vent: [`${who} takes a vent${where}`],
    forfeit: [`${seats?.[data.seat]?.name} forfeits`],
  };
  const found = captions[type];
  return found ? { text: found[0], major: found[1] } : null;
};
