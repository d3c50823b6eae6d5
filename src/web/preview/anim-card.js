// One animation in motion: its teams side by side, with its boxes, points and events.

import { element, formatNumber, setText, setVariables } from "../common/dom.js";
import { scrollBox } from "../common/scroll-box.js";
import { boundsWithShapes, drawShapes, shapeLayer } from "../common/shapes.js";
import { counted, dataText, variantName } from "./panel.js";

/** @import { LazyBoxes } from "../common/lazy.js" */
/** @import { Anim } from "../common/sheet.js" */
/** @import { Build } from "./data.js" */
/** @import { State } from "./state.js" */
/** @typedef {{ name: string, anim: Anim } & ReturnType<typeof alignFrames>} PlacedAnim */

/** The steps that onion skin shows behind the current one, and how strongly. */
const ONION_SKINS = [[1, 0.2], [-1, 0.4]];

/**
 * Puts the frames' pivots, or else their centres, on one point. Gives the size that holds them, and each one's corner.
 * @param {Build} build
 * @param {Anim} anim
 * @param {boolean} withShapes Whether the size holds boxes and points too.
 */
export function alignFrames({ sheet, frameInfo }, anim, withShapes) {
  let [left, top, right, bottom] = [0, 0, 0, 0];
  const corners = anim.frames.map((name) => {
    const [frame, { w, h }] = [sheet.frames.get(name), sheet.sizeOf([name])];
    const [pivotX, pivotY] = frameInfo.get(name)?.pivot ?? [0.5, 0.5];
    const [x, y] = [-Math.round(pivotX * w), -Math.round(pivotY * h)];
    const bounds = frame && withShapes ? boundsWithShapes(frame) : { x: 0, y: 0, w, h };
    [left, top] = [Math.min(left, x + bounds.x), Math.min(top, y + bounds.y)];
    [right, bottom] = [Math.max(right, x + bounds.x + bounds.w), Math.max(bottom, y + bounds.y + bounds.h)];
    return [x, y];
  });
  return { w: right - left, h: bottom - top, corners: corners.map(([x, y]) => [x - left, y - top]) };
}

/** @param {Anim} anim */
function timing({ frames, fps, durations, loop }) {
  const length = durations?.reduce((sum, ms) => sum + ms, 0);
  const speed = length ? `${formatNumber(length)} ms` : `${formatNumber(fps)} fps`;
  return `${counted(frames.length, "step")}, ${speed}${loop ? "" : ", once"}`;
}

/** A label for each event's name, which lights up on its steps. @param {Anim} anim */
function eventLabels({ events = [], frames }) {
  const labels = [...new Set(events.map(({ name }) => name))].map((name) => {
    const steps = events.filter((event) => event.name === name).map(({ step }) => step);
    const title = `At step ${steps.join(", ")}`;
    return { steps, node: element("li", { class: "name event", title }, name) };
  });
  /**
   * A step may be too short to be drawn, so all since the `last` one count.
   * @param {number} step @param {number} last
   */
  const flash = (step, last) => {
    const stepsSince = (/** @type {number} */ earlier) => (step - earlier + frames.length) % frames.length;
    for (const { steps, node } of labels) {
      node.classList.toggle("now", steps.some((own) => own === step || stepsSince(own) < stepsSince(last)));
    }
  };
  const list = element("ul", { class: "events", "aria-label": "Events" }, ...labels.map(({ node }) => node));
  return { node: labels.length > 0 ? list : "", flash };
}

/**
 * @param {State} state
 * @param {PlacedAnim} placed
 * @param {string} variant
 * @param {boolean} hasCaption
 */
function variantFigure(state, { name, anim, corners, w, h }, variant, hasCaption) {
  const title = variantName(variant);
  const label = { role: "img", "aria-label": `${name}, ${title}` };
  const canvas = element("canvas", { class: "pixels sized checker", width: `${w}`, height: `${h}`, ...label });
  const shapes = shapeLayer({ w, h });
  const picture = element("div", { class: "surface sized" }, canvas, shapes);
  /** @param {number} step */
  const draw = (step) => {
    const { sheet, shapeColors } = state.build;
    state.paint(canvas, variant, (context, pages) => {
      for (const [by, alpha] of [...(state.showsOnionSkin ? ONION_SKINS : []), [0, 1]]) {
        const shown = anim.loop ? (step + by + corners.length) % corners.length : step + by;
        if (!corners[shown] || (by !== 0 && shown === step)) continue;
        context.globalAlpha = alpha;
        sheet.drawFrom(pages, context, anim.frames[shown], ...corners[shown]);
      }
    });
    const frame = state.showsShapes ? sheet.frames.get(anim.frames[step]) : undefined;
    drawShapes(shapes, frame, shapeColors, ...(corners[step] ?? []));
  };
  return { node: element("figure", {}, picture, hasCaption ? element("figcaption", {}, title) : ""), draw };
}

/**
 * @param {State} state
 * @param {LazyBoxes} boxes
 * @param {PlacedAnim} placed
 * @param {string[]} variants
 */
export function animCard(state, boxes, placed, variants) {
  const { name, anim, w, h } = placed;
  const [row, counter, events] = [element("div", { class: "variants" }), element("span"), eventLabels(anim)];
  const details = element("p", { class: "quiet timing" }, element("span", {}, timing(anim)), counter);
  const title = element("h3", { class: "name" }, name);
  const node = element("li", { class: "anim" }, title, details, scrollBox(row).node, events.node, dataText(anim.data));
  node.dataset.anim = name;
  setVariables(node, { w, h, letters: name.length, digits: `${anim.frames.length - 1}`.length });
  boxes.add(row, () => {
    const figures = variants.map((variant) => variantFigure(state, placed, variant, variants.length > 1));
    row.append(...figures.map((figure) => figure.node));
    let drawn = { revision: -1, step: state.clock.stepOf(anim) };
    return () => {
      const [{ revision, clock }, step] = [state, state.clock.stepOf(anim)];
      if (revision === drawn.revision && step === drawn.step) return;
      events.flash(step, clock.playing ? drawn.step : step);
      drawn = { revision, step };
      setText(counter, `step ${step}`);
      for (const figure of figures) figure.draw(step);
    };
  });
  return node;
}
