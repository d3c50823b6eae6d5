// A card: one frame or animation, before and after, in the chosen view.

import { element, setText, setVariables } from "../common/dom.js";

/** @import { Sheet, Size } from "../common/sheet.js" */
/** @import { Marks } from "./data.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {object} Side
 * @property {"before" | "after"} label
 * @property {Sheet} sheet
 * @property {Size} size
 * @property {() => { frame: string, note: string }} now
 *
 * @typedef {object} Subject
 * @property {string} name
 * @property {string} detail
 * @property {Side[]} sides One, if it was added or removed.
 * @property {Marks} [marks]
 * @property {string} [look] Shown whichever team is chosen.
 */

const CHANGED_COLOR = "#ff2d95";

/**
 * @param {Subject} subject
 * @param {View} view
 */
export function card(subject, view) {
  const { name, detail, sides, marks } = subject;
  const size = {
    w: Math.max(1, ...sides.map((side) => side.size.w)),
    h: Math.max(1, ...sides.map((side) => side.size.h)),
  };
  const isStacked = sides.length === 2 && view.mode !== "side";
  const stage = element("div", { class: "stage" });
  view.boxes.add(stage, () => {
    const layers = sides.map((side) => layer(subject, side, view));
    const panels = isStacked ? [stacked(layers, view)] : layers.map(alone);
    if (marks) panels.push(changedPixels(subject, marks, size, view));
    stage.append(...panels.map((panel) => panel.node));
    return () => panels.forEach((panel) => panel.paint());
  });
  const part = view.zoom === 0 ? marks?.window : null;
  const { x, y, w, h } = part ?? { x: 0, y: 0, ...size };
  const cropNote = part ? ` (the ${w}x${h} at ${x},${y} of ${size.w}x${size.h})` : "";
  const heading = [element("p", { class: "name" }, name), element("p", { class: "detail" }, detail + cropNote)];
  const node = element("li", { class: "card" }, ...heading, stage);
  const panels = (isStacked ? 1 : sides.length) + (marks ? 1 : 0);
  setVariables(node, { left: x, top: y, w, h, scale: view.scaleOf({ w, h }), panels });
  return node;
}

/**
 * @typedef {{ node: HTMLElement, paint(): void }} Panel
 * @typedef {{ canvas: HTMLCanvasElement, paint(): string }} Layer Painting gives its caption.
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
 * @param {Subject} subject
 * @param {Side} side
 * @param {View} view
 * @returns {Layer}
 */
function layer(subject, side, view) {
  const canvas = pixelCanvas(side.size, `checker ${side.label}`, `${subject.name}, ${side.label}`);
  let drawn = { frame: "", look: "?" };
  const paint = () => {
    const [{ frame, note }, look] = [side.now(), subject.look ?? view.look];
    if (frame !== drawn.frame || look !== drawn.look) side.sheet.draw(canvas, frame, look);
    drawn = { frame, look };
    return [side.label, note, side.sheet.looks.has(look) ? "" : "(base)"].filter(Boolean).join(" ");
  };
  return { canvas, paint };
}

/**
 * @param {Layer} shown
 * @returns {Panel}
 */
function alone(shown) {
  const caption = element("figcaption");
  const node = element("figure", {}, element("div", { class: "pane" }, shown.canvas), caption);
  return { node, paint: () => setText(caption, shown.paint()) };
}

/**
 * Both sides in one place: by turns in a blink, or either side of a line in a swipe.
 * @param {Layer[]} layers
 * @param {View} view
 * @returns {Panel}
 */
function stacked(layers, view) {
  const sheets = layers.map((shown) => element("div", { class: "layer" }, shown.canvas));
  const captions = layers.map(() => element("span"));
  const pane = element("div", { class: `pane ${view.mode}` }, ...sheets);
  if (view.mode === "swipe") followPointer(pane, view);
  const paint = () => {
    layers.forEach((shown, index) => {
      setText(captions[index], shown.paint());
      const isHidden = view.mode === "blink" && view.blinkShowsAfter !== (index === 1);
      for (const node of [sheets[index], captions[index]]) node.toggleAttribute("hidden", isHidden);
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
 * The changed pixels, bright on a dim ghost of the new frame, with a ring around small clusters.
 * @param {Subject} subject
 * @param {Marks} marks
 * @param {Size} size
 * @param {View} view
 * @returns {Panel}
 */
function changedPixels(subject, marks, size, view) {
  const ghost = layer(subject, subject.sides[1], view);
  ghost.canvas.className = "pixels ghost";
  ghost.canvas.setAttribute("aria-hidden", "true");
  const canvas = pixelCanvas(size, "marks", `${subject.name}, changed pixels`);
  const context = canvas.getContext("2d");
  if (context) {
    context.fillStyle = CHANGED_COLOR;
    const runs = marks.runs.split(" ").map(Number);
    for (let at = 0; at < runs.length; at += 3) context.fillRect(runs[at], runs[at + 1], runs[at + 2], 1);
  }
  const rings = marks.spots.map((spot) => {
    const ring = element("span", { class: "ring" });
    setVariables(ring, spot);
    return ring;
  });
  const pane = element("div", { class: "pane changes" }, ghost.canvas, canvas, ...rings);
  return { node: element("figure", {}, pane, element("figcaption", {}, "changed")), paint: ghost.paint };
}
