// Joins the parts: snapshots go into a timeline, and each frame draws one moment of it.

import { isForPage, make } from "../../lib/dom.js";
import { freshPen } from "./canvas.js";
import { Chat } from "./chat.js";
import { FirstPerson, OVERLAY_UNITS } from "./first-person.js";
import { makeHud } from "./hud.js";
import { Overview } from "./overview.js";
import { box } from "./parts.js";
import { seatPlayer } from "./player.js";
import { makeRoster } from "./roster.js";
import { Thoughts } from "./thoughts.js";
import { Timeline } from "./timeline.js";
import { bodyViewpoint, seatViewpoint } from "./viewpoint.js";
import { Message, Phase, decodeSnapshot } from "./wire.js";

/** @import { Context, Setting } from "../../lib/stage.js" */
/** @import { Scenery } from "./scenery.js" */
/** @import { Body } from "./timeline.js" */
/** @import { Viewpoint } from "./viewpoint.js" */
/** @import { Snapshot } from "./wire.js" */

/**
 * @typedef {object} Sight All that one frame shows.
 * @property {Setting} setting
 * @property {Timeline} timeline
 * @property {Snapshot} snapshot the latest, with its player as predicted
 * @property {Body[]} bodies
 * @property {number | undefined} chosen the seat that is being played or followed
 * @property {Viewpoint | undefined} viewpoint
 */

const VIEWS = { map: "Map", close: "Close", eyes: "Eyes" };
/** @typedef {keyof typeof VIEWS} View */

/** Frames go on for this long after the last news, and then stop until there is more. */
const SETTLE_MS = 400;

export class Viewer {
  onCamera = () => {};

  #context;
  #scenery;
  #screen = box("screen botstrikes");
  #scene = make("canvas", { className: "scene", role: "img", ariaLabel: "The match in first person" });
  #overlay = make("canvas", { role: "img", ariaLabel: "The match from above" });
  #radar = make("canvas", { className: "radar", role: "img", ariaLabel: "Radar" });
  #viewButtons;
  #overview;
  #hud;
  #roster;
  #chat;
  #player;
  #thoughts;
  /** Made when first wanted, since the view from above needs no WebGL. @type {FirstPerson | undefined} */
  #firstPerson;

  #timeline = new Timeline();
  /** Whose link this is, or below 0 for a spectator's. */
  #seat = -1;
  /** @type {number | undefined} */
  #picked;
  /** @type {View} */
  #view = "map";
  #showsThoughts = true;
  /** @type {Viewpoint | undefined} */
  #viewpoint;
  #frameMs = 0;
  #newsMs = 0;
  #frameWanted = false;

  /**
   * @param {HTMLElement} root
   * @param {Context} context
   * @param {Scenery} scenery
   */
  constructor(root, context, scenery) {
    this.#context = context;
    this.#scenery = scenery;
    this.#overview = new Overview(scenery);
    this.#hud = makeHud(context, scenery);
    this.#roster = makeRoster(context, (seat) => this.#pick(seat));
    this.#chat = new Chat(context, scenery);
    this.#thoughts = context.mode === "replay" ? new Thoughts(context.matchId, this.#wake) : undefined;
    this.#viewButtons = Object.entries(VIEWS).map(([value, name]) =>
      make("button", { value, onclick: () => this.#show(/** @type {View} */ (value)) }, name));

    const screen = this.#screen;
    screen.dataset.mode = context.mode;
    screen.append(this.#scene, this.#overlay, ...this.#hud.elements);
    screen.append(this.#radar, this.#roster.element, this.#chat.element);
    if (context.mode === "play") {
      this.#firstPerson = new FirstPerson(this.#scene, scenery);
      this.#player = seatPlayer(screen, scenery, context, this.#chat);
      this.#player.prediction.onAttack = (attack) => {
        this.#timeline.predictAttack(attack);
        this.#player?.sound.attack(attack.weapon);
      };
    } else {
      screen.append(box("views", ...this.#viewButtons));
      this.#listenAsSpectator();
    }
    root.append(screen);
    new ResizeObserver(this.#wake).observe(screen);
  }

  #listenAsSpectator() {
    this.#overlay.onclick = ({ offsetX, offsetY }) => {
      const { clientWidth, clientHeight } = this.#overlay;
      const units = OVERLAY_UNITS / clientHeight;
      const seat = this.#overview.seatAt((offsetX - clientWidth / 2) * units, (offsetY - clientHeight / 2) * units);
      if (seat !== undefined && this.#screen.dataset.view !== "eyes") this.#pick(seat);
    };
    addEventListener("keydown", (event) => {
      const views = /** @type {View[]} */ (Object.keys(VIEWS));
      if (isForPage(event) || !/^(KeyV|Digit\d)$/.test(event.code)) return;
      event.preventDefault(); // or a list that has the focus would choose by it
      if (event.code === "KeyV") this.#show(views[(views.indexOf(this.#view) + 1) % views.length]);
      else this.#pick((Number(event.code.at(-1)) + 9) % 10);
    }, { signal: this.#context.signal });
  }

  /** @param {number} seat */
  begin(seat) {
    if (seat !== this.#seat) this.#view = seat >= 0 ? "eyes" : "map";
    this.#seat = seat;
    this.#timeline = Object.assign(new Timeline(), { speed: this.#timeline.speed });
    this.#player?.prediction.restart();
    if (!this.#player) this.#chat.clear();
  }

  /** @param {Uint8Array} message */
  receive(message) {
    const timeline = this.#timeline;
    const previous = timeline.latest;
    if (message[0] === Message.chat) return this.#chat.receive(message, previous);
    const snapshot = decodeSnapshot(message);
    const events = timeline.add(snapshot);
    this.#player?.prediction.reconcile(message, snapshot);
    this.#player?.prediction.run(timeline.now);
    if (previous && this.#viewpoint) this.#player?.sound.hear(timeline, previous, events, this.#viewpoint);
    this.#wake();
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.#timeline.speed = speed;
    this.#wake();
  }

  /** @param {boolean} shown */
  setDebug(shown) {
    this.#showsThoughts = shown;
    this.#wake();
  }

  camera() {
    return { view: this.#view, ...(this.#picked !== undefined && { follow: String(this.#picked) }) };
  }

  /** @param {URLSearchParams} address */
  setCamera(address) {
    const view = address.get("view") ?? "";
    const follow = address.get("follow") ?? "";
    this.#picked = /^\d$/.test(follow) ? Number(follow) : undefined;
    this.#show(Object.hasOwn(VIEWS, view) ? /** @type {View} */ (view) : this.#seat >= 0 ? "eyes" : "map");
  }

  /** @param {number} seat */
  #pick(seat) {
    this.#picked = seat === this.#picked && this.#view === "map" ? undefined : seat;
    this.onCamera();
    this.#wake();
  }

  /** @param {View} view */
  #show(view) {
    try {
      if (view === "eyes") this.#firstPerson ??= new FirstPerson(this.#scene, this.#scenery);
      this.#view = view;
    } catch (error) {
      Object.assign(this.#viewButtons[2], { disabled: true, title: /** @type {Error} */ (error).message });
      this.#view = "map";
    }
    this.onCamera();
    this.#wake();
  }

  #wake = () => {
    this.#newsMs = performance.now();
    this.#requestFrame();
  };

  #requestFrame() {
    if (this.#frameWanted) return;
    this.#frameWanted = true;
    requestAnimationFrame((nowMs) => {
      const seconds = Math.min((nowMs - this.#frameMs) / 1000, 0.25);
      [this.#frameMs, this.#frameWanted] = [nowMs, false];
      if (this.#timeline.latest) this.#draw(this.#timeline.latest, seconds);
      if (this.#timeline.speed > 0 && nowMs < this.#newsMs + SETTLE_MS) this.#requestFrame();
    });
  }

  /** @type {(snapshot: Snapshot) => Sight} */
  #look(snapshot) {
    const [timeline, scenery] = [this.#timeline, this.#scenery];
    const bodies = timeline.bodies();
    const sight = { setting: this.#context, timeline, snapshot, bodies };
    if (this.#seat >= 0) {
      return { ...sight, chosen: this.#seat, viewpoint: seatViewpoint(timeline, scenery, this.#player?.controls.aim) };
    }
    // While the picked player is dead, a closer view follows a teammate, or else anybody.
    const living = bodies.filter(({ alive }) => alive);
    const team = snapshot.roster[this.#picked ?? 0].team;
    const standIn = living.find(({ seat }) => seat === this.#viewpoint?.seat) ??
      living.find(({ seat }) => snapshot.roster[seat].team === team) ?? living[0];
    const followed = living.find(({ seat }) => seat === this.#picked) ?? (this.#view === "map" ? undefined : standIn);
    const viewpoint = followed && bodyViewpoint(followed, scenery);
    return { ...sight, chosen: followed?.seat ?? this.#picked, viewpoint };
  }

  /** @type {(snapshot: Snapshot, seconds: number) => void} */
  #draw(snapshot, seconds) {
    if (this.#view === "eyes" && !this.#firstPerson) this.#show("eyes");
    const controls = this.#player?.controls;
    controls?.steer(seconds);
    this.#timeline.advance(seconds);
    this.#player?.prediction.run(this.#timeline.now);
    this.#timeline.predict(this.#player?.prediction.shown());
    const sight = this.#look({ ...snapshot, player: this.#timeline.predicted ?? snapshot.player });
    const viewpoint = (this.#viewpoint = sight.viewpoint);
    const view = viewpoint ? this.#view : "map";
    if (this.#screen.dataset.view !== view) {
      this.#screen.dataset.view = view;
      for (const button of this.#viewButtons) button.ariaPressed = String(button.value === view);
    }
    const thoughts = this.#showsThoughts ? this.#thoughts : undefined;
    const thought = viewpoint && thoughts?.at(viewpoint.seat, snapshot.player.tick);

    const pen = freshPen(this.#overlay, OVERLAY_UNITS);
    if (viewpoint && view === "eyes") {
      this.#firstPerson?.draw(pen, sight, viewpoint, seconds);
      this.#overview.drawRadar(this.#radar, sight, viewpoint);
    } else {
      this.#overview.draw(pen, sight, view === "close" ? viewpoint?.eye : undefined, thought);
    }
    this.#hud.update(sight, thought);
    const ended = snapshot.round.phase === Phase.ended;
    const listed = controls ? controls.holds("Tab") || ended : this.#seat < 0 || view !== "eyes";
    this.#roster.update(listed ? sight : null);
  }
}
