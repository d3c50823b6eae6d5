// The reader's choices, which apply to every card.

import { Clock } from "../common/clock.js";
import { LazyBoxes } from "../common/lazy.js";
import { BASE_VARIANT } from "../common/sheet.js";

/** @import { Size } from "../common/sheet.js" */
/** @typedef {"side" | "blink" | "swipe"} Mode */

const BLINK_MS = 500;

export class View {
  /** @type {Mode} */
  mode = "side";
  variant = BASE_VARIANT;
  /** Screen pixels to a frame's pixel, or 0 to fit each frame. */
  zoom = 0;
  /** How much of a swipe shows the old side, in percent. */
  swipe = 50;
  filter = "";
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

  /**
   * A whole enlargement, or for a very large frame a whole reduction.
   * @param {Size} size
   */
  scaleOf({ w, h }) {
    if (this.zoom > 0) return this.zoom;
    const side = Math.max(w, h);
    const [preferred, most] = this.mode === "side" ? [128, 448] : [192, 896];
    if (side > most) return 1 / Math.ceil(side / most);
    return Math.min(32, Math.max(side <= preferred ? 2 : 1, Math.floor(preferred / side)));
  }
}
