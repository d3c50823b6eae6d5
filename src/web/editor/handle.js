// A button on enlarged art that is dragged, or moved with the arrow keys, by whole pixels of the art.

import { element } from "../common/dom.js";
import { arrowOf } from "../preview/panel.js";

/**
 * @typedef {object} Dragging
 * @property {() => number} scale CSS pixels for each pixel of the art.
 * @property {() => (across: number, down: number) => void} start Gives what to do with the distance from the start.
 * @property {(isKey: boolean) => void} [end] Called if the handle has moved.
 */

/** @param {string} label @param {string} className @param {Dragging} dragging */
export function dragHandle(label, className, { scale, start, end }) {
  const node = element("button", { type: "button", class: `grip ${className}`, "aria-label": label, title: label });
  /** @type {{ x: number, y: number, move: (across: number, down: number) => void, hasMoved: boolean } | null} */
  let drag = null;
  const cancel = () => {
    if (drag?.hasMoved) drag.move(0, 0);
    drag = null;
  };
  node.addEventListener("pointerdown", ({ button, pointerId, clientX, clientY }) => {
    if (button !== 0) return;
    node.setPointerCapture(pointerId);
    drag = { x: clientX, y: clientY, move: start(), hasMoved: false };
  });
  node.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!drag) return;
    const [across, down] = [Math.round((clientX - drag.x) / scale()), Math.round((clientY - drag.y) / scale())];
    drag.hasMoved ||= across !== 0 || down !== 0;
    if (drag.hasMoved) drag.move(across, down);
  });
  node.addEventListener("pointerup", () => {
    if (drag?.hasMoved) end?.(false);
    drag = null;
  });
  node.addEventListener("pointercancel", cancel);
  node.addEventListener("keydown", (event) => {
    if (event.key === "Escape") cancel();
    const arrow = arrowOf(event);
    if (!arrow || drag) return;
    const by = event.shiftKey ? 10 : 1;
    start()(arrow[0] * by, arrow[1] * by);
    end?.(true);
  });
  return node;
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
