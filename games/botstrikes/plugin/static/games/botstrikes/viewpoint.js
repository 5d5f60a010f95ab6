// Whose eyes the picture is seen through: the seat's, a teammate's once it is dead, or those of the
// player whom a spectator has picked.

import { handlingOf } from "./figure.js";
import { DEGREE, UP, add, ease, length, mix } from "./math.js";
import { glide, mixViews } from "./timeline.js";
import { Weapon } from "./wire.js";

/** @import { Vec } from "./math.js" */
/** @import { Scenery } from "./scenery.js" */
/** @import { Body, Timeline } from "./timeline.js" */
/** @import { Handling } from "./weapons.js" */
/** @import { Snapshot } from "./wire.js" */

/**
 * @typedef {object} Viewpoint
 * @property {number} seat
 * @property {Vec} eye
 * @property {number} yaw
 * @property {number} pitch
 * @property {number} speed in metres a second
 * @property {Handling & {lowered: number} | null} held null if nothing is, or it is not known
 */

const FALLEN_EYE_METRES = 0.4;

/**
 * @param {Timeline} timeline
 * @param {Scenery} scenery
 * @param {{yaw: number, pitch: number} | undefined} aim the player's own, which does not wait for the server
 * @returns {Viewpoint}
 */
export function seatViewpoint(timeline, scenery, aim) {
  const watched = timeline.at(timeline.now);
  if (timeline.latest?.spectate && watched.after.spectate) {
    const to = watched.after.spectate;
    const from = watched.before.spectate?.seat === to.seat ? watched.before.spectate : to;
    const eye = glide(watched, from.position, to.position);
    return { seat: to.seat, eye, ...mixViews(from, to, watched.share), speed: 0, held: null };
  }

  const moment = timeline.at(timeline.ownNow);
  const { before, after, share } = moment;
  const player = timeline.predicted ?? {
    ...after.player,
    position: glide(moment, before.player.position, after.player.position),
    recoilYaw: mix(before.player.recoilYaw, after.player.recoilYaw, share),
    recoilPitch: mix(before.player.recoilPitch, after.player.recoilPitch, share),
  };
  const told = before.motor && after.motor && mixViews(before.motor, after.motor, share);
  const { yaw, pitch } = aim ?? told ?? { yaw: 0, pitch: 0 };
  const height = !player.alive ? FALLEN_EYE_METRES : player.crouched ? scenery.crouchEye : scenery.standEye;
  return {
    seat: after.seat,
    eye: add(player.position, UP, height),
    yaw: yaw + player.recoilYaw * DEGREE,
    pitch: pitch + player.recoilPitch * DEGREE,
    speed: length(player.velocity),
    held: player.alive ? ownHandling(timeline, player) : null,
  };
}

/** @type {(timeline: Timeline, player: Snapshot["player"]) => Viewpoint["held"]} */
function ownHandling({ attacks, ownNow, weaponTimerStart }, { weapon, weaponTimer, drawTimer }) {
  const lowered = ease(0, 30, drawTimer);
  const timerRun = weaponTimerStart - weaponTimer;
  // A knife's event comes when its blow lands, and its timer runs until then.
  if (weapon === Weapon.knife && weaponTimer > 0) return { weapon, lowered, attackTicks: timerRun, reload: 0 };
  const shot = attacks.findLast((event) => event.weapon === weapon && event.tick <= ownNow);
  const attackTicks = ownNow - (shot?.tick ?? -Infinity) + (weapon === Weapon.knife ? weaponTimerStart : 0);
  return { weapon, lowered, attackTicks, reload: weaponTimer > 0 ? timerRun / weaponTimerStart : 0 };
}

/** @type {(body: Body, scenery: Scenery) => Viewpoint} */
export const bodyViewpoint = (body, scenery) => ({
  seat: body.seat,
  eye: add(body.position, UP, body.crouched ? scenery.crouchEye : scenery.standEye),
  yaw: body.yaw,
  pitch: body.pitch,
  speed: length(body.velocity),
  held: { ...handlingOf(body), lowered: 0 },
});
