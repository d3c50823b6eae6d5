// The palette's ramps and shared colours, as each kind of vision sees them.

import { choice } from "../common/controls.js";
import { element } from "../common/dom.js";
import { expandableList } from "../common/lazy.js";
import { panel, quietText, whenChanged } from "./panel.js";

/** @import { Choice } from "../common/controls.js" */
/** @import { Color, Palette } from "./data.js" */
/** @import { State } from "./state.js" */

const FIRST_RAMPS = 33;
const FIRST_SHARED = 64;

/** @param {State} state */
export function palettePanel(state) {
  const switcher = element("div");
  const own = panel("Palette", switcher);
  let vision = 0;
  /** @type {Choice<number> | undefined} */
  let visions;

  /** @param {string} name @param {Color} color */
  const chip = (name, color) => {
    const label = `${name} ${color[0]}`;
    const node = element("span", { class: "chip", role: "img", title: label, "aria-label": label });
    node.style.background = color[vision];
    return node;
  };
  const fill = whenChanged((/** @type {[Palette | null, number]} */ [palette]) => {
    switcher.hidden = !palette;
    if (!palette) return own.body.replaceChildren(quietText("The project has no palette."));
    const ramps = expandableList("ramps", palette.ramps, FIRST_RAMPS, ([team, colors]) => {
      const chips = colors.map((color, slot) => chip(`${team} ${palette.slots[slot]}`, color));
      return element("li", {}, element("span", { class: "name" }, team), element("div", {}, ...chips));
    });
    const shared = expandableList("shared", palette.shared, FIRST_SHARED, ([name, color]) =>
      element("li", {}, chip(name, color), element("span", { class: "name" }, name)),
    );
    own.body.replaceChildren(ramps, shared);
  });
  state.onChange(() => {
    const { palette } = state.build;
    if (palette && !visions) {
      const names = palette.visions.map((name) => name[0].toUpperCase() + name.slice(1).replace(" vision", ""));
      visions = choice("Vision", names.map((name, index) => [index, name]), (index) => {
        vision = index;
        fill([state.build.palette, vision]);
      });
      switcher.append(visions.node);
    }
    fill([palette, vision]);
  });
  return { panel: own, keys: { v: () => visions?.cycle(1) } };
}
