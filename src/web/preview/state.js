// The build that is shown and the reader's choices. Every panel listens for changes to them.

import { Clock } from "../common/clock.js";
import { BASE_VARIANT } from "../common/sheet.js";

/** @import { Build } from "./data.js" */

/** Limits on the variants that are shown side by side, because the browser keeps their pages decoded. */
const MOST_SIDE_BY_SIDE = 32;
const MOST_PIXELS_SIDE_BY_SIDE = 2 ** 27;

export class State {
  variant = BASE_VARIANT;
  /** The variants that are shown side by side. `variant` is one of them. */
  sideBySide = [BASE_VARIANT];
  filter = "";
  /** @type {{ variant: string, color: string } | null} The colour that is pointed at, and the variant that has it. */
  pointedColor = null;
  /** Rises with each change, so that a canvas can tell whether it is stale. */
  revision = 0;
  /** @type {(() => void)[]} */
  onTick = [];
  clock = new Clock(() => this.onTick.forEach((listener) => listener()));
  /** @type {(() => void)[]} */
  #listeners = [];
  #wanted;

  /** @param {Build} build Nothing is drawn before {@link State.show}. */
  constructor(build) {
    this.build = build;
    this.#wanted = { build, variant: this.variant };
  }

  /** @param {() => void} listener Called after each change. */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  changed() {
    this.revision += 1;
    for (const listener of [...this.#listeners, ...this.onTick]) listener();
  }

  /**
   * Changes the build or the variant once the images have loaded, so that nothing blinks.
   * @param {{ build?: Build, variant?: string }} changes
   */
  async show(changes) {
    const wanted = (this.#wanted = { ...this.#wanted, ...changes });
    const { sheet, pages } = wanted.build;
    const variants = [...sheet.variants.keys()];
    const index = Math.max(0, variants.indexOf(wanted.variant));
    const pixels = pages.reduce((sum, { w, h }) => sum + w * h, 0);
    const count = Math.max(2, Math.min(MOST_SIDE_BY_SIDE, Math.floor(MOST_PIXELS_SIDE_BY_SIDE / pixels)));
    const sideBySide = variants.slice(index - (index % count)).slice(0, count);
    await Promise.all(sideBySide.map((variant) => sheet.load(variant)));
    // A later choice may have loaded sooner.
    if (this.#wanted !== wanted) return;
    Object.assign(this, { build: wanted.build, variant: variants[index], sideBySide });
    this.changed();
  }

  /** @param {string} name */
  matches(name) {
    return name.toLowerCase().includes(this.filter);
  }
}
