// A box that scrolls, with an arrow at each side that hides something. Phones show no scroll bar at rest.

import { element } from "./dom.js";

/**
 * `node` goes in the page, and `scroller` is the part that scrolls.
 * @param {HTMLElement} content
 * @param {Record<string, string>} [attributes] Of the scroller.
 */
export function scrollBox(content, attributes = {}) {
  const scroller = element("div", attributes, content);
  const node = element("div", { class: "scroll-box" }, scroller);
  const update = () => {
    const { scrollLeft, scrollWidth, clientWidth } = scroller;
    node.classList.toggle("more-left", scrollLeft >= 1);
    node.classList.toggle("more-right", scrollWidth - clientWidth - scrollLeft >= 1);
  };
  scroller.addEventListener("scroll", update);
  const observer = new ResizeObserver(update);
  for (const part of [scroller, content]) observer.observe(part);
  return { node, scroller };
}
