// One frame, enlarged, with its marks. The active mark has grips to drag.

import { element, setVariables, svgElement } from "../common/dom.js";
import { boundsWithShapes } from "../common/shapes.js";
import { Zoom } from "../preview/panel.js";
import { newGesture } from "./form.js";
import { dragHandle } from "./handle.js";
import { MARK_TYPES } from "./marks.js";

/** @import { State } from "../preview/state.js" */
/** @import { Mark } from "./marks.js" */

/** In CSS pixels: the room around the frame for grips, and the frame's greatest height at first. */
const [GRIP_ROOM, STAGE_HEIGHT] = [44, 208];
const MOST_GHOSTS = 12;

export class Stage {
  /** @type {(title: string) => void} Another mark has been clicked. */
  onPick = () => {};
  /** @type {(numbers: number[]) => void} Called at each move. */
  onMove = () => {};
  /** @type {(mark: Mark, gesture: string) => void} */
  onDrop = () => {};
  #canvas = element("canvas", { class: "pixels sized checker" });
  #lines = svgElement("svg", { class: "shapes", "aria-hidden": "true" });
  #grips = element("div");
  #surface = element("div", { class: "surface sized" }, this.#canvas, this.#lines, this.#grips);
  node = element("div", { class: "edit-stage" }, this.#surface);
  zoom = new Zoom("the frame", () => setVariables(this.#surface, { scale: this.zoom.scale }));
  /** @type {Mark[]} */
  #marks = [];
  /** @type {Mark | undefined} */
  #active;
  #size = { w: 1, h: 1 };
  #gripsFor = "";
  #isDragging = false;
  #state;

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
    this.#lines.addEventListener("click", ({ target }) => {
      if (target instanceof SVGElement && target.dataset.title) this.onPick(target.dataset.title);
    });
    this.#grips.addEventListener("pointerdown", () => (this.#isDragging = true));
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (this.#isDragging = false));
  }

  /**
   * @param {string} name
   * @param {string[]} others They get the same changes, and show faintly behind it.
   * @param {Mark[]} marks
   * @param {Mark | undefined} active
   * @param {boolean} isAhead Whether the active mark has been moved, and the files do not have that yet.
   */
  show(name, others, marks, active, isAhead) {
    const { build, variant } = this.#state;
    const frame = build.sheet.frames.get(name);
    if (!frame) return;
    const gripsFor = JSON.stringify([name, active?.title]);
    if (gripsFor === this.#gripsFor && (isAhead || this.#isDragging)) return;
    const { w, h } = (this.#size = frame.whole);
    const pivots = marks.filter(({ kind }) => kind === "pivot").map(({ numbers: [x, y] }) => ({ x, y, w: 0, h: 0 }));
    const shapes = [...frame.shapes, ...pivots.map((at) => ({ name: "", isPoint: true, ...at }))];
    const all = boundsWithShapes({ ...frame, shapes });
    const fit = Math.min((this.node.clientWidth - 2 * GRIP_ROOM) / all.w, STAGE_HEIGHT / all.h);
    this.zoom.startAt(fit, `${w}x${h}`);
    const beyond = { left: -all.x, top: -all.y, right: all.x + all.w - w, bottom: all.y + all.h - h };
    setVariables(this.#surface, { w, h, scale: this.zoom.scale, ...beyond });
    Object.assign(this.#canvas, { width: w, height: h });
    this.#state.paint(this.#canvas, variant, (context, pages) => {
      for (const shown of [...others.slice(0, MOST_GHOSTS), name]) {
        context.globalAlpha = shown === name ? 1 : 0.2;
        build.sheet.drawFrom(pages, context, shown);
      }
    });
    this.#lines.setAttribute("viewBox", `0 0 ${w} ${h}`);
    [this.#marks, this.#active] = [marks, active];
    if (gripsFor !== this.#gripsFor) this.#grips.replaceChildren(...(active ? this.#makeGrips(active) : []));
    this.#gripsFor = gripsFor;
    this.#draw();
  }

  /** @param {Mark} mark */
  #makeGrips({ kind, title }) {
    let keyGesture = "";
    return MARK_TYPES[kind].grips.map(({ label, look, move }) => {
      const grip = dragHandle(label ? `${title}, ${label}` : `Move ${title}`, look, {
        scale: () => this.zoom.scale,
        start: () => {
          const from = this.#active?.numbers ?? [];
          return (across, down) => {
            if (!this.#active) return;
            this.#active.numbers = move(from, across, down, this.#size);
            this.#draw();
            this.onMove(this.#active.numbers);
          };
        },
        end: (isKey) => this.#active && this.onDrop({ ...this.#active }, isKey ? keyGesture : newGesture()),
      });
      grip.addEventListener("focus", () => (keyGesture = newGesture()));
      return grip;
    });
  }

  #draw() {
    this.#lines.replaceChildren(
      ...this.#marks.flatMap((mark) => {
        const d = MARK_TYPES[mark.kind].path(mark.numbers, this.#size);
        const line = svgElement("g", { class: mark === this.#active ? "" : "resting" });
        line.append(svgElement("path", { d, class: "edge" }), svgElement("path", { d, stroke: mark.color }));
        return [line, svgElement("path", { d, class: "near", "data-title": mark.title })];
      }),
    );
    const active = this.#active;
    if (!active) return;
    MARK_TYPES[active.kind].grips.forEach(({ at }, index) => {
      const [x, y, w = 0, h = 0] = at(active.numbers, this.#size);
      setVariables(/** @type {HTMLElement} */ (this.#grips.children[index]), { x, y, w, h, shape: active.color });
    });
  }
}
