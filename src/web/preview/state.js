// The build that is shown and the reader's choices. Every panel listens for changes to them.

import { Clock } from "../common/clock.js";
import { BASE_VARIANT } from "../common/sheet.js";
import { findColor } from "./color-marks.js";
import { Lamp, maskedNormals } from "./light.js";
import { findFrames } from "./search.js";

/** @import { ColorName, FoundColor } from "./color-marks.js" */
/** @import { Build } from "./data.js" */
/** @import { DrawPicture } from "./light.js" */
/** @typedef {{ companion: string | null, isLit: boolean }} Look `companion` is shown in place of the art. */

/** The name of the companion that is a normal map. */
export const NORMAL = "normal";
/** @type {Look} */
export const PLAIN = { companion: null, isLit: false };
/** @type {Look} */
export const LIT = { companion: null, isLit: true };

/** Limits on the variants that are shown side by side, because the browser keeps their pages decoded. */
const MOST_SIDE_BY_SIDE = 32;
const MOST_PIXELS_SIDE_BY_SIDE = 2 ** 27;

export class State {
  variant = BASE_VARIANT;
  /** The variants that are shown side by side. `variant` is one of them. */
  sideBySide = [BASE_VARIANT];
  look = PLAIN;
  showsShapes = true;
  showsOnionSkin = false;
  filter = "";
  /** @type {Set<string>} The frames that match `filter`, best first. It is empty if `filter` is. */
  hits = new Set();
  /** @type {FoundColor | null} The palette's colour that is pointed at, as this build has it. */
  pointedColor = null;
  /** Rises with each change, so that a canvas can tell whether it is stale. */
  revision = 0;
  /** @type {(() => void)[]} */
  onTick = [];
  clock = new Clock(() => this.onTick.forEach((listener) => listener()));
  lamp = new Lamp(() => this.#redraw());
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {HTMLCanvasElement[] | null} Made when the lamp first needs them. */
  #normalPages = null;
  /** @type {{ leave(sheet: string): void, enter(sheet: string): void }[]} */
  #keepers = [];
  /** @type {{ build: Build, variant: string, look: Look, color: ColorName | null }} */
  #wanted;

  /** @param {Build} build Nothing is drawn before {@link State.show}. */
  constructor(build) {
    this.build = build;
    this.#wanted = { build, variant: this.variant, look: this.look, color: null };
  }

  /** @param {() => void} listener Called after each change. */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @param {() => void} listener Called after each change, and each move of the lamp. */
  onRedraw(listener) {
    let drawn = -1;
    this.onTick.push(() => {
      if (drawn !== this.revision) listener();
      drawn = this.revision;
    });
  }

  /**
   * Gives each sheet its own value of something, such as the page that is shown.
   * @template Value
   * @param {() => Value} read Called before the reader leaves a sheet.
   * @param {(value: Value | undefined) => void} write Called when another sheet is shown. At first it has no value.
   */
  keepForEachSheet(read, write) {
    /** @type {Map<string, Value>} */
    const values = new Map();
    this.#keepers.push({ leave: (sheet) => values.set(sheet, read()), enter: (sheet) => write(values.get(sheet)) });
  }

  changed() {
    this.hits = this.filter ? findFrames(this.build, this.filter) : new Set();
    for (const listener of this.#listeners) listener();
    this.#redraw();
  }

  #redraw() {
    this.revision += 1;
    for (const listener of this.onTick) listener();
  }

  /**
   * Changes the build, the variant, the look or the colour once the images have loaded, so that nothing blinks.
   * @param {{ build?: Build, variant?: string, look?: Look, color?: ColorName | null }} changes
   */
  async show(changes) {
    const wanted = (this.#wanted = { ...this.#wanted, ...changes });
    const { sheet, pages } = wanted.build;
    const variants = [...sheet.variants.keys()];
    const index = Math.max(0, variants.indexOf(wanted.variant));
    const pixels = pages.reduce((sum, { w, h }) => sum + w * h, 0);
    const count = Math.max(2, Math.min(MOST_SIDE_BY_SIDE, Math.floor(MOST_PIXELS_SIDE_BY_SIDE / pixels)));
    const sideBySide = variants.slice(index - (index % count)).slice(0, count);
    const companion = wanted.look.isLit ? NORMAL : wanted.look.companion;
    const hasLook = companion !== null && sheet.companions.has(companion);
    const extras = hasLook ? [BASE_VARIANT, companion] : [];
    const pointedColor = wanted.color && findColor(wanted.build, wanted.color);
    if (pointedColor) extras.push(BASE_VARIANT, pointedColor.variant);
    await Promise.all([...sideBySide, ...extras].map((variant) => sheet.load(variant)));
    // A later choice may have loaded sooner.
    if (this.#wanted !== wanted) return;
    if (this.build !== wanted.build) this.#normalPages = null;
    const look = hasLook ? wanted.look : PLAIN;
    const keepers = this.build.name === wanted.build.name ? [] : this.#keepers;
    for (const keeper of keepers) keeper.leave(this.build.name);
    Object.assign(this, { build: wanted.build, variant: variants[index], sideBySide, look, pointedColor });
    this.lamp.node.hidden = !look.isLit;
    this.changed();
    for (const keeper of keepers) keeper.enter(this.build.name);
  }

  /**
   * Replaces what a canvas shows with a picture, in the chosen look.
   * @param {HTMLCanvasElement} canvas
   * @param {string} variant
   * @param {DrawPicture} draw
   */
  paint(canvas, variant, draw) {
    const [{ sheet }, context] = [this.build, canvas.getContext("2d")];
    if (!context) return;
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.save();
    draw(context, sheet.pagesOf(this.look.companion ?? variant));
    context.restore();
    if (!this.look.isLit) return;
    const art = sheet.pagesOf(BASE_VARIANT);
    this.#normalPages ??= sheet.pagesOf(NORMAL).map((normals, page) => maskedNormals(normals, art[page]));
    this.lamp.shade(context, draw, this.#normalPages);
  }
}
