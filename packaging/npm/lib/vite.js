// The Vite plugin: `vite build` packs first, and `vite dev` watches.

import path from "node:path";
import { DevSession } from "./dev-session.js";
import { BakesheetError, isError, run } from "./run.js";
import { Watcher } from "./watcher.js";

/** @type {typeof import("../types/vite.js").default} */
export default function bakesheet(options = {}) {
  if (typeof options !== "object") throw new TypeError('bakesheet takes an object, such as { path: "art" }');
  /** By client environment, because two servers share a plugin during a restart. @type {WeakMap<object, DevSession>} */
  const sessions = new WeakMap();
  /** For `vite build --watch`. @type {Watcher | undefined} */
  let watcher;

  return {
    name: "bakesheet",
    // Vite 6 copies the public folder before `buildStart`, so the sheets must be packed by then.
    async configResolved({ command, build, root, logger }) {
      if (command !== "build" || !build.watch || watcher) return;
      const show = (/** @type {string} */ text) => logger.warn(text);
      watcher = new Watcher({ ...options, cwd: root }, { onBuild() {}, onText: show, onPreview: show, onEnd: show });
      await watcher.start();
    },
    async closeWatcher() {
      await watcher?.stop();
    },
    configureServer(server) {
      sessions.set(server.environments.client, new DevSession(server, { ...options, cwd: server.config.root }));
    },
    buildStart: {
      // Other plugins may read the sheets when they start.
      order: "pre",
      sequential: true,
      async handler() {
        const { config, logger } = this.environment;
        if (config.command === "serve") return sessions.get(this.environment)?.watcher.start();
        try {
          const { result, warnings } = await run("pack", { ...options, cwd: config.root });
          if (warnings && !watcher) logger.warn(warnings);
          for (const file of [...result.written, ...result.unchanged]) {
            this.addWatchFile(path.resolve(config.root, file));
          }
        } catch (error) {
          if (!(error instanceof BakesheetError)) throw error;
          const file = error.diagnostics.find(isError)?.file;
          // The fault is in the project, so a stack trace would not help.
          this.error({ message: error.message, id: file && path.resolve(config.root, file), stack: "" });
        }
      },
    },
    hotUpdate({ type, file }) {
      // The session reloads the page once, when all the outputs are in place.
      if (type === "update" && sessions.get(this.environment)?.outputs.has(file)) return [];
    },
    async buildEnd() {
      await sessions.get(this.environment)?.watcher.stop();
    },
  };
}
