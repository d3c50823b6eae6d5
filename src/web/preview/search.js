// Finds frames by their names, or by their files as the page prints them.

/** @import { Build } from "./data.js" */

/** @param {string} text */
export function folded(text) {
  return text.normalize().toLowerCase();
}

/**
 * The frames that match: exact ones first, then those that start with the text, and then the rest.
 * @param {Build} build
 * @param {string} filter It is {@link folded}.
 */
export function findFrames({ frameInfo, sourceFolder }, filter) {
  const folder = folded(sourceFolder);
  const text = filter.startsWith(folder) && filter !== folder ? filter.slice(folder.length) : filter;
  // Otherwise "g" would find every PNG.
  const isPath = /[./]/.test(filter);
  /** @type {string[][]} */
  const [exact, starting, others] = [[], [], []];
  for (const [name, { files }] of frameInfo) {
    const texts = (isPath ? [name, `${name}.png`, ...files] : [name]).map(folded);
    if (texts.includes(text) || texts.includes(filter)) exact.push(name);
    else if (texts.some((own) => own.startsWith(text))) starting.push(name);
    else if (texts.some((own) => own.includes(text))) others.push(name);
  }
  return new Set([...exact, ...starting, ...others]);
}
