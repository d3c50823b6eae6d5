// Builds elements. Strings always become text nodes, so users' names are never read as markup.

/** A word of this length may not fit in a line. */
const LONG_WORD = /\S{12}/;
/** Between the parts of `hero_walk`, `units/hero` or `heroWalk`. Lines break after a hyphen anyway. */
const NAME_JOINT = /(?<=[_/\\])(?=[^_/\\])|(?<=\p{Ll})(?=\p{Lu})/u;

/** The parts between which a line may break, spaces aside. @param {string} text */
export function nameParts(text) {
  return LONG_WORD.test(text) ? text.split(NAME_JOINT) : [text];
}

/**
 * Lets the long names in a text go on to the next line between their parts. Copied text stays the same.
 * @param {Node | string} child
 * @returns {(Node | string)[]}
 */
function breakable(child) {
  if (typeof child !== "string") return [child];
  return nameParts(child).flatMap((part, index) => (index > 0 ? [document.createElement("wbr"), part] : part));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flatMap(breakable)) node.append(child);
  return node;
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
export function svgElement(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

/**
 * Sets CSS variables. The page's policy forbids `style` attributes.
 * @param {HTMLElement} node
 * @param {Record<string, string | number>} variables
 */
export function setVariables(node, variables) {
  for (const [name, value] of Object.entries(variables)) node.style.setProperty(`--${name}`, String(value));
}

/**
 * Leaves equal text alone, which saves a layout on most ticks of the clock.
 * @param {HTMLElement} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.replaceChildren(...breakable(text));
}

/** @param {number} value */
export function formatNumber(value) {
  return value.toLocaleString("en");
}
