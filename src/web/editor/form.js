// Controls that save as they change, and that otherwise show what the files say.

import { button } from "../common/controls.js";
import { element } from "../common/dom.js";

/** @import { Job, Saver } from "./saver.js" */
/** @typedef {[label: string, edit: unknown]} LabelledEdit An `Edit` of `edit/mod.rs`, or a function that gives one. */

/** A name for the edits of one drag, or of one visit to a field. */
export function newGesture() {
  return crypto.randomUUID();
}

/** A row of controls. A refusal is shown below it. @param {(Node | string)[]} children */
export function field(...children) {
  return element("div", { class: "field" }, ...children);
}

/** @param {string} text @param {HTMLElement} control @param {string} [unit] */
export function captioned(text, control, unit = "") {
  return element("label", { class: "captioned" }, element("span", {}, text), control, unit);
}

/** @param {string} title @param {(Node | string)[]} children */
export function group(title, ...children) {
  return element("div", { class: "group", role: "group", "aria-label": title }, element("h3", {}, title), ...children);
}

/** @param {string} label @param {number} min @param {number} max */
export function numberInput(label, min, max, step = "1") {
  return element("input", { type: "number", "aria-label": label, min: `${min}`, max: `${max}`, step, required: "" });
}

/** @param {string} label @param {string} placeholder */
export function textInput(label, placeholder = "") {
  return element("input", {
    type: "text",
    "aria-label": label,
    placeholder,
    spellcheck: "false",
    autocapitalize: "off",
  });
}

/**
 * A row whose button is also pressed by Enter in one of its inputs.
 * @param {HTMLElement[]} inputs @param {string} text @param {(button: HTMLElement) => void} submit
 */
export function submitRow(inputs, text, submit) {
  const go = button(text, () => submit(go));
  const row = field(...inputs, go);
  row.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target instanceof HTMLInputElement && target.type !== "color") submit(go);
  });
  return row;
}

/** A button that opens the system's file chooser. @param {string} text @param {(files: File[]) => void} take */
export function fileButton(text, take, multiple = false) {
  const input = Object.assign(element("input", { type: "file", hidden: "" }), { multiple });
  input.addEventListener("change", () => {
    take([...(input.files ?? [])]);
    input.value = "";
  });
  return element(
    "span",
    {},
    button(text, () => input.click()),
    input,
  );
}

/** A part of the page that is built again only if its shape changes, so that a save takes nobody's focus. */
export class Form {
  node = element("div", { class: "form" });
  /** @type {(() => void)[]} */
  #updates = [];
  #shape = "";
  #saver;

  /** @param {Saver} saver */
  constructor(saver) {
    this.#saver = saver;
  }

  /** @param {unknown} shape All that `build` depends on. @param {() => (Node | string)[]} build */
  show(shape, build) {
    const text = JSON.stringify(shape);
    if (text !== this.#shape) {
      const focused = this.#focusables().indexOf(/** @type {HTMLElement} */ (document.activeElement));
      const name = (/** @type {Element | null} */ node) => node?.getAttribute("aria-label") ?? node?.textContent;
      const oldName = name(document.activeElement);
      this.#shape = text;
      this.#updates = [];
      this.node.replaceChildren(...build());
      const now = this.#focusables();
      if (focused >= 0) (now.find((node) => name(node) === oldName) ?? now[focused] ?? now.at(-1))?.focus();
    } else if (this.#saver.isBusy) {
      // The controls are ahead of the files.
      return;
    }
    for (const update of this.#updates) update();
  }

  /** @param {() => void} update Called whenever the files may have changed. */
  onUpdate(update) {
    this.#updates.push(update);
  }

  /**
   * @param {LabelledEdit} labelled
   * @param {Element} control
   * @param {string} [gesture]
   * @returns {Promise<boolean>} Whether it was saved.
   */
  async save([label, edit], control, gesture) {
    /** @type {Job} */
    const job = { label, action: () => ({ edit: typeof edit === "function" ? edit() : edit }), control, gesture };
    return (await this.#saver.save(job)).length === 0;
  }

  /**
   * A colour or a slider saves while it is dragged. Text and numbers save on Enter, or when they are left.
   * @template {HTMLInputElement | HTMLSelectElement} Input
   * @param {Input} input
   * @param {() => string | number | boolean} read What the files say.
   * @param {(input: Input) => LabelledEdit} toEdit
   */
  bind(input, read, toEdit) {
    const isDragged = ["color", "range"].includes(input.type);
    let isChanging = false;
    /** @type {string | undefined} */
    let gesture;
    const update = () => {
      const value = read();
      if (isChanging) return;
      if (input instanceof HTMLInputElement && typeof value === "boolean") input.checked = value;
      else if (input.value !== `${value}`) input.value = `${value}`;
    };
    const save = () => {
      if (input.validity.valid) return this.save(toEdit(input), input, gesture);
      this.#saver.refuse([{ message: input.validationMessage.replace(/\.$/, "") }], input);
      update();
    };
    for (const type of isDragged || input.type === "number" ? ["focus", "pointerdown"] : []) {
      input.addEventListener(type, () => (gesture = newGesture()));
    }
    input.addEventListener("input", () => {
      isChanging = true;
      if (isDragged) save();
    });
    input.addEventListener("change", () => {
      isChanging = false;
      if (!isDragged) save();
      else if (!this.#saver.isBusy) update();
    });
    input.addEventListener("blur", () => (isChanging = false));
    this.onUpdate(update);
    return input;
  }

  /** @param {string} text @param {() => boolean} read @param {(isOn: boolean) => LabelledEdit} toEdit */
  checkbox(text, read, toEdit) {
    const input = this.bind(element("input", { type: "checkbox" }), read, ({ checked }) => toEdit(checked));
    return element("label", { class: "check" }, input, text);
  }

  /** @param {string} text @param {() => LabelledEdit} toEdit @param {Record<string, string>} [attributes] */
  button(text, toEdit, attributes) {
    const node = button(text, () => this.save(toEdit(), node), attributes);
    return node;
  }

  #focusables() {
    return /** @type {HTMLElement[]} */ ([...this.node.querySelectorAll("button, input, select")]);
  }
}
