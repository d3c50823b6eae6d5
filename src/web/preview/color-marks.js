// Shows where a colour of the palette is on a page, by fading all its other pixels.

import { BASE_VARIANT } from "../common/sheet.js";

/** @import { Build } from "./data.js" */

/**
 * @typedef {{ team: string | null, slot: string } | { shared: string }} ColorName The neutral ramp's team is null.
 *
 * @typedef {object} FoundColor
 * @property {string} label
 * @property {string} variant The one that shows it.
 * @property {string} drawn What it is in the art as drawn: `#rrggbb` for any alpha, as in a swap, or `#rrggbbaa`.
 * @property {string} shown What it is in `variant`.
 * @property {boolean} isSlot
 */

const COVER_ALPHA = 215;

/**
 * Null if this build's palette does not have it.
 * @param {Build} build
 * @param {ColorName} wanted
 * @returns {FoundColor | null}
 */
export function findColor({ palette, sheet }, wanted) {
  if (!palette) return null;
  if ("shared" in wanted) {
    const hex = palette.shared.find(({ name }) => name === wanted.shared)?.color[0];
    if (!hex) return null;
    return { label: `${wanted.shared} ${hex}`, variant: BASE_VARIANT, drawn: hex, shown: hex, isSlot: false };
  }
  const [[neutral, ...teams], slot] = [palette.ramps, palette.slots.indexOf(wanted.slot)];
  const ramp = wanted.team === null ? neutral : teams.find(({ name }) => name === wanted.team);
  if (!ramp || slot < 0) return null;
  const [drawn, own] = [neutral.colors[slot][0], ramp.colors[slot][0]];
  // If a team is not baked, the pixels that it would change are shown.
  const [variant, shown] = ramp !== neutral && sheet.variants.has(ramp.name) ? [ramp.name, own] : [BASE_VARIANT, drawn];
  return { label: `${ramp.name} ${wanted.slot} ${own}`, variant, drawn, shown, isSlot: true };
}

/** @param {string} hex */
function channelsOf(hex) {
  return (hex.match(/\w\w/g) ?? []).map((digits) => parseInt(digits, 16));
}

/**
 * Fills `canvas` with a layer that has a hole at each pixel of a colour. It counts those, and the pixels that look
 * like a slot but are in a frame that teams leave alone.
 * @param {HTMLCanvasElement} canvas
 * @param {Build} build
 * @param {number} page
 * @param {FoundColor} color
 */
export function markColor(canvas, { sheet, pages, frameInfo }, page, { drawn, shown, isSlot }) {
  const counts = { marked: 0, leftAlone: 0 };
  [canvas.width, canvas.height] = [pages[page].w, pages[page].h];
  // In a team's own image, other pixels may have the same colour.
  const [art, context] = [sheet.imageOf(page, BASE_VARIANT), canvas.getContext("2d", { willReadFrequently: true })];
  if (!art || !context) return counts;
  context.drawImage(art, 0, 0);
  const { data, width, height } = context.getImageData(0, 0, canvas.width, canvas.height);
  const [red, green, blue, alpha] = channelsOf(drawn);
  const isColor = (/** @type {number} */ at) => {
    const error = Math.max(Math.abs(data[at] - red), Math.abs(data[at + 1] - green), Math.abs(data[at + 2] - blue));
    // A canvas stores colours multiplied by alpha, so a faint pixel comes back slightly changed.
    return data[at + 3] > 0 && data[at + 3] === (alpha ?? data[at + 3]) && error * data[at + 3] < 255;
  };
  // A dark colour shows best on white, and a light one on black.
  const cover = context.createImageData(width, height);
  cover.data.fill(Math.max(...channelsOf(shown).slice(0, 3)) < 128 ? 255 : 0);
  for (let at = 3; at < data.length; at += 4) cover.data[at] = COVER_ALPHA;

  const onPage = [...sheet.frames].filter(([, frame]) => frame.page === page);
  const isLeftAlone = (/** @type {string} */ name) => isSlot && frameInfo.get(name)?.ignoresTeams === true;
  // Frames may share their pixels. Each pixel is cleared once it is counted, and those that teams change come first.
  for (const [name, { rect }] of onPage.sort(([a], [b]) => Number(isLeftAlone(a)) - Number(isLeftAlone(b)))) {
    const kind = isLeftAlone(name) ? "leftAlone" : "marked";
    for (let y = rect.y; y < rect.y + rect.h; y++) {
      for (let x = rect.x, at = 4 * (y * width + x); x < rect.x + rect.w; x++, at += 4) {
        if (!isColor(at)) continue;
        counts[kind] += 1;
        data[at + 3] = 0;
        if (kind === "marked") cover.data[at + 3] = 0;
      }
    }
  }
  context.putImageData(cover, 0, 0);
  return counts;
}
