// What is known of the frame that is pointed at.

import { element, setVariables } from "../common/dom.js";
import { boundsWithShapes, drawShapes, shapeLabel, shapeLayer } from "../common/shapes.js";
import { BY_TOUCH, counted, dataText, quietText } from "./panel.js";

/** @import { Frame } from "../common/sheet.js" */
/** @import { Build } from "./data.js" */
/** @import { State } from "./state.js" */

const THUMBNAIL_SIDE = 64;
const MOST_SHARING_NAMES = 3;
const HOW_TO_POINT = BY_TOUCH
  ? "Tap a frame."
  : "Point at a frame, and click to keep it. Or tab to the sheet and use the arrow keys.";

export class Inspector {
  node = element("div", { class: "inspector", role: "status", "aria-label": "Frame" });
  #state;
  #paintThumbnail = () => {};

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
    state.onRedraw(() => this.#paintThumbnail());
  }

  /** @param {string} name */
  show(name) {
    const { build } = this.#state;
    const frame = build.sheet.frames.get(name);
    // It does not shrink, or the panels below would jump as the pointer crosses the sheet.
    setVariables(this.node, { tallest: frame ? this.node.offsetHeight : 0 });
    if (!frame) return this.node.replaceChildren(quietText(HOW_TO_POINT));
    const title = element("h3", { class: "name" }, name);
    const facts = [describePlace(build, name, frame), describeSource(build, name), ...describeGameData(build, frame)];
    this.node.replaceChildren(this.#thumbnail(name, frame), element("div", {}, title, ...facts));
    this.#paintThumbnail();
  }

  /** @param {string} name @param {Frame} frame */
  #thumbnail(name, frame) {
    const { build, variant } = this.#state;
    const { x, y, w, h } = boundsWithShapes(frame);
    const canvas = element("canvas", { class: "pixels sized", width: `${w}`, height: `${h}` });
    const shapes = shapeLayer({ w, h });
    drawShapes(shapes, frame, build.shapeColors, -x, -y);
    const picture = element("div", { class: "surface" }, canvas, shapes);
    const fit = THUMBNAIL_SIDE / Math.max(w, h);
    setVariables(picture, { w, h, scale: Math.floor(fit) || fit });
    this.#paintThumbnail = () =>
      this.#state.paint(canvas, variant, (context, pages) => build.sheet.drawFrom(pages, context, name, -x, -y));
    return element("div", { class: "thumbnail checker" }, picture);
  }
}

/** @param {Build} build @param {string} name @param {Frame} frame */
function describePlace({ sheet, frameInfo, pages }, name, { page, rect, whole }) {
  const isSamePlace = (/** @type {Frame} */ at) => at.page === page && at.rect.x === rect.x && at.rect.y === rect.y;
  const sharing = [...sheet.frames].filter(([other, at]) => other !== name && isSamePlace(at)).map(([other]) => other);
  const sharingText = sharing.length > MOST_SHARING_NAMES ? counted(sharing.length, "frame") : sharing.join(", ");
  const pivot = frameInfo.get(name)?.pivot;
  const facts = [
    `${rect.x},${rect.y} ${rect.w}×${rect.h}`,
    pages.length > 1 && `page ${page}`,
    (rect.w !== whole.w || rect.h !== whole.h) && `trimmed from ${whole.w}×${whole.h} at ${whole.x},${whole.y}`,
    pivot && `pivot ${pivot.join(", ")}`,
    sharing.length > 0 && `shared with ${sharingText}`,
  ];
  return quietText(facts.filter(Boolean).join(" · "));
}

/** @param {Build} build @param {string} name */
function describeSource({ frameInfo, sourceFolder }, name) {
  const { files = [], isPlaceholder, isWanted } = frameInfo.get(name) ?? {};
  if (isWanted) return element("p", { class: "wanted" }, `Placeholder: draw ${sourceFolder}${name}.png`);
  if (isPlaceholder) return element("p", { class: "wanted" }, "A copy of a placeholder");
  return element("p", { class: "name" }, files.map((file) => sourceFolder + file).join(" + ") || "No source file");
}

/** @param {Build} build @param {Frame} frame */
function describeGameData({ shapeColors }, { shapes, data }) {
  const items = shapes.map(({ name, isPoint, x, y, w, h }) =>
    element("li", {}, shapeLabel(name, shapeColors), isPoint ? ` ${x},${y}` : ` ${x},${y} ${w}×${h}`),
  );
  return [items.length > 0 ? element("ul", { class: "tags" }, ...items) : "", dataText(data)];
}
