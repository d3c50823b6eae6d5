// Tells about the frame that is pointed at.

import { element, setVariables } from "../common/dom.js";
import { counted, remark } from "./parts.js";

/** @import { Studio } from "./studio.js" */

const PORTRAIT = 64;
const MOST_TWINS = 3;

/**
 * @param {Studio} studio
 * @param {string} name
 * @returns {HTMLElement[]}
 */
export function frameFacts({ build, look }, name) {
  const { sheet, origins, pages } = build;
  const [region, origin] = [sheet.frames.get(name), origins.get(name)];
  if (!region || !origin) return [remark("Point at a frame, or tab to the sheet and use the arrow keys.")];
  const [page, [x, y, w, h], [left, top, wholeW, wholeH]] = region;
  const [file, isPlaceholder, isWanted, pivot] = origin;

  const canvas = element("canvas", { class: "pixels sized", width: `${wholeW}`, height: `${wholeH}` });
  const fit = PORTRAIT / Math.max(wholeW, wholeH);
  setVariables(canvas, { w: wholeW, h: wholeH, scale: Math.floor(fit) || fit });
  sheet.draw(canvas, name, look);

  const twins = [...sheet.frames].filter(
    ([other, [on, at]]) => other !== name && on === page && at[0] === x && at[1] === y,
  );
  const twinNames = twins.length > MOST_TWINS ? counted(twins.length, "frame") : twins.map(([twin]) => twin).join(", ");
  const place = [
    `${x},${y} ${w}×${h}`,
    pages.length > 1 && `page ${page}`,
    (w !== wholeW || h !== wholeH) && `trimmed from ${wholeW}×${wholeH} at ${left},${top}`,
    pivot && `pivot ${pivot.join(", ")}`,
    twins.length > 0 && `shared with ${twinNames}`,
  ];
  const source = isPlaceholder
    ? element("p", { class: "wanted" }, isWanted ? `Placeholder: draw ${name}.png` : "A copy of a placeholder")
    : element("p", { class: "name" }, file ?? "No source file");
  const title = element("h3", { class: "name" }, name);
  const facts = element("div", {}, title, remark(place.filter(Boolean).join(" · ")), source);
  return [element("div", { class: "portrait checker" }, canvas), facts];
}
