// Keeps long pages smooth: only what is near the screen has canvases, and long lists grow on request.

import { button } from "./controls.js";
import { element, formatNumber } from "./dom.js";

const MOST_AT_ONCE = 5000;

/** Empty boxes of a known size, each filled while it is near the screen. */
export class LazyBoxes {
  /** @type {WeakMap<Element, () => () => void>} */
  #fillers = new WeakMap();
  /** @type {Map<Element, () => void>} */
  #painters = new Map();
  #observer = new IntersectionObserver((entries) => entries.forEach((entry) => this.#update(entry)), {
    rootMargin: "400px",
  });

  /**
   * @param {Element} box It must have its full size while it is empty, or a box that scrolls could hide it.
   * @param {() => () => void} fill Fills the box, and gives a function that brings it up to date.
   */
  add(box, fill) {
    this.#fillers.set(box, fill);
    this.#observer.observe(box);
  }

  paint() {
    for (const paint of this.#painters.values()) paint();
  }

  clear() {
    this.#observer.takeRecords();
    this.#observer.disconnect();
    this.#painters.clear();
  }

  /** @param {IntersectionObserverEntry} entry */
  #update({ target, isIntersecting }) {
    if (this.#painters.delete(target)) target.replaceChildren();
    const paint = isIntersecting && this.#fillers.get(target)?.();
    if (!paint) return;
    this.#painters.set(target, paint);
    paint();
  }
}

/**
 * A list of the first items, with a button for the rest.
 * @template Item
 * @param {string} className
 * @param {Item[]} items
 * @param {number} first
 * @param {(item: Item) => HTMLLIElement} render
 */
export function expandableList(className, items, first, render) {
  const list = element("ul", { class: className });
  /** @param {number} count */
  const grow = (count) => {
    const added = items.slice(list.childElementCount, list.childElementCount + count).map(render);
    list.append(...added);
    const left = items.length - list.childElementCount;
    more.textContent = `Show ${formatNumber(Math.min(left, MOST_AT_ONCE))} more`;
    more.hidden = left === 0;
    return added[0];
  };
  const more = button("", () => {
    // The button may now be hidden, so the keyboard's focus moves to the first new item.
    const next = grow(MOST_AT_ONCE);
    next.tabIndex = -1;
    next.focus();
  });
  grow(first);
  return element("div", { class: "expandable" }, list, more);
}
