// A card: one frame or animation, before and after, in the chosen view.

import { element, setText, setVariables } from "../common/dom.js";

/** @import { Sheet, Size } from "../common/sheet.js" */
/** @import { ChangedPixels } from "./data.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {object} Side
 * @property {"before" | "after"} label
 * @property {Sheet} sheet
 * @property {Size} size
 * @property {() => { frame: string, note: string }} now
 *
 * @typedef {object} CardContent
 * @property {string} name
 * @property {string} detail
 * @property {Side[]} sides Only one, if it was added or removed.
 * @property {ChangedPixels} [changed]
 * @property {string} [variant] If set, this variant is shown whichever team is chosen.
 */

const CHANGED_COLOR = "#ff2d95";

/**
 * @param {CardContent} content
 * @param {View} view
 */
export function card(content, view) {
  const { name, detail, sides, changed } = content;
  const size = {
    w: Math.max(1, ...sides.map((side) => side.size.w)),
    h: Math.max(1, ...sides.map((side) => side.size.h)),
  };
  const isStacked = sides.length === 2 && view.mode !== "side";
  const row = element("div", { class: "panels" });
  view.boxes.add(row, () => {
    const layers = sides.map((side) => layer(content, side, view));
    const panels = isStacked ? [stackedPanel(layers, view)] : layers.map(singlePanel);
    if (changed) panels.push(changesPanel(content, changed, size, view));
    row.append(...panels.map((panel) => panel.node));
    return () => panels.forEach((panel) => panel.paint());
  });
  const crop = view.zoom === 0 ? changed?.crop : null;
  const { x, y, w, h } = crop ?? { x: 0, y: 0, ...size };
  const cropNote = crop ? ` (the ${w}x${h} at ${x},${y} of ${size.w}x${size.h})` : "";
  const heading = [element("p", { class: "name" }, name), element("p", { class: "detail" }, detail + cropNote)];
  const node = element("li", { class: "card" }, ...heading, row);
  const panels = (isStacked ? 1 : sides.length) + (changed ? 1 : 0);
  setVariables(node, { left: x, top: y, w, h, scale: view.scaleOf({ w, h }), panels });
  return node;
}

/**
 * @typedef {{ node: HTMLElement, paint(): void }} Panel
 * @typedef {{ canvas: HTMLCanvasElement, paint(): string }} Layer `paint` gives the caption.
 */

/**
 * @param {Size} size
 * @param {string} className
 * @param {string} description
 */
function pixelCanvas({ w, h }, className, description) {
  const attributes = { width: String(w), height: String(h), role: "img", "aria-label": description };
  const canvas = element("canvas", { class: `pixels ${className}`, ...attributes });
  setVariables(canvas, { w, h });
  return canvas;
}

/**
 * @param {CardContent} content
 * @param {Side} side
 * @param {View} view
 * @returns {Layer}
 */
function layer(content, side, view) {
  const canvas = pixelCanvas(side.size, `checker ${side.label}`, `${content.name}, ${side.label}`);
  let drawn = { frame: "", variant: "?" };
  const paint = () => {
    const [{ frame, note }, variant] = [side.now(), content.variant ?? view.variant];
    if (frame !== drawn.frame || variant !== drawn.variant) side.sheet.draw(canvas, frame, variant);
    drawn = { frame, variant };
    return [side.label, note, side.sheet.variants.has(variant) ? "" : "(base)"].filter(Boolean).join(" ");
  };
  return { canvas, paint };
}

/**
 * @param {Layer} shown
 * @returns {Panel}
 */
function singlePanel(shown) {
  const caption = element("figcaption");
  const node = element("figure", {}, element("div", { class: "pane" }, shown.canvas), caption);
  return { node, paint: () => setText(caption, shown.paint()) };
}

/**
 * Both sides in one place: one after the other in the blink view, or split by a line in the swipe view.
 * @param {Layer[]} layers
 * @param {View} view
 * @returns {Panel}
 */
function stackedPanel(layers, view) {
  const holders = layers.map((shown) => element("div", { class: "layer" }, shown.canvas));
  const captions = layers.map(() => element("span"));
  const pane = element("div", { class: `pane ${view.mode}` }, ...holders);
  if (view.mode === "swipe") followPointer(pane, view);
  const paint = () => {
    layers.forEach((shown, index) => {
      setText(captions[index], shown.paint());
      const isHidden = view.mode === "blink" && view.blinkShowsAfter !== (index === 1);
      for (const node of [holders[index], captions[index]]) node.toggleAttribute("hidden", isHidden);
    });
    setVariables(pane, { swipe: `${view.swipe}%` });
  };
  return { node: element("figure", {}, pane, element("figcaption", {}, ...captions)), paint };
}

/**
 * @param {HTMLElement} pane
 * @param {View} view
 */
function followPointer(pane, view) {
  /** @param {PointerEvent} event */
  const move = (event) => {
    if (!pane.hasPointerCapture(event.pointerId)) return;
    const { left, width } = pane.getBoundingClientRect();
    view.swipe = Math.min(100, Math.max(0, ((event.clientX - left) / width) * 100));
    view.paint();
  };
  pane.addEventListener("pointerdown", (event) => {
    pane.setPointerCapture(event.pointerId);
    move(event);
  });
  pane.addEventListener("pointermove", move);
}

/**
 * The changed pixels, bright on a dim copy of the new frame, with a ring around small clusters.
 * @param {CardContent} content
 * @param {ChangedPixels} changed
 * @param {Size} size
 * @param {View} view
 * @returns {Panel}
 */
function changesPanel(content, changed, size, view) {
  const dimmed = layer(content, content.sides[1], view);
  dimmed.canvas.className = "pixels dimmed";
  dimmed.canvas.setAttribute("aria-hidden", "true");
  const canvas = pixelCanvas(size, "changed-pixels", `${content.name}, changed pixels`);
  const context = canvas.getContext("2d");
  if (context) {
    context.fillStyle = CHANGED_COLOR;
    const runs = changed.runs.split(" ").map(Number);
    for (let at = 0; at < runs.length; at += 3) context.fillRect(runs[at], runs[at + 1], runs[at + 2], 1);
  }
  const rings = changed.clusters.map((cluster) => {
    const ring = element("span", { class: "ring" });
    setVariables(ring, cluster);
    return ring;
  });
  const pane = element("div", { class: "pane changes" }, dimmed.canvas, canvas, ...rings);
  return { node: element("figure", {}, pane, element("figcaption", {}, "changed")), paint: dimmed.paint };
}
