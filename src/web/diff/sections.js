// One sheet's part of the page: a section for each kind of change.

import { linkTo } from "../common/controls.js";
import { element, formatNumber } from "../common/dom.js";
import { expandableList } from "../common/lazy.js";
import { cardItem } from "./card.js";

/** @import { Card, Comparison, Line, Section, Stale } from "./data.js" */
/** @import { View } from "./view.js" */

const FIRST_CARDS = 500;
const FIRST_EXAMPLES = 6;
const FIRST_LINES = 24;
const FIRST_FILES = 8;
const FIRST_LINKS = 24;
const MOST_NAMES = 4;

/**
 * An article for each sheet that passes the filter, after a link to each if there are several.
 * @param {Comparison[]} comparisons
 * @param {View} view
 */
export function sheetArticles(comparisons, view) {
  const found = comparisons.flatMap((comparison) => {
    const node = sheetArticle(comparison, view);
    return node ? { ...comparison, node } : [];
  });
  if (found.length === 0) return [element("p", { class: "quiet no-match" }, "No change has that name.")];
  const sheets = expandableList("lines", found, FIRST_LINKS, ({ title, headline, node }) =>
    element("li", {}, linkTo(title, node), element("span", { class: "detail" }, headline)),
  );
  const links = found.length > 1 && !view.filter ? [element("nav", { "aria-label": "Sheets" }, sheets)] : [];
  return [...links, ...found.map(({ node }) => node)];
}

/**
 * Null if nothing in it passes the filter.
 * @param {Comparison} comparison
 * @param {View} view
 */
function sheetArticle({ title, headline, stale, sections, leftOut }, view) {
  const shown = sections.flatMap((section) => sectionOf(section, view) ?? []);
  const isFilteredOut = shown.length === 0 && view.filter !== "";
  if (isFilteredOut && !stale) return null;
  const header = element("header", {}, element("h1", { class: "name" }, title), element("p", {}, headline));
  if (leftOut.length > 0) {
    header.append(element("p", { class: "quiet" }, `Left out to keep the page small: ${leftOut.join(", ")}.`));
  }
  if (isFilteredOut) header.append(element("p", { class: "quiet" }, "No change has that name."));
  if (shown.length > 1) {
    const link = (/** @type {HTMLElement} */ node) => element("li", {}, linkTo(node.ariaLabel ?? "", node));
    header.append(element("nav", { "aria-label": "Changes" }, expandableList("links", shown, FIRST_LINKS, link)));
  }
  return element("article", {}, header, ...(stale ? [staleSection(stale, view)] : []), ...shown);
}

/**
 * The filter leaves it alone.
 * @param {Stale} stale
 * @param {View} view
 */
function staleSection({ files, instruction, command, notes }, view) {
  return element(
    "section",
    { class: "stale", "aria-label": "Stale files" },
    element("h2", { class: "removed" }, "Stale files"),
    lastingList("lines", files, files, FIRST_FILES, lineItem, view),
    element("p", {}, instruction),
    element("pre", { class: "name" }, command),
    ...notes.map((note) => element("p", {}, note)),
  );
}

/**
 * Null if nothing in it passes the filter.
 * @param {Section} section
 * @param {View} view
 */
function sectionOf(section, view) {
  const { heading, detail, tone, art } = section;
  /** @param {string} name */
  const matches = (name) => view.matches(name) || (!art.followsTeam && view.matches(heading));
  /** @param {Card} card */
  const showsMatch = ({ sides }) => sides.some((side) => side?.frames.some(({ name }) => matches(name)));
  const cards = section.cards.filter((card) => matches(card.name) || showsMatch(card));
  const lines = section.lines.filter((line) => matches(line.name));
  const notShown = (section.notShown ?? []).filter(matches);
  const count = cards.length + lines.length + notShown.length;
  if (count === 0) return null;

  const title = heading[0].toUpperCase() + heading.slice(1);
  const about = element("span", { class: "count" }, ...withSwatches(detail || formatNumber(count)));
  const node = element("section", { "aria-label": title }, element("h2", { class: tone }, title, " ", about));
  if (cards.length > 0) {
    const first = section.areExamples ? FIRST_EXAMPLES : FIRST_CARDS;
    node.append(lastingList("cards", section.cards, cards, first, (card) => cardItem(card, art, view), view));
  }
  if (lines.length > 0) node.append(lastingList("lines", section.lines, lines, FIRST_LINES, lineItem, view));
  if (notShown.length > 0) {
    const names = notShown.slice(0, MOST_NAMES).join(", ") + (notShown.length > MOST_NAMES ? ", …" : "");
    node.append(element("p", { class: "detail" }, `${formatNumber(notShown.length)} not shown: ${names}`));
  }
  return node;
}

/**
 * A list that is as long as the reader last made it, when the page is laid out again.
 * @template {Card | Line} Item
 * @param {string} className
 * @param {Item[]} all
 * @param {Item[]} found Those that pass the filter.
 * @param {number} first
 * @param {(item: Item) => HTMLLIElement} render
 * @param {View} view
 */
function lastingList(className, all, found, first, render, view) {
  let length = 0;
  return expandableList(className, found, Math.max(first, view.listLengths.get(all) ?? 0), (item) => {
    const node = render(item);
    view.listLengths.set(all, Math.max(++length, view.listLengths.get(all) ?? 0));
    view.nodes.set(item, node);
    return node;
  });
}

/** @param {Line} line */
function lineItem({ name, detail }) {
  const words = element("span", { class: "detail" }, ...withSwatches(detail));
  return element("li", {}, element("span", { class: "name" }, name), words);
}

/**
 * Text with a swatch before each hex colour.
 * @param {string} text
 */
function withSwatches(text) {
  return text.split(/(#[0-9a-f]{6}(?:[0-9a-f]{2})?)/).map((part, index) => {
    if (index % 2 === 0) return part;
    const swatch = element("span", { class: "swatch" });
    swatch.style.background = part;
    return element("span", { class: "color" }, swatch, part);
  });
}
