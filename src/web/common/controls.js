// Controls, built on the browser's own so that keyboards and screen readers work.

import { element, setText, setVariables } from "./dom.js";

/** @import { Clock } from "./clock.js" */

/** More choices than this go in a menu. */
const MOST_SEGMENTS = 6;
const TYPED_IN = "input[type=search], input[type=text], input[type=number]";

/**
 * @template Value
 * @typedef {object} Choice
 * @property {HTMLElement} node
 * @property {(value: Value) => void} choose
 * @property {(value: Value) => void} mark Shows a value as chosen, and tells nobody.
 * @property {(by: number) => void} cycle
 */

/**
 * The browser's menu cuts off a long choice. So it lies unseen over a copy of that text, which may take several lines.
 * @param {string} label
 */
export function wrappingMenu(label) {
  const [select, text] = [element("select", { "aria-label": label }), element("span", { "aria-hidden": "true" })];
  /** @param {number} index */
  const mark = (index) => {
    select.selectedIndex = index;
    setText(text, select.options[index]?.text ?? "");
  };
  select.addEventListener("change", () => mark(select.selectedIndex));
  return { node: element("span", { class: "wrapping-menu" }, select, text), select, mark };
}

/**
 * A segmented control, on which the first option starts chosen.
 * @template Value
 * @param {string} label
 * @param {[value: Value, text: string][]} options
 * @param {(value: Value) => void} onChange
 * @returns {Choice<Value>}
 */
export function choice(label, options, onChange) {
  let chosen = 0;
  const radios = options.map(() => element("input", { type: "radio", name: label }));
  const menu = wrappingMenu(label);
  menu.select.append(...options.map(([, text]) => new Option(text)));
  /** @param {number} index */
  const mark = (index) => {
    chosen = index;
    menu.mark(index);
    radios[index].checked = true;
  };
  /** @param {number} index */
  const pick = (index) => {
    mark(index);
    onChange(options[index][0]);
  };
  mark(0);
  radios.forEach((radio, index) => radio.addEventListener("change", () => pick(index)));
  menu.select.addEventListener("change", () => pick(menu.select.selectedIndex));
  const segments = element(
    "span",
    { class: "segments", role: "radiogroup", "aria-label": label },
    ...options.map(([, text], index) => element("label", {}, radios[index], element("span", {}, text))),
  );
  return {
    node: labelled(label, options.length > MOST_SEGMENTS ? menu.node : segments),
    choose: (value) => pick(options.findIndex((option) => option[0] === value)),
    mark: (value) => mark(options.findIndex((option) => option[0] === value)),
    cycle: (by) => pick((chosen + by + options.length) % options.length),
  };
}

/**
 * @param {string} label
 * @param {HTMLElement[]} controls
 */
export function labelled(label, ...controls) {
  return element("div", { class: "control" }, element("span", { "aria-hidden": "true" }, label), ...controls);
}

/**
 * @param {string} text
 * @param {() => void} onClick
 * @param {Record<string, string>} [attributes]
 */
export function button(text, onClick, attributes = {}) {
  const node = element("button", { type: "button", ...attributes }, text);
  node.addEventListener("click", onClick);
  return node;
}

/**
 * Single-key shortcuts, which do nothing while the reader types or holds Ctrl, Alt or Meta.
 * A closed menu keeps the focus after it is used, so a shortcut comes before its choice by first letter.
 * @param {Record<string, () => void>} actions By `KeyboardEvent.key`.
 */
export function bindKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches(TYPED_IN);
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

/** What is behind the art: a checkerboard, or a colour of the reader's own. */
export function backgroundChoice() {
  const root = document.documentElement;
  const background = choice("Background", [["mid", "Mid"], ["dark", "Dark"], ["light", "Light"]], (name) => {
    root.dataset.background = name;
  });
  const own = element("input", { type: "color", value: "#4a7a3a", "aria-label": "Background colour" });
  own.addEventListener("input", () => {
    setVariables(root, { "own-background": own.value });
    root.dataset.background = "own";
    background.node.querySelectorAll("input").forEach((radio) => (radio.checked = false));
  });
  background.node.append(own);
  return background;
}

/** @param {Clock} clock */
export function motionControl(clock) {
  const keys = { p: () => clock.toggle(), ",": () => clock.step(-1), ".": () => clock.step(1) };
  const play = button("", keys.p, { class: "play" });
  const back = button("‹", keys[","], { "aria-label": "Previous step" });
  const forward = button("›", keys["."], { "aria-label": "Next step" });
  const paint = () => setText(play, clock.playing ? "Pause" : "Play");
  return { node: labelled("Motion", back, play, forward), keys, paint };
}

/** @param {Record<string, string>} keys What each key does. */
export function keyHelp(keys) {
  const hints = Object.entries(keys).map(([key, does]) => element("span", {}, element("kbd", {}, key), ` ${does}`));
  return element("footer", {}, ...hints);
}

/**
 * The bar at the top of a page. What is scrolled into view stays clear of it, however many rows it has.
 * @param {Record<string, string>} attributes
 * @param {HTMLElement[]} controls
 */
export function topBar(attributes, ...controls) {
  const node = element("header", { class: "toolbar", ...attributes }, ...controls);
  const measure = () => setVariables(document.documentElement, { toolbar: `${node.offsetHeight}px` });
  new ResizeObserver(measure).observe(node);
  return node;
}

/**
 * A link to a part of the page. It leaves the address alone.
 * @param {string} text
 * @param {HTMLElement} target
 */
export function linkTo(text, target) {
  target.tabIndex = -1;
  const visit = () => {
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  };
  return button(text, visit, { class: "link" });
}
