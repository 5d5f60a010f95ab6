// Sound, made from noise and tones. It tells a player what the snapshot says was heard.

import { blinks } from "./effects.js";
import { distance, sub, yawOf } from "./math.js";
import { BombState, EventType, NO_SEAT, Phase, Weapon } from "./wire.js";

/** @import { Vec } from "./math.js" */
/** @import { Timeline } from "./timeline.js" */
/** @import { Viewpoint } from "./viewpoint.js" */
/** @import { Snapshot, WireEvent } from "./wire.js" */

/** @typedef {{hertz: number, seconds: number, gain: number, tone?: boolean}} Noise a tone, or noise below that pitch */

/** @type {Record<number, Noise>} */
const ATTACKS = {
  [Weapon.rifle]: { hertz: 2600, seconds: 0.22, gain: 0.9 },
  [Weapon.pistol]: { hertz: 4800, seconds: 0.14, gain: 0.7 },
  [Weapon.knife]: { hertz: 7000, seconds: 0.08, gain: 0.15 },
};
const HIT = { hertz: 1500, seconds: 0.06, gain: 0.2, tone: true };
const KILL = { hertz: 990, seconds: 0.4, gain: 0.3, tone: true };
const HURT = { hertz: 350, seconds: 0.2, gain: 1.6 };
const CLICK = { hertz: 6000, seconds: 0.04, gain: 0.25 };
const BEEP = { hertz: 2100, seconds: 0.1, gain: 0.3, tone: true };
const BLAST = { hertz: 600, seconds: 2.5, gain: 3 };
const BELL = { hertz: 587, seconds: 0.7, gain: 0.2, tone: true };

export class Sound {
  volume = 0.5;
  /** @type {{audio: AudioContext, hiss: AudioBuffer} | undefined} */
  #device;

  /** A browser allows this only in answer to a click or a key. */
  start() {
    if (this.#device) return;
    const audio = new AudioContext();
    const hiss = audio.createBuffer(1, audio.sampleRate, audio.sampleRate);
    hiss.copyToChannel(new Float32Array(audio.sampleRate).map(() => 2 * Math.random() - 1), 0);
    this.#device = { audio, hiss };
  }

  /** @type {(timeline: Timeline, previous: Snapshot, events: WireEvent[], listener: Viewpoint) => void} */
  hear({ latest, gunshots, predicted }, previous, events, listener) {
    if (!latest) return;
    const { player, bomb, round } = latest;
    for (const { type, weapon, other, unseen, killed } of events) {
      if (type === EventType.hurt) this.#play(HURT);
      if (type !== EventType.shot) continue;
      if (!predicted) this.attack(weapon);
      if (other !== NO_SEAT || unseen) this.#play(killed ? KILL : HIT);
    }
    for (const shot of gunshots.filter(({ tick }) => tick === player.tick)) {
      this.#playFrom(ATTACKS[shot.weapon], shot.position, listener);
    }
    if (player.weapon !== previous.player.weapon || !player.weaponTimer !== !previous.player.weaponTimer) {
      this.#play(CLICK);
    }
    if (round.phase !== previous.round.phase && round.phase >= Phase.live) this.#play(BELL);
    if (bomb?.state === BombState.planted && blinks(bomb.fuseLeft) && !blinks(previous.bomb?.fuseLeft ?? 0)) {
      this.#playFrom(BEEP, bomb.position, listener);
    }
    if (bomb?.state === BombState.exploded && previous.bomb?.state === BombState.planted) this.#play(BLAST);
  }

  /** The player's own. @param {number} weapon */
  attack(weapon) {
    this.#play(ATTACKS[weapon]);
  }

  /** What is far is quiet and dull. @type {(noise: Noise, source: Vec, listener: Viewpoint) => void} */
  #playFrom(noise, source, { eye, yaw }) {
    const nearness = 1 / (1 + distance(source, eye) / 10);
    const hertz = noise.hertz * (noise.tone ? 1 : Math.sqrt(nearness));
    this.#play({ ...noise, gain: noise.gain * nearness, hertz }, Math.sin(yawOf(sub(source, eye)) - yaw) * 0.85);
  }

  /** @type {(noise: Noise, pan?: number) => void} */
  #play({ hertz, seconds, gain, tone }, pan = 0) {
    if (this.#device?.audio.state !== "running" || this.volume === 0) return;
    const { audio, hiss } = this.#device;
    const end = audio.currentTime + seconds;
    const source = tone
      ? new OscillatorNode(audio, { frequency: hertz })
      : new AudioBufferSourceNode(audio, { buffer: hiss, loop: true });
    const filter = new BiquadFilterNode(audio, { frequency: tone ? 2 * hertz : hertz });
    const fade = new GainNode(audio);
    if (!tone) filter.frequency.setValueAtTime(hertz, audio.currentTime).exponentialRampToValueAtTime(hertz / 8, end);
    fade.gain.setValueAtTime(gain * this.volume, audio.currentTime).exponentialRampToValueAtTime(0.002, end);
    source.connect(filter).connect(fade).connect(new StereoPannerNode(audio, { pan })).connect(audio.destination);
    source.start();
    source.stop(end);
  }
}
