// The diff page: its toolbar, its keys and an article for each sheet.

import { bindKeys, button, choice, backgroundChoice, keyHelp, motionControl } from "../common/controls.js";
import { element } from "../common/dom.js";
import { BASE_VARIANT } from "../common/sheet.js";
import { readComparisons } from "./data.js";
import { sheetArticle } from "./sections.js";
import { View } from "./view.js";

/** @import { Mode } from "./view.js" */

const comparisons = readComparisons();
const allSheets = comparisons.flatMap(({ before, after }) => [after, before]);
const view = new View();
const main = element("main");

/** Lays the cards out again, and keeps the reader's place as far as their new sizes allow. */
function render() {
  const place = scrollY / document.body.scrollHeight;
  view.boxes.clear();
  main.replaceChildren(...comparisons.map((comparison) => sheetArticle(comparison, view)));
  if (place > 0) scrollTo(0, place * document.body.scrollHeight);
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
  await Promise.all(allSheets.map((sheet) => sheet.load(variant)));
  // A later choice may have loaded sooner.
  if (wantedVariant !== variant) return;
  view.variant = variant;
  view.paint();
}

function toolbar() {
  /** @type {[Mode, string][]} */
  const modes = [["side", "Side by side"], ["blink", "Blink"], ["swipe", "Swipe"]];
  const mode = choice("View", modes, (mode) => change({ mode }));
  const variants = [...new Set([BASE_VARIANT, ...allSheets.flatMap((sheet) => [...sheet.variants.keys()])])].sort();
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
  const search = element("input", { type: "search", placeholder: "Filter by name", "aria-label": "Filter by name" });
  search.addEventListener("input", () => change({ filter: search.value.normalize().toLowerCase() }));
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
  return element("div", { class: "toolbar", role: "group", "aria-label": "How to compare" }, ...controls);
}

const KEYS = {
  "1 2 3": "view", f: "flip", t: "team", p: "play", ", .": "step", z: "zoom", g: "background", "/": "filter",
};

await Promise.all([
  showVariant(BASE_VARIANT),
  ...comparisons.flatMap(({ before, after, recolored }) =>
    recolored.flatMap(({ name }) => [before.load(name), after.load(name)]),
  ),
]);
const hasPictures = allSheets.some((sheet) => sheet.variants.size > 0);
document.body.append(...(hasPictures ? [toolbar(), main, keyHelp(KEYS)] : [main]));
render();
