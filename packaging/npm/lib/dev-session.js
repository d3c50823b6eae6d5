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
  #hasBuilt = false;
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
    // Vite's own watcher may be later than the reload, or may not cover these files. Until Vite hears of a new file,
    // it does not serve it from the public folder, and remembers that an import of it failed.
    const { watcher } = this.#server;
    for (const file of written.map((file) => this.#resolve(file))) {
      if (!this.outputs.has(file) || this.#isPublic(file)) watcher.emit("add", file);
      this.outputs.add(file);
      this.#forgetModules(file);
    }
    for (const file of removed.map((file) => this.#resolve(file))) {
      watcher.emit("unlink", file);
      this.outputs.delete(file);
    }
    for (const file of unchanged) this.outputs.add(this.#resolve(file));

    const changes = written.length + removed.length;
    if (changes > 0) {
      const files = changes === 1 ? "1 file" : `${changes} files`;
      this.#server.config.logger.info(`bakesheet updated ${files}`, { timestamp: true });
    }
    // A page that is still connecting gets this later, but none is served before the first build.
    if ((this.#hasBuilt || hadErrors) && (changes > 0 || (hadErrors && this.#errors.length === 0))) {
      this.#server.ws.send({ type: "full-reload" });
    }
    this.#hasBuilt = true;
    this.#showErrors();
  }

  /** @param {string} file */
  #isPublic(file) {
    const { publicDir } = this.#server.config;
    return publicDir !== "" && file.startsWith(`${publicDir}/`);
  }

  /** @param {string} file */
  #forgetModules(file) {
    // Modules are known by their real paths.
    const real = fs.existsSync(file) ? slashed(fs.realpathSync(file)) : file;
    for (const { moduleGraph } of Object.values(this.#server.environments)) {
      for (const name of new Set([file, real])) moduleGraph.onFileChange(name);
    }
  }

  /** @param {string} file */
  #resolve(file) {
    return slashed(path.resolve(this.#server.config.root, file));
  }

  #showErrors() {
    const { config, ws } = this.#server;
    // With no tab open, Vite would keep the message for the next tab, when it may no longer be true.
    if (this.#errors.length > 0 && ws.clients.size > 0) ws.send(overlayOf(this.#errors, config.root));
  }
}

/** @param {string} file */
function slashed(file) {
  return file.replaceAll(path.sep, "/");
}
