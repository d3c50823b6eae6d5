// The preview page: its toolbar, its keys and its panels.

import { bindKeys, button, choice, groundChoice, keyHelp } from "../common/controls.js";
import { pageData } from "../common/sheet.js";
import { element, setText } from "../common/dom.js";
import { animsPanel } from "./anims-panel.js";
import { boardsPanel } from "./autotiles-panel.js";
import { readBuild } from "./data.js";
import { Live } from "./live.js";
import { lintsPanel, todoPanel } from "./status-panels.js";
import { lookName, remark, whenChanged } from "./panel.js";
import { palettePanel } from "./palette-panel.js";
import { SheetPanel } from "./sheet-panel.js";
import { Studio } from "./state.js";

/** @import { Choice } from "../common/controls.js" */
/** @import { PreviewData } from "./data.js" */

const KEYS = {
  t: "team", g: "ground", "/": "search", Enter: "next match", "+ -": "zoom", p: "play", ", .": "step",
  o: "onion skin", a: "all teams", v: "vision",
};

const embeddedData = /** @type {PreviewData | null} */ (pageData());
const live = embeddedData ? null : new Live();

/** @param {Studio} studio */
function teamControl(studio) {
  const node = element("div");
  /** @type {Choice<string> | undefined} */
  let team;
  const fill = whenChanged((/** @type {string[]} */ looks) => {
    team = choice("Team", looks.map((look) => [look, lookName(look)]), (look) => {
      studio.show({ look }).catch((error) => (live ? live.refresh() : reportError(error)));
    });
    if (studio.look !== looks[0]) team.choose(studio.look);
    node.replaceChildren(team.node);
    node.hidden = looks.length === 1;
  });
  studio.follow(() => fill([...studio.build.sheet.looks.keys()]));
  return { node, cycle: () => team?.cycle(1) };
}

/** Builds the page once. After that each part follows the studio. @param {Studio} studio */
function furnish(studio) {
  const sheet = new SheetPanel(studio);
  const reveal = (/** @type {string} */ frame) => sheet.reveal(frame);
  const [anims, boards, palette] = [animsPanel(studio), boardsPanel(studio), palettePanel(studio)];
  const columns = [
    [sheet.panel, anims.panel],
    [boards.panel, palette.panel, todoPanel(studio, reveal), lintsPanel(studio, reveal)],
  ];
  const links = columns.flat().map(({ title, node }) => {
    const visit = () => {
      node.focus({ preventScroll: true });
      node.scrollIntoView();
    };
    return button(title, visit, { class: "link" });
  });

  const [team, ground] = [teamControl(studio), groundChoice()];
  const search = element("input", { type: "search", placeholder: "Search by name", "aria-label": "Search by name" });
  search.addEventListener("input", () => {
    studio.filter = search.value.trim().normalize().toLowerCase();
    studio.changed();
  });
  search.addEventListener("keydown", (event) => event.key === "Enter" && sheet.revealNextHit());
  const zoomBy = (/** @type {number} */ steps) => () =>
    ([anims, boards].find(({ panel }) => panel.node.matches(":focus-within")) ?? sheet).zoom.step(steps);
  bindKeys({
    ...anims.keys,
    ...palette.keys,
    t: team.cycle,
    g: () => ground.cycle(1),
    "/": () => search.focus(),
    "+": zoomBy(1),
    "=": zoomBy(1),
    "-": zoomBy(-1),
  });

  const [title, leftOut] = [element("h1", { class: "name" }), remark("")];
  studio.follow(() => {
    setText(title, studio.build.name);
    document.title = `Preview of ${studio.build.name}`;
    leftOut.hidden = studio.build.leftOut.length === 0;
    setText(leftOut, `Left out to keep the page small: ${studio.build.leftOut.join(", ")}.`);
  });
  sheet.panel.body.append(leftOut);
  const brand = element("div", { class: "control" }, title, live?.badge ?? "");
  const controls = [team.node, anims.motion, ground.node, search];
  document.body.prepend(
    element("header", { class: "toolbar" }, brand, ...controls, element("nav", {}, ...links)),
    element("main", {}, ...columns.map((panels) => element("div", {}, ...panels.map(({ node }) => node)))),
    keyHelp(KEYS),
  );
}

/** @type {Studio | undefined} */
let shownStudio;
/** @param {PreviewData} data */
function showData(data) {
  const build = readBuild(data);
  if (!shownStudio) furnish((shownStudio = new Studio(build)));
  return shownStudio.show({ build });
}

if (embeddedData) await showData(embeddedData);
if (live) {
  document.body.append(live.overlay);
  await live.follow(showData);
}
