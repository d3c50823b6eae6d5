// A card: one frame, animation or tile, before and after, in the chosen view.

import { element, setText, setVariables } from "../common/dom.js";
import { shapeLabel } from "../common/shapes.js";
import { SIDE_LABELS, captionSuffix, sideCaptions } from "./panels.js";
import { changesPanel, layer, sideLayer, singlePanel, stackedPanel } from "./panels.js";

/** @import { Rect } from "../common/sheet.js" */
/** @import { Art, Card } from "./data.js" */
/** @import { Panel } from "./panels.js" */
/** @import { View } from "./view.js" */

/** @type {Record<string, number[] | undefined>} */
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {Card} card
 * @param {Art} art
 * @param {View} view
 */
export function cardItem(card, art, view) {
  const notes = card.notes.map(({ text, color }) =>
    element("p", { class: "detail" }, color ? shapeLabel(text, new Map([[text, color]])) : text),
  );
  const header = element("header", {}, element("p", { class: "name" }, card.name), ...notes);
  const node = element("li", { class: "card" }, header);
  // The numbers of a box need a wide card, as a long name does.
  setVariables(node, { letters: card.notes.some(({ color }) => color) ? 40 : card.name.length });
  if (card.sides.some((side) => side?.steps)) addSteps(node, card, art, view);
  else addSides(node, card, art, view);
  return node;
}

/**
 * A box for panels. It is filled only while it is near the screen.
 * @param {number} rows
 * @param {() => Panel[]} makePanels
 * @param {View} view
 */
function panelBox(rows, makePanels, view) {
  const box = element("div", { class: "panels" });
  setVariables(box, { rows });
  view.boxes.add(box, () => {
    const panels = makePanels();
    box.append(...panels.map((panel) => panel.node));
    return () => panels.forEach((panel) => panel.paint());
  });
  return box;
}

/** @type {(node: HTMLElement, card: Card, art: Art, view: View) => void} */
function addSides(node, card, art, view) {
  const { size, changed } = card;
  const sides = [0, 1].filter((side) => card.sides[side]);
  const isStacked = sides.length === 2 && view.mode !== "side";
  const count = (isStacked ? 1 : sides.length) + (changed ? 1 : 0);
  const makePanels = () => {
    const layers = sides.map((side) => sideLayer(card, side, art, view));
    const panels = isStacked ? [stackedPanel(layers, view)] : layers.map(singlePanel);
    return changed ? [...panels, changesPanel(card, changed, sideLayer(card, 1, art, view))] : panels;
  };
  const suffix = captionSuffix(art, view);
  const captions = sides.flatMap((side) => sideCaptions(card, side, art)).map((text) => text + suffix);
  const across = isStacked && view.mode === "swipe" ? 2 : 1;
  const { part, ...layout } = view.arrangeSides(card, Math.max(count, 1), captions, across);
  const box = panelBox(Math.ceil(count / layout.columns), makePanels, view);
  node.append(box);
  setVariables(node, { w: part.w, h: part.h, ...layout });
  if (part.w === size.w && part.h === size.h) return;

  const note = element("p", { class: "detail" });
  node.firstElementChild?.append(note);
  /** @type {(x: number, y: number) => void} */
  const moveTo = (x, y) => {
    part.x = Math.max(0, Math.min(x, size.w - part.w));
    part.y = Math.max(0, Math.min(y, size.h - part.h));
    const [left, top] = [Math.round(part.x), Math.round(part.y)];
    setVariables(node, { left, top });
    const hint = view.zoom > 0 ? "; drag to see the rest" : "";
    setText(note, `the ${part.w}x${part.h} at ${left},${top} of ${size.w}x${size.h}${hint}`);
  };
  moveTo(part.x, part.y);
  if (view.zoom > 0) letPan(box, part, layout.scale, moveTo);
}

/**
 * A drag or an arrow key moves the part that all the panels show.
 * @param {HTMLElement} box
 * @param {Rect} part
 * @param {number} scale
 * @param {(x: number, y: number) => void} moveTo
 */
function letPan(box, part, scale, moveTo) {
  box.classList.add("pans");
  box.tabIndex = 0;
  let grabbed = { x: 0, y: 0 };
  box.addEventListener("pointerdown", (event) => {
    box.setPointerCapture(event.pointerId);
    grabbed = { x: part.x + event.clientX / scale, y: part.y + event.clientY / scale };
  });
  box.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (box.hasPointerCapture(pointerId)) moveTo(grabbed.x - clientX / scale, grabbed.y - clientY / scale);
  });
  box.addEventListener("keydown", (event) => {
    const way = ARROW_KEYS[event.key];
    if (!way) return;
    event.preventDefault();
    moveTo(part.x + (way[0] * part.w) / 4, part.y + (way[1] * part.h) / 4);
  });
}

/**
 * A row of steps for each side.
 * @type {(node: HTMLElement, card: Card, art: Art, view: View) => void}
 */
function addSteps(node, card, art, view) {
  const layout = view.arrangeSteps(card, captionSuffix(art, view));
  setVariables(node, { ...card.size, ...layout });
  card.sides.forEach((shown, side) => {
    if (!shown?.steps) return;
    const { area, frames, steps } = shown;
    const makePanels = () =>
      steps.map(({ label, isChanged }, index) => {
        const description = `${card.name}, ${SIDE_LABELS[side]}, step ${label}`;
        const content = () => ({ frames: [frames[index]], caption: label });
        const panel = singlePanel(layer(card, { side, area, description, content }, art, view));
        panel.node.classList.toggle("differs", isChanged);
        panel.node.title = `${label}: ${frames[index].name}`;
        return panel;
      });
    const box = panelBox(Math.ceil(steps.length / layout.columns), makePanels, view);
    node.append(element("p", { class: "side" }, SIDE_LABELS[side]), box);
  });
}
