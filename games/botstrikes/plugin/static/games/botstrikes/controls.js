// The keyboard and the mouse, and the commands that they make.

import { isForPage } from "../../lib/dom.js";
import { DEGREE, clamp, distance } from "./math.js";
import { Button, MAX_PITCH_DEGREES, Weapon } from "./wire.js";

/** @import { Context } from "../../lib/stage.js" */
/** @import { Scenery } from "./scenery.js" */
/** @import { Snapshot } from "./wire.js" */

/** By KeyboardEvent.code. Ctrl is left alone, since with W it closes the tab. @type {Record<string, number>} */
const BUTTONS = {
  KeyW: Button.forward, KeyS: Button.back, KeyA: Button.left, KeyD: Button.right,
  Space: Button.jump, KeyC: Button.crouch, ShiftLeft: Button.walk, ShiftRight: Button.walk,
  KeyR: Button.reload, KeyE: Button.use, KeyF: Button.fire, Mouse0: Button.fire,
};
/** @type {Record<string, number>} */
const WEAPONS = { Digit1: Weapon.rifle, Digit2: Weapon.pistol, Digit3: Weapon.knife };
/** Radians a second, to the right and up. @type {Record<string, [number, number]>} */
const TURNS = { ArrowLeft: [-2.2, 0], ArrowRight: [2.2, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const RADIANS_PER_COUNT = 0.11 * DEGREE;
/** Less of the wheel than this is a touchpad's drift. */
const NOTCH_POINTS = 40;
/** A new life that begins this near a spawn faces its way. */
const SPAWN_METRES = 0.3;
/** The key in localStorage of the aim at which the last page was left. */
const KEPT_AIM = "botstrikes aim";

export class Controls {
  /** Where the player is looking. */
  aim = { yaw: 0, pitch: 0 };
  sensitivity = 1;

  #screen;
  #scenery;
  #matchId;
  /** @type {Set<string>} */
  #held = new Set();
  /** Buttons pressed since the last command, so that no tap is too short. */
  #tapped = 0;
  #wantedWeapon = Weapon.none;
  #weapon = Weapon.rifle;
  /** Names the life that the aim belongs to. */
  #life = "";

  /**
   * @param {HTMLElement} screen
   * @param {Scenery} scenery
   * @param {Context} context
   */
  constructor(screen, scenery, { matchId, signal }) {
    this.#screen = screen;
    this.#scenery = scenery;
    this.#matchId = matchId;
    addEventListener("keydown", (event) => {
      const { code } = event;
      if (isForPage(event) || !this.#takes(event)) return;
      event.preventDefault();
      if (!this.holds(code)) this.press(code);
    }, { signal });
    addEventListener("keyup", ({ code }) => this.release(code), { signal });
    for (const type of ["blur", "focusin"]) addEventListener(type, () => this.#held.clear(), { signal });
    const keepAim = () => {
      if (this.#life) localStorage.setItem(KEPT_AIM, JSON.stringify({ life: this.#life, aim: this.aim }));
    };
    for (const type of ["blur", "pagehide"]) addEventListener(type, keepAim, { signal });
    signal.addEventListener("abort", keepAim);
    document.addEventListener("pointerlockchange", () => this.locked || this.#held.clear(), { signal });

    screen.addEventListener("mousedown", (event) => {
      if (!this.locked) return;
      event.preventDefault();
      this.press(`Mouse${event.button}`);
    }, { signal });
    addEventListener("mouseup", ({ button }) => this.release(`Mouse${button}`), { signal });
    screen.addEventListener("mousemove", ({ movementX, movementY }) => {
      const radians = RADIANS_PER_COUNT * this.sensitivity;
      if (this.locked) this.turn(movementX * radians, -movementY * radians);
    }, { signal });
    screen.addEventListener("wheel", (event) => {
      if (!this.locked) return;
      event.preventDefault();
      if (Math.abs(event.deltaY) >= NOTCH_POINTS) this.#wantedWeapon = this.#weaponAfter(Math.sign(event.deltaY));
    }, { signal, passive: false });
    signal.addEventListener("abort", () => document.exitPointerLock?.());
  }

  /**
   * With a free mouse, Space and Tab also work the page, and Shift+Tab always leads to it.
   * @param {KeyboardEvent} event
   */
  #takes({ code, shiftKey }) {
    const onControl = !this.locked && document.activeElement?.matches("a, button, input");
    if (code === "Tab") return this.locked || (!shiftKey && (!onControl || this.#screen.matches(":hover")));
    if (code === "Space") return !onControl;
    return code in BUTTONS || code in WEAPONS || code in TURNS || code === "KeyQ";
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

  /** What the next command would ask for. */
  peek() {
    const buttons = [...this.#held].reduce((all, code) => all | (BUTTONS[code] ?? 0), this.#tapped);
    return { buttons, ...this.aim, weapon: this.#wantedWeapon };
  }

  /** What the next command asks for. */
  take() {
    const wanted = this.peek();
    this.#tapped = 0;
    return wanted;
  }

  /**
   * @param {Snapshot} snapshot
   * @param {number} weapon the one in hand once the commands on their way have arrived
   */
  follow({ player, round }, weapon) {
    this.#weapon = weapon;
    if (weapon === this.#wantedWeapon || !player.alive) this.#wantedWeapon = Weapon.none;
    const life = [this.#matchId, round.number, player.deaths].join(" ");
    if (!player.alive || life === this.#life) return;
    this.#life = life;
    // A person's snapshot has no view, so it comes from the page before a reload, or else from the map.
    const kept = JSON.parse(localStorage.getItem(KEPT_AIM) ?? "{}");
    const spawn = this.#scenery.spawns.find(({ position }) => distance(position, player.position) < SPAWN_METRES);
    if (kept.life === life) this.aim = kept.aim;
    else if (spawn) this.aim = { yaw: spawn.yaw * DEGREE, pitch: 0 };
  }
}
