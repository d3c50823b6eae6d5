// What `diff/html.rs` embeds.

import { Sheet, pageData } from "../common/sheet.js";

/** @import { Rect, Shape, SheetData, Size } from "../common/sheet.js" */

/**
 * Each list of two is before and after. Places are on the canvas that both sides of a card share.
 *
 * @typedef {object} ChangedPixels
 * @property {string} runs The x, y and length of each run of changed pixels, with spaces between.
 * @property {Rect[]} clusters Small clusters, to put rings around.
 * @property {Rect} crop The part that holds all the changes. Of a small frame, that is the whole canvas.
 *
 * @typedef {{ name: string, corner: [number, number] }} PlacedFrame
 *
 * @typedef {object} CardSide
 * @property {Rect} area Around its frames.
 * @property {PlacedFrame[]} frames
 * @property {{ label: string, isChanged: boolean }[]} [steps] If set, the frames are laid out in a row.
 *
 * @typedef {object} Card
 * @property {string} name
 * @property {{ text: string, color?: string, shapes?: (Omit<Shape, "name"> | null)[] }[]} notes
 * @property {Size} size
 * @property {(CardSide | null)[]} sides One is null if the thing was added or removed.
 * @property {boolean} [plays] Whether the frames are those of the animation of this name, and are shown in turn.
 * @property {ChangedPixels} [changed]
 *
 * @typedef {{ name: string, detail: string }} Line
 *
 * @typedef {object} SectionData
 * @property {string} heading
 * @property {string} [detail]
 * @property {string} tone
 * @property {Card[]} cards
 * @property {Line[]} lines The changes that have no card.
 * @property {boolean} [areExamples] Whether the cards look alike, so that a few are enough at first.
 * @property {SheetData[]} [sheets] Its own frames, if it is about one team, variant or companion.
 * @property {string[]} [notShown] The further frames of such a section.
 *
 * @typedef {object} Stale What a report of `check` adds.
 * @property {Line[]} files
 * @property {string} instruction
 * @property {string} command
 * @property {string[]} notes
 *
 * @typedef {object} DiffData
 * @property {string} title
 * @property {string} headline
 * @property {Stale | null} stale
 * @property {SheetData[]} sheets The frames of all other sections, in every team.
 * @property {SectionData[]} sections
 * @property {string[]} leftOut Teams and variants whose images are not in the page.
 *
 * @typedef {{ sheets: Sheet[], followsTeam: boolean }} Art What a card is drawn from.
 * @typedef {Omit<SectionData, "sheets"> & { art: Art }} Section
 * @typedef {Omit<DiffData, "sheets" | "sections"> & { sections: Section[] }} Comparison
 */

/** @returns {Comparison[]} */
export function readComparisons() {
  /** @type {(sheets: SheetData[], followsTeam: boolean) => Art} */
  const readArt = (sheets, followsTeam) => ({ sheets: sheets.map((data) => new Sheet(data)), followsTeam });
  return /** @type {DiffData[]} */ (pageData()).map((diff) => {
    const shared = readArt(diff.sheets, true);
    const withArt = (/** @type {SectionData} */ data) => ({
      ...data,
      art: data.sheets ? readArt(data.sheets, false) : shared,
    });
    return { ...diff, sections: diff.sections.map(withArt) };
  });
}
