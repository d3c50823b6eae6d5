// The npm packages, installed from their tarballs. These tests read /proc, so they need Linux.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BINARY, Project, REPO, launchChromium } from "../support.mjs";

assert.equal(process.platform, "linux", "the tests of the npm package need Linux");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "bakesheet-installed-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));

export const MODULES = path.join(scratch, "node_modules");
export const LAUNCHER = path.join(MODULES, ".bin/bakesheet");
export const VITE = path.join(MODULES, "vite/bin/vite.js");
export const BUILD = path.join(REPO, "packaging/npm/build.mjs");
const ENV = { ...process.env, NO_COLOR: "1", npm_config_offline: "true", npm_config_update_notifier: "false" };
for (const name of ["BAKESHEET_BINARY", "GITHUB_ACTIONS", "npm_lifecycle_event"]) delete ENV[name];

const tarballs = path.resolve(process.env.BAKESHEET_PACKAGES || path.join(scratch, "tarballs"));
if (!process.env.BAKESHEET_PACKAGES) {
  execFileSync("node", [BUILD, tarballs, `${os.machine()}-unknown-linux-gnu=${BINARY}`]);
}
const files = fs.readdirSync(tarballs).filter((name) => name.endsWith(".tgz"));
fs.writeFileSync(path.join(scratch, "package.json"), "{}");
const install = ["install", "--ignore-scripts", "--no-audit", ...files.map((name) => path.join(tarballs, name))];
execFileSync("npm", install, { cwd: scratch, env: ENV });
// The locked versions, with no download.
for (const name of ["vite", "vite6", "pixi.js", "@types"]) {
  fs.symlinkSync(path.join(REPO, "node_modules", name), path.join(MODULES, name));
}

export const browser = await launchChromium(["--enable-unsafe-swiftshader"]);

/** Waits until `condition` gives something true, and returns that. */
export async function until(condition) {
  const deadline = Date.now() + 60_000;
  for (;;) {
    const result = await condition();
    if (result) return result;
    assert.ok(Date.now() < deadline, `still false: ${condition}`);
    await sleep(50);
  }
}

/** A project that has the packages. */
export class NpmProject extends Project {
  #started = [];

  /** @param {import("node:test").TestContext} test */
  constructor(test) {
    // This comes before the folder is removed.
    test.after(async () => {
      for (const child of this.#started) child.kill("SIGKILL");
      await until(() => this.processes().length === 0);
    });
    super(test);
    this.json("package.json", { type: "module" });
    fs.symlinkSync(MODULES, this.path("node_modules"));
  }

  /** Runs a command to its end. */
  exec([program, ...args], code = 0, env = {}) {
    const result = spawnSync(program, args, { cwd: this.folder, encoding: "utf8", env: { ...ENV, ...env } });
    const output = result.stdout + result.stderr;
    assert.equal(result.status, code, `${result.error ?? output}`);
    return { ...result, output };
  }

  /** Starts a command in a process group of its own, as a terminal does. */
  start([program, ...args], env = {}) {
    const child = spawn(program, args, { cwd: this.folder, env: { ...ENV, ...env }, detached: true });
    this.#started.push(child);
    child.output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (child.output += text));
    child.ended = new Promise((resolve) => child.on("exit", (code, signal) => resolve(signal ?? code)));
    return child;
  }

  async startVite(...args) {
    const vite = this.start(["node", VITE, ...args, "--host", "127.0.0.1", "--port", "0"]);
    const address = /http:\/\/127\.0\.0\.1:\d+\//;
    await until(() => address.test(vite.output) || vite.exitCode !== null);
    assert.match(vite.output, address);
    return Object.assign(vite, { url: new URL(vite.output.match(address)[0]) });
  }

  /** The processes that work in this project's folder. */
  processes() {
    return fs.readdirSync("/proc").flatMap((pid) => {
      try {
        if (!fs.readlinkSync(`/proc/${pid}/cwd`).startsWith(this.folder)) return [];
        return [{ pid: Number(pid), program: path.basename(fs.readlinkSync(`/proc/${pid}/exe`)) }];
      } catch {
        return [];
      }
    });
  }

  /** The ids of the bakesheet programs among them. */
  watchers() {
    return this.processes().flatMap(({ pid, program }) => (program === "bakesheet" ? [pid] : []));
  }
}
