// The figures and words over the picture: the score, the seat's state, kills and announcements.

import { make } from "../../lib/dom.js";
import { holds } from "./math.js";
import { box, nameTag, panel, span } from "./parts.js";
import { playerName, teamName } from "./teams.js";
import { recent, siteName } from "./timeline.js";
import { BombState, EventType, NO_SEAT, Phase, TICK_RATE, Weapon, Zone } from "./wire.js";

/** @import { Setting } from "../../lib/stage.js" */
/** @import { Scenery } from "./scenery.js" */
/** @import { Thought } from "./thoughts.js" */
/** @import { Sight } from "./viewer.js" */
/** @import { Snapshot } from "./wire.js" */

const WEAPON_NAMES = ["", "Rifle", "Pistol", "Knife"];
const FEED_TICKS = 6 * TICK_RATE;
const NOTICE_TICKS = 3 * TICK_RATE;

/** @typedef {[headline: string, detail: string, team: number]} Banner */

/**
 * @param {Setting} setting
 * @param {Scenery} scenery
 */
export function makeHud(setting, scenery) {
  const score = panel(
    box("score-bar"),
    (/** @type {NonNullable<ReturnType<typeof scoreOf>>} */ { teams, time, note, ticking }) => {
      const [left, right] = teams.map(({ team, points, role, alive }) =>
        box(
          `side team-${team}`,
          box("", span("small", role), box("pips", ...alive.map((lit) => span(lit ? "lit" : "")))),
          span("big", String(points)),
        ),
      );
      return [left, box(ticking ? "clock ticking" : "clock", span("big", time), span("small", note)), right];
    },
  );
  const vitals = panel(box("vitals"), (/** @type {number[]} */ [health, armor]) => [
    gauge(health <= 30 ? "health low" : "health", "Health", health),
    gauge("armor", "Armor", armor),
  ]);
  const arms = panel(box("arms"), (/** @type {ReturnType<typeof armsOf>} */ { weapon, gun, reloading }) => [
    box(
      "slots",
      ...[Weapon.rifle, Weapon.pistol, Weapon.knife].map((slot) =>
        span(slot === weapon ? "small held" : "small", `${slot} ${WEAPON_NAMES[slot]}`),
      ),
    ),
    gun
      ? box(
          gun[0] <= 5 ? "low" : "",
          span("small", reloading ? "Reloading " : ""),
          span("big", String(gun[0])),
          ` / ${gun[1]}`,
        )
      : "",
  ]);
  const feed = panel(box("feed"), (/** @type {ReturnType<typeof feedOf>} */ kills) =>
    kills.map(({ attacker, victim, teams, how, mine }) =>
      box(
        mine ? "mine" : "",
        attacker === NO_SEAT ? "" : nameTag(setting, attacker, teams[0]),
        span("small", how),
        nameTag(setting, victim, teams[1]),
      ),
    ),
  );
  const banner = panel(box("banner"), (/** @type {Banner} */ [headline, detail, team]) => [
    box(`big team-${team}`, headline),
    box("", detail),
  ]);
  banner.element.role = "status";
  const hint = panel(box("hint"), (/** @type {[string, number]} */ [text, percent]) => [
    text,
    percent > 0 ? make("progress", { max: 100, value: percent }) : "",
  ]);
  const place = panel(box("place small"), (/** @type {string} */ name) => [name]);
  const mind = panel(box("mind"), (/** @type {string[]} */ [title, ...running]) => [
    box("small", title),
    ...running.map((branch) => box("", branch.replaceAll(" > ", " › "))),
  ]);
  const wound = box("wound");

  return {
    elements: [wound, ...[score, vitals, arms, feed, banner, hint, place, mind].map(({ element }) => element)],
    /** @type {(sight: Sight, thought: Thought | undefined) => void} */
    update(sight, thought) {
      const { snapshot, timeline, viewpoint } = sight;
      const { player } = snapshot;
      score.show(scoreOf(snapshot));
      vitals.show(player.alive ? [player.health, player.armor].map(Math.ceil) : null);
      arms.show(player.alive ? armsOf(player) : null);
      feed.show(feedOf(sight));
      banner.show(bannerOf(sight));
      hint.show(hintOf(sight));
      place.show(scenery.areas?.find((area) => viewpoint && holds(area, viewpoint.eye))?.name ?? null);
      mind.show(thought?.title ? [thought.title, ...thought.running] : null);
      const [, healed = 1] =
        recent(
          timeline.events.filter(({ type }) => type === EventType.hurt),
          timeline.ownNow,
          TICK_RATE * 0.6,
        ).at(-1) ?? [];
      wound.style.opacity = String(1 - healed);
    },
  };
}

/** @type {(className: string, name: string, value: number) => HTMLElement} */
const gauge = (className, name, value) =>
  box(
    className,
    span("big", String(value)),
    span("small", ` ${name}`),
    make("progress", { max: 100, value, ariaHidden: "true" }),
  );

/** @param {Snapshot} snapshot */
function scoreOf({ round, bomb, roster }) {
  if (round.phase === Phase.none) return null;
  const ticking = bomb?.state === BombState.planted && round.phase === Phase.live;
  const seconds = Math.ceil((ticking ? bomb.fuseLeft : round.ticksLeft) / TICK_RATE);
  return {
    teams: [1, 2].map((team) => ({
      team,
      points: round.score[team - 1],
      role: team === round.attackers ? "Attack" : "Defend",
      alive: roster.filter((entry) => entry.team === team).map(({ alive }) => alive),
    })),
    time: `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`,
    note: ticking
      ? `Bomb at ${siteName(bomb.site)}`
      : round.phase === Phase.warmup
        ? "Warmup"
        : `Round ${round.number}`,
    ticking,
  };
}

/** @param {Snapshot["player"]} player */
function armsOf({ weapon, rifle, pistol, weaponTimer }) {
  const gun = { [Weapon.rifle]: rifle, [Weapon.pistol]: pistol }[weapon];
  return { weapon, gun: gun ? [gun.magazine, gun.reserve] : null, reloading: weaponTimer > 0 };
}

/** @param {Sight} sight */
function feedOf({ timeline, snapshot: { roster }, viewpoint }) {
  const kills = recent(
    timeline.events.filter(({ type }) => type === EventType.kill),
    timeline.ownNow,
    FEED_TICKS,
  );
  return kills.slice(-5).map(([{ other, victim, weapon, zone, through }]) => ({
    attacker: other,
    victim,
    teams: [roster[other]?.team, roster[victim].team],
    mine: viewpoint?.seat === other || viewpoint?.seat === victim,
    how:
      other === NO_SEAT
        ? "Died"
        : [WEAPON_NAMES[weapon], zone === Zone.head && "head", through && "cover"].filter(Boolean).join(" · "),
  }));
}

/** @type {(sight: Sight) => Banner | null} */
function bannerOf({ setting, timeline, snapshot: { round, bomb, player, roster } }) {
  const winner = teamName(setting, round.winner);
  switch (round.phase) {
    case Phase.freeze: {
      const orders = player.team === round.attackers ? "Attack: plant the bomb" : "Defend the sites";
      const matchPoint = Math.max(...round.score) === round.roundsToWin - 1 && round.number > 1;
      const detail = player.team && bomb ? orders : `${teamName(setting, round.attackers)} attacks`;
      return [
        matchPoint ? "Match point" : `Round ${round.number}`,
        `${detail} · first to ${round.roundsToWin}`,
        player.team || round.attackers,
      ];
    }
    case Phase.over:
      return [
        `${winner} wins the round`,
        { [BombState.defused]: "The bomb is defused", [BombState.exploded]: "The bomb went off" }[bomb?.state ?? 0] ??
          "",
        round.winner,
      ];
    case Phase.ended:
      return [`${winner} wins the match`, round.score.join(" – "), round.winner];
  }
  if (bomb?.state === BombState.planted && timeline.now < timeline.bombSince + NOTICE_TICKS)
    return [`Bomb planted at ${siteName(bomb.site)}`, "", round.attackers];
  const [death] =
    recent(
      timeline.events.filter(({ type }) => type === EventType.death),
      timeline.ownNow,
      NOTICE_TICKS,
    ).at(-1) ?? [];
  if (!death || player.alive) return null;
  return death.other === NO_SEAT
    ? ["You died", "", 0]
    : [`Killed by ${playerName(setting, death.other)}`, "", roster[death.other].team];
}

/** @type {(sight: Sight) => [text: string, percent: number] | null} */
function hintOf({ setting, snapshot: { seat, player, bomb, round, spectate } }) {
  const playing = setting.mode === "play";
  if (spectate) return [`Watching ${playerName(setting, spectate.seat)}${playing ? " · fire to switch" : ""}`, 0];
  if (player.respawn > 0) return [`Back in ${Math.ceil(player.respawn / TICK_RATE)}`, 0];
  if (!bomb || !player.alive) return null;
  const planted = bomb.state === BombState.planted;
  if (bomb.progress > 0) return [planted ? "Defusing" : "Planting", bomb.progress];
  if (!playing || round.phase > Phase.live) return null;
  if (bomb.carrier === seat) return ["You have the bomb · hold E in a site", 0];
  return planted && player.team !== round.attackers ? ["Hold E at the bomb to defuse it", 0] : null;
}
