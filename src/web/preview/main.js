// The preview page: its toolbar, its keys and its panels.

import { bindKeys, button, choice, backgroundChoice, keyHelp } from "../common/controls.js";
import { pageData } from "../common/sheet.js";
import { element, setText } from "../common/dom.js";
import { animsPanel } from "./anims-panel.js";
import { autotilesPanel } from "./autotiles-panel.js";
import { readBuild } from "./data.js";
import { Live } from "./live.js";
import { lintsPanel, todoPanel } from "./status-panels.js";
import { quietText, variantName, whenChanged } from "./panel.js";
import { palettePanel } from "./palette-panel.js";
import { SheetPanel } from "./sheet-panel.js";
import { State } from "./state.js";

/** @import { Choice } from "../common/controls.js" */
/** @import { PreviewData } from "./data.js" */

const KEYS = {
  t: "team", g: "ground", "/": "search", Enter: "next match", "+ -": "zoom", p: "play", ", .": "step",
  o: "onion skin", a: "all teams", v: "vision",
};

const embeddedData = /** @type {PreviewData | null} */ (pageData());
const live = embeddedData ? null : new Live();

/** @param {State} state */
function teamControl(state) {
  const node = element("div");
  /** @type {Choice<string> | undefined} */
  let team;
  const fill = whenChanged((/** @type {string[]} */ variants) => {
    team = choice("Team", variants.map((variant) => [variant, variantName(variant)]), (variant) => {
      state.show({ variant }).catch((error) => (live ? live.refresh() : reportError(error)));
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
  const [anims, autotiles, palette] = [animsPanel(state), autotilesPanel(state), palettePanel(state)];
  const columns = [
    [sheet.panel, anims.panel],
    [autotiles.panel, palette.panel, todoPanel(state, reveal), lintsPanel(state, reveal)],
  ];
  const links = columns.flat().map(({ title, node }) => {
    const visit = () => {
      node.focus({ preventScroll: true });
      node.scrollIntoView();
    };
    return button(title, visit, { class: "link" });
  });

  const [team, background] = [teamControl(state), backgroundChoice()];
  const search = element("input", { type: "search", placeholder: "Search by name", "aria-label": "Search by name" });
  search.addEventListener("input", () => {
    state.filter = search.value.trim().normalize().toLowerCase();
    state.changed();
  });
  search.addEventListener("keydown", (event) => event.key === "Enter" && sheet.revealNextMatch());
  const zoomBy = (/** @type {number} */ steps) => () =>
    ([anims, autotiles].find(({ panel }) => panel.node.matches(":focus-within")) ?? sheet).zoom.step(steps);
  bindKeys({
    ...anims.keys,
    ...palette.keys,
    t: team.cycle,
    g: () => background.cycle(1),
    "/": () => search.focus(),
    "+": zoomBy(1),
    "=": zoomBy(1),
    "-": zoomBy(-1),
  });

  const [title, leftOut] = [element("h1", { class: "name" }), quietText("")];
  state.onChange(() => {
    setText(title, state.build.name);
    document.title = `Preview of ${state.build.name}`;
    leftOut.hidden = state.build.leftOut.length === 0;
    setText(leftOut, `Left out to keep the page small: ${state.build.leftOut.join(", ")}.`);
  });
  sheet.panel.body.append(leftOut);
  const brand = element("div", { class: "control" }, title, live?.badge ?? "");
  const controls = [team.node, anims.motion, background.node, search];
  document.body.prepend(
    element("header", { class: "toolbar" }, brand, ...controls, element("nav", {}, ...links)),
    element("main", {}, ...columns.map((panels) => element("div", {}, ...panels.map(({ node }) => node)))),
    keyHelp(KEYS),
  );
}

/** @type {State | undefined} */
let pageState;
/** @param {PreviewData} data */
function showData(data) {
  const build = readBuild(data);
  if (!pageState) buildPage((pageState = new State(build)));
  return pageState.show({ build });
}

if (embeddedData) await showData(embeddedData);
if (live) {
  document.body.append(live.overlay);
  await live.follow(showData);
}
