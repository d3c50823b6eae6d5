// The to-do list, lints and errors.

import { button } from "../common/controls.js";
import { element, formatNumber, setText } from "../common/dom.js";
import { expandableList } from "../common/lazy.js";
import { counted, panel, quietText, whenChanged } from "./panel.js";

/** @import { Problem, Task } from "./data.js" */
/** @import { State } from "./state.js" */
/** @typedef {(frame: string) => void} Reveal */

const FIRST_ROWS = 50;

/** @param {State} state @param {Reveal} reveal */
export function todoPanel(state, reveal) {
  const own = panel("To do");
  /** @type {Set<string>} */
  const opened = new Set();
  /** @param {Task} task */
  const row = ({ label, frames, drawn, wanted }) => {
    const bar = element("progress", { max: `${frames}`, value: `${drawn}`, "aria-hidden": "true" });
    const count = element("span", { class: "quiet" }, `${formatNumber(drawn)} of ${formatNumber(frames)} drawn`);
    const files = expandableList("files", wanted, FIRST_ROWS, (file) =>
      element("li", {}, button(file, () => reveal(file.replace(/\.png$/, "")), { class: "link name" })),
    );
    const summary = element("summary", {}, element("span", { class: "name" }, label), count, bar);
    const details = element("details", {}, summary, wanted.length > 0 ? files : quietText("All are copies."));
    details.open = opened.has(label);
    details.addEventListener("toggle", () => (details.open ? opened.add(label) : opened.delete(label)));
    return element("li", {}, details);
  };
  const fill = whenChanged((/** @type {[Task[], string]} */ [tasks, folder]) => {
    const left = tasks.filter((task) => task.drawn < task.frames);
    setText(own.count, counted(left.reduce((sum, task) => sum + task.wanted.length, 0), "file"));
    const list = expandableList("rows", left, FIRST_ROWS, row);
    const place = folder ? element("span", { class: "name" }, folder) : "the spec's folder";
    const where = element("p", { class: "quiet lead" }, "These files go in ", place);
    own.body.replaceChildren(...(left.length > 0 ? [where, list] : [quietText("Every frame is drawn.")]));
  });
  state.onChange(() => fill([state.build.tasks, state.build.sourceFolder]));
  return own;
}

/** @param {State} state @param {Reveal} reveal */
export function lintsPanel(state, reveal) {
  const own = panel("Lints");
  const fill = whenChanged((/** @type {Problem[]} */ lints) => {
    setText(own.count, formatNumber(lints.length));
    own.body.replaceChildren(lints.length > 0 ? problemList(lints, reveal) : quietText("The lints found nothing."));
  });
  state.onChange(() => fill(state.build.lints));
  return own;
}

/** @param {Problem[]} problems @param {Reveal} [reveal] */
export function problemList(problems, reveal) {
  /** @param {string} text Users' values are in backquotes. */
  const withCodeSpans = (text) =>
    text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? element("code", { class: "name" }, part) : part));
  return expandableList("rows", problems, FIRST_ROWS, ({ code, message, help, place, frame, sheet }) => {
    const show = reveal && frame ? button("Show", () => reveal(frame), { class: "link", title: frame }) : "";
    const where = element("span", { class: "name quiet" }, place ?? "");
    // Lints are listed for the sheet that is shown, and errors for all sheets.
    const whose = sheet && !reveal ? element("span", {}, "in ", element("span", { class: "name" }, sheet)) : "";
    const head = element("p", { class: "tags" }, element("span", { class: "code" }, code), whose, where, show);
    const fix = help ? element("p", { class: "quiet" }, ...withCodeSpans(help)) : "";
    return element("li", {}, head, element("p", {}, ...withCodeSpans(message)), fix);
  });
}
