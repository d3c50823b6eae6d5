// The preview page: its toolbar, its keys and its panels.

import { bindKeys, choice, backgroundChoice, keyHelp, linkTo, topBar } from "../common/controls.js";
import { pageData } from "../common/sheet.js";
import { element, setText } from "../common/dom.js";
import { animsPanel } from "./anims-panel.js";
import { autotilesPanel } from "./autotiles-panel.js";
import { readBuild } from "./data.js";
import { Live } from "./live.js";
import { lookSwitch } from "./look-switch.js";
import { lintsPanel, todoPanel } from "./status-panels.js";
import { NineSlicePanel } from "./nine-slice-panel.js";
import { quietText, variantName, whenChanged } from "./panel.js";
import { palettePanel } from "./palette-panel.js";
import { folded } from "./search.js";
import { SheetPanel } from "./sheet-panel.js";
import { SheetSwitch } from "./sheet-switch.js";
import { NORMAL, State } from "./state.js";

/** @import { Choice } from "../common/controls.js" */
/** @import { PreviewData, Problem } from "./data.js" */

const KEYS = {
  t: "team", g: "background", "/": "search", Enter: "next match", "+ -": "zoom", p: "play", ", .": "step",
  o: "onion skin", a: "all teams", v: "vision",
};

const embeddedData = /** @type {{ sheets: PreviewData[], lints: Problem[] } | null} */ (pageData());
export const live = embeddedData ? null : new Live();
/** @type {((state: State, sheet: SheetPanel) => void)[]} For scripts that add to the page, once it is built. */
export const pageAdditions = [];
const sheetSwitch = new SheetSwitch(showSheet, onLoadError);

/** @param {unknown} error */
function onLoadError(error) {
  if (live) live.refresh();
  else reportError(error);
}

/** @param {State} state */
function teamControl(state) {
  const node = element("div");
  /** @type {Choice<string> | undefined} */
  let team;
  const fill = whenChanged((/** @type {string[]} */ variants) => {
    team = choice("Team", variants.map((variant) => [variant, variantName(variant)]), (variant) => {
      state.show({ variant }).catch(onLoadError);
    });
    if (state.variant !== variants[0]) team.choose(state.variant);
    node.replaceChildren(team.node);
    node.hidden = variants.length === 1;
  });
  state.onChange(() => fill([...state.build.sheet.variants.keys()]));
  return { node, cycle: () => team?.cycle(1) };
}

/** Builds the page once. After that each part listens for changes. @param {State} state */
function buildPage(state) {
  const sheet = new SheetPanel(state);
  const reveal = (/** @type {string} */ frame) => sheet.reveal(frame);
  const [anims, autotiles, palette] = [animsPanel(state), autotilesPanel(state), palettePanel(state, onLoadError)];
  const nineSlices = new NineSlicePanel(state);
  const columns = [
    [sheet.panel, anims.panel],
    [nineSlices.panel, autotiles.panel, palette.panel, todoPanel(state, reveal), lintsPanel(state, reveal)],
  ];
  const links = columns.flat().map(({ title, node }) => {
    const link = linkTo(title, node);
    state.onChange(() => (link.hidden = node.hidden));
    return link;
  });

  const [team, look, background] = [teamControl(state), lookSwitch(state, onLoadError), backgroundChoice()];
  const search = element("input", { type: "search", placeholder: "Search by name", "aria-label": "Search by name" });
  search.addEventListener("input", () => {
    state.filter = folded(search.value.trim());
    state.changed();
  });
  search.addEventListener("keydown", (event) => event.key === "Enter" && sheet.revealNextMatch());
  const zoomable = [anims, nineSlices, autotiles];
  const zoomBy = (/** @type {number} */ steps) => () =>
    (zoomable.find(({ panel }) => panel.node.matches(":focus-within")) ?? sheet).zoom.step(steps);
  bindKeys({
    ...anims.keys,
    ...palette.keys,
    ...look.keys,
    s: () => sheetSwitch.cycle(1),
    S: () => sheetSwitch.cycle(-1),
    t: team.cycle,
    g: () => background.cycle(1),
    "/": () => search.focus(),
    "+": zoomBy(1),
    "=": zoomBy(1),
    "-": zoomBy(-1),
  });

  const [title, leftOut] = [element("h1", { class: "name" }), quietText("")];
  const footer = element("div");
  const fillFooter = whenChanged((/** @type {Record<string, string>} */ keys) => footer.replaceChildren(keyHelp(keys)));
  state.onChange(() => {
    fillFooter({
      ...(sheetSwitch.node.hidden ? {} : { "s S": "sheet" }),
      ...KEYS,
      ...(anims.shapes.hidden ? {} : { b: "boxes" }),
      ...(look.node.hidden ? {} : { c: "companion" }),
      ...(state.build.sheet.companions.has(NORMAL) ? { l: "lamp, moved by the pointer or the arrows" } : {}),
    });
    title.hidden = !sheetSwitch.node.hidden;
    setText(title, state.build.name);
    document.title = `Preview of ${state.build.name}`;
    leftOut.hidden = state.build.leftOut.length === 0;
    setText(leftOut, `Left out to keep the page small: ${state.build.leftOut.join(", ")}.`);
  });
  sheet.panel.body.append(leftOut);
  const brand = element("div", { class: "control" }, title, sheetSwitch.node, live?.badge ?? "");
  const controls = [team.node, look.node, anims.motion, background.node, search];
  document.body.prepend(
    topBar({}, brand, ...controls, element("nav", {}, ...links)),
    element("main", {}, ...columns.map((panels) => element("div", {}, ...panels.map(({ node }) => node)))),
    footer,
  );
  for (const add of pageAdditions) add(state, sheet);
  keepScrolling(state);
  // The browser's zoom changes how many of the screen's pixels make a whole one.
  const followZoom = whenChanged(() => state.revision > 0 && state.changed());
  addEventListener("resize", () => followZoom(devicePixelRatio));
}

/** Each sheet stays scrolled as the reader left it. This comes last, when the panels have their sizes. */
function keepScrolling(/** @type {State} */ state) {
  const scrollers = () => Array.from(document.querySelectorAll("html, .sheet-scroller, .stage, .scroller"));
  state.keepForEachSheet(
    () => new Map(scrollers().map((node) => [node, { left: node.scrollLeft, top: node.scrollTop }])),
    (places) => {
      for (const node of scrollers()) {
        // At the first visit the window stays, so that sheets can be compared at any panel.
        if (places || node !== document.documentElement) node.scrollTo(places?.get(node) ?? { left: 0, top: 0 });
      }
    },
  );
}

/** @type {State | undefined} */
let pageState;
/** @param {PreviewData} data @param {Problem[]} lints */
function showSheet(data, lints) {
  const build = readBuild(data, lints);
  if (!pageState) buildPage((pageState = new State(build)));
  return pageState.show({ build });
}

if (embeddedData) {
  const { sheets, lints } = embeddedData;
  await sheetSwitch.update({ sheets: new Map(sheets.map((data) => [data.name, async () => data])), lints });
}
if (live) {
  document.body.append(live.overlay);
  live.follow((project) => sheetSwitch.update(project));
}
