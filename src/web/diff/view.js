// The reader's choices, which apply to every card, and the sizes that follow from them.

import { Clock } from "../common/clock.js";
import { LazyBoxes } from "../common/lazy.js";
import { BASE_VARIANT } from "../common/sheet.js";

/** @import { Rect, Size } from "../common/sheet.js" */
/** @import { Card, Line } from "./data.js" */
/** @typedef {"side" | "blink" | "swipe"} Mode */

const BLINK_MS = 500;
/** Between panels, as in `diff.css`. */
const PANEL_GAP = 8;
/** The least width of a panel with its caption, and of a step with no event. */
const [LEAST_SLOT, LEAST_STEP_SLOT] = [96, 48];
/** Rather than show less of a zoomed frame than this, panels go under each other. */
const LEAST_ZOOMED_PANEL = 192;

export class View {
  /** @type {Mode} */
  mode = "side";
  variant = BASE_VARIANT;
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
    return name.toLowerCase().includes(this.filter);
  }

  /**
   * The part of a card that its panels show, and how large. No panel is cut off by the window.
   * @param {Card} card
   * @param {number} count Of panels.
   */
  arrangeSides(card, count) {
    const share = (this.room + PANEL_GAP) / count - PANEL_GAP;
    if (this.zoom > 0) {
      const part = this.#zoomedPart(card, share);
      return { part, ...this.#inRows(part, this.zoom, LEAST_SLOT, count) };
    }
    const part = { ...(card.changed?.crop ?? { x: 0, y: 0, ...card.size }) };
    const wanted = this.mode === "side" ? fittingScale(part, 128, 448) : fittingScale(part, 192, 896);
    const inOneRow = Math.floor(share / part.w);
    const scale = Math.min(wanted, inOneRow >= 2 ? inOneRow : wholeScale(this.room / part.w));
    return { part, ...this.#inRows(part, scale, LEAST_SLOT, count) };
  }

  /**
   * The same for the steps of an animation, which are always whole.
   * @param {Card} card
   */
  arrangeSteps({ size, sides }) {
    const steps = sides.map((side) => side?.steps ?? []);
    const scale = Math.min(this.zoom || fittingScale(size, 64, 128), wholeScale(this.room / size.w));
    const hasEvents = steps.flat().some(({ label }) => label.includes(" "));
    const count = Math.max(...steps.map(({ length }) => length));
    return this.#inRows(size, scale, hasEvents ? LEAST_SLOT : LEAST_STEP_SLOT, count);
  }

  /**
   * @param {Size} size
   * @param {number} scale
   * @param {number} leastSlot
   * @param {number} count
   */
  #inRows({ w }, scale, leastSlot, count) {
    const slot = Math.max(Math.ceil(w * scale), leastSlot);
    const columns = Math.max(1, Math.min(count, Math.floor((this.room + PANEL_GAP) / (slot + PANEL_GAP))));
    return { scale, slot, columns };
  }

  /**
   * The whole card if it fits in the window. If not, the part around its changes, or around the first of them.
   * @param {Card} card
   * @param {number} share The width of a panel, if all are in one row.
   * @returns {Rect}
   */
  #zoomedPart({ size, changed }, share) {
    if (size.w * this.zoom <= this.room && size.h * this.zoom <= innerHeight) return { x: 0, y: 0, ...size };
    const [width, height] = share >= LEAST_ZOOMED_PANEL ? [share, innerHeight * 0.6] : [this.room, innerHeight * 0.25];
    const fitting = (/** @type {number} */ length) => Math.max(1, Math.floor(length / this.zoom));
    const [w, h] = [Math.min(size.w, fitting(width)), Math.min(size.h, fitting(height))];
    const all = changed?.crop ?? { x: 0, y: 0, ...size };
    const showsAll = !changed?.runs || (all.w <= w && all.h <= h);
    const [x, y] = showsAll ? [all.x + all.w / 2, all.y + all.h / 2] : changed.runs.split(" ", 2).map(Number);
    return { x: x - Math.floor(w / 2), y: y - Math.floor(h / 2), w, h };
  }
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
