// Draws a frame's boxes and points. They are SVG over the art, so their lines stay thin at any zoom.

import { element, setVariables, svgElement } from "./dom.js";

/** @import { Frame, Rect, Sheet, Size } from "./sheet.js" */
/** @typedef {Map<string, string>} ShapeColors By the name of a box or a point. */

const SHAPE_COLORS = ["#00e5ff", "#ff4d4d", "#ffe14d", "#5dff6b", "#ff7af0", "#ff9d00", "#a89bff", "#ffffff"];
/** A picture grows by its own size for a box outside it, or by this many pixels if that is more. */
const LEAST_REACH = 32;

/**
 * Gives each name one colour in all these sheets. It is empty if they have no box and no point.
 * @param {Sheet[]} sheets
 * @returns {ShapeColors}
 */
export function shapeColors(sheets) {
  const frames = sheets.flatMap((sheet) => [...sheet.frames.values()]);
  const names = new Set(frames.flatMap((frame) => frame.shapes.map(({ name }) => name)));
  return new Map([...names].map((name, index) => [name, SHAPE_COLORS[index % SHAPE_COLORS.length]]));
}

/**
 * The whole frame, grown to hold the boxes and points near it. Its corner is 0,0 or less.
 * @param {Frame} frame
 * @returns {Rect}
 */
export function boundsWithShapes({ whole, shapes }) {
  const reach = Math.max(whole.w, whole.h, LEAST_REACH);
  let [left, top, right, bottom] = [0, 0, whole.w, whole.h];
  for (const { x, y, w, h } of shapes) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + w), Math.max(bottom, y + h)];
  }
  const [x, y] = [Math.max(left, -reach), Math.max(top, -reach)];
  return { x, y, w: Math.min(right, whole.w + reach) - x, h: Math.min(bottom, whole.h + reach) - y };
}

/**
 * A layer for {@link drawShapes}. It fills its positioned parent, which shows a picture of this size.
 * @param {Size} size
 */
export function shapeLayer({ w, h }) {
  return svgElement("svg", { class: "shapes", viewBox: `0 0 ${w} ${h}`, "aria-hidden": "true" });
}

/**
 * Replaces what a layer shows with a frame's boxes and points. The frame's untrimmed corner is at `atX`, `atY`.
 * @param {SVGElement} layer
 * @param {Frame | undefined} frame
 * @param {ShapeColors} colors A name that is not here is not drawn.
 */
export function drawShapes(layer, frame, colors, atX = 0, atY = 0) {
  layer.replaceChildren();
  for (const { name, isPoint, x, y, w, h } of frame?.shapes ?? []) {
    const stroke = colors.get(name);
    if (!stroke) continue;
    const [left, top] = [atX + x, atY + y];
    const arm = Math.max(1.5, Math.min(frame?.whole.w ?? 0, frame?.whole.h ?? 0) / 16);
    const cross = `M${left + 0.5 - arm} ${top + 0.5}h${2 * arm}m${-arm} ${-arm}v${2 * arm}`;
    const d = isPoint ? cross : `M${left} ${top}h${w}v${h}h${-w}z`;
    layer.append(svgElement("path", { d, class: "edge" }), svgElement("path", { d, stroke }));
  }
}

/**
 * A name, after a sample of its colour.
 * @param {string} name
 * @param {ShapeColors} colors
 */
export function shapeLabel(name, colors) {
  const label = element("span", { class: "name shape-label" }, name);
  setVariables(label, { shape: colors.get(name) ?? "transparent" });
  return label;
}
