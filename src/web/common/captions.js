// The room that captions need. A card has its size before it has its pictures, so that nothing shifts.

import { element, nameParts } from "./dom.js";

/** As for `figcaption` in `base.css`. */
const CAPTION_FONT = "12px system-ui, sans-serif";
const [CAPTION_LINE, CAPTION_PADDING] = [18, 4];
const ruler = element("canvas").getContext("2d");
if (ruler) ruler.font = CAPTION_FONT;

/** @type {Map<string, number[]>} Thousands of cards may have the same captions. */
const measured = new Map();

/** The width of each part of a caption that stays on one line. @param {string} text */
function partWidths(text) {
  const parts = () => text.split(/(?<=\s)/).flatMap(nameParts);
  const widths = measured.get(text) ?? parts().map((part) => ruler?.measureText(part).width ?? 0);
  measured.set(text, widths);
  return widths;
}

/**
 * A size that holds any of the captions, on about two lines at most if it may be that wide.
 * @param {string[]} captions
 * @param {number} least The width of their pictures.
 * @param {number} most Only a word that is wider than this is broken.
 */
export function captionSize(captions, least, most) {
  const all = [...new Set(captions)].map(partWidths);
  const wanted = all.map((parts) => Math.max(...parts, 0.6 * parts.reduce((sum, part) => sum + part)));
  const width = Math.ceil(Math.max(least, Math.min(most, Math.max(...wanted) + CAPTION_PADDING + 1)));
  const room = Math.max(width - CAPTION_PADDING, 1);
  const countLines = (/** @type {number[]} */ parts) => {
    let [lines, used] = [1, 0];
    for (const part of parts) {
      if (used > 0 && used + part > room) [lines, used] = [lines + 1, 0];
      // A line of a broken word may end one letter early.
      for (used += part; used > room; used -= Math.max(1, room - CAPTION_LINE)) lines += 1;
    }
    return lines;
  };
  return { width, height: CAPTION_LINE * Math.max(0, ...all.map(countLines)) };
}
