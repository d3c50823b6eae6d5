// A nine-slice frame, at the size that the reader drags it to.

import { element, formatNumber, setText, setVariables } from "../common/dom.js";
import { scrollBox } from "../common/scroll-box.js";
import { BY_TOUCH, Zoom, arrowOf, checkbox, nameMenu, panel } from "./panel.js";

/** @import { Size } from "../common/sheet.js" */
/** @import { BorderPair, NineSlice } from "./data.js" */
/** @import { State } from "./state.js" */

const LONGEST_STRETCH = 4096;
const SHIFT_STEP = 10;
const HOW_TO_STRETCH = BY_TOUCH
  ? "Drag the corner."
  : "Drag the corner, or tab to it and use the arrow keys. Shift takes larger steps.";

/**
 * Two opposite borders as they are drawn. If they do not fit, they shrink in proportion.
 * @param {BorderPair} borders
 * @param {number} length
 * @returns {BorderPair}
 */
function fitBorders([near, far], length) {
  if (near + far <= length) return [near, far];
  const shrunk = Math.round((near * length) / (near + far));
  return [shrunk, length - shrunk];
}

/**
 * For each column of the stretched picture, the frame's column that it shows; or the same for rows.
 * It is null between borders that have nothing between them.
 * @param {BorderPair} borders
 * @param {number} own The frame's length.
 * @param {number} stretched
 */
function stretchedLines(borders, own, stretched) {
  /** @type {(start: number, count: number, length: number) => (number | null)[]} */
  const part = (start, count, length) =>
    Array.from({ length }, (_, at) => (count > 0 ? start + Math.floor(((at + 0.5) * count) / length) : null));
  const [[near, far], [drawnNear, drawnFar]] = [borders, fitBorders(borders, stretched)];
  const middle = part(near, own - near - far, stretched - drawnNear - drawnFar);
  return [...part(0, near, drawnNear), ...middle, ...part(own - far, far, drawnFar)];
}

export class NineSlicePanel {
  #state;
  /** @type {Map<string, Size>} By sheet and frame. */
  #sizes = new Map();
  /** @type {{ x: number, y: number, size: Size } | null} Where the pointer went down, and the size at that time. */
  #drag = null;
  #drawn = "";
  #menu = nameMenu("Frame");
  #showBorders = checkbox("Borders", false, () => this.#render());
  #showContent = checkbox("Content", false, () => this.#render());
  #canvas = element("canvas", { class: "pixels sized", role: "img", "aria-label": "Stretched frame" });
  #borderMarks = [element("div", { class: "slice-mark across" }), element("div", { class: "slice-mark down" })];
  #contentMark = element("div", { class: "slice-mark content" });
  #handle = element("div", { class: "handle", tabindex: "0", role: "application", "aria-label": "Stretch the frame" });
  #surface = element("div", { class: "surface sized checker" }, this.#canvas);
  #status = element("p", { class: "cell-status", role: "status", "aria-label": "Stretched size" });
  zoom = new Zoom("the nine-slice", () => this.#render());
  panel = panel("Nine-slices", this.#menu.node, this.#showBorders.node, this.#showContent.node, this.zoom.node);

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
    this.#surface.append(this.#contentMark, ...this.#borderMarks, this.#handle);
    const stage = scrollBox(element("div", {}, this.#surface), { class: "stage" }).node;
    this.panel.body.append(stage, this.#status, element("p", { class: "quiet cell-status" }, HOW_TO_STRETCH));
    this.#menu.select.addEventListener("change", () => this.#render());
    this.#listen();
    state.onChange(() => {
      const names = state.build.nineSlices.map(({ name }) => name);
      this.panel.node.hidden = names.length === 0;
      setText(this.panel.count, formatNumber(names.length));
      this.#menu.fill({ names });
    });
    state.onRedraw(() => this.#render());
    state.keepForEachSheet(() => this.#menu.select.value, (name) => {
      this.#menu.choose(name);
      this.#render();
    });
  }

  #listen() {
    const surface = this.#surface;
    surface.addEventListener("pointerdown", (event) => {
      // Anywhere but on the corner, a finger scrolls.
      if (event.button !== 0 || (event.pointerType !== "mouse" && event.target !== this.#handle)) return;
      surface.setPointerCapture(event.pointerId);
      this.#drag = { x: event.clientX, y: event.clientY, size: this.#size() };
    });
    surface.addEventListener("pointermove", ({ clientX, clientY }) => {
      if (!this.#drag) return;
      const [{ x, y, size }, { scale }] = [this.#drag, this.zoom];
      this.#resize(size.w + (clientX - x) / scale, size.h + (clientY - y) / scale);
    });
    surface.addEventListener("lostpointercapture", ({ target }) => {
      if (target !== surface) return;
      this.#drag = null;
      this.#handle.focus({ preventScroll: true });
    });
    this.#handle.addEventListener("keydown", (event) => {
      const arrow = arrowOf(event);
      if (!arrow) return;
      const [{ w, h }, step] = [this.#size(), event.shiftKey ? SHIFT_STEP : 1];
      this.#resize(w + arrow[0] * step, h + arrow[1] * step);
      this.#handle.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
  }

  #key() {
    return JSON.stringify([this.#state.build.name, this.#menu.select.value]);
  }

  /** A frame starts stretched, which shows at once what the panel is for. */
  #size() {
    const { w, h } = this.#state.build.sheet.sizeOf([this.#menu.select.value]);
    return this.#sizes.get(this.#key()) ?? { w: w + Math.min(2 * w, 64), h: h + Math.min(h, 32) };
  }

  /** @param {number} w @param {number} h */
  #resize(w, h) {
    const whole = (/** @type {number} */ length) => Math.max(1, Math.min(Math.round(length), LONGEST_STRETCH));
    this.#sizes.set(this.#key(), { w: whole(w), h: whole(h) });
    this.#render();
  }

  #render() {
    const { build, revision } = this.#state;
    const slice = build.nineSlices.find(({ name }) => name === this.#menu.select.value);
    if (!slice) return;
    const [{ w, h }, own] = [this.#size(), build.sheet.sizeOf([slice.name])];
    this.zoom.startAt(Math.min(6, (0.75 * this.panel.body.clientWidth) / w, 180 / h), this.#key());
    const [[left, right], [top, bottom]] = [fitBorders(slice.across, w), fitBorders(slice.down, h)];
    setVariables(this.#surface, { w, h, left, top, right, bottom, scale: this.zoom.scale });
    const [across, down] = [fitBorders(slice.contentAcross, w), fitBorders(slice.contentDown, h)];
    setVariables(this.#contentMark, { left: across[0], top: down[0], right: across[1], bottom: down[1] });
    for (const mark of this.#borderMarks) mark.hidden = !this.#showBorders.input.checked;
    this.#contentMark.hidden = !this.#showContent.input.checked;

    const borders = [slice.across[0], slice.down[0], slice.across[1], slice.down[1]].join(", ");
    const content = `${w - across[0] - across[1]}×${h - down[0] - down[1]} at ${across[0]},${down[0]}`;
    setText(this.#status, `${w}×${h} from ${own.w}×${own.h} · borders ${borders} · content ${content}`);
    const drawn = `${revision} ${w} ${h} ${this.zoom.scale} ${slice.name}`;
    if (drawn !== this.#drawn) this.#draw(slice, own, { w, h });
    this.#drawn = drawn;
  }

  /**
   * Copies whole columns, and then whole rows. Nothing is scaled, so no browser can smooth it or leave a seam.
   * @param {NineSlice} slice @param {Size} own @param {Size} size
   */
  #draw({ name, across, down }, own, { w, h }) {
    const { build, variant } = this.#state;
    Object.assign(this.#canvas, { width: w, height: h });
    this.#state.paint(this.#canvas, variant, (rows, pages) => {
      const frame = element("canvas", { width: `${own.w}`, height: `${own.h}` }).getContext("2d");
      const columns = element("canvas", { width: `${w}`, height: `${own.h}` }).getContext("2d");
      if (!frame || !columns) return;
      build.sheet.drawFrom(pages, frame, name);
      for (const [x, from] of stretchedLines(across, own.w, w).entries()) {
        if (from !== null) columns.drawImage(frame.canvas, from, 0, 1, own.h, x, 0, 1, own.h);
      }
      for (const [y, from] of stretchedLines(down, own.h, h).entries()) {
        if (from !== null) rows.drawImage(columns.canvas, 0, from, w, 1, 0, y, w, 1);
      }
    });
  }
}
