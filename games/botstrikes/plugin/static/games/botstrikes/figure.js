// A player's body, posed from the motion, phase and blend in a snapshot.

import { veil } from "./batch.js";
import { Frame, TURN, UP, add, between, distance, dot, ease, length, mix, scale, sub, unit, yawOf } from "./math.js";
import { Shape } from "./shaders.js";
import { TEAM_COLORS, UNIFORMS } from "./teams.js";
import { GLOVE, drawBomb, drawWeapon } from "./weapons.js";
import { Motion, Weapon } from "./wire.js";

/** @import { Batch } from "./batch.js" */
/** @import { Vec } from "./math.js" */
/** @import { Body } from "./timeline.js" */
/** @import { Handling } from "./weapons.js" */

/** Metres, but for the lean and the fall, which are angles. Feet step along the way that the body moves. */
const STANDING = { hips: 0.9, lean: 0.06, fall: 0, leftStep: 0.13, leftLift: 0, rightStep: -0.13, rightLift: 0 };
/** @typedef {typeof STANDING} Pose */

const CROUCHING = { ...STANDING, hips: 0.45, lean: 0.36, leftStep: 0.22, rightStep: -0.2 };
const TUCKED = { ...STANDING, lean: 0.15, leftStep: 0.2, leftLift: 0.32, rightStep: -0.2, rightLift: 0.18 };

/** @type {(stance: Pose) => (phase: number) => Pose} */
const breathing = (stance) => (phase) => ({ ...stance, hips: stance.hips + 0.006 * Math.sin(phase * TURN) });

/** @type {(stance: Pose, reach: number, lift: number) => (phase: number) => Pose} */
const gait = (stance, reach, lift) => (phase) => {
  const [swing, rise] = [Math.sin(phase * TURN), Math.cos(phase * TURN)];
  return {
    ...stance,
    hips: stance.hips - reach * 0.13 * swing ** 2,
    lean: stance.lean + reach * 0.25,
    leftStep: reach * swing,
    leftLift: lift * Math.max(0, rise),
    rightStep: -reach * swing,
    rightLift: lift * Math.max(0, -rise),
  };
};

/** @type {(from: Pose, to: Pose, share: number) => Pose} */
const mixPoses = (from, to, share) =>
  /** @type {Pose} */ (
    Object.fromEntries(
      Object.entries(from).map(([key, value]) => [key, mix(value, to[/** @type {keyof Pose} */ (key)], share)]),
    )
  );

/** Each motion's pose at a phase from 0 to 1. @type {Record<number, (phase: number) => Pose>} */
const CLIPS = {
  [Motion.idle]: breathing(STANDING),
  [Motion.walk]: gait(STANDING, 0.3, 0.1),
  [Motion.jog]: gait(STANDING, 0.46, 0.26),
  [Motion.sprint]: gait(STANDING, 0.54, 0.34),
  [Motion.crouchIdle]: breathing(CROUCHING),
  [Motion.crouchWalk]: gait(CROUCHING, 0.24, 0.07),
  [Motion.airborne]: breathing(TUCKED),
  [Motion.shoot]: (phase) => ({ ...STANDING, lean: STANDING.lean - 0.05 * (1 - phase) }),
  [Motion.reload]: (phase) => ({ ...STANDING, lean: STANDING.lean + 0.08 * Math.sin(phase * Math.PI) }),
  [Motion.death]: (phase) => ({
    ...STANDING,
    hips: 0.86 - 0.3 * Math.sin(ease(0, 0.8, phase) * Math.PI),
    lean: 0,
    fall: (Math.PI / 2) * ease(0.05, 0.75, phase),
    leftStep: 0,
    rightStep: 0.04,
    rightLift: 0.14,
  }),
  [Motion.jumpStart]: (phase) => mixPoses(STANDING, TUCKED, phase),
  [Motion.jumpLand]: (phase) => mixPoses(STANDING, CROUCHING, 0.35 * Math.sin(phase * Math.PI)),
};

/** The share of the new motion at each blend step. Those from FIRST_BRAKING_STEP on hold the old one still. */
const BLEND_SHARES = [1, 1 / 4, 2 / 4, 3 / 4, 1 / 8, 3 / 8, 5 / 8, 7 / 8];
const FIRST_BRAKING_STEP = 4;

/** @type {(body: Body) => Pose} */
function poseOf({ motion, motionPhase, blendSource, blendStep, stopPhase }) {
  const pose = CLIPS[motion](motionPhase / 256);
  if (blendStep === 0) return pose;
  return mixPoses(
    CLIPS[blendSource]((blendStep >= FIRST_BRAKING_STEP ? stopPhase : motionPhase) / 256),
    pose,
    BLEND_SHARES[blendStep],
  );
}

/** @type {(body: Body) => Handling} */
export function handlingOf({ weapon, motion, motionPhase, attackAge, reloadPhase }) {
  const SHOOT_CLIP_TICKS = 16;
  const attackTicks =
    motion === Motion.shoot ? (motionPhase / 256) * SHOOT_CLIP_TICKS : attackAge > 0 ? attackAge - 1 : Infinity;
  return { weapon, attackTicks, reload: reloadPhase / 255 };
}

/**
 * Where the knee or elbow is, between two bones of one length.
 * @type {(from: Vec, to: Vec, bone: number, toward: Vec) => Vec}
 */
function joint(from, to, bone, toward) {
  const axis = unit(sub(to, from));
  const bend = Math.sqrt(Math.max(0, bone ** 2 - (distance(from, to) / 2) ** 2));
  return add(between(from, to, 0.5), unit(add(toward, axis, -dot(toward, axis))), bend);
}

const SKINS = [0xe8b891, 0xc68d62, 0x8d5c3c, 0xf1cbaa];

/**
 * @param {Batch} batch
 * @param {Body} body
 * @param {number} team
 * @param {boolean} hasBomb
 */
export function drawFigure(batch, body, team, hasBomb) {
  const pose = poseOf(body);
  const [color, { cloth, vest }] = [TEAM_COLORS[team], UNIFORMS[team]];
  const facing = new Frame(body.position).turned(body.yaw);
  const feet = facing.moved([0.5 * pose.fall, 0.1 * pose.fall, 0]).pitched(pose.fall);
  const hips = feet.moved([-0.3 * pose.lean, pose.hips, 0]);
  const chest = hips.pitched(-pose.lean).turned(body.alive ? 0.35 : 0);
  const aim = new Frame(chest.at([0, 0.5, 0]), feet.forward, feet.up).pitched(body.alive ? body.pitch : 0);

  const moving = body.alive && length(body.velocity) > 0.1;
  const travel = moving ? feet.turned(yawOf(body.velocity) - body.yaw).forward : feet.forward;
  for (const [side, step, lift] of [
    [-1, pose.leftStep, pose.leftLift],
    [1, pose.rightStep, pose.rightLift],
  ]) {
    const hip = hips.at([0, -0.04, 0.1 * side]);
    const ankle = add(feet.at([0, 0.1 + lift, 0.13 * side]), travel, step);
    const knee = joint(hip, ankle, 0.4, feet.forward);
    batch.rod(hip, knee, 0.185, cloth);
    batch.rod(knee, ankle, 0.145, cloth);
    batch.block(new Frame(knee, feet.forward, feet.up), [0.05, 0, 0], [0.11, 0.15, 0.13], vest, 0.8);
    batch.block(new Frame(ankle, feet.forward, feet.up), [0.045, -0.035, 0], [0.27, 0.13, 0.13], GLOVE, 0.6);
  }

  batch.block(hips, [0, 0.02, 0], [0.24, 0.18, 0.36], vest, 0.6);
  batch.block(chest, [0, 0.32, 0], [0.24, 0.52, 0.4], color, 0.7);
  batch.block(chest, [0, 0.28, 0], [0.31, 0.36, 0.34], vest, 0.45);
  for (const side of [-0.1, 0, 0.1]) batch.block(chest, [0.165, 0.2, side], [0.06, 0.14, 0.085], cloth);
  if (hasBomb) drawBomb(batch, chest.moved([-0.15, 0.3, 0]).pitched(Math.PI / 2), false);
  else batch.block(chest, [-0.19, 0.32, 0], [0.12, 0.28, 0.25], cloth, 0.6);

  const head = new Frame(chest.at([0.01, 0.72, 0]), feet.forward, feet.up).pitched(body.alive ? body.pitch * 0.6 : 0);
  batch.block(chest, [0, 0.59, 0], [0.15, 0.1, 0.16], vest, 0.8);
  batch.block(head, [0, -0.015, 0], [0.21, 0.25, 0.19], SKINS[body.seat % SKINS.length], 0.8);
  batch.block(head, [0.005, -0.1, 0], [0.225, 0.12, 0.205], vest, 0.8);
  batch.block(head, [-0.012, 0.085, 0], [0.27, 0.17, 0.25], color, 0.95);
  batch.block(head, [0.085, 0.015, 0], [0.07, 0.058, 0.195], 0x14181f, 0.7);

  let hands = [chest.at([0, 0.55, -0.68]), chest.at([0, 0.08, 0.48])];
  if (body.alive) {
    const { grip, support } = drawWeapon(
      batch,
      aim.moved(body.weapon === Weapon.rifle ? [0.26, -0.08, 0.12] : [0.44, -0.03, 0.1]),
      handlingOf(body),
    );
    hands = [support, grip.origin];
  }
  hands.forEach((hand, i) => {
    const side = 2 * i - 1;
    const shoulder = chest.at([0, 0.48, 0.23 * side]);
    const elbow = joint(shoulder, hand, 0.28, add(scale(chest.up, -1), chest.right, 0.6 * side));
    batch.rod(shoulder, elbow, 0.135, color);
    batch.rod(elbow, between(elbow, hand, 0.8), 0.105, cloth);
    batch.block(new Frame(hand, aim.forward, aim.up), [0, 0, 0], [0.1, 0.09, 0.09], GLOVE, 0.9);
  });

  if (body.motion !== Motion.airborne && body.motion !== Motion.jumpStart) {
    batch.decal(Frame.facing(facing.at([0, 0.025, 0]), UP), 0.65 + 0.3 * pose.fall, veil(0x0c0a14, 0.55), Shape.puff);
  }
}
