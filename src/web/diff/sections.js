// One sheet's part of the page: a section for each kind of change.

import { element, formatNumber } from "../common/dom.js";
import { growingList } from "../common/lazy.js";
import { card } from "./card.js";
import { animChanges, animSubject, frameSubject, moveOf } from "./subjects.js";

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
