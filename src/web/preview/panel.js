// What the panels are made of.

import { button, labelled, wrappingMenu } from "../common/controls.js";
import { element, formatNumber, setText } from "../common/dom.js";

export const BY_TOUCH = matchMedia("(pointer: coarse)").matches;
const ZOOMS = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32];
const LONGEST_OPEN_DATA = 120;

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The direction of an arrow key, which then does not scroll the page. @param {KeyboardEvent} event */
export function arrowOf(event) {
  const arrow = event.altKey || event.metaKey ? undefined : ARROWS[event.key];
  if (arrow) event.preventDefault();
  return arrow;
}

/**
 * @param {string} title
 * @param {HTMLElement[]} controls
 */
export function panel(title, ...controls) {
  const [count, body] = [element("span", { class: "count" }), element("div")];
  const header = element("header", {}, element("h2", {}, title, " ", count), ...controls);
  const node = element("section", { "aria-label": title }, header, body);
  return { node, title, count, body };
}

/** @param {string} text */
export function quietText(text) {
  return element("p", { class: "quiet" }, text);
}

/** The `data` of a frame or an animation. If it is long, it starts folded. @param {string | undefined} json */
export function dataText(json) {
  if (json === undefined) return "";
  const [label, text] = [element("span", { class: "quiet" }, "data "), element("span", { class: "name" }, json)];
  if (json.length <= LONGEST_OPEN_DATA) return element("p", { class: "data" }, label, text);
  return element("details", { class: "data" }, element("summary", {}, label), text);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} variant */
export function variantName(variant) {
  return variant || "Base";
}

/**
 * Gives a function that calls `render` only if its data differ from last time. A part that is not rebuilt keeps its
 * focus and scroll position after a save.
 * @template Data
 * @param {(data: Data) => void} render
 */
export function whenChanged(render) {
  let last = "";
  return (/** @type {Data} */ data) => {
    const text = JSON.stringify(data);
    if (text === last) return;
    last = text;
    render(data);
  };
}

/** @param {string} label @param {boolean} checked @param {() => void} onChange */
export function checkbox(label, checked, onChange) {
  const input = Object.assign(element("input", { type: "checkbox" }), { checked });
  input.addEventListener("change", onChange);
  const node = element("label", { class: "check" }, input, label);
  return { node, input, toggle: () => node.hidden || input.click() };
}

/** A menu of names, which keeps its choice when they change. @param {string} label */
export function nameMenu(label) {
  const { node, select, mark } = wrappingMenu(label);
  /** @param {string | undefined} name If it is not there, the first is chosen. */
  const choose = (name) => mark(Math.max(0, Array.from(select.options).findIndex(({ value }) => value === name)));
  const fill = whenChanged((/** @type {{ names: string[], preferred?: string }} */ { names, preferred }) => {
    const chosen = select.length > 0 && names.includes(select.value) ? select.value : preferred;
    select.replaceChildren(...names.map((name) => new Option(name || "None", name)));
    choose(chosen);
  });
  return { node: labelled(label, node), select, fill, choose };
}

export class Zoom {
  #factor = 1;
  #subject = "";
  /** @type {Map<string, number>} */
  #factors = new Map();
  #label = element("span", { class: "zoom" });
  #onChange;

  /** @param {string} label @param {() => void} onChange */
  constructor(label, onChange) {
    this.#onChange = onChange;
    const less = button("−", () => this.step(-1), { "aria-label": `Zoom ${label} out` });
    const more = button("+", () => this.step(1), { "aria-label": `Zoom ${label} in` });
    this.node = element("div", { class: "control" }, less, this.#label, more);
  }

  /**
   * The first call for a subject, such as a sheet, chooses its zoom; later ones leave it to the reader.
   * @param {number} most
   * @param {string} subject
   */
  startAt(most, subject) {
    this.#subject = subject;
    this.#set(this.#factors.get(subject) ?? ZOOMS.filter((by) => by <= most).at(-1) ?? 1);
  }

  /** @param {number} steps */
  step(steps) {
    this.#set(ZOOMS[ZOOMS.indexOf(this.#factor) + steps] ?? this.#factor);
    this.#onChange();
  }

  /** CSS pixels for each pixel of art. It is a whole number of screen pixels, also on a display scaled to 125%. */
  get scale() {
    return Math.max(1, Math.round(this.#factor * devicePixelRatio)) / devicePixelRatio;
  }

  /** @param {number} by */
  #set(by) {
    this.#factor = by;
    this.#factors.set(this.#subject, by);
    setText(this.#label, `${by}×`);
  }
}
