// Picks the art's colours that teams replace: a whole ramp, or pixel by pixel.

import { element, setVariables } from "../common/dom.js";
import { BASE_VARIANT } from "../common/sheet.js";
import { arrowOf, quietText } from "../preview/panel.js";
import { Form, field, group } from "./form.js";
import { clamp } from "./handle.js";

/** @import { State } from "../preview/state.js" */
/** @import { Chosen } from "./chosen.js" */
/** @import { LabelledEdit } from "./form.js" */
/** @import { Saver } from "./saver.js" */
/** @typedef {{ colors: string[], ramps: { name: string, colors: string[] }[] }} ArtColors */

const PICTURE_SIDE = 208;
const MOST_RAMPS = 24;

/** @param {string} color */
function swatch(color) {
  const node = element("span", { class: "swatch" });
  setVariables(node, { color });
  return node;
}

/** @param {string} hex */
function channels(hex) {
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
}

export class NeutralPicker {
  node = element(
    "details",
    { class: "group" },
    element("summary", {}, element("h3", {}, "Colours that teams replace")),
  );
  #canvas = element("canvas", { class: "pixels sized checker" });
  #context = this.#canvas.getContext("2d", { willReadFrequently: true });
  #cursor = element("div", { class: "cursor" });
  #picture = element(
    "div",
    { class: "surface sized picker", tabindex: "0", role: "application", "aria-label": "Pixels to pick from" },
    this.#canvas,
    this.#cursor,
  );
  #at = { x: 0, y: 0, w: 1, h: 1 };
  /** @type {ArtColors} */
  #art = { colors: [], ramps: [] };
  #askedFor = "";
  #state;
  #chosen;
  #saver;
  #slots;
  #ramps;

  /** @param {State} state @param {Chosen} chosen @param {Saver} saver */
  constructor(state, chosen, saver) {
    this.#state = state;
    this.#chosen = chosen;
    this.#saver = saver;
    this.#slots = new Form(saver);
    this.#ramps = new Form(saver);
    const how = quietText("Click a pixel to add its colour, or to take it out. Click the sheet for another frame.");
    this.node.append(this.#slots.node, how, this.#picture, this.#ramps.node);
    this.node.addEventListener("toggle", () => {
      const { frameInfo } = state.build;
      const [drawn] = [...frameInfo].find(([, { isPlaceholder }]) => !isPlaceholder) ?? [];
      if (this.node.open && drawn && frameInfo.get(chosen.frame)?.isPlaceholder) chosen.chooseFrames([drawn]);
      this.update();
      if (this.node.open) this.node.scrollIntoView({ block: "start" });
    });
    this.#picture.addEventListener("pointermove", (event) => this.#pointAt(event));
    this.#picture.addEventListener("click", (event) => {
      this.#pointAt(event);
      this.#pick();
    });
    this.#picture.addEventListener("keydown", (event) => {
      const arrow = arrowOf(event);
      if (arrow) this.#point(this.#at.x + arrow[0], this.#at.y + arrow[1]);
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      this.#pick();
    });
  }

  async update() {
    if (!this.node.open) return;
    const [{ name, sheet }, { frame }, colors] = [this.#state.build, this.#chosen, this.#neutrals()];
    this.#slots.show(colors, () => [field(...colors.map((color) => this.#slotButton(color)))]);
    const { w, h } = sheet.sizeOf([frame]);
    const fit = PICTURE_SIDE / Math.max(w, h, 1);
    setVariables(this.#picture, { w, h, scale: Math.floor(fit) || fit });
    await sheet.load(BASE_VARIANT);
    sheet.draw(Object.assign(this.#canvas, { width: w, height: h }), frame, BASE_VARIANT);
    this.#point(this.#at.x, this.#at.y);

    const wanted = JSON.stringify(sheet.variants.get(BASE_VARIANT)) + name;
    if (wanted === this.#askedFor) return;
    this.#askedFor = wanted;
    this.#art = await this.#saver.ask({ action: "colors" }).catch(() => ({ colors: [], ramps: [] }));
    const ramps = this.#art.ramps.slice(0, MOST_RAMPS);
    this.#ramps.show(ramps, () =>
      ramps.length > 0 ? [group("Or take a ramp of the art", ...ramps.map((ramp) => this.#rampButton(ramp)))] : [],
    );
  }

  #neutrals() {
    return this.#saver.details?.slots.map(([, color]) => color) ?? [];
  }

  /** @param {string} color @returns {LabelledEdit} */
  #toggle(color) {
    const toggled = () => {
      const others = this.#neutrals().filter((other) => other !== color);
      return { neutral: others.length < this.#neutrals().length ? others : [...others, color] };
    };
    return [`Pick ${color}`, toggled];
  }

  /** @param {string} color */
  #slotButton(color) {
    const node = this.#slots.button("×", () => this.#toggle(color), {
      class: "neutral",
      "aria-label": `Take out ${color}`,
      title: color,
    });
    node.prepend(swatch(color));
    return node;
  }

  /** @param {ArtColors["ramps"][number]} ramp */
  #rampButton({ name, colors }) {
    const node = this.#ramps.button(name, () => [`Pick the ramp ${name}`, { neutral: colors }], { class: "ramp" });
    node.append(element("span", {}, ...colors.map(swatch)));
    return field(node);
  }

  /** @param {MouseEvent} event */
  #pointAt({ clientX, clientY }) {
    const { left, top, width } = this.#picture.getBoundingClientRect();
    const scale = width / this.#canvas.width;
    this.#point(Math.floor((clientX - left) / scale), Math.floor((clientY - top) / scale));
  }

  /** @param {number} x @param {number} y */
  #point(x, y) {
    Object.assign(this.#at, { x: clamp(x, 0, this.#canvas.width - 1), y: clamp(y, 0, this.#canvas.height - 1) });
    setVariables(this.#cursor, this.#at);
  }

  /** A canvas changes a colour that is partly clear, so the nearest one that the art has is meant. */
  #pick() {
    const [...seen] = this.#context?.getImageData(this.#at.x, this.#at.y, 1, 1).data ?? [];
    const distance = (/** @type {string} */ hex) =>
      channels(hex).reduce((sum, value, at) => sum + (value - seen[at]) ** 2, 0);
    if (this.#state.build.frameInfo.get(this.#chosen.frame)?.isPlaceholder) {
      this.#saver.refuse(
        [{ message: "this frame is a placeholder", help: "click one of your drawings on the sheet" }],
        this.#picture,
      );
    } else if (seen[3] > 0 && this.#art.colors.length > 0) {
      const nearest = this.#art.colors.reduce((best, color) => (distance(color) < distance(best) ? color : best));
      this.#slots.save(this.#toggle(nearest), this.#picture);
    }
  }
}
