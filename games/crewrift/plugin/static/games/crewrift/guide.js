// All that stands around the picture for a player or a spectator. It is inside the stage, to be there in full screen.

import { make } from "../../lib/dom.js";
import { Ballot } from "./ballot.js";
import { Chat } from "./chat.js";
import { Memory } from "./memory.js";
import { filler, suit } from "./parts.js";
import { Tasks } from "./tasks.js";
import { advice, happening, timeLeft } from "./words.js";

/** @import { Scene } from "../../lib/scene.js" */
/** @import { Context } from "../../lib/stage.js" */
/** @import { Known } from "./memory.js" */
/** @import { Sight } from "./sight.js" */

/** @param {Pick<Known, "color" | "role" | "dead" | "imposters">} self */
function introduce({ color, role, dead, imposters }) {
  if (!color && !role) return ["You have no role yet"];
  const partners = color ? imposters.filter((other) => other !== color) : [];
  return [
    "You are ",
    color && suit(color),
    role && make("span", { className: `tag ${role}` }, role),
    dead ? make("span", { className: "tag" }, "ghost") : "",
    ...partners.flatMap((partner, i) => [i === 0 ? " with " : " ", suit(partner)]),
  ];
}

export class Guide {
  #self = make("p", { className: "self" }, "You are watching");
  #clock = make("span", { className: "clock", role: "timer" });
  #next = make("p", { className: "next" });
  #showSelf = filler(this.#self, introduce);
  #root;
  #playing;
  #memory;
  #chat;
  /** Where to ask for the clocks. It is empty at a private table, while asking, and after a failure. */
  #summaryUrl;

  /**
   * @param {HTMLElement} root
   * @param {Context} context
   * @param {Scene} scene
   */
  constructor(root, context, scene) {
    this.#root = root;
    this.#playing = context.mode === "play";
    this.#memory = new Memory(`crewrift ${context.mode} ${context.matchId || location.search}`);
    this.#summaryUrl = context.matchId ? `/api/live/${context.matchId}` : "";
    this.#chat = new Chat(context);
    this.tasks = new Tasks(scene);
    this.ballot = new Ballot(context);
    root.classList.add("guided");
    root.append(
      make("div", { className: "card status" }, this.#self, this.#clock, this.#next),
      make("div", { className: "panels" }, this.tasks.element, this.ballot.element, this.#chat.element),
    );
  }

  /** @param {Sight} sight */
  update(sight) {
    const fresh = this.#memory.add(sight);
    if (this.#memory.behind && this.#summaryUrl) this.#catchUp();
    const { known } = this.#memory;
    const phaseChanged = this.#root.dataset.phase !== sight.phase;
    if (phaseChanged) this.#root.dataset.phase = sight.phase;
    this.tasks.update(sight);
    this.ballot.update(sight, known);
    this.#chat.update(known, fresh, phaseChanged);
    const { color, role, dead, imposters } = known;
    if (this.#playing) this.#showSelf({ color, role, dead, imposters });
    this.#clock.textContent = timeLeft(sight, known);
    this.#next.textContent = this.#playing ? advice(sight, known, this.tasks.goal) : happening(sight);
  }

  async #catchUp() {
    const url = this.#summaryUrl;
    this.#summaryUrl = "";
    const response = await fetch(url).catch(() => null);
    if (!response?.ok) return;
    this.#memory.catchUp((await response.json()).summary);
    this.#summaryUrl = url;
  }
}
