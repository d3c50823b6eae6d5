// The frames and the animation that the artist has chosen, and choosing them in the preview's own panels.

import { element, setVariables, svgElement } from "../common/dom.js";

/** @import { SheetPanel } from "../preview/sheet-panel.js" */
/** @import { State } from "../preview/state.js" */

export class Chosen {
  /** @type {string[]} In the order in which they were chosen. */
  frames = [];
  anim = "";
  /** The animation whose frames all get a change to a pivot or a box, if any. */
  scope = "";
  /** Whether a plain click adds a frame, as it must on a touch screen. */
  addsFrames = false;
  /** @type {(what?: "frame" | "anim") => void} Is told what the artist has just chosen. */
  onChange = () => {};
  #outlines = svgElement("path", {});
  #layer = svgElement("svg", { class: "marks chosen-frames", "aria-hidden": "true" });
  #sheetName = "";
  #state;
  #panel;

  /** @param {State} state @param {SheetPanel} panel */
  constructor(state, panel) {
    this.#state = state;
    this.#panel = panel;
    const { surface } = panel.shown;
    this.#layer.append(this.#outlines);
    surface.append(this.#layer);
    surface.addEventListener("click", (event) => this.#click(this.frameAt(event), event));
    surface.parentElement?.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      this.#click(panel.shown.marked, event);
    });
    panel.onReveal = (name) => this.addsFrames || this.frames.includes(name) || this.chooseFrames([name]);
    // The sheet has turned to another page.
    new MutationObserver(() => this.#outline()).observe(surface, { subtree: true, attributeFilter: ["src"] });
    document.addEventListener("click", ({ target }) => {
      const card = target instanceof Element ? target.closest(".anim") : null;
      if (card instanceof HTMLElement) this.chooseAnim(card.dataset.anim ?? "");
    });
  }

  /** The one that the editor shows. */
  get frame() {
    return this.frames.at(-1) ?? "";
  }

  /** @param {string[]} frames */
  chooseFrames(frames) {
    this.frames = frames;
    this.onChange("frame");
  }

  /** Also brings the first into view on the sheet. @param {string[]} frames */
  reveal(frames) {
    if (frames.length === 0) return;
    this.chooseFrames(frames);
    this.#panel.reveal(frames[0]);
  }

  /** @param {string} name */
  chooseAnim(name) {
    this.anim = name;
    this.addsFrames = false;
    this.onChange("anim");
  }

  /** Drops what the build no longer has, and marks the rest. */
  update() {
    const { name, sheet } = this.#state.build;
    if (name !== this.#sheetName) Object.assign(this, { frames: [], anim: "", scope: "" });
    this.#sheetName = name;
    const [[firstFrame], [firstAnim]] = [sheet.frames.keys(), sheet.anims.keys()];
    this.frames = this.frames.filter((frame) => sheet.frames.has(frame));
    if (this.frames.length === 0 && !this.addsFrames && firstFrame !== undefined) this.frames = [firstFrame];
    if (!sheet.anims.has(this.anim)) this.anim = firstAnim ?? "";
    if (!sheet.anims.get(this.scope)?.frames.includes(this.frame)) this.scope = "";
    for (const card of document.querySelectorAll(".anim")) {
      card.classList.toggle("edited", card instanceof HTMLElement && card.dataset.anim === this.anim);
    }
    this.#outline();
  }

  /** The frame of the sheet that is under the pointer. @param {MouseEvent} event */
  frameAt(event) {
    const isOnSheet = event.target instanceof Node && this.#panel.shown.surface.contains(event.target);
    return (isOnSheet && this.#panel.frameUnder(event)) || undefined;
  }

  /** A small picture of a frame. @param {string} name */
  thumbnail(name, side = 44, variant = this.#state.variant) {
    const { sheet } = this.#state.build;
    const { w, h } = sheet.sizeOf([name]);
    const canvas = element("canvas", { class: "pixels sized", width: `${w}`, height: `${h}` });
    const fit = side / Math.max(w, h, 1);
    setVariables(canvas, { w, h, scale: Math.floor(fit) || fit });
    sheet.draw(canvas, name, variant);
    return canvas;
  }

  /**
   * With Shift, it adds all the frames up to this one.
   * @param {string | undefined} name @param {MouseEvent | KeyboardEvent} event
   */
  #click(name, { shiftKey, ctrlKey, metaKey }) {
    if (!name) return;
    if (shiftKey && this.frames.length > 0) {
      const all = [...this.#state.build.sheet.frames.keys()];
      const [from, to] = [all.indexOf(this.frame), all.indexOf(name)];
      const between = from <= to ? all.slice(from, to + 1) : all.slice(to, from + 1).reverse();
      this.chooseFrames([...new Set([...this.frames, ...between])]);
    } else if (ctrlKey || metaKey || this.addsFrames) {
      const others = this.frames.filter((frame) => frame !== name);
      this.chooseFrames(others.length < this.frames.length ? others : [...others, name]);
    } else {
      this.chooseFrames([name]);
    }
  }

  #outline() {
    const [{ page }, { sheet, pages }] = [this.#panel.shown, this.#state.build];
    const frames = this.frames.flatMap((name) => sheet.frames.get(name) ?? []).filter((frame) => frame.page === page);
    this.#layer.classList.toggle("several", this.addsFrames || this.frames.length > 1);
    this.#layer.setAttribute("viewBox", `0 0 ${pages[page]?.w ?? 0} ${pages[page]?.h ?? 0}`);
    this.#outlines.setAttribute("d", frames.map(({ rect: { x, y, w, h } }) => `M${x} ${y}h${w}v${h}h${-w}z`).join(""));
  }
}
