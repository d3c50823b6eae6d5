// The palette's ramps and shared colours, as each kind of vision sees them, and where each colour is used.

import { choice } from "../common/controls.js";
import { element, formatNumber, setVariables } from "../common/dom.js";
import { expandableList } from "../common/lazy.js";
import { markColor } from "./color-marks.js";
import { BY_TOUCH, counted, panel, quietText, whenChanged } from "./panel.js";

/** @import { Choice } from "../common/controls.js" */
/** @import { ColorName, FoundColor } from "./color-marks.js" */
/** @import { Build, Color, Palette } from "./data.js" */
/** @import { State } from "./state.js" */

const FIRST_RAMPS = 33;
const FIRST_SHARED = 64;
const NOTE_MARGIN = 8;
const HINT = `${BY_TOUCH ? "Tap" : "Point at"} a colour to see its pixels.`;

/** @param {State} state @param {(error: unknown) => void} onError */
export function palettePanel(state, onError) {
  const switcher = element("div");
  const own = panel("Palette", switcher);
  let vision = 0;
  /** @type {Choice<number> | undefined} */
  let visions;

  const place = element("div", { class: "color-place", role: "status", "aria-label": "Colour" });
  /** @type {HTMLElement | null} */
  let pointedChip = null;
  /** @param {HTMLElement | null} chip @param {ColorName | null} color */
  const point = (chip, color) => {
    pointedChip = chip;
    state.show({ color }).catch(onError);
  };

  /** @type {Map<string, HTMLElement>} */
  const chips = new Map();
  /** @param {string} name @param {Color} color @param {ColorName} colorName */
  const chip = (name, color, colorName) => {
    const node = element("span", { class: "chip", role: "img", "aria-label": `${name} ${color[0]}`, tabindex: "0" });
    for (const type of ["pointerenter", "focus"]) node.addEventListener(type, () => point(node, colorName));
    for (const type of ["pointerleave", "blur"]) {
      node.addEventListener(type, () => node === pointedChip && point(null, null));
    }
    node.style.background = color[vision];
    chips.set(JSON.stringify(colorName), node);
    return node;
  };
  /** @param {Palette} palette */
  const lists = ({ ramps, slots, shared }) => {
    const atLeast = (/** @type {number} */ first, /** @type {string} */ className) =>
      Math.max(first, own.body.querySelectorAll(`.${className} li`).length);
    const rampList = expandableList("ramps", ramps, atLeast(FIRST_RAMPS, "ramps"), (ramp) => {
      const team = ramp === ramps[0] ? null : ramp.name;
      const row = slots.map((slot, index) => chip(`${ramp.name} ${slot}`, ramp.colors[index], { team, slot }));
      return element("li", {}, element("span", { class: "name" }, ramp.name), element("div", {}, ...row));
    });
    const sharedList = expandableList("shared", shared, atLeast(FIRST_SHARED, "shared"), ({ name, color }) =>
      element("li", {}, chip(name, color, { shared: name }), element("span", { class: "name" }, name)),
    );
    return [element("p", { class: "quiet lead" }, HINT), rampList, sharedList, place];
  };
  const fill = whenChanged((/** @type {[Palette | null, number]} */ [palette]) => {
    const [focused = ""] = [...chips].find(([, node]) => node === document.activeElement) ?? [];
    // A chip that is removed cannot tell when it is left. The browser enters a new chip that is under the pointer.
    if (pointedChip) point(null, null);
    chips.clear();
    switcher.hidden = !palette;
    own.body.replaceChildren(...(palette ? lists(palette) : [quietText("The project has no palette.")]));
    chips.get(focused)?.focus({ preventScroll: true });
  });
  state.onChange(() => {
    const [{ palette }, color] = [state.build, state.pointedColor];
    if (palette && !visions) {
      const names = palette.visions.map((name) => name[0].toUpperCase() + name.slice(1).replace(" vision", ""));
      visions = choice(
        "Vision",
        names.map((name, index) => [index, name]),
        (index) => {
          vision = index;
          fill([state.build.palette, vision]);
        },
      );
      switcher.append(visions.node);
    }
    fill([palette, vision]);
    place.replaceChildren(...(color ? describeColor(state.build, color) : []));
    if (pointedChip) keepInSight(place, own.node, pointedChip);
  });
  return { panel: own, keys: { v: () => visions?.cycle(1) } };
}

/**
 * Puts a note above or below the panel. If the panel is too long, it goes over the part that is far from the chip.
 * @param {HTMLElement} note
 * @param {HTMLElement} palette
 * @param {HTMLElement} chip
 */
function keepInSight(note, palette, chip) {
  const [{ top, bottom }, height] = [palette.getBoundingClientRect(), note.offsetHeight + 2 * NOTE_MARGIN];
  const isAbove = chip.getBoundingClientRect().top > innerHeight / 2;
  setVariables(note, { y: NOTE_MARGIN + Math.max(0, Math.min(isAbove ? top - height : bottom, innerHeight - height)) });
}

/**
 * The number of pixels that have a colour, and the first page that has some. The sheet may be out of sight.
 * @param {Build} build
 * @param {FoundColor} color
 */
function describeColor(build, color) {
  let [total, totalLeftAlone] = [0, 0];
  const picture = element("div", { hidden: "" });
  for (const [page, size] of build.pages.entries()) {
    const marks = element("canvas", { class: "pixels" });
    const { marked, leftAlone } = markColor(marks, build, page, color);
    if (marked > 0 && total === 0) {
      const src = build.sheet.imageOf(page, color.variant)?.src ?? "";
      picture.append(element("img", { class: "pixels", src, alt: "" }), marks);
      setVariables(Object.assign(picture, { hidden: false }), size);
    }
    total += marked;
    totalLeftAlone += leftAlone;
  }
  const others = totalLeftAlone > 0 ? quietText(`Not counted: ${formatNumber(totalLeftAlone)} with "team": false`) : "";
  return [element("p", {}, `${color.label}: ${counted(total, "pixel")}`), others, picture];
}
