// The pictures on a card: one side, both sides in one place, or the changed pixels.

import { element, setText, setVariables } from "../common/dom.js";
import { drawShapes, shapeLayer } from "../common/shapes.js";
import { BASE_VARIANT } from "../common/sheet.js";

/** @import { Rect } from "../common/sheet.js" */
/** @import { Art, Card, CardSide, ChangedPixels, PlacedFrame } from "./data.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {{ node: HTMLElement, paint(): void }} Panel
 * @typedef {{ stage: HTMLElement, canvas: HTMLCanvasElement, paint(): string }} Layer `paint` gives the caption.
 * @typedef {() => { frames: PlacedFrame[], caption: string }} Content What a layer shows now.
 */

export const SIDE_LABELS = ["before", "after"];
/** Follows the caption of a side that does not have the chosen team. */
const LACKS_VARIANT = " (base)";
const CHANGED_COLOR = "#ff2d95";

/**
 * @template {HTMLElement} Placed
 * @param {Placed} node
 * @param {Rect} area On the card's canvas.
 */
function placed(node, area) {
  node.classList.add("placed");
  setVariables(node, area);
  return node;
}

/**
 * @param {Rect} area
 * @param {string} className
 * @param {string} description
 */
function pixelCanvas(area, className, description) {
  const attributes = { width: String(area.w), height: String(area.h), role: "img", "aria-label": description };
  return placed(element("canvas", { class: `pixels ${className}`, ...attributes }), area);
}

/**
 * Some frames of one side, in the chosen team.
 * @param {Card} card
 * @param {{ side: number, area: Rect, description: string, content: Content }} shown
 * @param {Art} art
 * @param {View} view
 * @returns {Layer}
 */
export function layer(card, { side, area, description, content }, art, view) {
  const [sheet, canvas] = [art.sheets[side], pixelCanvas(area, "checker", description)];
  const context = canvas.getContext("2d");
  let drawn = "";
  const paint = () => {
    const [{ frames, caption }, variant] = [content(), art.followsTeam ? view.variant : BASE_VARIANT];
    if (context && drawn !== `${variant} ${caption}`) {
      context.clearRect(0, 0, area.w, area.h);
      for (const { name, corner: [x, y] } of frames) sheet.drawAt(context, name, variant, x - area.x, y - area.y);
    }
    drawn = `${variant} ${caption}`;
    return sheet.variants.has(variant) ? caption : caption + LACKS_VARIANT;
  };
  return { stage: placed(element("div", { class: "stage" }, canvas), { x: 0, y: 0, ...card.size }), canvas, paint };
}

/** What may follow a card's captions, for some choice of team. @param {Art} art @param {View} view */
export function captionSuffix({ sheets, followsTeam }, view) {
  return followsTeam && sheets.some(({ variants }) => variants.size < view.variants.length) ? LACKS_VARIANT : "";
}

/**
 * A side's caption at each step of its animation, or its only one. Steps count from 0, as in the spec.
 * @param {Card} card
 * @param {number} side
 * @param {Art} art
 */
export function sideCaptions(card, side, art) {
  const anim = card.plays ? art.sheets[side].anims.get(card.name) : undefined;
  const captions = anim?.frames.map((_, step) => `${SIDE_LABELS[side]}, step ${step}`) ?? [SIDE_LABELS[side]];
  for (const { step, name } of anim?.events ?? []) captions[step] += ` ${name}`;
  return captions;
}

/**
 * One whole side, with the shapes of the card's notes over it. An animation plays at the speed of its own side.
 * @param {Card} card
 * @param {number} side
 * @param {Art} art
 * @param {View} view
 */
export function sideLayer(card, side, art, view) {
  const { area, frames } = /** @type {CardSide} */ (card.sides[side]);
  const [label, anim] = [SIDE_LABELS[side], card.plays ? art.sheets[side].anims.get(card.name) : undefined];
  const captions = sideCaptions(card, side, art);
  /** @type {Content} */
  const content = () => {
    if (!anim) return { frames, caption: label };
    const step = view.clock.stepOf(anim);
    const frame = frames.find(({ name }) => name === anim.frames[step]);
    return { frames: frame ? [frame] : [], caption: captions[step] ?? label };
  };
  const shown = layer(card, { side, area, description: `${card.name}, ${label}`, content }, art, view);

  const shapes = card.notes.flatMap(({ text, shapes }) => (shapes?.[side] ? [{ name: text, ...shapes[side] }] : []));
  if (shapes.length > 0) {
    const [svg, colors] = [shapeLayer(card.size), new Map(card.notes.map(({ text, color = "" }) => [text, color]))];
    drawShapes(svg, { page: 0, rect: area, whole: area, shapes }, colors);
    shown.stage.append(svg);
  }
  return shown;
}

/**
 * @param {Layer} shown
 * @returns {Panel}
 */
export function singlePanel(shown) {
  const caption = element("figcaption");
  const node = element("figure", {}, element("div", { class: "pane" }, shown.stage), caption);
  return { node, paint: () => setText(caption, shown.paint()) };
}

/**
 * Both sides in one place: one after the other in the blink view, or split by a line in the swipe view.
 * @param {Layer[]} layers
 * @param {View} view
 * @returns {Panel}
 */
export function stackedPanel(layers, view) {
  const holders = layers.map((shown) => element("div", { class: "layer" }, shown.stage));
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
  return { node: element("figure", {}, pane, element("figcaption", { class: `in-${view.mode}` }, ...captions)), paint };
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
    // Or the drag would also move the part that a zoomed card shows.
    event.stopPropagation();
    pane.setPointerCapture(event.pointerId);
    move(event);
  });
  pane.addEventListener("pointermove", move);
}

/**
 * The changed pixels, bright on a dim copy of the new frame, with a ring around small clusters.
 * @param {Card} card
 * @param {ChangedPixels} changed
 * @param {Layer} after
 * @returns {Panel}
 */
export function changesPanel(card, changed, after) {
  after.canvas.classList.replace("checker", "dimmed");
  after.canvas.setAttribute("aria-hidden", "true");
  const canvas = pixelCanvas({ x: 0, y: 0, ...card.size }, "", `${card.name}, changed pixels`);
  const context = canvas.getContext("2d");
  if (context) {
    context.fillStyle = CHANGED_COLOR;
    const runs = changed.runs.split(" ").map(Number);
    for (let at = 0; at < runs.length; at += 3) context.fillRect(runs[at], runs[at + 1], runs[at + 2], 1);
  }
  after.stage.append(canvas, ...changed.clusters.map((cluster) => placed(element("span", { class: "ring" }), cluster)));
  const pane = element("div", { class: "pane changes" }, after.stage);
  return { node: element("figure", {}, pane, element("figcaption", {}, "changed")), paint: after.paint };
}
