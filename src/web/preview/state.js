// The build on show and how it is being looked at: the state that every panel follows.

import { Clock } from "../common/clock.js";
import { BASE_LOOK } from "../common/sheet.js";

/** @import { Build } from "./data.js" */

/** Past either of these, looks stand side by side in batches: the browser holds each one's pages decoded. */
const MOST_ABREAST = 32;
const MOST_PIXELS_ABREAST = 2 ** 27;

export class Studio {
  look = BASE_LOOK;
  /** The looks that stand side by side, `look` among them. */
  abreast = [BASE_LOOK];
  filter = "";
  /** Rises with each change, so that a canvas can tell whether it is stale. */
  revision = 0;
  /** @type {(() => void)[]} */
  onTick = [];
  clock = new Clock(() => this.onTick.forEach((listener) => listener()));
  /** @type {(() => void)[]} */
  #followers = [];
  #wanted;

  /** @param {Build} build Nothing is drawn before {@link Studio.show}. */
  constructor(build) {
    this.build = build;
    this.#wanted = { build, look: this.look };
  }

  /** @param {() => void} follower Called after each change. */
  follow(follower) {
    this.#followers.push(follower);
  }

  changed() {
    this.revision += 1;
    for (const listener of [...this.#followers, ...this.onTick]) listener();
  }

  /**
   * Changes the build or the look once the images have loaded, so that nothing blinks.
   * @param {{ build?: Build, look?: string }} changes
   */
  async show(changes) {
    const wanted = (this.#wanted = { ...this.#wanted, ...changes });
    const { sheet, pages } = wanted.build;
    const looks = [...sheet.looks.keys()];
    const index = Math.max(0, looks.indexOf(wanted.look));
    const pixels = pages.reduce((sum, { w, h }) => sum + w * h, 0);
    const count = Math.max(2, Math.min(MOST_ABREAST, Math.floor(MOST_PIXELS_ABREAST / pixels)));
    const abreast = looks.slice(index - (index % count)).slice(0, count);
    await Promise.all(abreast.map((look) => sheet.load(look)));
    // A later choice may have loaded sooner.
    if (this.#wanted !== wanted) return;
    Object.assign(this, { build: wanted.build, look: looks[index], abreast });
    this.changed();
  }

  /** @param {string} name */
  matches(name) {
    return name.toLowerCase().includes(this.filter);
  }
}
