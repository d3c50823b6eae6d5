// Runs a command with `--json`, and reads what it prints.

import fs from "node:fs";
import { cannotStart, startBinary } from "./binary.cjs";

/** @import { Diagnostic, Options } from "../types/index.js" */

export class BakesheetError extends Error {
  name = "BakesheetError";

  /** @param {string} message @param {Diagnostic[]} diagnostics @param {number | null} exitCode */
  constructor(message, diagnostics, exitCode) {
    super(message);
    this.diagnostics = diagnostics;
    this.exitCode = exitCode;
  }
}

/** @param {Diagnostic} diagnostic */
export function isError(diagnostic) {
  return diagnostic.level === "error";
}

/** @param {string} command @param {Options} options */
export function start(command, options) {
  if (typeof options !== "object") throw new TypeError('bakesheet takes an object, such as { path: "art" }');
  const { path = [], flags = [], cwd, ...others } = options;
  const [unknown] = Object.keys(others);
  if (unknown) throw new TypeError(`bakesheet has no option \`${unknown}\`; put its flags in \`flags\``);
  if (!Array.isArray(flags)) throw new TypeError('`flags` must be a list, such as ["--deny", "warnings"]');
  if (cwd !== undefined && !fs.existsSync(cwd)) throw new Error(`cannot run bakesheet in ${cwd}: it does not exist`);

  const child = startBinary([command, "--json", ...flags, "--", ...[path].flat()], {
    cwd,
    env: { ...process.env, NO_COLOR: "1" },
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  child.stdout?.setEncoding("utf8");
  child.stderr?.setEncoding("utf8");
  return /** @type {import("node:child_process").ChildProcessWithoutNullStreams} */ (child);
}

/** Gives `undefined` for other text, such as half a line from a program that was killed. @param {string} text */
export function parseResult(text) {
  try {
    const result = JSON.parse(text);
    return Array.isArray(result.diagnostics) ? result : undefined;
  } catch {
    return undefined;
  }
}

/** @param {number | null} code @param {string | null} signal */
export function describeEnd(code, signal) {
  return signal ? `was ended by ${signal}` : `stopped with exit code ${code}`;
}

/**
 * Rejects if the command reports an error.
 * @param {string} command @param {Options} options
 * @returns {Promise<{ result: any, warnings: string }>} The JSON, and the warnings as a terminal shows them.
 */
export function run(command, options) {
  return new Promise((resolve, reject) => {
    const child = start(command, options);
    let [stdout, stderr] = ["", ""];
    child.stdout.on("data", (text) => (stdout += text));
    child.stderr.on("data", (text) => (stderr += text));
    child.on("error", (error) => reject(new BakesheetError(cannotStart(error), [], null)));
    child.on("close", (code, signal) => {
      const result = parseResult(stdout);
      if (result && (code === 0 || code === 1) && !result.diagnostics.some(isError)) {
        resolve({ result, warnings: stderr.trimEnd() });
      } else {
        const message = `bakesheet ${command} ${describeEnd(code, signal)}\n${stderr}`.trimEnd();
        reject(new BakesheetError(message, result?.diagnostics ?? [], code));
      }
    });
  });
}
