// The diff page: its toolbar, its keys and an article for each sheet.

import { bindKeys, button, choice, backgroundChoice, keyHelp, motionControl, topBar } from "../common/controls.js";
import { element } from "../common/dom.js";
import { BASE_VARIANT } from "../common/sheet.js";
import { readComparisons } from "./data.js";
import { sheetArticles } from "./sections.js";
import { View } from "./view.js";

/** @import { Mode } from "./view.js" */

/** A card's padding and border, as in `diff.css`. */
const CARD_EDGES = 26;

const comparisons = readComparisons();
const allArt = [...new Set(comparisons.flatMap(({ sections }) => sections.map(({ art }) => art)))];
const teamSheets = allArt.flatMap(({ sheets, followsTeam }) => (followsTeam ? sheets : []));
const view = new View();
view.variants = [...new Set([BASE_VARIANT, ...teamSheets.flatMap((sheet) => [...sheet.variants.keys()])])].sort();
const articles = element("div");

/** Lays the cards out again. The first one that the reader sees stays where it is. */
function render() {
  const tops = [...view.nodes].map(([item, node]) => ({ item, top: node.getBoundingClientRect().top }));
  const above = tops.filter(({ top }) => top < innerHeight);
  const place = scrollY > 0 && (above.find(({ top }) => top >= 0) ?? above.at(-1));
  view.boxes.clear();
  view.nodes.clear();
  view.room = articles.clientWidth - CARD_EDGES;
  articles.replaceChildren(...sheetArticles(comparisons, view));
  const node = place && view.nodes.get(place.item);
  if (place && node) scrollBy(0, node.getBoundingClientRect().top - Math.max(place.top, 0));
  view.paint();
}

/** @param {Partial<Pick<View, "mode" | "zoom" | "filter">>} changes */
function change(changes) {
  Object.assign(view, changes);
  render();
}

let wantedVariant = BASE_VARIANT;
/** @param {string} variant */
async function showVariant(variant) {
  wantedVariant = variant;
  await Promise.all(teamSheets.map((sheet) => sheet.load(variant)));
  // A later choice may have loaded sooner.
  if (wantedVariant !== variant) return;
  view.variant = variant;
  view.paint();
}

function toolbar() {
  /** @type {[Mode, string][]} */
  const modes = [["side", "Side by side"], ["blink", "Blink"], ["swipe", "Swipe"]];
  const mode = choice("View", modes, (mode) => change({ mode }));
  const { variants } = view;
  const team = choice("Team", variants.map((variant) => [variant, variant || "Base"]), showVariant);
  team.node.hidden = variants.length === 1;
  const zooms = [0, 1, 2, 4, 8, 16, 32];
  const zoom = choice("Zoom", zooms.map((by) => [by, by ? `${by}×` : "Fit"]), (zoom) => change({ zoom }));
  const background = backgroundChoice();

  const slider = element("input", { type: "range", "aria-label": "Swipe position" });
  slider.addEventListener("input", () => {
    view.swipe = slider.valueAsNumber;
    view.paint();
  });
  const search = element("input", { type: "search", placeholder: "Filter", "aria-label": "Filter by name" });
  search.addEventListener("input", () => {
    scrollTo(0, 0);
    change({ filter: search.value.trim().normalize().toLowerCase() });
  });
  const flip = button("Flip", () => view.flip());
  const motion = motionControl(view.clock);
  mode.node.append(flip, slider);
  view.onPaint = () => {
    motion.paint();
    flip.toggleAttribute("hidden", view.mode !== "blink");
    slider.toggleAttribute("hidden", view.mode !== "swipe");
    if (slider.valueAsNumber !== Math.round(view.swipe)) slider.valueAsNumber = view.swipe;
  };

  bindKeys({
    1: () => mode.choose("side"),
    2: () => mode.choose("blink"),
    3: () => mode.choose("swipe"),
    f: () => view.flip(),
    t: () => team.cycle(1),
    z: () => zoom.cycle(1),
    g: () => background.cycle(1),
    ...motion.keys,
    "/": () => search.focus(),
  });
  const controls = [mode.node, team.node, motion.node, zoom.node, background.node, search];
  return topBar({ role: "group", "aria-label": "How to compare" }, ...controls);
}

const KEYS = {
  "1 2 3": "view", f: "flip", t: "team", p: "play", ", .": "step", z: "zoom", g: "background", "/": "filter",
};

await Promise.all(allArt.flatMap(({ sheets }) => sheets.map((sheet) => sheet.load(BASE_VARIANT))));
const main = element("main", {}, articles);
const hasPictures = comparisons.some(({ sections }) => sections.some(({ cards }) => cards.length > 0));
document.body.append(...(hasPictures ? [toolbar(), main, keyHelp(KEYS)] : [main]));
render();
addEventListener("resize", () => articles.clientWidth - CARD_EDGES !== view.room && render());
