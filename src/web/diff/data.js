// What `diff/html.rs` embeds.

import { Sheet, pageData } from "../common/sheet.js";

/** @import { Rect, SheetData } from "../common/sheet.js" */

/**
 * @typedef {{ name: string, detail: string }} Change
 *
 * @typedef {object} ChangedPixels
 * @property {string} runs The x, y and length of each run of changed pixels, with spaces between.
 * @property {Rect[]} clusters Small clusters, to put rings around.
 * @property {Rect | null} crop The part of a large frame that holds all the changes.
 *
 * @typedef {Change & ChangedPixels} Repaint
 *
 * @typedef {object} Diff
 * @property {string} title
 * @property {string} headline
 * @property {Repaint[]} repainted
 * @property {string[]} added
 * @property {string[]} removed
 * @property {string[]} moved
 * @property {Change[]} pivots
 * @property {Change[]} geometry Frames whose nine-slice or content differs.
 * @property {Change[]} anims
 * @property {string[]} affectedAnims
 * @property {Change[]} autotiles
 * @property {Change[]} variants
 * @property {{ name: string, frames: Repaint[] }[]} recolored Frames that differ only in one team or variant.
 * @property {string[]} leftOut Teams and variants whose images are not in the page.
 *
 * @typedef {Diff & { before: Sheet, after: Sheet }} Comparison
 */

/** @returns {Comparison[]} */
export function readComparisons() {
  const all = /** @type {(Diff & { before: SheetData, after: SheetData })[]} */ (pageData());
  return all.map((diff) => ({ ...diff, before: new Sheet(diff.before), after: new Sheet(diff.after) }));
}
