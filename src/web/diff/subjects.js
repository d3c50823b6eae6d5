// What the cards show: frames and animations, on whichever sides have them.

/** @import { Clock } from "../common/clock.js" */
/** @import { Side, Subject } from "./card.js" */
/** @import { Change, Comparison } from "./data.js" */

const SIDE_LABELS = /** @type {const} */ (["before", "after"]);

/**
 * @param {Comparison} comparison
 * @param {string} name
 * @returns {Subject}
 */
export function frameSubject(comparison, name) {
  const sides = SIDE_LABELS.filter((label) => comparison[label].frames.has(name)).map((label) => {
    const sheet = comparison[label];
    return { label, sheet, size: sheet.sizeOf([name]), now: () => ({ frame: name, note: "" }) };
  });
  return { name, detail: `${sides[0].size.w}x${sides[0].size.h}`, sides };
}

/**
 * Each side plays at its own speed, from the same start.
 * @param {Comparison} comparison
 * @param {Change} change
 * @param {Clock} clock
 * @returns {Subject}
 */
export function animSubject(comparison, { name, detail }, clock) {
  /** @type {Side[]} */
  const sides = SIDE_LABELS.flatMap((label) => {
    const sheet = comparison[label];
    const clip = sheet.anims.get(name);
    if (!clip) return [];
    const now = () => {
      const step = clock.stepOf(clip);
      return { frame: clip.frames[step], note: clip.frames.length > 0 ? `${step + 1}/${clip.frames.length}` : "" };
    };
    return [{ label, sheet, size: sheet.sizeOf(clip.frames), now }];
  });
  return { name, detail, sides };
}

/**
 * Animations that changed themselves, then those that only play a repainted frame.
 * @param {Comparison} comparison
 * @returns {Change[]}
 */
export function animChanges({ anims, affectedAnims }) {
  const changed = new Set(anims.map((anim) => anim.name));
  const affected = affectedAnims.filter((name) => !changed.has(name));
  return [...anims, ...affected.map((name) => ({ name, detail: "plays a repainted frame" }))];
}

/**
 * @param {Comparison} comparison
 * @param {string} name
 * @returns {Change}
 */
export function moveOf(comparison, name) {
  const places = SIDE_LABELS.map((label) => {
    const [page, [x, y]] = comparison[label].frames.get(name) ?? [0, [0, 0]];
    return `${x},${y}${page > 0 ? ` on page ${page}` : ""}`;
  });
  return { name, detail: places.join(" → ") };
}
