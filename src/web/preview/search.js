// Finds frames by their names, or by their files as the page prints them.

/** @import { Build } from "./data.js" */

/** @param {string} text */
export function folded(text) {
  return text.normalize().toLowerCase();
}

/** A path as it was pasted, without its quotes, backslashes and `./`. @param {string} text */
function plainPath(text) {
  return text.replace(/^(["'])(.*)\1$/, "$2").replace(/[\\/]+/g, "/").replace(/(?<=^|\/)\.\//g, "");
}

/**
 * What a path may be under `source`: all of it, or what follows a folder with the name of `source`.
 * @param {string} path
 * @param {string} sourceFolder If it has no name, as the spec's own folder has none, any folder may be meant.
 */
function pathsUnderSource(path, sourceFolder) {
  const [parts, source] = [path.split("/"), folded(sourceFolder).split("/").at(-2) ?? ".."];
  const starts = [...parts.keys()].filter((at) => at === 0 || source === ".." || parts[at - 1] === source);
  return starts.map((at) => parts.slice(at).join("/")).filter(Boolean);
}

/** @type {((own: string, text: string) => boolean)[]} The ways to match, best first. */
const MATCHES = [
  (own, text) => own === text,
  (own, text) => own.endsWith(`/${text}`),
  (own, text) => own.startsWith(text),
  (own, text) => [..."/_- "].some((joint) => own.includes(joint + text)),
  (own, text) => own.includes(text),
];

/**
 * The frames that match, best first.
 * @param {Build} build
 * @param {string} filter It is {@link folded}.
 */
export function findFrames({ frameInfo, sourceFolder }, filter) {
  // Otherwise "g" would find every PNG.
  const isPath = /[./\\]/.test(filter);
  const frames = [...frameInfo.values()].map(({ name, files }) => ({
    name,
    texts: (isPath ? [name, `${name}.png`, ...files] : [name]).map(folded),
  }));
  const find = (/** @type {string} */ text) =>
    MATCHES.map((matches) => frames.filter(({ texts }) => texts.some((own) => matches(own, text))));
  const readings = new Set([filter, ...(isPath ? pathsUnderSource(plainPath(filter), sourceFolder) : [])]);
  const results = [...readings].map(find);
  const best = results.find(([exact]) => exact.length > 0) ?? results.find((found) => found.flat().length > 0) ?? [];
  return new Set(best.flat().map(({ name }) => name));
}
