// One sheet's part of the page: a section for each kind of change.

import { element, formatNumber } from "../common/dom.js";
import { growingList } from "../common/lazy.js";
import { card } from "./card.js";

/** @import { Clock } from "../common/clock.js" */
/** @import { Side, Subject } from "./card.js" */
/** @import { Change, Comparison, Repaint } from "./data.js" */
/** @import { View } from "./view.js" */

const FIRST_CARDS = 500;
/** A new team colour changes every frame in the same way, so a few stand for all. */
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
    growingList("cards", items, FIRST_CARDS, ({ name }) => card(frameSubject(comparison, name), view));
  /** @param {string} [look] */
  const repaints = (look) => (/** @type {Repaint[]} */ items) =>
    growingList("cards", items, look ? FIRST_RECOLORED : FIRST_CARDS, (marks) =>
      card({ ...frameSubject(comparison, marks.name), detail: marks.detail, marks, look }, view),
    );
  /** @param {Change[]} items */
  const anims = (items) =>
    growingList("cards", items, FIRST_CARDS, (change) => card(animSubject(comparison, change, view.clock), view));
  const moves = comparison.moved.map((name) => moveOf(comparison, name));

  return [
    section("Repainted", "changed", comparison.repainted, repaints()),
    section("Animations", "changed", animChanges(comparison), anims),
    section("Added", "added", named(comparison.added), frames),
    section("Removed", "removed", named(comparison.removed), frames),
    section("Colours", "changed", comparison.variants, lines),
    ...comparison.recolored.map(({ name, frames }) => section(`Only in ${name}`, "changed", frames, repaints(name))),
    section("Pivots", "changed", comparison.pivots, lines),
    section("Autotiles", "changed", comparison.maps, lines),
    section("Moved", "quiet", moves, lines),
  ].flat();
}

/** @param {Change[]} changes */
function lines(changes) {
  return growingList("lines", changes, FIRST_LINES, ({ name, detail }) => {
    const words = element("span", { class: "detail" }, ...swatched(detail));
    return element("li", {}, element("span", { class: "name" }, name), words);
  });
}

/**
 * Text with a swatch before each hex colour.
 * @param {string} text
 */
function swatched(text) {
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
 * @returns {Subject}
 */
function frameSubject(comparison, name) {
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
function animSubject(comparison, { name, detail }, clock) {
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
function moveOf(comparison, name) {
  const places = SIDE_LABELS.map((label) => {
    const [page, [x, y]] = comparison[label].frames.get(name) ?? [0, [0, 0]];
    return `${x},${y}${page > 0 ? ` on page ${page}` : ""}`;
  });
  return { name, detail: places.join(" → ") };
}
