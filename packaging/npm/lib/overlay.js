// Errors in the form that Vite's overlay takes. The overlay shows every field as text.

import path from "node:path";

/** @import { Diagnostic } from "../types/index.js" */

const MOST_SHOWN = 20;

/** @param {Diagnostic} error */
function describe({ file, line, column, message }) {
  const place = [file, line, column].filter((part) => part !== undefined).join(":");
  return place ? `${place}: ${message}` : message;
}

/**
 * @param {Diagnostic[]} errors One or more.
 * @param {string} root The folder that their paths start from.
 * @returns {import("vite").ErrorPayload}
 */
export function overlayOf(errors, root) {
  const lines = errors.slice(0, MOST_SHOWN).map(describe);
  if (errors.length > MOST_SHOWN) lines.push(`and ${errors.length - MOST_SHOWN} more`);
  const { file, line, column = 1 } = errors[0];
  const id = file && path.resolve(root, file);
  const loc = line === undefined ? undefined : { file: id, line, column };
  return { type: "error", err: { plugin: "bakesheet", message: lines.join("\n"), stack: "", id, loc } };
}
