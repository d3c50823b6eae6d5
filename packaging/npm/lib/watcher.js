// Keeps `bakesheet watch` running, and reports each of its builds.

import readline from "node:readline";
import { cannotStart } from "./binary.cjs";
import { describeEnd, parseResult, start } from "./run.js";

/**
 * @import { Options, PackResult } from "../types/index.js"
 * @typedef {object} Listener
 * @property {(result: PackResult) => void} onBuild
 * @property {(text: string) => void} onText Errors and warnings, as a terminal shows them.
 * @property {(url: string) => void} onPreview
 * @property {(message: string) => void} onEnd The program has ended without being asked to.
 */

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 30_000;

export class Watcher {
  #options;
  #listener;
  #retryMs = FIRST_RETRY_MS;
  #isStopped = false;
  /** @type {NodeJS.Timeout | undefined} */
  #retry;
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #child;
  #closed = Promise.resolve();

  /** @param {Options} options @param {Listener} listener */
  constructor(options, listener) {
    this.#options = options;
    this.#listener = listener;
  }

  /** Resolves after the first build, whether that works or not. @returns {Promise<void>} */
  start() {
    const child = (this.#child = start("watch", this.#options));
    this.#closed = new Promise((resolve) => child.on("close", () => resolve()));
    child.stderr.on("data", (text) => text.trim() && this.#listener.onText(text.trimEnd()));
    child.on("error", (error) => this.#listener.onEnd(cannotStart(error)));
    child.on("close", (code, signal) => child.pid !== undefined && this.#ended(code, signal));
    return new Promise((resolve) => {
      this.#closed.then(resolve);
      readline.createInterface({ input: child.stdout }).on("line", (line) => {
        const result = parseResult(line);
        if (!result || this.#isStopped) return;
        if (result.url) return this.#listener.onPreview(result.url);
        // A wrong flag gives only `diagnostics`.
        this.#listener.onBuild({ written: [], unchanged: [], removed: [], ...result });
        this.#retryMs = FIRST_RETRY_MS;
        resolve();
      });
    });
  }

  /** Lets the current build finish. */
  async stop() {
    if (!this.#isStopped) this.#child?.kill();
    this.#isStopped = true;
    clearTimeout(this.#retry);
    await this.#closed;
  }

  /** @param {number | null} code @param {string | null} signal */
  #ended(code, signal) {
    if (this.#isStopped) return;
    // A wrong flag or path, which another try would not fix.
    if (code === 2) return this.#listener.onEnd("bakesheet is not watching. Fix the error, and restart Vite.");
    this.#listener.onEnd(`bakesheet watch ${describeEnd(code, signal)}, and will be started again.`);
    this.#retry = setTimeout(() => {
      try {
        this.start();
      } catch (error) {
        this.#listener.onEnd(/** @type {Error} */ (error).message);
      }
    }, this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
  }
}
