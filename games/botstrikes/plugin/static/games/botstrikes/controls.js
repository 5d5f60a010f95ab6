// The keyboard and the mouse, and the commands that they make.

import { isForPage } from "../../lib/dom.js";
import { DEGREE, clamp, distance } from "./math.js";
import { Button, MAX_PITCH_DEGREES, Phase, Weapon, encodeCommand } from "./wire.js";

/** @import { Context } from "../../lib/stage.js" */
/** @import { Scenery } from "./scenery.js" */
/** @import { Snapshot } from "./wire.js" */

/** By KeyboardEvent.code. Ctrl is left alone, since with W it closes the tab. @type {Record<string, number>} */
const BUTTONS = {
  KeyW: Button.forward, KeyS: Button.back, KeyA: Button.left, KeyD: Button.right, Space: Button.jump, KeyC: Button.crouch,
  ShiftLeft: Button.walk, ShiftRight: Button.walk, KeyR: Button.reload, KeyE: Button.use, KeyF: Button.fire, Mouse0: Button.fire,
};
/** @type {Record<string, number>} */
const WEAPONS = { Digit1: Weapon.rifle, Digit2: Weapon.pistol, Digit3: Weapon.knife };
/** Radians a second, to the right and up. @type {Record<string, [number, number]>} */
const TURNS = { ArrowLeft: [-2.2, 0], ArrowRight: [2.2, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const RADIANS_PER_COUNT = 0.11 * DEGREE;
/** Less of the wheel than this is a touchpad's drift. */
const NOTCH_POINTS = 40;
/** A command queue deeper than this is only delay, and is let run down. */
const WANTED_DEPTH = 2;
const DRAIN_EVERY_TICKS = 8;
/** Snapshots that come closer together than this were held up, and their ticks have passed. */
const BUNCHED_MS = 3;
const MOST_IN_A_BUNCH = 3;

export class Controls {
  /** Where the player is looking. */
  aim = { yaw: 0, pitch: 0 };
  sensitivity = 1;

  #screen;
  #scenery;
  #send;
  /** @type {Set<string>} */
  #held = new Set();
  /** Buttons pressed since the last command, so that no tap is too short. */
  #tapped = 0;
  #wantedWeapon = Weapon.none;
  #weapon = Weapon.rifle;
  #sequence = 0;
  #lastSentMs = 0;
  #bunch = 0;

  /**
   * @param {HTMLElement} screen
   * @param {Scenery} scenery
   * @param {Context} context
   */
  constructor(screen, scenery, { send, signal }) {
    this.#screen = screen;
    this.#scenery = scenery;
    this.#send = send;
    addEventListener("keydown", (event) => {
      const { code } = event;
      const ours = code in BUTTONS || code in WEAPONS || code in TURNS || code === "KeyQ" || (code === "Tab" && this.locked);
      if (!ours || isForPage(event) || (code === "Space" && !this.locked && document.activeElement?.matches("button, input"))) return;
      event.preventDefault();
      if (!this.holds(code)) this.press(code);
    }, { signal });
    addEventListener("keyup", ({ code }) => this.release(code), { signal });
    for (const type of ["blur", "focusin"]) addEventListener(type, () => this.#held.clear(), { signal });
    document.addEventListener("pointerlockchange", () => this.locked || this.#held.clear(), { signal });

    screen.addEventListener("mousedown", (event) => {
      if (!this.locked) return;
      event.preventDefault();
      this.press(`Mouse${event.button}`);
    }, { signal });
    addEventListener("mouseup", ({ button }) => this.release(`Mouse${button}`), { signal });
    screen.addEventListener("mousemove", ({ movementX, movementY }) => {
      if (this.locked) this.turn(movementX * RADIANS_PER_COUNT * this.sensitivity, -movementY * RADIANS_PER_COUNT * this.sensitivity);
    }, { signal });
    screen.addEventListener("wheel", (event) => {
      if (!this.locked) return;
      event.preventDefault();
      if (Math.abs(event.deltaY) >= NOTCH_POINTS) this.#wantedWeapon = this.#weaponAfter(Math.sign(event.deltaY));
    }, { signal, passive: false });
    signal.addEventListener("abort", () => document.exitPointerLock?.());
  }

  get locked() {
    return document.pointerLockElement === this.#screen;
  }

  /** Takes the mouse, without the system's acceleration where that can be had. */
  async lock() {
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    try {
      await this.#screen.requestPointerLock({ unadjustedMovement: true });
    } catch {
      // A browser also refuses for a moment after Escape, and the prompt then stays for another click.
      await this.#screen.requestPointerLock()?.catch(() => {});
    }
  }

  /** @param {string} code */
  holds(code) {
    return this.#held.has(code);
  }

  /** @param {string} code */
  press(code) {
    this.#held.add(code);
    this.#tapped |= BUTTONS[code] ?? 0;
    this.#wantedWeapon = code === "KeyQ" ? this.#weaponAfter(1) : WEAPONS[code] ?? this.#wantedWeapon;
  }

  /** @param {number} step 1 or -1 */
  #weaponAfter(step) {
    return ((this.#weapon + step + 2) % 3) + 1;
  }

  /** @param {string} code */
  release(code) {
    this.#held.delete(code);
  }

  /** @type {(right: number, up: number) => void} */
  turn(right, up) {
    this.aim.yaw += right;
    this.aim.pitch = clamp(this.aim.pitch + up, -MAX_PITCH_DEGREES * DEGREE, MAX_PITCH_DEGREES * DEGREE);
  }

  /** Turns by the arrow keys. @param {number} seconds since the last frame */
  steer(seconds) {
    for (const code of this.#held) {
      if (code in TURNS) this.turn(TURNS[code][0] * seconds, TURNS[code][1] * seconds);
    }
  }

  /**
   * Sends a command for each snapshot, so that the server's clock paces them.
   * @param {Snapshot} snapshot
   * @param {Snapshot | undefined} previous
   * @param {number} viewTime the moment on the screen, which the server tests shots against
   */
  answer(snapshot, previous, viewTime) {
    const { player, round } = snapshot;
    const spawned = !previous?.player.alive || (round.phase === Phase.freeze && round.number !== previous.round.number);
    if (player.alive && spawned) this.#faceFromSpawn(player);
    this.#weapon = player.weapon;
    if (player.weapon === this.#wantedWeapon || !player.alive) this.#wantedWeapon = Weapon.none;

    const nowMs = performance.now();
    this.#bunch = nowMs - this.#lastSentMs < BUNCHED_MS ? this.#bunch + 1 : 0;
    if (this.#bunch >= MOST_IN_A_BUNCH || (player.inputDepth > WANTED_DEPTH && player.tick % DRAIN_EVERY_TICKS === 0)) return;
    const buttons = [...this.#held].reduce((all, code) => all | (BUTTONS[code] ?? 0), this.#tapped);
    this.#sequence = Math.max(this.#sequence, player.commandAck) + 1;
    this.#send(encodeCommand(player.tick, { sequence: this.#sequence, buttons, ...this.aim, weapon: this.#wantedWeapon, viewTime }));
    [this.#tapped, this.#lastSentMs] = [0, nowMs];
  }

  /** A person's snapshot has no view, so a spawn's comes from the map. @param {Snapshot["player"]} player */
  #faceFromSpawn({ position }) {
    const spawn = this.#scenery.spawns.find((point) => distance(point.position, position) < 0.3);
    if (spawn) this.aim = { yaw: spawn.yaw * DEGREE, pitch: 0 };
  }
}
