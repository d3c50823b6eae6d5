// Cuts an image into pieces, with the grid drawn over it.

import { button } from "../common/controls.js";
import { element, setText, setVariables, svgElement } from "../common/dom.js";
import { checkbox, counted } from "../preview/panel.js";
import { captioned, field, numberInput } from "./form.js";
import { clamp, dragHandle } from "./handle.js";
import { Refusal } from "./saver.js";

/** @import { Saver } from "./saver.js" */
/** @typedef {{ file: string, upload?: Blob, sheet?: string }} CutImage With no `upload`, it is under `source`. */

const MOST_DRAWN_PIECES = 20_000;
const LARGEST_SIDE = 16_384;

export class Cutter {
  /** @type {(stem: string) => void} Is told what the names of the new frames start with. */
  onCut = () => {};
  #canvas = element("canvas", { class: "pixels sized checker" });
  #pieces = svgElement("path", { class: "pieces" });
  #leftOut = svgElement("path", { class: "dimming" });
  #grid = svgElement("svg", { class: "marks", "aria-hidden": "true" });
  #scale = 1;
  #grip = dragHandle("Corner of the first piece", "corner right bottom", {
    scale: () => this.#scale,
    start: () => {
      const [w, h] = this.#read().size;
      return (across, down) => this.#resize(w + across, h + down);
    },
  });
  #surface = element("div", { class: "surface sized" }, this.#canvas, this.#grid, this.#grip);
  #view = element("div", { class: "edit-stage" }, this.#surface);
  #title = element("h2", { class: "name", id: "cut-title" });
  #sides = ["Width", "Height"].map((name) => numberInput(name, 1, LARGEST_SIDE));
  #counts = ["Columns", "Rows"].map((name) => numberInput(name, 1, LARGEST_SIDE));
  #gaps = ["Margin", "Spacing"].map((name) => numberInput(name, 0, LARGEST_SIDE));
  #skipsBlank = checkbox("Leave out clear pieces", true, () => this.#draw());
  #cut = button("", () => this.#save({ grid: this.#read() }), { class: "primary" });
  node = element("dialog", { class: "cutter editing", "aria-labelledby": "cut-title" });
  /** @type {CutImage} */
  #image = { file: "" };
  /** @type {Uint8ClampedArray} */
  #pixels = new Uint8ClampedArray();
  #hasBlank = false;
  #saver;

  /** @param {Saver} saver */
  constructor(saver) {
    this.#saver = saver;
    this.#grid.append(this.#leftOut, this.#pieces);
    const inputs = [...this.#sides, ...this.#counts, ...this.#gaps];
    const numbers = field(...inputs.map((input) => captioned(input.getAttribute("aria-label") ?? "", input)));
    numbers.classList.add("numbers");
    for (const input of [...this.#sides, ...this.#gaps]) input.addEventListener("input", () => this.#draw());
    this.#counts.forEach((input, axis) =>
      input.addEventListener("input", () => {
        const [{ margin, spacing }, length] = [this.#read(), [this.#canvas.width, this.#canvas.height][axis]];
        const side = Math.floor((length - margin + spacing) / (input.valueAsNumber || 1)) - spacing;
        this.#sides[axis].value = `${Math.max(1, side)}`;
        this.#draw();
      }),
    );
    const whole = button("Keep it whole", () => this.#save("whole"));
    const actions = field(
      this.#cut,
      whole,
      button("Cancel", () => this.node.close()),
    );
    this.node.append(this.#title, this.#view, numbers, field(this.#skipsBlank.node), actions);
  }

  /** Ends when the dialog has closed. @param {CutImage} image @param {Element} [control] */
  async open(image, control) {
    const sheet = image.sheet ?? this.#saver.sheet;
    let bitmap;
    try {
      bitmap = await createImageBitmap(await this.#saver.ask({ action: { picture: image.file }, sheet }, image.upload));
    } catch (error) {
      return this.#saver.refuse(error instanceof Refusal ? error.reasons : [{ message: String(error) }], control);
    }
    const { width: w, height: h } = bitmap;
    const context = Object.assign(this.#canvas, { width: w, height: h }).getContext("2d", { willReadFrequently: true });
    context?.drawImage(bitmap, 0, 0);
    this.#pixels = context?.getImageData(0, 0, w, h).data ?? new Uint8ClampedArray();
    this.#image = { ...image, sheet };
    this.#saver.refuse([]);
    setText(this.#title, `Cut ${image.file}, ${w}×${h}`);
    this.node.showModal();
    const fit = Math.min(16, (this.#view.clientWidth - 88) / w, (innerHeight * 0.35) / h);
    this.#scale = Math.floor(fit) || 1;
    setVariables(this.#surface, { w, h, scale: this.#scale });
    this.#grid.setAttribute("viewBox", `0 0 ${w} ${h}`);
    for (const input of this.#gaps) input.value = "0";
    const cell = this.#saver.details?.cell;
    const side = Math.min(w, h);
    if (cell && w % cell.w === 0 && h % cell.h === 0) this.#resize(cell.w, cell.h);
    else this.#resize(side, side);
    this.#cut.focus();
    await new Promise((closed) => this.node.addEventListener("close", closed, { once: true }));
  }

  #read() {
    const whole = (/** @type {HTMLInputElement} */ input) =>
      Math.max(Number(input.min), Math.floor(input.valueAsNumber || 0));
    const [margin, spacing] = this.#gaps.map(whole);
    return {
      size: this.#sides.map(whole),
      margin,
      spacing,
      skip_blank: this.#hasBlank && this.#skipsBlank.input.checked,
    };
  }

  /** @param {number} w @param {number} h */
  #resize(w, h) {
    this.#sides[0].value = `${clamp(w, 1, this.#canvas.width)}`;
    this.#sides[1].value = `${clamp(h, 1, this.#canvas.height)}`;
    this.#draw();
  }

  /** @param {number} left @param {number} top @param {number} w @param {number} h */
  #isBlank(left, top, w, h) {
    for (let y = top; y < top + h; y++) {
      for (let x = left; x < left + w; x++) if (this.#pixels[(y * this.#canvas.width + x) * 4 + 3] > 0) return false;
    }
    return true;
  }

  #draw() {
    const [{ size, margin, spacing }, { width, height }] = [this.#read(), this.#canvas];
    const [w, h] = size;
    const counts = [width, height].map((length, axis) =>
      Math.floor((length - margin + spacing) / (size[axis] + spacing)),
    );
    const [columns, rows] = counts.map((count) => Math.max(0, count));
    this.#counts.forEach(
      (input, axis) => input === document.activeElement || (input.value = `${[columns, rows][axis]}`),
    );
    const boxes = [];
    let count = 0;
    this.#hasBlank = false;
    for (let piece = 0; piece < columns * rows; piece++) {
      const [x, y] = [margin + (piece % columns) * (w + spacing), margin + Math.floor(piece / columns) * (h + spacing)];
      const isBlank = this.#isBlank(x, y, w, h);
      this.#hasBlank ||= isBlank;
      if (isBlank && this.#skipsBlank.input.checked) continue;
      if (++count <= MOST_DRAWN_PIECES) boxes.push(`M${x} ${y}h${w}v${h}h${-w}z`);
    }
    this.#pieces.setAttribute("d", boxes.join(""));
    this.#leftOut.setAttribute("d", `M0 0h${width}v${height}h${-width}z${boxes.join("")}`);
    this.#skipsBlank.node.hidden = !this.#hasBlank;
    setVariables(this.#grip, { x: margin + w, y: margin + h, shape: "#ff2d95" });
    setText(this.#cut, `Cut into ${counted(count, "frame")}`);
    this.#cut.disabled = count === 0;
  }

  /** @param {unknown} cut */
  async #save(cut) {
    const { file, upload, sheet } = this.#image;
    const action = () => ({ edit: { image: { file, is_upload: Boolean(upload), cut } } });
    const reasons = await this.#saver.save({ label: `Cut ${file}`, action, control: this.#cut, upload, sheet });
    if (reasons.length > 0) return;
    this.node.close();
    this.onCut(file.replace(/\.[^./]*$/, ""));
  }
}
