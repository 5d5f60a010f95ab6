// Protocol 15, as docs/reference/botstrikes-protocol.md lays it out. Names and units are those of the Go
// package games/botstrikes/wire. The server is trusted, so nothing is validated.

/** @import { Vec } from "./math.js" */

export const TICK_RATE = 64;
export const NO_SEAT = 255;
export const MAX_CHAT_BYTES = 120;
export const MAX_PITCH_DEGREES = 89;
const SEATS = 16;

export const Message = { commands: 1, snapshot: 2, chat: 3 };
export const Button = {
  forward: 1,
  back: 2,
  left: 4,
  right: 8,
  jump: 16,
  crouch: 32,
  walk: 64,
  fire: 128,
  reload: 256,
  use: 512,
};
export const Weapon = { none: 0, rifle: 1, pistol: 2, knife: 3 };
export const Zone = { head: 0, torso: 1, limb: 2 };
export const EventType = { shot: 1, hurt: 2, death: 3, kill: 4 };
export const Phase = { none: 0, warmup: 1, freeze: 2, live: 3, over: 4, ended: 5 };
export const BombState = { none: 0, carried: 1, dropped: 2, planted: 3, defused: 4, exploded: 5 };
export const Scope = { team: 0, all: 1 };
export const Motion = {
  idle: 0,
  walk: 1,
  jog: 2,
  sprint: 3,
  crouchIdle: 4,
  crouchWalk: 5,
  airborne: 6,
  shoot: 7,
  reload: 8,
  death: 9,
  jumpStart: 10,
  jumpLand: 11,
};

const YAW_PER_RADIAN = 65536 / (2 * Math.PI);
const PITCH_PER_RADIAN = (256 * 180) / Math.PI;

/** @type {(view: {yaw: number, pitch: number}) => {yaw: number, pitch: number}} */
export const inRadians = ({ yaw, pitch }) => ({ yaw: yaw / YAW_PER_RADIAN, pitch: pitch / PITCH_PER_RADIAN });

/** @type {(byte: number, lowest: number, count: number) => number} */
const bits = (byte, lowest, count) => (byte >> lowest) & ((1 << count) - 1);
/** @type {(byte: number, index: number) => boolean} */
const bit = (byte, index) => bits(byte, index, 1) === 1;

class Reader {
  #view;
  #offset = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /**
   * @param {number} bytes
   * @returns {number} where they began
   */
  skip(bytes) {
    return (this.#offset += bytes) - bytes;
  }

  u8() {
    return this.#view.getUint8(this.skip(1));
  }
  i8() {
    return this.#view.getInt8(this.skip(1));
  }
  u16() {
    return this.#view.getUint16(this.skip(2), true);
  }
  i16() {
    return this.#view.getInt16(this.skip(2), true);
  }
  u32() {
    return this.#view.getUint32(this.skip(4), true);
  }
  f32() {
    return this.#view.getFloat32(this.skip(4), true);
  }
  /** @returns {Vec} */
  vec() {
    return [this.f32(), this.f32(), this.f32()];
  }
  /** @returns {Vec} */
  shortVec() {
    return [this.i16(), this.i16(), this.i16()];
  }

  /**
   * @template Row
   * @param {(r: Reader) => Row} read
   * @param {number} [count] unless a byte gives it
   * @returns {Row[]}
   */
  list(read, count = this.u8()) {
    return Array.from({ length: count }, () => read(this));
  }
}

/** @param {Reader} r */
const readGun = (r) => ({ magazine: r.u16(), reserve: r.u16(), cooldown: r.u8() });

/** @param {Reader} r */
function readPlayer(r) {
  const start = { tick: r.u32(), commandAck: r.u32(), position: r.vec(), velocity: r.vec() };
  const flags = r.u8();
  const identity = r.u8();
  const player = {
    ...start,
    grounded: bit(flags, 0),
    crouched: bit(flags, 1),
    alive: bit(flags, 3),
    team: bits(flags, 6, 2),
    weapon: bits(identity, 0, 2),
    health: r.f32(),
    armor: r.f32(),
    rifle: readGun(r),
    pistol: readGun(r),
    knifeCooldown: r.u8(),
    weaponTimer: r.u8(),
    drawTimer: r.u8(),
    burst: r.u16(),
    recoilYaw: r.f32(),
    recoilPitch: r.f32(),
    respawn: r.u16(),
    kills: r.u16(),
    deaths: r.u16(),
    credits: r.u16(),
    inputDepth: r.u8(),
  };
  return { player, hasMotor: bit(flags, 5), hasRig: bit(identity, 3), hasSpectate: bit(identity, 5) };
}

/** @param {Reader} r */
const readMotor = (r) => ({
  buttons: r.u16(),
  yaw: r.u16(),
  pitch: r.i16(),
  yawRate: r.f32(),
  pitchRate: r.f32(),
  keyDebt: r.list(() => r.u8(), Object.keys(Button).length),
});

/** @param {Reader} r */
function readRemote(r) {
  const JUMP_START_CODE = 7;
  const place = { seat: r.u8(), position: r.vec(), yaw: r.u16(), pitchDegrees: r.i8() };
  const [pose, motionPhase, blend] = [r.u8(), r.u8(), r.u8()];
  const source = bits(blend, 2, 3);
  return {
    ...place,
    crouched: bit(pose, 0),
    motion: bits(pose, 1, 4),
    weapon: bits(pose, 5, 2),
    motionPhase,
    alive: bit(blend, 0),
    blendSource: source === JUMP_START_CODE ? Motion.jumpStart : source,
    blendStep: bits(blend, 5, 3),
    reloadPhase: r.u8(),
    attackAge: r.u8(),
    stopPhase: r.u8(),
  };
}

/** @param {number} byte */
const hitOf = (byte) => ({
  zone: bits(byte, 0, 2),
  through: bit(byte, 2),
  weapon: bits(byte, 3, 2),
  unseen: bit(byte, 5),
  killed: bit(byte, 6),
});

/**
 * Fields that the event's type lacks are zero.
 * @param {Reader} r
 */
function readEvent(r) {
  const event = {
    id: r.u16(),
    type: r.u8(),
    other: 0,
    victim: 0,
    damage: 0,
    position: /** @type {Vec} */ ([0, 0, 0]),
    ...hitOf(0),
  };
  switch (event.type) {
    case EventType.shot:
      return { ...event, ...hitOf(r.u8()), other: r.u8(), damage: r.u16(), position: r.vec() };
    case EventType.hurt:
      return { ...event, other: r.u8(), damage: r.u16() };
    case EventType.death:
      return { ...event, other: r.u8() };
    default:
      return { ...event, other: r.u8(), victim: r.u8(), ...hitOf(r.u8()) };
  }
}

/** @param {Reader} r */
function readRound(r) {
  const round = {
    phase: r.u8(),
    number: r.u8(),
    roundsToWin: r.u8(),
    score: [r.u8(), r.u8()],
    living: [r.u8(), r.u8()],
    ticksLeft: r.u16(),
  };
  const sides = r.u8();
  return {
    round: { ...round, attackers: bits(sides, 0, 2), winner: bits(sides, 2, 2) },
    bomb: bit(sides, 4) ? readBomb(r) : null,
  };
}

/** @param {Reader} r */
const readBomb = (r) => ({
  state: r.u8(),
  site: r.u8(),
  carrier: r.u8(),
  progress: r.u8(),
  fuseLeft: r.u16(),
  position: r.vec(),
  sites: r.list(() => ({ id: r.u8(), min: r.shortVec(), max: r.shortVec() })),
});

/** @param {Reader} r */
function readRosterEntry(r) {
  const flags = r.u8();
  return {
    active: bit(flags, 0),
    alive: bit(flags, 1),
    team: bits(flags, 2, 2),
    ai: bit(flags, 4),
    kills: r.u8(),
    deaths: r.u8(),
  };
}

/** @param {Uint8Array} message */
export function decodeSnapshot(message) {
  const RIG_BYTES = 8;
  const r = new Reader(message);
  r.skip(1);
  const self = r.u8();
  const { player, hasMotor, hasRig, hasSpectate } = readPlayer(r);
  const motor = hasMotor ? readMotor(r) : null;
  if (hasRig) r.skip(RIG_BYTES);
  return {
    seat: bits(self, 0, 4),
    player,
    motor,
    supply: player.team ? { position: r.vec(), radius: r.f32() } : null,
    spectate: hasSpectate ? { seat: r.u8(), position: r.vec(), yaw: r.u16(), pitch: r.i16() } : null,
    remotes: r.list(readRemote),
    events: r.list(readEvent),
    tracers: r.list(() => ({ start: r.vec(), end: r.vec() })),
    gunshots: r.list(() => ({ position: r.shortVec(), weapon: r.u8() })),
    ...readRound(r),
    roster: r.list(readRosterEntry, SEATS),
    teammates: bit(self, 7) ? r.list(() => ({ seat: r.u8(), position: r.vec() })) : [],
  };
}

/** @typedef {ReturnType<typeof decodeSnapshot>} Snapshot */
/** @typedef {ReturnType<typeof readRemote>} Remote */
/** @typedef {ReturnType<typeof readEvent>} WireEvent */

/** @param {Uint8Array} message */
export const decodeChat = (message) => ({
  from: message[1],
  scope: message[2],
  text: new TextDecoder().decode(message.subarray(4)),
});

/** @type {(scope: number, text: string) => Uint8Array} */
export function encodeChat(scope, text) {
  const bytes = new TextEncoder().encode(text);
  return Uint8Array.of(Message.chat, scope, bytes.length, ...bytes);
}

/**
 * A packet of one command. A WebSocket loses none, so earlier ones are not repeated.
 * @param {number} snapshotAck
 * @param {{sequence: number, buttons: number, yaw: number, pitch: number, weapon: number, viewTime: number}} command
 *   with angles in radians, and the moment on the screen in ticks
 * @returns {Uint8Array}
 */
export function encodeCommand(snapshotAck, { sequence, buttons, yaw, pitch, weapon, viewTime }) {
  const packet = new DataView(new ArrayBuffer(20));
  packet.setUint8(0, Message.commands);
  packet.setUint8(1, 1);
  packet.setUint32(2, snapshotAck, true);
  packet.setUint32(6, sequence, true);
  packet.setUint16(10, buttons, true);
  packet.setUint16(12, Math.round(yaw * YAW_PER_RADIAN), true);
  packet.setInt16(14, Math.round(pitch * PITCH_PER_RADIAN), true);
  packet.setUint8(16, weapon);
  packet.setUint8(17, (viewTime % 1) * 256);
  packet.setUint16(18, viewTime, true);
  return new Uint8Array(packet.buffer);
}
