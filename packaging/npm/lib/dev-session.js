// Connects one `bakesheet watch` to one Vite dev server.

import fs from "node:fs";
import path from "node:path";
import { overlayOf } from "./overlay.js";
import { isError } from "./run.js";
import { Watcher } from "./watcher.js";

/** @import { Diagnostic, Options, PackResult } from "../types/index.js" */

export class DevSession {
  /** Every file that a build has named, as Vite spells it. @type {Set<string>} */
  outputs = new Set();
  /** @type {Diagnostic[]} */
  #errors = [];
  #server;

  /** @param {import("vite").ViteDevServer} server @param {Options} options */
  constructor(server, options) {
    // A restart puts the next server's parts into the same object.
    const { config, environments, watcher, ws } = server;
    this.#server = { config, environments, watcher, ws };
    this.watcher = new Watcher(options, {
      onBuild: (result) => this.#showBuild(result),
      onText: (text) => config.logger.warn(text),
      onPreview: (url) => config.logger.info(`bakesheet's live preview is at ${url}`),
      onEnd: (message) => {
        config.logger.error(message, { timestamp: true });
        const others = this.#errors.filter((error) => error.code !== "watch");
        this.#errors = [...others, { level: "error", code: "watch", message }];
        this.#showErrors();
      },
    });
    ws.on("connection", (socket) => {
      if (this.#errors.length > 0) socket.send(JSON.stringify(overlayOf(this.#errors, config.root)));
    });
    // If the game imports a sheet that could not be built, Vite's error about the import would hide the cause.
    server.middlewares.use((_request, response, next) => {
      response.on("finish", () => response.statusCode === 500 && this.#showErrors());
      next();
    });
  }

  /** @param {PackResult} result */
  #showBuild({ written, unchanged, removed, diagnostics }) {
    const hadErrors = this.#errors.length > 0;
    this.#errors = diagnostics.filter(isError);
    for (const file of [...written, ...unchanged]) this.outputs.add(this.#resolve(file));
    for (const file of written) this.#refresh(this.#resolve(file), "add");
    for (const file of removed) this.#refresh(this.#resolve(file), "unlink");

    const changes = written.length + removed.length;
    if (changes > 0) {
      const files = changes === 1 ? "1 file" : `${changes} files`;
      this.#server.config.logger.info(`bakesheet updated ${files}`, { timestamp: true });
    }
    if (changes > 0 || (hadErrors && this.#errors.length === 0)) this.#send({ type: "full-reload" });
    this.#showErrors();
  }

  /**
   * Vite's own watcher may be later than the reload, or may not cover the file.
   * @param {string} file @param {string} event
   */
  #refresh(file, event) {
    const { config, environments, watcher } = this.#server;
    // Vite serves only the public files that it has heard of.
    if (config.publicDir && file.startsWith(`${config.publicDir}/`)) watcher.emit(event, file);
    // Modules are known by their real paths.
    const real = fs.existsSync(file) ? slashed(fs.realpathSync(file)) : file;
    for (const { moduleGraph } of Object.values(environments)) {
      for (const name of new Set([file, real])) moduleGraph.onFileChange(name);
    }
  }

  /** @param {string} file */
  #resolve(file) {
    return slashed(path.resolve(this.#server.config.root, file));
  }

  #showErrors() {
    if (this.#errors.length > 0) this.#send(overlayOf(this.#errors, this.#server.config.root));
  }

  /** @param {import("vite").HotPayload} payload */
  #send(payload) {
    // With no tab open, Vite would keep the message for the next tab, when it may no longer be true.
    if (this.#server.ws.clients.size > 0) this.#server.ws.send(payload);
  }
}

/** @param {string} file */
function slashed(file) {
  return file.replaceAll(path.sep, "/");
}
