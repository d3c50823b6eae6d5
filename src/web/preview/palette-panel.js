// The palette's ramps and shared colours, as each kind of vision sees them, and where each colour is used.

import { choice } from "../common/controls.js";
import { element } from "../common/dom.js";
import { expandableList } from "../common/lazy.js";
import { BASE_VARIANT } from "../common/sheet.js";
import { markColor } from "./color-marks.js";
import { counted, panel, quietText, whenChanged } from "./panel.js";

/** @import { Choice } from "../common/controls.js" */
/** @import { Color, Palette } from "./data.js" */
/** @import { State } from "./state.js" */

const FIRST_RAMPS = 33;
const FIRST_SHARED = 64;
const HINT = "Point at a colour to see its pixels.";

/** @param {State} state */
export function palettePanel(state) {
  const switcher = element("div");
  const own = panel("Palette", switcher);
  let vision = 0;
  /** @type {Choice<number> | undefined} */
  let visions;

  const place = element("div", { class: "color-place", role: "status", "aria-label": "Colour" }, quietText(HINT));
  /** @type {State["pointedColor"]} */
  let wanted = null;
  /** @param {State["pointedColor"]} pointed @param {string} label */
  const point = async (pointed, label = "") => {
    wanted = pointed;
    if (pointed) await state.build.sheet.load(pointed.variant);
    if (wanted !== pointed) return;
    state.pointedColor = pointed;
    place.replaceChildren(...(pointed ? describeColor(state, pointed, label) : [quietText(HINT)]));
    state.changed();
  };

  /** @param {string} name @param {Color} color @param {NonNullable<State["pointedColor"]>} pointed */
  const chip = (name, color, pointed) => {
    const label = `${name} ${color[0]}`;
    const node = element("span", { class: "chip", role: "img", title: label, "aria-label": label, tabindex: "0" });
    for (const type of ["pointerenter", "focus"]) node.addEventListener(type, () => point(pointed, label));
    for (const type of ["pointerleave", "blur"]) node.addEventListener(type, () => point(null));
    node.style.background = color[vision];
    return node;
  };
  const fill = whenChanged((/** @type {[Palette | null, number, string]} */ [palette]) => {
    switcher.hidden = !palette;
    if (!palette) return own.body.replaceChildren(quietText("The project has no palette."));
    const ramps = expandableList("ramps", palette.ramps, FIRST_RAMPS, (ramp) => {
      const [[team, colors], [neutral]] = [ramp, palette.ramps];
      // If a team is not baked, the pixels that it would change are shown.
      const isBaked = ramp !== neutral && state.build.sheet.variants.has(team);
      const [variant, shown] = isBaked ? [team, colors] : [BASE_VARIANT, neutral[1]];
      const chips = colors.map((color, slot) =>
        chip(`${team} ${palette.slots[slot]}`, color, { variant, color: shown[slot][0] }),
      );
      return element("li", {}, element("span", { class: "name" }, team), element("div", {}, ...chips));
    });
    const shared = expandableList("shared", palette.shared, FIRST_SHARED, ([name, color]) =>
      element(
        "li",
        {},
        chip(name, color, { variant: BASE_VARIANT, color: color[0] }),
        element("span", { class: "name" }, name),
      ),
    );
    own.body.replaceChildren(ramps, shared, place);
  });
  state.onChange(() => {
    const { palette } = state.build;
    if (palette && !visions) {
      const names = palette.visions.map((name) => name[0].toUpperCase() + name.slice(1).replace(" vision", ""));
      visions = choice(
        "Vision",
        names.map((name, index) => [index, name]),
        (index) => {
          vision = index;
          fill([state.build.palette, vision, state.build.name]);
        },
      );
      switcher.append(visions.node);
    }
    fill([palette, vision, state.build.name]);
  });
  return { panel: own, keys: { v: () => visions?.cycle(1) } };
}

/**
 * The number of pixels that have a colour, and the first page that has some. The sheet may be out of sight.
 * @param {State} state
 * @param {{ variant: string, color: string }} pointed
 * @param {string} label
 * @returns {HTMLElement[]}
 */
function describeColor({ build }, { variant, color }, label) {
  let total = 0;
  /** @type {HTMLElement[]} */
  const pictures = [];
  for (const page of build.pages.keys()) {
    const [image, marks] = [build.sheet.imageOf(page, variant), element("canvas", { class: "pixels" })];
    const count = image ? markColor(marks, image, color) : 0;
    if (count > 0 && total === 0)
      pictures.push(element("img", { class: "pixels", src: image?.src ?? "", alt: "" }), marks);
    total += count;
  }
  return [quietText(`${label}: ${counted(total, "pixel")}`), element("div", {}, ...pictures)];
}
