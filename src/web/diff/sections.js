// One sheet's part of the page: a section for each kind of change.

import { element, formatNumber } from "../common/dom.js";
import { expandableList } from "../common/lazy.js";
import { card } from "./card.js";

/** @import { Clock } from "../common/clock.js" */
/** @import { Side, CardContent } from "./card.js" */
/** @import { Change, Comparison, Repaint } from "./data.js" */
/** @import { View } from "./view.js" */

const FIRST_CARDS = 500;
/** A new team colour changes every frame in the same way, so a few examples are enough. */
const FIRST_RECOLORED = 6;
const FIRST_LINES = 24;

/**
 * @param {Comparison} comparison
 * @param {View} view
 */
export function sheetArticle(comparison, view) {
  const { title, headline, leftOut } = comparison;
  const sections = sectionsOf(comparison, view);
  const header = element("header", {}, element("h1", { class: "name" }, title), element("p", {}, headline));
  if (leftOut.length > 0) {
    header.append(element("p", { class: "quiet" }, `Left out to keep the page small: ${leftOut.join(", ")}.`));
  }
  if (sections.length === 0 && view.filter) header.append(element("p", { class: "quiet" }, "No change has that name."));
  return element("article", {}, header, ...sections);
}

/**
 * @param {Comparison} comparison
 * @param {View} view
 */
function sectionsOf(comparison, view) {
  /**
   * @template {{ name: string }} Item
   * @param {string} title
   * @param {string} tone
   * @param {Item[]} items
   * @param {(items: Item[]) => HTMLElement} list
   */
  const section = (title, tone, items, list) => {
    const found = items.filter((item) => item.name.toLowerCase().includes(view.filter));
    if (found.length === 0) return [];
    const count = element("span", { class: "count" }, formatNumber(found.length));
    const heading = element("h2", { class: tone }, title, " ", count);
    return [element("section", { "aria-label": title }, heading, list(found))];
  };
  /** @param {string[]} names */
  const named = (names) => names.map((name) => ({ name }));
  /** @param {{ name: string }[]} items */
  const frames = (items) =>
    expandableList("cards", items, FIRST_CARDS, ({ name }) => card(frameContent(comparison, name), view));
  /** @param {string} [variant] */
  const repaints = (variant) => (/** @type {Repaint[]} */ items) =>
    expandableList("cards", items, variant ? FIRST_RECOLORED : FIRST_CARDS, (changed) =>
      card({ ...frameContent(comparison, changed.name), detail: changed.detail, changed, variant }, view),
    );
  /** @param {Change[]} items */
  const anims = (items) =>
    expandableList("cards", items, FIRST_CARDS, (change) => card(animContent(comparison, change, view.clock), view));
  const moves = comparison.moved.map((name) => describeMove(comparison, name));

  return [
    section("Repainted", "changed", comparison.repainted, repaints()),
    section("Animations", "changed", animChanges(comparison), anims),
    section("Added", "added", named(comparison.added), frames),
    section("Removed", "removed", named(comparison.removed), frames),
    section("Colours", "changed", comparison.variants, lines),
    ...comparison.recolored.map(({ name, frames }) => section(`Only in ${name}`, "changed", frames, repaints(name))),
    section("Pivots", "changed", comparison.pivots, lines),
    section("Geometry", "changed", comparison.geometry, lines),
    section("Autotiles", "changed", comparison.autotiles, lines),
    section("Moved", "quiet", moves, lines),
  ].flat();
}

/** @param {Change[]} changes */
function lines(changes) {
  return expandableList("lines", changes, FIRST_LINES, ({ name, detail }) => {
    const words = element("span", { class: "detail" }, ...withSwatches(detail));
    return element("li", {}, element("span", { class: "name" }, name), words);
  });
}

/**
 * Text with a swatch before each hex colour.
 * @param {string} text
 */
function withSwatches(text) {
  return text.split(/(#[0-9a-f]{6}(?:[0-9a-f]{2})?)/).flatMap((part, index) => {
    if (index % 2 === 0) return [part];
    const swatch = element("span", { class: "swatch" });
    swatch.style.background = part;
    return [swatch, part];
  });
}

const SIDE_LABELS = /** @type {const} */ (["before", "after"]);

/**
 * @param {Comparison} comparison
 * @param {string} name
 * @returns {CardContent}
 */
function frameContent(comparison, name) {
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
 * @returns {CardContent}
 */
function animContent(comparison, { name, detail }, clock) {
  /** @type {Side[]} */
  const sides = SIDE_LABELS.flatMap((label) => {
    const sheet = comparison[label];
    const anim = sheet.anims.get(name);
    if (!anim) return [];
    const now = () => {
      const step = clock.stepOf(anim);
      return { frame: anim.frames[step], note: anim.frames.length > 0 ? `${step + 1}/${anim.frames.length}` : "" };
    };
    return [{ label, sheet, size: sheet.sizeOf(anim.frames), now }];
  });
  return { name, detail, sides };
}

/**
 * Animations that changed themselves, then those that only play a repainted frame.
 * @param {Comparison} comparison
 * @returns {Change[]}
 */
function animChanges({ anims, affectedAnims }) {
  const changed = new Set(anims.map((anim) => anim.name));
  const affected = affectedAnims.filter((name) => !changed.has(name));
  return [...anims, ...affected.map((name) => ({ name, detail: "plays a repainted frame" }))];
}

/**
 * @param {Comparison} comparison
 * @param {string} name
 * @returns {Change}
 */
function describeMove(comparison, name) {
  const places = SIDE_LABELS.map((label) => {
    const { page, rect } = comparison[label].frames.get(name) ?? { page: 0, rect: { x: 0, y: 0 } };
    return `${rect.x},${rect.y}${page > 0 ? ` on page ${page}` : ""}`;
  });
  return { name, detail: places.join(" → ") };
}
