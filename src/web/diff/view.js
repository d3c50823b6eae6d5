// The reader's choices, which apply to every card, and the sizes that follow from them.

import { captionSize } from "../common/captions.js";
import { Clock } from "../common/clock.js";
import { LazyBoxes } from "../common/lazy.js";
import { BASE_VARIANT } from "../common/sheet.js";

/** @import { Rect, Size } from "../common/sheet.js" */
/** @import { Card, Line } from "./data.js" */
/** @typedef {"side" | "blink" | "swipe"} Mode */

const BLINK_MS = 500;
/** Between panels, as in `diff.css`. */
const PANEL_GAP = 8;
/** The least width of a panel with its caption, and of a step. */
const [LEAST_SLOT, LEAST_STEP_SLOT] = [96, 48];
/** Rather than show less of a zoomed frame than this, panels go under each other. */
const LEAST_ZOOMED_PANEL = 192;

export class View {
  /** @type {Mode} */
  mode = "side";
  variant = BASE_VARIANT;
  /** @type {string[]} All that the reader can choose. */
  variants = [];
  /** Screen pixels to a frame's pixel, or 0 to fit each frame. */
  zoom = 0;
  /** How much of a swipe shows the old side, in percent. */
  swipe = 50;
  filter = "";
  /** The width that the panels of one card may take. */
  room = 0;
  /** @type {Map<unknown[], number>} How many items of each list were asked for. */
  listLengths = new Map();
  /** @type {Map<Card | Line, HTMLElement>} What is on the page now. */
  nodes = new Map();
  boxes = new LazyBoxes();
  clock = new Clock(() => this.paint());
  onPaint = () => {};
  #flips = 0;

  paint() {
    this.boxes.paint();
    this.onPaint();
  }

  /** Pauses, and shows the other side of a blink. */
  flip() {
    this.#flips += 1;
    this.clock.step(0);
  }

  get blinkShowsAfter() {
    return (Math.floor(this.clock.time / BLINK_MS) + this.#flips) % 2 === 1;
  }

  /** @param {string} name */
  matches(name) {
    return name.normalize().toLowerCase().includes(this.filter);
  }

  /**
   * The part of a card that its panels show, and how large. No panel is cut off by the window.
   * @param {Card} card
   * @param {number} count Of panels.
   * @param {string[]} captions All that its sides may have.
   * @param {number} across How many of those are beside each other under one panel.
   */
  arrangeSides(card, count, captions, across) {
    const share = (this.room + PANEL_GAP) / count - PANEL_GAP;
    const labels = { captions, across, leastSlot: LEAST_SLOT };
    if (this.zoom > 0) {
      const part = this.#zoomedPart(card, share);
      return { part, ...this.#inRows(part, this.zoom, count, labels) };
    }
    const part = { ...(card.changed?.crop ?? { x: 0, y: 0, ...card.size }) };
    const wanted = this.mode === "side" ? fittingScale(part, 128, 448) : fittingScale(part, 192, 896);
    const inOneRow = Math.floor(share / part.w);
    const scale = Math.min(wanted, inOneRow >= 2 ? inOneRow : wholeScale(this.room / part.w));
    return { part, ...this.#inRows(part, scale, count, labels) };
  }

  /**
   * The same for the steps of an animation, which are always whole. `suffix` may follow each label.
   * @param {Card} card
   */
  arrangeSteps({ size, sides }, suffix = "") {
    const steps = sides.map((side) => side?.steps ?? []);
    const scale = Math.min(this.zoom || fittingScale(size, 64, 128), wholeScale(this.room / size.w));
    const captions = steps.flat().map(({ label }) => label + suffix);
    const count = Math.max(...steps.map(({ length }) => length));
    return this.#inRows(size, scale, count, { captions, across: 1, leastSlot: LEAST_STEP_SLOT });
  }

  /**
   * @param {Size} size
   * @param {number} scale
   * @param {number} count
   * @param {{ captions: string[], across: number, leastSlot: number }} labels
   */
  #inRows({ w }, scale, count, { captions, across, leastSlot }) {
    const caption = captionSize(captions, Math.max(w * scale, leastSlot) / across, this.room / across);
    const slot = caption.width * across;
    const columns = Math.max(1, Math.min(count, Math.floor((this.room + PANEL_GAP) / (slot + PANEL_GAP))));
    return { scale, slot, columns, caption: caption.height };
  }

  /**
   * The whole card if it fits in the window. If not, the part around its changes, or around the first of them.
   * @param {Card} card
   * @param {number} share The width of a panel, if all are in one row.
   * @returns {Rect}
   */
  #zoomedPart(card, share) {
    const { size } = card;
    if (size.w * this.zoom <= this.room && size.h * this.zoom <= innerHeight) return { x: 0, y: 0, ...size };
    const [width, height] = share >= LEAST_ZOOMED_PANEL ? [share, innerHeight * 0.6] : [this.room, innerHeight * 0.25];
    const fitting = (/** @type {number} */ length) => Math.max(1, Math.floor(length / this.zoom));
    const [w, h] = [Math.min(size.w, fitting(width)), Math.min(size.h, fitting(height))];
    const areas = areasOfChange(card);
    const area = areas.find((area) => area.w <= w && area.h <= h) ?? areas[areas.length - 1];
    return { x: Math.round(area.x + (area.w - w) / 2), y: Math.round(area.y + (area.h - h) / 2), w, h };
  }
}

/**
 * What a zoomed card should show. Each is smaller than the one before, for when that does not fit.
 * @param {Card} card
 * @returns {Rect[]}
 */
function areasOfChange({ size, changed, notes }) {
  if (changed?.runs) return [changed.crop, areaAround([changed.runs.split(" ", 2).map(Number)])];
  // For each corner of each shape: its place before and after.
  const corners = notes.flatMap(({ shapes = [] }) => {
    const sides = shapes.flatMap((shape) => shape ?? []);
    const ends = sides.length > 0 ? [[0, 0], [1, 0], [0, 1], [1, 1]] : [];
    return ends.map(([right, down]) => sides.map(({ x, y, w, h }) => [x + right * w, y + down * h]));
  });
  if (corners.length === 0) return [{ x: 0, y: 0, ...size }];
  // A pivot stays in its place, and the art moves.
  const moved = corners.filter(([before, after]) => `${before}` !== `${after}`);
  const first = moved[0] ?? corners[0];
  return [corners.flat(), [...first, ...moved.flat()], first, first.slice(-1)].map(areaAround);
}

/** With room for the lines that are drawn there. @param {number[][]} places */
function areaAround(places) {
  const [across, down] = [0, 1].map((axis) => places.map((place) => place[axis]));
  const [x, y] = [Math.min(...across) - 1, Math.min(...down) - 1];
  return { x, y, w: Math.max(...across) + 1 - x, h: Math.max(...down) + 1 - y };
}

/**
 * The largest whole enlargement or whole reduction that is not above `most`.
 * @param {number} most
 */
function wholeScale(most) {
  return most >= 1 ? Math.floor(most) : 1 / Math.ceil(1 / most);
}

/**
 * Small art is enlarged to about `preferred` pixels, and art beyond `most` is reduced.
 * @param {Size} size
 * @param {number} preferred
 * @param {number} most
 */
function fittingScale({ w, h }, preferred, most) {
  const side = Math.max(w, h);
  if (side > most) return wholeScale(most / side);
  return Math.min(32, Math.max(side <= preferred ? 2 : 1, Math.floor(preferred / side)));
}
