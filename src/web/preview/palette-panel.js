// The palette's ramps and shared colours, as each kind of vision sees them.

import { choice } from "../common/controls.js";
import { element } from "../common/dom.js";
import { growingList } from "../common/lazy.js";
import { panel, remark, whenChanged } from "./panel.js";

/** @import { Choice } from "../common/controls.js" */
/** @import { Color, Palette } from "./data.js" */
/** @import { Studio } from "./state.js" */

const FIRST_RAMPS = 33;
const FIRST_SHARED = 64;

/** @param {Studio} studio */
export function palettePanel(studio) {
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
    if (!palette) return own.body.replaceChildren(remark("The project has no palette."));
    const ramps = growingList("ramps", palette.ramps, FIRST_RAMPS, ([team, colors]) => {
      const chips = colors.map((color, slot) => chip(`${team} ${palette.slots[slot]}`, color));
      return element("li", {}, element("span", { class: "name" }, team), element("div", {}, ...chips));
    });
    const shared = growingList("shared", palette.shared, FIRST_SHARED, ([name, color]) =>
      element("li", {}, chip(name, color), element("span", { class: "name" }, name)),
    );
    own.body.replaceChildren(ramps, shared);
  });
  studio.follow(() => {
    const { palette } = studio.build;
    if (palette && !visions) {
      const names = palette.visions.map((name) => name[0].toUpperCase() + name.slice(1).replace(" vision", ""));
      visions = choice("Vision", names.map((name, index) => [index, name]), (index) => {
        vision = index;
        fill([studio.build.palette, vision]);
      });
      switcher.append(visions.node);
    }
    fill([palette, vision]);
  });
  return { panel: own, keys: { v: () => visions?.cycle(1) } };
}
